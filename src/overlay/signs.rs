//! Paints the arrows and rings of a storyboard.

use egui::{Align2, Color32, Pos2, Rect, Shape, Stroke, Vec2};

use super::colours::TEXT;
use super::painter::OverlayPainter;
use crate::cue::Sign;

const COLOUR: Color32 = Color32::from_rgb(255, 226, 92);
const SHADOW: Color32 = Color32::from_black_alpha(170);
const LINE_WIDTH: f32 = 3.5;
const HEAD_LENGTH: f32 = 15.0;
const FONT_SIZE: f32 = 15.0;
const WRAP_WIDTH: f32 = 200.0;

/// Returns the room that it took.
pub(super) fn paint(painter: &OverlayPainter, sign: Sign, text: &str, opacity: f32) -> Vec<Rect> {
    let painter = painter.faded(opacity);
    let width = LINE_WIDTH * painter.scale;
    let strokes = [Stroke::new(width + 3.0, SHADOW), Stroke::new(width, COLOUR)];
    // A sign also grows into place as it fades in.
    let (shape, text_at, outwards) = match sign {
        Sign::Arrow { tail, tip } => {
            let tail = painter.screen_from_world(tail);
            let tip = painter.screen_from_world(tip);
            paint_arrow(&painter, tail, tail.lerp(tip, 0.7 + 0.3 * opacity), strokes);
            (
                Rect::from_two_pos(tail, tip),
                tail,
                (tail - tip).normalized(),
            )
        }
        Sign::Ring { centre, radius } => {
            let centre = painter.screen_from_world(centre);
            let radius = radius as f32 * painter.points_per_tile();
            for stroke in strokes {
                painter.egui.circle_stroke(
                    centre,
                    radius * (1.3 - 0.3 * opacity) - stroke.width / 2.0,
                    stroke,
                );
            }
            (
                Rect::from_center_size(centre, Vec2::splat(1.6 * radius)),
                centre + Vec2::UP * radius,
                Vec2::UP,
            )
        }
    };
    if text.is_empty() || !painter.rect.expand(WRAP_WIDTH / 2.0).contains(text_at) {
        return vec![shape];
    }
    let text = painter.layout_centred(text, FONT_SIZE, TEXT, WRAP_WIDTH * painter.scale);
    let half_size = text.size() / 2.0 + Vec2::splat(12.0 * painter.scale);
    let to_edge = (half_size / outwards.abs().max(Vec2::splat(1e-3))).min_elem();
    let allowed = painter
        .text_rect
        .shrink2(half_size.min(painter.text_rect.size() / 2.0));
    vec![
        shape,
        painter.text_on_plate(
            allowed.clamp(text_at + outwards * to_edge),
            Align2::CENTER_CENTER,
            text,
        ),
    ]
}

fn paint_arrow(painter: &OverlayPainter, tail: Pos2, tip: Pos2, [shadow, line]: [Stroke; 2]) {
    let head = (tip - tail).normalized() * HEAD_LENGTH * painter.scale;
    let neck = tip - head;
    let corners = vec![tip, neck - head.rot90() * 0.55, neck + head.rot90() * 0.55];
    painter.egui.line_segment([tail, neck], shadow);
    painter.egui.add(Shape::convex_polygon(
        corners.clone(),
        SHADOW,
        Stroke::new(3.0, SHADOW),
    ));
    painter.egui.line_segment([tail, neck + head * 0.1], line);
    painter
        .egui
        .add(Shape::convex_polygon(corners, COLOUR, Stroke::NONE));
}
