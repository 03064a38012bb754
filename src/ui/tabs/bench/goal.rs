//! The goal of the tuned fluid: whether it is met, and solving for the constants that meet it.

use egui::Ui;

use crate::lab::{self, FlowGoal, GoalCheck, Line, Solution};
use crate::pipes::Solver;
use crate::tuning::{Choice, Constant, Domain, Setting, goals};
use crate::ui::state::cached_task::CachedTask;
use crate::ui::state::client::Client;
use crate::ui::state::jobs::Jobs;
use crate::ui::state::tuner::Tuner;
use crate::ui::theme;
use crate::ui::widgets::buttons::button;
use crate::ui::widgets::inputs::{choice, fluid_options, gesture_of, number_box};
use crate::ui::widgets::progress::task_progress;
use crate::ui::widgets::text;

/// Room for two lines, so that what is below does not jump.
const STATUS_HEIGHT: f32 = 40.0;

#[derive(Default)]
pub(super) struct GoalSection {
    check: CachedTask<Line, GoalCheck>,
    /// The line that the user has asked to solve for. Any change of a constant withdraws that.
    asked: Option<Line>,
    solution: CachedTask<Line, Solution>,
}

impl GoalSection {
    pub fn stop(&mut self) {
        *self = Self::default();
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        line: &Line,
        client: &mut Client,
        tuner: &mut Tuner,
        jobs: &mut Jobs,
    ) {
        wish(ui, line, client, tuner);
        if self.asked.take_if(|asked| asked != line).is_some() {
            self.solution.clear();
        }
        ui.vertical(|ui| {
            ui.set_min_height(STATUS_HEIGHT);
            match self.asked {
                Some(_) => self.show_solution(ui, line, client, tuner, jobs),
                None => self.show_check(ui, line, jobs),
            }
        });
    }

    fn show_check(&mut self, ui: &mut Ui, line: &Line, jobs: &mut Jobs) {
        let check = self
            .check
            .get(jobs, line.clone(), |Line { tuning, fluid, .. }, monitor| {
                FlowGoal::of(tuning, fluid).check(tuning, fluid, monitor)
            });
        let shortfalls = check.as_ref().map(|check| check.shortfalls());
        if let Some(check) = check.filter(|_| shortfalls.as_ref().is_some_and(Vec::is_empty)) {
            ui.colored_label(theme::ACCENT, format!("✔ It is met: {}.", check.outcome()));
            return;
        }
        ui.vertical(|ui| {
            if button(
                ui,
                "Solve",
                "Search for this fluid's constants that meet all of it, by running lines",
            ) {
                self.asked = Some(line.clone());
            }
            match shortfalls {
                Some(shortfalls) => text::caution(ui, &format!("{}.", shortfalls.join("; "))),
                None => task_progress(ui, &mut self.check, "Checking the goal"),
            }
        });
    }

    /// A solution that meets the whole goal is set at once. Any other waits for the user.
    fn show_solution(
        &mut self,
        ui: &mut Ui,
        line: &Line,
        client: &mut Client,
        tuner: &mut Tuner,
        jobs: &mut Jobs,
    ) {
        self.check.clear();
        let solution = self.solution.get(jobs, line.clone(), |line, monitor| {
            lab::solve_goal(&line.tuning, &line.fluid, monitor)
        });
        let Some(Solution { settings, check }) = solution.as_deref() else {
            return task_progress(ui, &mut self.solution, "Solving");
        };
        let shortfalls = check.shortfalls().join("; ");
        if settings.is_empty() && !shortfalls.is_empty() {
            let solver = line.tuning.chosen::<Solver>().name();
            return text::caution(
                ui,
                &format!("No constant of this fluid under {solver} gets any nearer: {shortfalls}."),
            );
        }
        let nearest = ui.vertical(|ui| {
            let values = Vec::from_iter(settings.iter().map(crate::tuning::Setting::in_words));
            let is_wanted = button(ui, "Set the nearest", &values.join("\n"));
            text::caution(
                ui,
                &format!("Nothing that was tried meets all of it. At best, {shortfalls}."),
            );
            is_wanted
        });
        if shortfalls.is_empty() || nearest.inner {
            // The goal is set too, in case it is the default one, so that the scene keeps it.
            let goal = goals::ROWS.iter().map(|row| {
                Setting::of_number(
                    row.key_for(&line.fluid.name),
                    Some(line.fluid.constant(row, &line.tuning)),
                )
            });
            tuner.set(client, settings.iter().cloned().chain(goal).collect());
            self.stop();
        }
    }
}

fn wish(ui: &mut Ui, line: &Line, client: &mut Client, tuner: &mut Tuner) {
    ui.spacing_mut().item_spacing.x = 4.0;
    let fluids = client.snapshot().fluids.clone();
    let options = fluid_options(&fluids);
    let list = ui
        .horizontal(|ui| {
            ui.label("A line of");
            choice(ui, "fluid of the goal", &line.fluid.label, options)
        })
        .inner;
    if let Some(picked) = list.with_help("The fluid that the bench and the sliders are about") {
        tuner.fluid = picked;
    }
    let mut part = |ui: &mut Ui, words: &str, row: &Constant, suffix: &str| {
        let label = ui.label(words);
        let mut value = line.fluid.constant(row, &line.tuning);
        let (min, max) = row.domain.bounds();
        let decimals = if matches!(row.domain, Domain::Whole(..)) {
            0
        } else {
            1
        };
        let number = number_box(&mut value, min..=max)
            .max_decimals(decimals)
            .suffix(suffix);
        let number = ui.add(number).labelled_by(label.id).on_hover_text(row.help);
        if number.changed() {
            let value = if decimals == 0 { value.round() } else { value };
            let setting =
                Setting::of_number(row.key_for(&line.fluid.name), Some(value.clamp(min, max)));
            tuner.set_in(client, gesture_of(&number), vec![setting]);
        }
    };
    ui.horizontal(|ui| {
        part(ui, "should carry", &goals::FLOW, "/s");
        part(ui, "over", &goals::PIPES, " pipes");
    });
    ui.horizontal(|ui| part(ui, "and overshoot at most", &goals::OVERSHOOT, "%"));
}
