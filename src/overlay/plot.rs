//! The probes of all panes over time, on shared axes. Colour tells the probe and the kind of line tells the pane.

use std::borrow::Borrow;

use egui::{Color32, RichText, Sense, Shape, Stroke, Ui, vec2};
use egui_plot::{GridMark, Line, LineStyle, Plot};

use super::sheet::{DIM, TEXT};
use super::{Pane, format};
use crate::sim::frame::{Meter, Sample};

/// Light and dark by turns, and apart under the common kinds of colour blindness.
const COLOURS: [Color32; 8] = [
    Color32::from_rgb(86, 180, 233),
    Color32::from_rgb(240, 160, 20),
    Color32::from_rgb(235, 238, 242),
    Color32::from_rgb(0, 168, 122),
    Color32::from_rgb(240, 228, 66),
    Color32::from_rgb(204, 121, 167),
    Color32::from_rgb(224, 96, 30),
    Color32::from_rgb(110, 120, 235),
];
const STYLES: [LineStyle; 4] = [
    LineStyle::Solid,
    LineStyle::Dashed { length: 7.0 },
    LineStyle::Dotted { spacing: 5.0 },
    LineStyle::Dashed { length: 16.0 },
];
const LINE_WIDTH: f32 = 1.8;
/// The last tick's label is centred on the plot's right edge.
const LAST_LABEL_ROOM: f32 = 22.0;

/// What a plot shows of each probe.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Quantity {
    #[default]
    Flow,
    Amount,
}

impl Quantity {
    /// The one that most of the meters show.
    pub fn suiting(meters: impl IntoIterator<Item = impl Borrow<Meter>>) -> Self {
        let lead: i64 = meters.into_iter().map(|meter| if meter.borrow().stores { 1 } else { -1 }).sum();
        if lead > 0 { Self::Amount } else { Self::Flow }
    }

    fn of(self, sample: &Sample) -> f32 {
        match self {
            Self::Flow => sample.flow_per_s,
            Self::Amount => sample.amount,
        }
    }

    fn format(self, value: f64) -> String {
        match self {
            Self::Flow => format::rate(value),
            Self::Amount => format::amount(value),
        }
    }
}

/// Fills `ui` with a key and the plot. The panes' `rect` is not read.
pub(crate) fn plot(ui: &mut Ui, panes: &[Pane<'_>], quantity: Quantity) {
    let mut labels: Vec<&str> = Vec::new();
    let mut left_out = false;
    for meter in panes.iter().flat_map(|pane| &pane.frame.meters) {
        if !labels.contains(&&*meter.label) {
            left_out |= labels.len() == COLOURS.len();
            labels.extend((!left_out).then_some(&*meter.label));
        }
    }
    if labels.is_empty() {
        ui.centered_and_justified(|ui| ui.weak("Give an entity a label to plot it here."));
        return;
    }
    ui.horizontal_wrapped(|ui| {
        labels.iter().zip(COLOURS).for_each(|(label, colour)| key(ui, label, colour, LineStyle::Solid));
        if left_out {
            ui.weak(format!("(the first {} probes)", COLOURS.len()));
        }
        if panes.len() > 1 {
            ui.separator();
            panes.iter().zip(STYLES).for_each(|(pane, style)| key(ui, pane.title, DIM, style));
        }
    });

    let (width, height) = (ui.available_width() - LAST_LABEL_ROOM, ui.available_height());
    let tick = panes.first().map_or(0, |pane| pane.frame.tick);
    Plot::new("probes")
        .width(width)
        .include_y(0.0)
        .include_y(1.0)
        .include_x(tick.max(60) as f64)
        .set_margin_fraction(vec2(0.005, 0.06))
        .min_size(vec2(16.0, 16.0))
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false)
        .y_axis_min_width(52.0)
        .grid_color(ui.visuals().text_color().gamma_multiply(0.2))
        .grid_spacing(1.0..=2.0)
        .x_grid_spacer(move |input| round_marks(input.bounds, width / 130.0))
        .y_grid_spacer(move |input| round_marks(input.bounds, height / 42.0))
        .x_axis_formatter(|mark, _| whole(mark.value).map_or_else(String::new, |tick| format!("tick {tick}")))
        .y_axis_formatter(move |mark, _| match (whole(mark.value), quantity) {
            (Some(flow), Quantity::Flow) => format!("{flow}/s"),
            (Some(amount), Quantity::Amount) => amount,
            (None, _) => quantity.format(mark.value),
        })
        .label_formatter(move |hover| match hover {
            egui_plot::HoverPosition::NearDataPoint { plot_name, position, .. } => {
                Some(format!("{plot_name}\n{} at tick {:.0}", quantity.format(position.y), position.x))
            }
            egui_plot::HoverPosition::Elsewhere { .. } => None,
        })
        .show(ui, |plot| {
            for (pane, style) in panes.iter().zip(STYLES) {
                for meter in &pane.frame.meters {
                    let Some(index) = labels.iter().position(|label| *label == &*meter.label) else { continue };
                    let name = if panes.len() > 1 {
                        format!("{}, {}", meter.label, pane.title)
                    } else {
                        meter.label.to_string()
                    };
                    let points = thinned(&meter.history, quantity, width as usize / 2);
                    plot.line(Line::new(name, points).color(COLOURS[index]).style(style).width(LINE_WIDTH));
                }
            }
        });
}

