//! An egui painter that knows its pane, the camera, and the scale of the overlay.

use std::sync::Arc;

use egui::text::LayoutJob;
use egui::{Align2, Color32, FontId, Galley, Painter, Pos2, Rect, Stroke, StrokeKind, Vec2, vec2};
use glam::DVec2;

use super::colours::{PLATE, PLATE_EDGE, TEXT};
use crate::geometry::Area;
use crate::render::Camera;

/// The space between a plate's edge and what is on it, before scaling.
pub(super) const PLATE_PADDING: Vec2 = vec2(9.0, 4.0);
const PLATE_CORNER_RADIUS: f32 = 5.0;
/// The space between a pane's edge and the plates in its corners, before scaling.
const MARGIN: f32 = 10.0;
/// However little room there is, a line may be this many times as long as its font is high.
const MIN_WRAP_WIDTH_EMS: f32 = 4.0;

/// Paints within one pane. Its methods take font sizes before scaling.
pub(super) struct OverlayPainter {
    /// For plain shapes. It is clipped to `rect`.
    pub egui: Painter,
    pub rect: Rect,
    /// Multiplies the size of all text and signs.
    pub scale: f32,
    /// The part of `rect` that text may stand in.
    pub text_rect: Rect,
    camera: Camera,
    pixels_per_point: f32,
}

impl OverlayPainter {
    pub fn new(
        painter: &Painter,
        rect: Rect,
        text_rect: Rect,
        camera: &Camera,
        scale: f32,
    ) -> Self {
        Self {
            text_rect: rect.intersect(text_rect),
            egui: painter.with_clip_rect(rect),
            rect,
            scale,
            camera: *camera,
            pixels_per_point: painter.pixels_per_point(),
        }
    }

    pub fn margin(&self) -> f32 {
        MARGIN * self.scale
    }

    /// The pane without its margin.
    pub fn inner_rect(&self) -> Rect {
        self.text_rect.shrink(self.margin())
    }

    pub fn points_per_tile(&self) -> f32 {
        self.camera.pixels_per_tile as f32 / self.pixels_per_point
    }

    pub fn screen_from_world(&self, point: DVec2) -> Pos2 {
        // In a pane of no size, the top left corner is the centre.
        let from_centre_px = self.camera.screen_from_world(point, glam::Vec2::ZERO);
        self.rect.center() + vec2(from_centre_px.x, from_centre_px.y) / self.pixels_per_point
    }

    pub fn screen_from_area(&self, area: Area) -> Rect {
        Rect::from_min_max(
            self.screen_from_world(area.min.corner()),
            self.screen_from_world(area.max.corner() + 1.0),
        )
    }

    pub fn is_visible(&self, rect: Rect) -> bool {
        rect.intersects(self.rect)
    }

    /// Lays text out on one line. The font's digits are all of one width, so a changing number
    /// stands still.
    pub fn layout(&self, text: &str, font_size: f32, colour: Color32) -> Arc<Galley> {
        self.layout_wrapped(text, font_size, colour, f32::INFINITY)
    }

    pub fn layout_wrapped(
        &self,
        text: &str,
        font_size: f32,
        colour: Color32,
        wrap_width: f32,
    ) -> Arc<Galley> {
        let font = FontId::proportional(font_size * self.scale);
        let wrap_width = wrap_width.max(MIN_WRAP_WIDTH_EMS * font.size);
        self.egui.layout(text.to_owned(), font, colour, wrap_width)
    }

    /// Lays text out in centred lines. It is then painted by the middle of its top edge.
    pub fn layout_centred(
        &self,
        text: &str,
        font_size: f32,
        colour: Color32,
        wrap_width: f32,
    ) -> Arc<Galley> {
        let font = FontId::proportional(font_size * self.scale);
        let wrap_width = wrap_width.max(1.4 * MIN_WRAP_WIDTH_EMS * font.size);
        self.egui.layout_job(LayoutJob {
            halign: egui::Align::Center,
            ..LayoutJob::simple(text.to_owned(), font, colour, wrap_width)
        })
    }

    /// A painter for something that is fading in or out.
    pub fn faded(&self, opacity: f32) -> Self {
        let mut egui = self.egui.clone();
        egui.multiply_opacity(opacity);
        Self { egui, ..*self }
    }

    /// Paints text. The default font is thin, so it is painted twice, to stand up to a busy map
    /// and to video compression.
    pub fn text(&self, top_left: Pos2, text: Arc<Galley>) {
        self.egui.galley(top_left, text.clone(), TEXT);
        self.egui.galley(top_left, text, TEXT);
    }

    /// Paints the dark box that makes text legible over the map.
    pub fn plate(&self, rect: Rect) {
        let corner_radius = PLATE_CORNER_RADIUS * self.scale;
        let edge = Stroke::new(1.0, PLATE_EDGE);
        self.egui
            .rect(rect, corner_radius, PLATE, edge, StrokeKind::Inside);
    }

    /// Paints text on a plate whose `anchor` is at `position`, and returns the plate's rectangle.
    pub fn text_on_plate(&self, position: Pos2, anchor: Align2, text: Arc<Galley>) -> Rect {
        let padding = PLATE_PADDING * self.scale;
        let rect = anchor.anchor_size(position, text.size() + 2.0 * padding);
        self.plate(rect);
        self.text(rect.min + padding - text.rect.min.to_vec2(), text);
        rect
    }
}
