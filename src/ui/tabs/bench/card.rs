//! The report card of the scene's solver and constants, beside those of the built-in solvers.

use std::rc::Rc;

use egui::{Grid, RichText, Ui};

use crate::catalogue::Fluid;
use crate::lab::{self, FIGURES, Line, ReportCard};
use crate::storage::Cell;
use crate::tuning::pipes::Game;
use crate::ui::commands::request::{CsvTable, Requests};
use crate::ui::state::cached_task::CachedTask;
use crate::ui::state::jobs::Jobs;
use crate::ui::theme;
use crate::ui::widgets::buttons::csv_button;
use crate::ui::widgets::progress::task_progress;
use crate::ui::widgets::text;

const COLUMN_WIDTH: f32 = 66.0;

#[derive(Default)]
pub(super) struct CardTab {
    own: CachedTask<Line, ReportCard>,
    /// For a fluid, a length and a game. They do not depend on the scene's constants.
    built_in: CachedTask<(Fluid, u32, Game), Vec<ReportCard>>,
    /// The latest card, which stays up, faintly, while the next is worked out.
    shown: Option<Rc<ReportCard>>,
}

impl CardTab {
    pub fn stop(&mut self) {
        *self = Self::default();
    }

    pub fn show(&mut self, ui: &mut Ui, line: &Line, jobs: &mut Jobs, requests: &mut Requests) {
        let own = self.own.get(jobs, line.clone(), ReportCard::of);
        let built_in = self.built_in.get(
            jobs,
            (line.fluid.clone(), line.pipes, line.tuning.chosen()),
            |(fluid, pipes, game), monitor| lab::built_in_cards(fluid, *pipes, *game, monitor),
        );
        if own.is_some() {
            self.shown.clone_from(&own);
        }
        let others = built_in.as_deref().map_or(&[][..], Vec::as_slice);
        let own_colour = if own.is_some() {
            theme::ACCENT
        } else {
            theme::DIM
        };
        Grid::new("report card")
            .striped(true)
            .spacing([8.0, 0.0])
            .min_col_width(COLUMN_WIDTH)
            .show(ui, |ui| {
                ui.label("");
                ui.colored_label(
                    own_colour,
                    self.shown.as_ref().map_or("…", |card| card.name),
                );
                for card in others {
                    ui.label(text::dim(card.name));
                }
                ui.end_row();
                for figure in &FIGURES {
                    ui.label(text::dim(figure.label)).on_hover_text(figure.help);
                    ui.colored_label(
                        own_colour,
                        self.shown
                            .as_ref()
                            .map_or("…".to_owned(), |card| figure.text(card)),
                    );
                    for card in others {
                        ui.label(RichText::new(figure.text(card)).small());
                    }
                    ui.end_row();
                }
            });
        ui.horizontal(|ui| match (&own, &built_in) {
            (None, _) => task_progress(ui, &mut self.own, "Running yours"),
            (_, None) => task_progress(ui, &mut self.built_in, "Running the built-in solvers"),
            (Some(own), Some(_)) => {
                csv_button(ui, requests, "report-card", || table(own, others));
                text::hint(ui, format!("The others have their default constants. The test line, which is shut and drained, has {} pipes.", line.pipes));
            }
        });
    }
}

fn table(own: &ReportCard, others: &[ReportCard]) -> CsvTable {
    let row = |card: &ReportCard| {
        let numbers = card
            .numbers()
            .map(|number| number.map_or(Cell::Empty, Cell::Number));
        [Cell::Text(card.name.to_owned())]
            .into_iter()
            .chain(numbers)
            .collect()
    };
    CsvTable {
        heading: ["card"]
            .into_iter()
            .chain(FIGURES.iter().map(|figure| figure.key))
            .map(String::from)
            .collect(),
        rows: [own].into_iter().chain(others).map(row).collect(),
    }
}
