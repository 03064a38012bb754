//! The bench's plot of throughput against length, and the pump spacing that is read off it.
//!
//! Curves are closed forms, so they follow a slider at once. Dots are runs of the solver, and
//! arrive a moment later.

use std::collections::BTreeSet;

use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{Color32, PopupCloseBehavior, ScrollArea, Ui, vec2};
use egui_plot::{HoverPosition, LineStyle, MarkerShape, PlotUi, Points};

use crate::catalogue::{FluidId, Fluids};
use crate::lab::{self, Line, Measured, Spacing};
use crate::numbers;
use crate::overlay::chart::{self, LINE_WIDTH};
use crate::overlay::to_color32;
use crate::phrases::capitalised;
use crate::storage::Cell;
use crate::tuning::Choice;
use crate::tuning::pipes::Solver;
use crate::ui::commands::request::{CsvTable, Requests};
use crate::ui::state::cached_task::CachedTask;
use crate::ui::state::jobs::Jobs;
use crate::ui::state::tuner::Tuner;
use crate::ui::theme;
use crate::ui::widgets::buttons::csv_button;
use crate::ui::widgets::progress::task_progress;
use crate::ui::widgets::text;

const MAX_FLUIDS: usize = 8;
const MAX_PLOTTED_PIPES: u32 = 1000;
/// The lengths at which the solver is really run, in pipes.
const RUN_LENGTHS: [u32; 8] = [1, 2, 5, 10, 20, 50, 100, 200];
const PLOT_HEIGHT: f32 = 216.0;

/// What the tab is asked to show.
pub(super) struct Subject<'a> {
    /// The line of the tuned fluid, at the length that the designer is asking about.
    pub line: &'a Line,
    pub wanted_per_s: f64,
    pub fluids: &'a Fluids,
    pub tuner: &'a Tuner,
}

#[derive(Default)]
pub(super) struct ThroughputTab {
    /// The fluids that are plotted beside the tuned one.
    other_fluids: BTreeSet<FluidId>,
    /// One run for each of the fluids at each of [`RUN_LENGTHS`].
    runs: CachedTask<Vec<Line>, Vec<Measured>>,
    /// The pump spacing at which each of the fluids carries a flow.
    spacings: CachedTask<(Vec<Line>, f64), Vec<Spacing>>,
}

impl ThroughputTab {
    pub fn stop(&mut self) {
        self.runs.clear();
        self.spacings.clear();
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        subject: &Subject<'_>,
        jobs: &mut Jobs,
        requests: &mut Requests,
    ) {
        let lines = self.lines(subject);
        let to_run = (lines.iter())
            .flat_map(|line| RUN_LENGTHS.map(|pipes| line.of_length(pipes)))
            .collect();
        let runs = self.runs.get(jobs, to_run, |lines, monitor| {
            lab::measure_all(lines, monitor)
        });

        let mut series = reference_curves(subject);
        series.extend(fluid_series(
            &lines,
            runs.as_deref().map_or(&[], Vec::as_slice),
        ));
        ui.horizontal_wrapped(|ui| {
            for series in &series {
                if let Drawn::AsCurve(style) = series.drawn {
                    chart::key(ui, &series.name, series.colour, style);
                }
            }
        });
        let wanted = Sample {
            pipes: subject.line.pipes,
            flow_per_s: subject.wanted_per_s,
        };
        plot(ui, &series, wanted);
        ui.horizontal(|ui| {
            self.fluids_menu(ui, subject);
            csv_button(ui, requests, "throughput", || table(&series));
            match runs {
                None => task_progress(ui, &mut self.runs, "Running the lines"),
                Some(runs) if runs.iter().any(|run| !run.steady) => {
                    text::caution(ui, "some runs never settled");
                }
                Some(_) => {
                    let ends = subject.line.ends.name();
                    text::hint(
                        ui,
                        format!(
                            "Dots are runs with {ends} ends; lines, a formula where one holds."
                        ),
                    );
                }
            }
        });
        self.pump_spacings(ui, &lines, subject.wanted_per_s, jobs);
    }

