//! The sliders that shape how one fluid flows under the solver, and the throughput that they give.

use egui::Ui;

use crate::catalogue::Fluid;
use crate::geometry::Tile;
use crate::lab::{self, FlowGoal, Line, Measured, Ringing};
use crate::numbers;
use crate::phrases::count;
use crate::runner::Snapshot;
use crate::tuning::pipes::Solver;
use crate::tuning::{Constant, Setting, Tuning, fluid, pipes};
use crate::ui::state::cached_task::CachedTask;
use crate::ui::state::client::Client;
use crate::ui::state::jobs::Jobs;
use crate::ui::state::tuner::Tuner;
use crate::ui::state::view::View;
use crate::ui::widgets::constants::{Adjusted, keyed_row, scene_constants};
use crate::ui::widgets::inputs::{choice, fluid_options};
use crate::ui::widgets::text;

/// The lengths of line whose throughput is shown, in pipes.
const SHOWN_LENGTHS: [u32; 4] = [1, 10, 50, 200];

#[derive(Default)]
pub(super) struct FluidSection {
    /// Moving C² or friction moves the other too.
    hold_throughput: bool,
    /// The selected entity whose fluid was last taken up. It is taken up only once, so that the
    /// user can still choose another.
    followed_entity: Option<Tile>,
    /// The runs that stand in for a closed form, where there is none.
    runs: CachedTask<Vec<Line>, Vec<Measured>>,
    ringing: CachedTask<Line, Option<Ringing>>,
}

impl FluidSection {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        client: &mut Client,
        tuner: &mut Tuner,
        view: &View,
        jobs: &mut Jobs,
    ) {
        let snapshot = client.snapshot().clone();
        self.follow_selection(&snapshot, tuner);
        let Some(tuned) = snapshot.fluids.get(tuner.fluid) else {
            return;
        };
        let solver = snapshot.tuning.chosen::<Solver>();
        text::section(
            ui,
            match &snapshot.panes[..] {
                [first, _, ..] if first.has_own_tuning => "Constants of this pane",
                [_, _, ..] => "Constants, of all panes that agree",
                _ => "Constants",
            },
        );
        ui.horizontal(|ui| {
            text::swatch(ui, view.fluid_colour(&snapshot, tuned.colour));
            let list = choice(
                ui,
                "tuned fluid",
                &tuned.label,
                fluid_options(&snapshot.fluids),
            );
            let help = "The fluid that the sliders tune. Selecting a pipe picks its fluid";
            if let Some(picked) = list.with_help(help) {
                tuner.fluid = picked;
            }
            if solver.has_waves() {
                ui.checkbox(&mut self.hold_throughput, "Hold throughput")
                    .on_hover_text("Move C² and friction together, so that only the feel changes");
            }
        });
        self.sliders(ui, solver, tuned, client, tuner);
        // This is the line that the tuning bench shuts, so the two agree.
        let line = Line::new(
            &snapshot.tuning,
            tuned,
            FlowGoal::of(&snapshot.tuning, tuned).pipes,
        );
        self.throughput(ui, &line, jobs);
        if let Some(ringing) = self
            .ringing
            .get(jobs, line, lab::find_ringing)
            .and_then(|found| *found)
        {
            text::caution(ui, &format!("{ringing}."));
        }
    }

    fn throughput(&mut self, ui: &mut Ui, line: &Line, jobs: &mut Jobs) {
        let lines = SHOWN_LENGTHS.map(|pipes| line.of_length(pipes));
        let flows_per_s: Option<Vec<f64>> = lines.iter().map(Line::predicted).collect();
        let flows_per_s = flows_per_s.or_else(|| {
            let runs = self.runs.get(jobs, lines.into(), |lines, monitor| {
                lab::measure_all(lines, monitor)
            })?;
            Some(runs.iter().map(|run| run.flow_per_s).collect())
        });
        ui.columns(SHOWN_LENGTHS.len(), |columns| {
            for (index, ui) in columns.iter_mut().enumerate() {
                ui.spacing_mut().item_spacing.y = 0.0;
                ui.strong(
                    flows_per_s
                        .as_ref()
                        .map_or("…".to_owned(), |flows| numbers::rate(flows[index])),
                )
                .on_hover_text("The throughput of a straight line of so many pipes");
                text::hint(ui, count(SHOWN_LENGTHS[index] as usize, "pipe"));
            }
        });
    }

    fn follow_selection(&mut self, snapshot: &Snapshot, tuner: &mut Tuner) {
        let selected = snapshot.selected.as_ref().map(|details| &details.def);
        let Some(def) = selected.filter(|def| def.fluid.some().is_some()) else {
            self.followed_entity = None;
            return;
        };
        if self.followed_entity != Some(def.entity.at) {
            self.followed_entity = Some(def.entity.at);
            tuner.fluid = def.fluid;
        }
    }

    fn sliders(
        &self,
        ui: &mut Ui,
        solver: Solver,
        tuned: &Fluid,
        client: &mut Client,
        tuner: &mut Tuner,
    ) {
        let snapshot = client.snapshot().clone();
        let tuning = &snapshot.tuning;
        for constant in tuning.fluid_constants() {
            let key = constant.key_for(&tuned.name);
            if let Some(Adjusted { value, gesture }) = keyed_row(ui, &key, tuning, &snapshot.fluids)
            {
                tuner.set_in(
                    client,
                    gesture,
                    self.settings_for(tuned, constant, value, tuning),
                );
            }
        }
        match solver {
            Solver::Wave | Solver::ThreePass | Solver::Legacy => {}
            // These two treat all fluids alike.
            Solver::TwoPhase => {
                scene_constants(ui, client, tuner, &[&pipes::SHARE, &pipes::RESOLUTION])
            }
            Solver::Segment => scene_constants(
                ui,
                client,
                tuner,
                &[&pipes::SCALE, &pipes::MAX_FLOW, &pipes::EXTENT],
            ),
            Solver::Rule => {
                for param in &tuning.rule().program().params {
                    let key = param.key_for(&tuned.name);
                    if let Some(Adjusted { value, gesture }) =
                        keyed_row(ui, &key, tuning, &snapshot.fluids)
                    {
                        tuner.set_in(client, gesture, vec![Setting::of_number(key, value)]);
                    }
                }
            }
        }
    }

    /// The settings that give one constant a value, and hold the throughput if that is asked for.
    fn settings_for(
        &self,
        tuned: &Fluid,
        constant: &Constant,
        value: Option<f64>,
        tuning: &Tuning,
    ) -> Vec<Setting> {
        let setting =
            |constant: &Constant, value| Setting::of_number(constant.key_for(&tuned.name), value);
        let new_c2 = value.filter(|_| constant.key == fluid::C2.key);
        let new_friction = value.filter(|_| constant.key == fluid::FRICTION.key);
        let holds = self.hold_throughput && tuning.chosen::<Solver>().has_waves();
        if !holds || (new_c2.is_none() && new_friction.is_none()) {
            return vec![setting(constant, value)];
        }
        let (c2, friction) = lab::hold_throughput(
            tuned.constant(&fluid::C2, tuning),
            tuned.constant(&fluid::FRICTION, tuning),
            new_c2,
            new_friction,
        );
        vec![
            setting(&fluid::C2, Some(c2)),
            setting(&fluid::FRICTION, Some(friction)),
        ]
    }
}
