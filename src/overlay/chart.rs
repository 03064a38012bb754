//! What every plot has in common: its colours, its axes and its key.

use egui::{Color32, Painter, Pos2, Sense, Shape, Stroke, TextStyle, Ui, Vec2, WidgetInfo, vec2};
use egui_plot::{GridMark, LineStyle, Plot};

use super::colours::TEXT;

/// The colours of lines. They are light and dark by turns, and stay apart under the common kinds
/// of colour blindness.
pub(crate) const COLOURS: [Color32; 8] = [
    Color32::from_rgb(86, 180, 233),
    Color32::from_rgb(240, 160, 20),
    Color32::from_rgb(235, 238, 242),
    Color32::from_rgb(0, 168, 122),
    Color32::from_rgb(240, 228, 66),
    Color32::from_rgb(204, 121, 167),
    Color32::from_rgb(224, 96, 30),
    Color32::from_rgb(110, 120, 235),
];
pub(crate) const LINE_WIDTH: f32 = 1.8;

/// The last label of the x axis can be centred on the plot's right edge, and needs room past it.
const LAST_LABEL_ROOM: f32 = 22.0;
/// The y axis keeps this width, so that the plot does not shift as its labels grow.
const Y_AXIS_MIN_WIDTH: f32 = 52.0;
/// About the least distance between two labels of each axis.
const LABEL_SPACING: Vec2 = vec2(130.0, 42.0);
/// However small a plot is, each axis may have this many intervals between its labels.
const MIN_INTERVALS: f32 = 2.5;
/// A logarithmic axis has labels up to this many powers of ten either side of 1.
const MAX_LOG_POWER: f64 = 9.0;

/// An empty plot of `size` that fits itself to its lines, and is labelled at round numbers.
pub(crate) fn axes<'a>(id: &str, size: Vec2) -> Plot<'a> {
    let size = size - vec2(LAST_LABEL_ROOM, 0.0);
    let max_intervals = size / LABEL_SPACING;
    Plot::new(id)
        .width(size.x)
        .height(size.y)
        .set_margin_fraction(vec2(0.005, 0.06))
        .min_size(vec2(16.0, 16.0))
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false)
        .y_axis_min_width(Y_AXIS_MIN_WIDTH)
        .grid_color(TEXT.gamma_multiply(0.17))
        .grid_spacing(1.0..=2.0)
        .x_grid_spacer(move |input| round_marks(input.bounds, max_intervals.x))
        .y_grid_spacer(move |input| round_marks(input.bounds, max_intervals.y))
}

/// Grid marks 1, 2 or 5 times a power of ten apart, and as close as `max_intervals` allows.
fn round_marks((min, max): (f64, f64), max_intervals: f32) -> Vec<GridMark> {
    let min_step = (max - min) / f64::from(max_intervals.max(MIN_INTERVALS));
    let power_of_ten = 10f64.powf(min_step.log10().floor());
    let mut steps = [1.0, 2.0, 5.0, 10.0]
        .map(|factor| factor * power_of_ten)
        .into_iter();
    let Some(step) = steps.find(|&step| step >= min_step && step.is_normal()) else {
        return Vec::new();
    };
    let first = (min / step).ceil() as i64;
    let last = (max / step).floor() as i64;
    (first..=last)
        .map(|index| unfaded_mark(index as f64 * step, max - min))
        .collect()
}

/// Grid marks at 1 and 3 times each power of ten, for an axis whose values are logarithms.
pub(crate) fn log_marks((min, max): (f64, f64)) -> Vec<GridMark> {
    let first_power = min.floor().max(-MAX_LOG_POWER) as i32;
    let last_power = max.min(MAX_LOG_POWER) as i32;
    (first_power..=last_power)
        .map(f64::from)
        .flat_map(|power| [power, power + 3f64.log10()])
        .filter(|value| (min..=max).contains(value))
        .map(|value| unfaded_mark(value, max - min))
        .collect()
}

/// egui_plot fades the marks that have a small step, so this one claims the whole axis as its step.
fn unfaded_mark(value: f64, axis_range: f64) -> GridMark {
    GridMark {
        value,
        step_size: axis_range,
    }
}

/// Adds one entry to a plot's key: a sample of a line, and its label.
pub(crate) fn key(ui: &mut Ui, label: &str, colour: Color32, style: LineStyle) {
    const ENTRY_GAP: f32 = 6.0;
    // An entry wraps as a whole, so that no label is parted from its sample.
    let text =
        ui.painter()
            .layout_no_wrap(label.to_owned(), TextStyle::Body.resolve(ui.style()), TEXT);
    let size = vec2(
        SAMPLE_WIDTH + 2.0 * ENTRY_GAP + text.size().x,
        text.size().y,
    );
    let (rect, response) = ui.allocate_exact_size(size, Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(egui::accesskit::Role::Label, true, label));
    paint_sample(ui.painter(), rect.left_center(), colour, style);
    ui.painter()
        .galley(rect.min + vec2(SAMPLE_WIDTH + ENTRY_GAP, 0.0), text, TEXT);
}

pub(crate) const SAMPLE_WIDTH: f32 = 24.0;

/// Paints a short piece of a line, from a point rightwards.
pub(crate) fn paint_sample(painter: &Painter, start: Pos2, colour: Color32, style: LineStyle) {
    const DASH_GAP: f32 = 4.0;
    let ends = [start, start + vec2(SAMPLE_WIDTH, 0.0)];
    let stroke = Stroke::new(LINE_WIDTH + 0.5, colour);
    painter.extend(match style {
        LineStyle::Solid => vec![Shape::line_segment(ends, stroke)],
        LineStyle::Dashed { length } => Shape::dashed_line(&ends, stroke, length, DASH_GAP),
        LineStyle::Dotted { spacing } => Shape::dotted_line(&ends, colour, spacing, LINE_WIDTH),
    });
}