    /// One line for each fluid that is plotted, with the tuned fluid first. Their length is unused.
    fn lines(&self, subject: &Subject<'_>) -> Vec<Line> {
        let others = (self.other_fluids.iter())
            .filter(|&&id| id != subject.tuner.fluid)
            .filter_map(|&id| subject.fluids.get(id));
        let fluids = [&subject.line.fluid].into_iter().chain(others);
        fluids
            .take(MAX_FLUIDS)
            .map(|fluid| Line::new(&subject.line.tuning, fluid, 1))
            .collect()
    }

    fn fluids_menu(&mut self, ui: &mut Ui, subject: &Subject<'_>) {
        let stays_open = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        let (button, _) = MenuButton::new("More fluids")
            .config(stays_open)
            .ui(ui, |ui| {
                ScrollArea::vertical().max_height(260.0).show(ui, |ui| {
                    for (id, fluid) in subject.fluids.iter() {
                        if id != subject.tuner.fluid {
                            self.fluid_checkbox(ui, id, &fluid.label);
                        }
                    }
                });
            });
        button.on_hover_text("Plot other fluids beside this one");
    }

    fn fluid_checkbox(&mut self, ui: &mut Ui, id: FluidId, label: &str) {
        let mut is_plotted = self.other_fluids.contains(&id);
        ui.checkbox(&mut is_plotted, label);
        if is_plotted {
            self.other_fluids.insert(id);
        } else {
            self.other_fluids.remove(&id);
        }
    }

    fn pump_spacings(&mut self, ui: &mut Ui, lines: &[Line], wanted_per_s: f64, jobs: &mut Jobs) {
        let key = (lines.to_vec(), wanted_per_s);
        let spacings = self
            .spacings
            .get(jobs, key, |(lines, wanted_per_s), monitor| {
                let spacing = |line: &Line| {
                    lab::pump_spacing(&line.tuning, &line.fluid, *wanted_per_s, monitor)
                };
                lines.iter().map(spacing).collect()
            });
        for (index, line) in lines.iter().enumerate() {
            ui.horizontal(|ui| {
                ui.colored_label(
                    to_color32(line.fluid.colour),
                    format!("{}:", capitalised(&line.fluid.label)),
                );
                if let Some(spacings) = &spacings {
                    ui.strong(spacings[index].to_string());
                } else if index == 0 {
                    task_progress(ui, &mut self.spacings, "Spacing the pumps");
                }
            });
        }
    }
}

/// One named set of points on the plot, in order of length.
struct Series {
    name: String,
    colour: Color32,
    drawn: Drawn,
    samples: Vec<Sample>,
}

#[derive(Clone, Copy)]
enum Drawn {
    AsCurve(LineStyle),
    AsDots,
}

#[derive(Clone, Copy)]
struct Sample {
    pipes: u32,
    flow_per_s: f64,
}

impl Sample {
    /// Its place on two logarithmic axes, where no flow has no place.
    fn position(self) -> Option<[f64; 2]> {
        (self.flow_per_s > 0.0).then(|| [f64::from(self.pipes).log10(), self.flow_per_s.log10()])
    }
}

impl Series {
    /// The curve of a formula that gives a flow for a number of pipes.
    fn curve(
        name: &str,
        colour: Color32,
        style: LineStyle,
        formula: impl Fn(u32) -> Option<f64>,
    ) -> Self {
        let sample = |pipes| formula(pipes).map(|flow_per_s| Sample { pipes, flow_per_s });
        Self {
            name: name.to_owned(),
            colour,
            drawn: Drawn::AsCurve(style),
            samples: (1..=MAX_PLOTTED_PIPES).filter_map(sample).collect(),
        }
    }

    fn draw<'a>(&'a self, plot: &mut PlotUi<'a>) {
        let mut points: Vec<[f64; 2]> = self
            .samples
            .iter()
            .filter_map(|sample| sample.position())
            .collect();
        let Drawn::AsCurve(style) = self.drawn else {
            return plot.points(
                Points::new(&self.name, points)
                    .color(self.colour)
                    .radius(3.0),
            );
        };
        // Dashes run together where points are closer than they are long, so a level curve keeps
        // only its ends.
        if let [first, .., last] = points[..]
            && points.iter().all(|[_, y]| *y == first[1])
        {
            points = vec![first, last];
        }
        let curve = egui_plot::Line::new(&self.name, points);
        plot.line(curve.color(self.colour).style(style).width(LINE_WIDTH));
    }
}

