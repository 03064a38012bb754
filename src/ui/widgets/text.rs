//! The kinds of text that panels are written in.

use egui::{Label, Response, RichText, Sense, Ui, vec2};

use crate::catalogue::Rgb;
use crate::overlay::to_color32;
use crate::phrases::capitalised;
use crate::ui::theme;

/// The heading of a group of controls.
pub(crate) fn section(ui: &mut Ui, title: &str) {
    ui.add_space(4.0);
    ui.label(dim(title.to_uppercase()).extra_letter_spacing(0.8));
}

/// Small, dim text that wraps.
pub(crate) fn hint(ui: &mut Ui, text: impl Into<String>) -> Response {
    ui.add(Label::new(dim(text)).wrap())
}

/// The style of a hint, for text that must not wrap or is part of another widget.
pub(crate) fn dim(text: impl Into<String>) -> RichText {
    RichText::new(text).small().color(theme::DIM)
}

/// Small amber text behind a warning sign.
pub(crate) fn caution(ui: &mut Ui, text: &str) {
    let text = RichText::new(format!("⚠ {}", capitalised(text)));
    ui.add(Label::new(text.small().color(theme::AMBER)).wrap());
}

/// A small square of colour.
pub(crate) fn swatch(ui: &mut Ui, colour: Rgb) {
    let (rect, _) = ui.allocate_exact_size(vec2(10.0, 10.0), Sense::hover());
    ui.painter().rect_filled(rect, 3.0, to_color32(colour));
}
