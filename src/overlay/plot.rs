//! The plot of every pane's probes over time, on shared axes.
//!
//! The colour of a line tells its probe, and its style tells its pane. Probes in different panes
//! count as the same one if they have the same label.

use egui::{Align2, Color32, FontId, Stroke, Ui, vec2};
use egui_plot::{Line, LineStyle, PlotPoint, PlotResponse, PlotTransform};

use super::chart::{self, LINE_WIDTH};
use super::colours::DIM_TEXT;
use super::probe_colours::ProbeColours;
use crate::catalogue::TICKS_PER_S;
use crate::numbers;
use crate::phrases::shortened;
use crate::scene::MAX_PANES;
use crate::sim::frame::Quantity;
use crate::traces::Trace;

pub(crate) const PANE_STYLES: [LineStyle; MAX_PANES] = [
    LineStyle::Solid,
    LineStyle::Dashed { length: 7.0 },
    LineStyle::Dotted { spacing: 5.0 },
    LineStyle::Dashed { length: 16.0 },
];
pub(crate) const MAX_KEY_CHARS: usize = 24;
const MARK_COLOUR: Color32 = Color32::from_rgb(150, 122, 62);
/// Each line that runs on top of another makes that one so much wider, and so leaves it in sight.
const WIDTH_PER_COVERING_LINE: f32 = 2.6;
const FIXED_WIDTH_STEP: f32 = 1.7;
const MAX_COVERING_LINES: usize = 3;

/// What the time axis counts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum TimeUnit {
    Ticks,
    Seconds,
}

impl TimeUnit {
    fn ticks(self) -> f64 {
        match self {
            Self::Ticks => 1.0,
            Self::Seconds => TICKS_PER_S,
        }
    }
}

pub(crate) struct ProbePlot<'a> {
    pub traces: &'a [&'a Trace],
    pub colours: &'a ProbeColours,
    pub quantity: Quantity,
    /// The first and the last tick of the time axis.
    pub ticks: [f64; 2],
    pub unit: TimeUnit,
    /// What happens, each with its tick.
    pub marks: &'a [(u64, String)],
    pub now: f64,
    /// A line keeps its width, as it must in a clip. Each is then as wide as if all the later ones of its pane covered it.
    pub has_fixed_widths: bool,
}