/// What the fluids are read against: the game, the solver's ceiling and the last tuning.
fn reference_curves(subject: &Subject<'_>) -> Vec<Series> {
    let Line { tuning, fluid, .. } = subject.line;
    let game = |pipes| Some(lab::game_throughput(pipes));
    let mut curves = vec![
        Series::curve("Factorio 1.1", theme::DIM, LineStyle::Solid, game),
        Series::curve(
            &format!("ceiling of {}", tuning.chosen::<Solver>().name()),
            theme::DIM.gamma_multiply(0.7),
            LineStyle::Dashed { length: 3.0 },
            |_| Some(lab::ceiling(tuning)),
        ),
    ];
    if let Some(before) = subject.tuner.previous_tuning()
        && before != tuning
    {
        curves.push(Series::curve(
            "before",
            to_color32(fluid.colour).gamma_multiply(0.6),
            LineStyle::Dashed { length: 7.0 },
            |pipes| lab::predicted_throughput(before, fluid, pipes),
        ));
    }
    curves
}

/// A curve and a set of dots for each fluid. `runs` is empty until they are in.
fn fluid_series(lines: &[Line], runs: &[Measured]) -> Vec<Series> {
    let mut series = Vec::new();
    let mut runs_by_fluid = runs.chunks(RUN_LENGTHS.len());
    for line in lines {
        let colour = to_color32(line.fluid.colour);
        let predicted = |pipes| lab::predicted_throughput(&line.tuning, &line.fluid, pipes);
        let mut curve = Series::curve(&line.fluid.label, colour, LineStyle::Solid, predicted);
        let runs = runs_by_fluid.next().unwrap_or_default();
        let samples = RUN_LENGTHS
            .into_iter()
            .zip(runs)
            .map(|(pipes, run)| Sample {
                pipes,
                flow_per_s: run.flow_per_s,
            });
        // Where there is no closed form, the curve only joins the dots.
        if curve.samples.is_empty() {
            curve.samples = samples.clone().collect();
        }
        series.push(curve);
        series.push(Series {
            name: format!("{}, run", line.fluid.label),
            colour,
            drawn: Drawn::AsDots,
            samples: samples.collect(),
        });
    }
    series
}

/// The value at a place on a logarithmic axis, rounded so that a whole number comes out whole.
fn from_logarithm(logarithm: f64) -> f64 {
    (10_f64.powf(logarithm) * 1e6).round() / 1e6
}

fn plot(ui: &mut Ui, series: &[Series], wanted: Sample) {
    chart::axes("throughput", vec2(ui.available_width(), PLOT_HEIGHT))
        .x_grid_spacer(|input| chart::log_marks(input.bounds))
        .y_grid_spacer(|input| chart::log_marks(input.bounds))
        .x_axis_formatter(|mark, _| match from_logarithm(mark.value) as u64 {
            1 => "1 pipe".to_owned(),
            pipes => numbers::count(pipes),
        })
        .y_axis_formatter(|mark, _| numbers::rate(from_logarithm(mark.value)))
        .label_formatter(|hover| match hover {
            HoverPosition::NearDataPoint {
                plot_name,
                position,
                ..
            } => Some(format!(
                "{plot_name}\n{} over {} pipes",
                numbers::rate(from_logarithm(position.y)),
                from_logarithm(position.x)
            )),
            HoverPosition::Elsewhere { .. } => None,
        })
        .show(ui, |plot| {
            for series in series {
                series.draw(plot);
            }
            let marker = Points::new("what I want", Vec::from_iter(wanted.position()));
            plot.points(
                marker
                    .shape(MarkerShape::Plus)
                    .color(Color32::WHITE)
                    .radius(8.0),
            );
        });
}

/// A row for each length, with a column for each series.
fn table(series: &[Series]) -> CsvTable {
    let mut heading = vec!["pipes".to_owned()];
    heading.extend(
        series
            .iter()
            .map(|series| format!("{} flow/s", series.name)),
    );
    let mut rows = Vec::new();
    for pipes in 1..=MAX_PLOTTED_PIPES {
        let mut row = vec![Cell::Number(pipes.into())];
        for Series { samples, .. } in series {
            row.push(
                match samples.binary_search_by_key(&pipes, |sample| sample.pipes) {
                    Ok(index) => Cell::Number(samples[index].flow_per_s),
                    Err(_) => Cell::Empty,
                },
            );
        }
        rows.push(row);
    }
    CsvTable { heading, rows }
}
