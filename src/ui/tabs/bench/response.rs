//! The bench's plot of a line whose drain has just been shut.

use std::rc::Rc;

use egui::{Ui, vec2};
use egui_plot::{HLine, HoverPosition, LineStyle};

use crate::lab::{self, Line, RESERVOIR_PERCENT, Response};
use crate::numbers;
use crate::overlay::chart::{self, COLOURS, LINE_WIDTH};
use crate::sim::TICKS_PER_S;
use crate::storage::Cell;
use crate::ui::commands::request::{CsvTable, Requests};
use crate::ui::state::cached_task::CachedTask;
use crate::ui::state::jobs::Jobs;
use crate::ui::state::tuner::Tuner;
use crate::ui::theme;
use crate::ui::widgets::buttons::csv_button;
use crate::ui::widgets::progress::task_progress;
use crate::ui::widgets::text;

const PLOT_HEIGHT: f32 = 216.0;
const MAX_POINTS: usize = 1500;
/// The pipes whose levels are traced, in the order of [`Response::trace`].
const PLACES: [&str; 2] = ["last pipe", "middle pipe"];
const BEFORE_NAME: &str = "last pipe, before";
const BEFORE_STYLE: LineStyle = LineStyle::Dashed { length: 7.0 };

#[derive(Default)]
pub(super) struct ResponseTab {
    current: CachedTask<Line, Response>,
    /// The response before the last change of a constant.
    before: CachedTask<Line, Response>,
    /// The latest result, which stays up while a slider moves and the next is worked out.
    shown: Option<Rc<Response>>,
}

impl ResponseTab {
    pub fn stop(&mut self) {
        *self = Self::default();
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        line: &Line,
        tuner: &Tuner,
        jobs: &mut Jobs,
        requests: &mut Requests,
    ) {
        let current = self.current.get(jobs, line.clone(), lab::shut_drain);
        if current.is_some() {
            self.shown.clone_from(&current);
        }
        let before = self.response_before(line, tuner, jobs);

        ui.horizontal_wrapped(|ui| {
            for (place, colour) in PLACES.into_iter().zip(COLOURS) {
                chart::key(ui, place, colour, LineStyle::Solid);
            }
            if before.is_some() {
                chart::key(ui, BEFORE_NAME, theme::DIM, BEFORE_STYLE);
            }
        });
        plot(ui, self.shown.as_deref(), before.as_deref());
        figures(ui, self.shown.as_deref());
        ui.horizontal(|ui| {
            let Some(response) = current else {
                return task_progress(ui, &mut self.current, "Running the line");
            };
            csv_button(ui, requests, "response", || table(&response));
            let pipes = line.pipes;
            text::hint(
                ui,
                format!("{pipes} pipes behind a reservoir that is kept {RESERVOIR_PERCENT}% full."),
            );
        });
    }

    fn response_before(
        &mut self,
        line: &Line,
        tuner: &Tuner,
        jobs: &mut Jobs,
    ) -> Option<Rc<Response>> {
        let earlier = Line::new(tuner.previous_tuning()?, &line.fluid, line.pipes);
        if earlier == *line {
            return None;
        }
        self.before.get(jobs, earlier, lab::shut_drain)
    }
}

/// One number that sums up a response.
struct Figure {
    name: &'static str,
    help: &'static str,
    format: fn(&Response) -> String,
}

const FIGURES: [Figure; 3] = [
    Figure {
        name: "front speed",
        help: "How fast the news travels upstream, timed to when the flow in the middle has halved",
        format: |response| match response.front_tiles_per_s {
            None => "none".to_owned(),
            Some(f64::INFINITY) => "at once".to_owned(),
            Some(speed) => format!("{} tiles/s", numbers::amount(speed)),
        },
    },
    Figure {
        name: "overshoot",
        help: "How far the last pipe's level rises past the reservoir's",
        format: |response| format!("{:.1}% of a pipe", response.overshoot_percent),
    },
    Figure {
        name: "settling time",
        help: "Until the last pipe stays within 1% of a pipe of the reservoir's level",
        format: |response| match response.settling_s {
            Some(settling_s) => format!("{settling_s:.1} s"),
            None => "over 7 minutes".to_owned(),
        },
    },
];

fn figures(ui: &mut Ui, response: Option<&Response>) {
    ui.columns(FIGURES.len(), |columns| {
        for (ui, figure) in columns.iter_mut().zip(&FIGURES) {
            ui.spacing_mut().item_spacing.y = 0.0;
            ui.strong(response.map_or("…".to_owned(), figure.format))
                .on_hover_text(figure.help);
            text::hint(ui, figure.name);
        }
    });
}

fn plot(ui: &mut Ui, current: Option<&Response>, before: Option<&Response>) {
    // The earlier response is cut to the length of the current one, which sets the axis.
    let ticks = current.map_or(0, |response| response.trace.len());
    let curve = |name: &str, response: &Response, place: usize| {
        let samples = response.trace.iter().take(ticks).enumerate();
        let points: Vec<[f64; 2]> = samples
            .step_by(ticks / MAX_POINTS + 1)
            .map(|(tick, levels)| [tick as f64 / TICKS_PER_S, levels[place].into()])
            .collect();
        egui_plot::Line::new(name, points).width(LINE_WIDTH)
    };
    chart::axes("response", vec2(ui.available_width(), PLOT_HEIGHT))
        .include_y(0.0)
        .x_axis_formatter(|mark, _| format!("{} s", mark.value as f32))
        .y_axis_formatter(|mark, _| format!("{:.0}%", mark.value))
        .label_formatter(|hover| match hover {
            HoverPosition::NearDataPoint {
                plot_name,
                position,
                ..
            } => Some(format!(
                "{plot_name}\n{:.1}% full after {:.2} s",
                position.y, position.x
            )),
            HoverPosition::Elsewhere { .. } => None,
        })
        .show(ui, |plot| {
            let faint = theme::DIM.gamma_multiply(0.5);
            plot.hline(HLine::new("reservoir", RESERVOIR_PERCENT).color(faint));
            if let Some(before) = before {
                plot.line(
                    curve(BEFORE_NAME, before, 0)
                        .color(theme::DIM)
                        .style(BEFORE_STYLE),
                );
            }
            if let Some(current) = current {
                for (place, name) in PLACES.into_iter().enumerate() {
                    plot.line(curve(name, current, place).color(COLOURS[place]));
                }
            }
        });
}

fn table(response: &Response) -> CsvTable {
    let mut heading = vec!["tick".to_owned()];
    heading.extend(PLACES.map(|place| format!("{place} % full")));
    let mut rows = Vec::new();
    for (tick, levels) in response.trace.iter().enumerate() {
        let mut row = vec![Cell::Number(tick as f64)];
        row.extend(levels.map(|level| Cell::Number(level.into())));
        rows.push(row);
    }
    CsvTable { heading, rows }
}