impl ProbePlot<'_> {
    /// Fills `ui`. The response is in the plot's unit of time.
    pub fn show(&self, ui: &mut Ui) -> PlotResponse<()> {
        let Self { quantity, unit, .. } = *self;
        let values = self
            .traces
            .iter()
            .flat_map(|trace| &trace.samples)
            .map(|sample| f64::from(quantity.of(sample)));
        let top = round_up(values.fold(1.0, f64::max));
        let [first, last] = self.ticks.map(|tick| tick / unit.ticks());
        let response = chart::axes("probes", ui.available_size())
            .show_x(false)
            .show_y(false)
            .x_axis_formatter(move |mark, _| match unit {
                TimeUnit::Ticks => {
                    format_whole(mark.value).map_or_else(String::new, |tick| format!("tick {tick}"))
                }
                TimeUnit::Seconds => format!("{} s", numbers::four_figures(mark.value)),
            })
            .y_axis_formatter(move |mark, _| match (format_whole(mark.value), quantity) {
                (Some(flow), Quantity::Flow) => format!("{flow}/s"),
                (Some(amount), Quantity::Amount) => amount,
                (None, _) => format_value(quantity, mark.value),
            })
            .show(ui, |plot| {
                plot.set_plot_bounds_x(first..=last);
                plot.set_plot_bounds_y(-0.05 * top..=1.07 * top);
                for (trace, width) in self.traces.iter().zip(self.widths(top)) {
                    let points = trace.samples.iter().map(|sample| {
                        [
                            sample.tick as f64 / unit.ticks(),
                            quantity.of(sample).into(),
                        ]
                    });
                    let line = Line::new("", Vec::from_iter(points)).allow_hover(false);
                    plot.line(
                        line.color(self.colour_of(trace))
                            .style(PANE_STYLES[trace.pane])
                            .width(width),
                    );
                }
            });
        self.paint_marks(ui, &response.transform);
        response
    }

    /// Later panes are paler, or their dashes could not be seen on an equal line.
    pub fn colour_of(&self, trace: &Trace) -> Color32 {
        let paleness = if trace.pane == 0 { 0.0 } else { 0.4 };
        self.colours
            .of(&trace.label)
            .lerp_to_gamma(Color32::WHITE, paleness)
    }

    /// The width of each line, on an axis that goes up to `top`.
    pub(super) fn widths(&self, top: f64) -> Vec<f32> {
        const SPOTS: usize = 16;
        /// Only so many of the later lines are looked at, so that the work grows no faster than their number.
        const MAX_COMPARED: usize = 32;
        if self.has_fixed_widths {
            let width = |(index, trace): (usize, &&Trace)| {
                let later = self.traces[index + 1..]
                    .iter()
                    .take(MAX_COMPARED)
                    .filter(|later| later.pane == trace.pane)
                    .count();
                LINE_WIDTH + FIXED_WIDTH_STEP * later.min(MAX_COVERING_LINES) as f32
            };
            return self.traces.iter().enumerate().map(width).collect();
        }
        let [first, last] = self.ticks;
        let spots_of = |trace: &&Trace| -> [Option<f64>; SPOTS] {
            std::array::from_fn(|spot| {
                let tick = first + (last - first) * (spot + 1) as f64 / SPOTS as f64;
                trace
                    .at(tick)
                    .map(|sample| f64::from(self.quantity.of(sample)) / top)
            })
        };
        let spots = Vec::from_iter(self.traces.iter().map(spots_of));
        let width = |index: usize| {
            let covers = |later: &&[Option<f64>; SPOTS]| {
                let is_equal = |pair: (&Option<f64>, &Option<f64>)| matches!(pair, (Some(a), Some(b)) if (a - b).abs() < 0.012);
                spots[index]
                    .iter()
                    .zip(*later)
                    .filter(|&pair| is_equal(pair))
                    .count()
                    > SPOTS / 2
            };
            let covering = spots[index + 1..]
                .iter()
                .take(MAX_COMPARED)
                .filter(covers)
                .count();
            LINE_WIDTH + WIDTH_PER_COVERING_LINE * covering.min(MAX_COVERING_LINES) as f32
        };
        (0..spots.len()).map(width).collect()
    }

    /// A mark is named where its name has room.
    fn paint_marks(&self, ui: &Ui, transform: &PlotTransform) {
        let frame = *transform.frame();
        let painter = ui.painter_at(frame);
        let x_of = |tick: f64| {
            transform
                .position_from_point(&PlotPoint::new(tick / self.unit.ticks(), 0.0))
                .x
        };
        let mut last_x = f32::MIN;
        let mut free_from_x = frame.left();
        for (tick, name) in self.marks {
            let x = x_of(*tick as f64);
            if x - last_x < 3.0 || !frame.x_range().contains(x) {
                continue;
            }
            last_x = x;
            painter.vline(x, frame.y_range(), Stroke::new(1.0, MARK_COLOUR));
            if x >= free_from_x {
                let name = painter.layout_no_wrap(
                    shortened(name, MAX_KEY_CHARS),
                    FontId::proportional(11.0),
                    MARK_COLOUR.lerp_to_gamma(Color32::WHITE, 0.55),
                );
                let rect = Align2::LEFT_TOP
                    .anchor_size(egui::pos2(x, frame.top()) + vec2(4.0, 1.0), name.size());
                painter.rect_filled(
                    rect.expand(1.0),
                    2.0,
                    ui.visuals().extreme_bg_color.gamma_multiply(0.85),
                );
                painter.galley(rect.min, name, DIM_TEXT);
                free_from_x = rect.right() + 4.0;
            }
        }
        painter.vline(
            x_of(self.now),
            frame.y_range(),
            Stroke::new(1.0, Color32::from_white_alpha(110)),
        );
    }

    /// Adds an entry for each of the first probes, and one for each pane if there are several.
    pub fn show_key(&self, ui: &mut Ui, pane_titles: &[String]) {
        const MAX_ENTRIES: usize = 12;
        let mut labels = Vec::from_iter(self.traces.iter().map(|trace| &trace.label));
        labels.dedup();
        for label in labels.iter().take(MAX_ENTRIES) {
            chart::key(
                ui,
                &shortened(label, MAX_KEY_CHARS),
                self.colours.of(label),
                LineStyle::Solid,
            );
        }
        if labels.len() > MAX_ENTRIES {
            ui.weak(format!("and {} more", labels.len() - MAX_ENTRIES));
        }
        if pane_titles.len() > 1 {
            ui.separator();
            for (title, style) in pane_titles.iter().zip(PANE_STYLES) {
                chart::key(ui, &shortened(title, MAX_KEY_CHARS), DIM_TEXT, style);
            }
        }
    }
}

pub(crate) fn format_value(quantity: Quantity, value: f64) -> String {
    match quantity {
        Quantity::Flow => numbers::rate(value),
        Quantity::Amount => numbers::amount(value),
    }
}

/// The axis grows in a few steps, and not with every new high.
fn round_up(value: f64) -> f64 {
    let power = 10f64.powf(value.log10().floor());
    let mut steps = [1.0, 1.25, 1.5, 2.0, 3.0, 4.0, 6.0, 8.0]
        .into_iter()
        .map(|factor| factor * power);
    steps
        .find(|step| step * 1.05 >= value)
        .unwrap_or(10.0 * power)
}

/// Formats a value that is a whole number and not negative.
fn format_whole(value: f64) -> Option<String> {
    (value >= 0.0 && value.fract() == 0.0).then(|| numbers::count(value as u64))
}