/// Up to about `count` marks, 1, 2 or 5 times a power of ten apart.
fn round_marks((min, max): (f64, f64), count: f32) -> Vec<GridMark> {
    let least = (max - min) / f64::from(count.max(2.5));
    let power = 10f64.powf(least.log10().floor());
    let Some(step) =
        [1.0, 2.0, 5.0, 10.0].into_iter().map(|times| times * power).find(|&step| step >= least && step.is_normal())
    else {
        return Vec::new();
    };
    // The plot fades a label by its step, so each claims the whole range.
    ((min / step).ceil() as i64..=(max / step).floor() as i64)
        .map(|index| GridMark { value: index as f64 * step, step_size: max - min })
        .collect()
}

fn whole(value: f64) -> Option<String> {
    (value >= 0.0 && value.fract() == 0.0).then(|| format::count(value as u64))
}

fn key(ui: &mut Ui, label: &str, colour: Color32, style: LineStyle) {
    let (rect, _) = ui.allocate_exact_size(vec2(26.0, 12.0), Sense::hover());
    let (ends, stroke) = ([rect.left_center(), rect.right_center()], Stroke::new(LINE_WIDTH, colour));
    ui.painter().extend(match style {
        LineStyle::Solid => vec![Shape::line_segment(ends, stroke)],
        LineStyle::Dashed { length } => Shape::dashed_line(&ends, stroke, length, 4.0),
        LineStyle::Dotted { spacing } => Shape::dotted_line(&ends, colour, spacing, LINE_WIDTH),
    });
    ui.label(RichText::new(label).color(if ui.visuals().dark_mode { TEXT } else { Color32::BLACK }));
    ui.add_space(6.0);
}

/// Keeps the lowest and highest sample of each of `buckets` stretches, so that no spike is lost.
pub(super) fn thinned(history: &[Sample], quantity: Quantity, buckets: usize) -> Vec<[f64; 2]> {
    let by_value = |a: &&Sample, b: &&Sample| quantity.of(a).total_cmp(&quantity.of(b));
    let mut points = Vec::new();
    for stretch in history.chunks(history.len().div_ceil(buckets.max(1)).max(1)) {
        let mut ends = [stretch.iter().min_by(by_value), stretch.iter().max_by(by_value)];
        ends.sort_by_key(|sample| sample.map(|sample| sample.tick));
        points.extend(ends.into_iter().flatten().map(|sample| [sample.tick as f64, quantity.of(sample).into()]));
    }
    points.dedup();
    points
}
