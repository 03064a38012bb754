//! Paints a pane's recent production as a list.

use egui::{Align2, Pos2, Rect};

use super::colours::TEXT;
use super::painter::OverlayPainter;
use crate::sim::frame::Frame;

const FONT_SIZE: f32 = 12.0;
const MAX_LINES: usize = 20;
/// The list wraps at this share of the pane's width.
const WIDTH_SHARE: f32 = 0.6;

/// Returns the room that it took.
pub(super) fn paint(painter: &OverlayPainter, frame: &Frame, corner: Pos2) -> Option<Rect> {
    if frame.production.is_empty() {
        return None;
    }
    let lines = &frame.production[..frame.production.len().min(MAX_LINES)];
    let wrap_width = painter.rect.width() * WIDTH_SHARE;
    let text = painter.layout_wrapped(&lines.join("\n"), FONT_SIZE, TEXT, wrap_width);
    Some(painter.text_on_plate(corner, Align2::LEFT_TOP, text))
}
