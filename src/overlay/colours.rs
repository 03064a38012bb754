//! The colours of the overlay's text and plates. They suit the dark map under either theme.

use egui::Color32;

use crate::catalogue::Rgb;

pub(super) const TEXT: Color32 = Color32::from_rgb(244, 246, 250);
pub(super) const DIM_TEXT: Color32 = Color32::from_rgb(190, 199, 212);
/// A plate is the dark, nearly opaque box behind a text.
pub(super) const PLATE: Color32 = Color32::from_rgba_premultiplied(12, 14, 18, 242);
pub(super) const PLATE_EDGE: Color32 = Color32::from_rgb(62, 70, 84);

/// Converts a colour of the map to egui's type.
pub(crate) const fn to_color32([red, green, blue]: Rgb) -> Color32 {
    Color32::from_rgb(red, green, blue)
}
