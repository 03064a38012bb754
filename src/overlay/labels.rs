//! The words and signs that stand at a place on the map: notes, build order, alerts and chunks.

use egui::{Align2, Color32, Pos2, Rect, Shape, Stroke, StrokeKind, Vec2, vec2};

use super::colours::{DIM_TEXT, PLATE, TEXT, to_color32};
use super::painter::OverlayPainter;
use crate::geometry::Area;
use crate::numbers;
use crate::render::palette::{AMBER, BACKED_UP};
use crate::sim::frame::{Alert, EntityView, Frame, View};

const SMALL_FONT_SIZE: f32 = 11.0;
const ALERT_COLOUR: Color32 = to_color32(AMBER);
const BACKED_UP_COLOUR: Color32 = to_color32(BACKED_UP);

/// Those of the wanted entities that are in the pane, each with its rectangle.
pub(super) fn visible_entities<'a>(
    painter: &'a OverlayPainter,
    frame: &'a Frame,
    is_wanted: fn(&EntityView) -> bool,
) -> impl Iterator<Item = (&'a EntityView, Rect)> {
    frame
        .entities
        .iter()
        .filter(move |entity| is_wanted(entity))
        .filter_map(|entity| {
            let rect = painter.screen_from_area(Area::footprint(entity.at, entity.size));
            painter.is_visible(rect).then_some((entity, rect))
        })
}

/// Paints the notes and returns their rectangles. Notes are lettering on the ground, so they grow
/// and shrink with the zoom, within what can be read.
pub(super) fn paint_notes(painter: &OverlayPainter, frame: &Frame) -> Vec<Rect> {
    const MIN_POINTS_PER_TILE: f32 = 5.0;
    const MAX_FONT_SIZE: f32 = 17.0;
    // A note wraps at the pane's edge, within these limits.
    const MIN_WIDTH_EMS: f32 = 14.0;
    const MAX_WIDTH_EMS: f32 = 48.0;
    const HALF_LINE_HEIGHT_EMS: f32 = 0.6;
    const SHADOW_OFFSET: egui::Vec2 = vec2(1.0, 1.0);

    let tile_size = painter.points_per_tile();
    if tile_size < MIN_POINTS_PER_TILE {
        return Vec::new();
    }
    // Only whole sizes are used, or zooming would fill the font atlas.
    let font_size = (tile_size / 2.0)
        .clamp(SMALL_FONT_SIZE, MAX_FONT_SIZE)
        .round();
    let ems = |count: f32| count * font_size * painter.scale;

    let mut rects = Vec::new();
    for note in &frame.notes {
        let corner = painter.screen_from_world(note.at.corner());
        let room = painter.rect.right() - corner.x - font_size;
        let wrap_width = room.clamp(ems(MIN_WIDTH_EMS), ems(MAX_WIDTH_EMS));
        let text = painter.layout_wrapped(&note.text, font_size, DIM_TEXT, wrap_width);
        // The first line runs through the middle of the note's tile.
        let top_left = corner + vec2(0.0, tile_size / 2.0 - ems(HALF_LINE_HEIGHT_EMS));
        let rect = Rect::from_min_size(top_left, text.size());
        if painter.is_visible(rect) {
            painter.egui.galley_with_override_text_color(
                top_left + SHADOW_OFFSET,
                text.clone(),
                Color32::BLACK,
            );
            painter.text(top_left, text);
            rects.push(rect);
        }
    }
    rects
}

/// Paints on each entity its place in the build order, where that can be done legibly.
pub(super) fn paint_build_order(painter: &OverlayPainter, frame: &Frame) {
    const MIN_FONT_SIZE: f32 = 7.0;
    const MAX_FONT_SIZE: f32 = 13.0;
    const MAX_HEIGHT_SHARE: f32 = 0.6;
    const DIGIT_WIDTH_EMS: f32 = 0.57;
    const PADDING_EMS: f32 = 0.3;

    for (entity, rect) in visible_entities(painter, frame, |_| true) {
        let digits = entity.order.checked_ilog10().unwrap_or(0) + 1;
        let width_ems = DIGIT_WIDTH_EMS * digits as f32 + PADDING_EMS;
        let font_size = (rect.width() / width_ems / painter.scale)
            .min(rect.height() * MAX_HEIGHT_SHARE)
            .min(MAX_FONT_SIZE)
            .floor();
        if font_size < MIN_FONT_SIZE {
            continue;
        }
        let text = painter.layout(&entity.order.to_string(), font_size, TEXT);
        let text_rect = Align2::CENTER_CENTER.anchor_size(rect.center(), text.size());
        let plate = text_rect.expand2(vec2(2.0, 0.0));
        painter.egui.rect_filled(plate, 3.0, PLATE);
        painter.text(text_rect.min, text);
    }
}

/// Paints a sign at the top left of each entity that has an alert, where it hides little. Seen from
/// near by, the reason stands beside it.
pub(super) fn paint_alerts(painter: &OverlayPainter, frame: &Frame, obstacles: &[Rect]) {
    // More signs or reasons than these would hide the map and slow the frame.
    const MAX_SIGNS: usize = 400;
    const MAX_REASONS: usize = 12;
    const MIN_SIGN_RADIUS: f32 = 3.0;
    const MAX_SIGN_RADIUS: f32 = 8.0;
    const MIN_POINTS_PER_TILE_FOR_REASONS: f32 = 18.0;
    const REASON_WRAP_WIDTH: f32 = 120.0;

    let shows_reasons = painter.points_per_tile() >= MIN_POINTS_PER_TILE_FOR_REASONS;
    // From afar, a machine's colour tells its state.
    if frame.view.pixels_per_tile < View::SCHEMATIC_BELOW {
        return;
    }
    let alerts = visible_entities(painter, frame, |entity| entity.alert.is_some())
        .filter_map(|(entity, rect)| Some((entity.alert.as_ref()?, rect)))
        // That is no fault, and the map shows it with a quieter sign.
        .filter(|(alert, _)| **alert != Alert::Held);
    let signs = Vec::from_iter(alerts.take(MAX_SIGNS).map(|(alert, rect)| {
        let max_radius = MAX_SIGN_RADIUS * painter.scale;
        let radius = (rect.size().min_elem() * 0.14).clamp(MIN_SIGN_RADIUS, max_radius);
        (
            alert,
            Rect::from_min_size(rect.left_top(), Vec2::splat(2.0 * radius)),
        )
    }));
    let mut reason_plates: Vec<Rect> = Vec::new();
    let is_uncovered = |sign: &Rect| !obstacles.iter().any(|card| card.contains(sign.center()));
    for &(alert, sign) in signs.iter().filter(|(_, sign)| is_uncovered(sign)) {
        let centre = sign.center();
        let radius = sign.width() / 2.0;
        let colour = paint_sign(painter, alert, centre, radius);
        if !shows_reasons || reason_plates.len() >= MAX_REASONS {
            continue;
        }

        let wrap_width = REASON_WRAP_WIDTH * painter.scale;
        let text = painter.layout_wrapped(alert.reason(), SMALL_FONT_SIZE, colour, wrap_width);
        let beside_sign = centre + vec2(radius + 6.0, 0.0);
        let text_rect = Align2::LEFT_CENTER.anchor_size(beside_sign, text.size());
        let plate = text_rect.expand2(vec2(4.0, 1.0));
        let mut others = reason_plates
            .iter()
            .chain(obstacles)
            .chain(signs.iter().map(|(_, sign)| sign));
        if !others.any(|other| other.intersects(plate)) {
            painter.egui.rect_filled(plate, 4.0, PLATE);
            painter.text(text_rect.min, text);
            reason_plates.push(plate);
        }
    }
}

/// Paints an alert's sign, and returns its colour. The signs differ in shape as well as in colour:
/// starved is hollow and points down, and backed up is solid and points up.
fn paint_sign(painter: &OverlayPainter, alert: &Alert, centre: Pos2, radius: f32) -> Color32 {
    let triangle = |tip: f32| {
        [
            (0.0, tip),
            (-1.1 * tip, -0.85 * tip),
            (1.1 * tip, -0.85 * tip),
        ]
        .map(|(x, y)| centre + vec2(x, y) * radius)
        .to_vec()
    };
    match alert {
        Alert::Starved(_) => {
            painter.egui.add(Shape::convex_polygon(
                triangle(1.0),
                PLATE,
                Stroke::new(radius * 0.3, ALERT_COLOUR),
            ));
            ALERT_COLOUR
        }
        Alert::BackedUp(_) => {
            painter.egui.add(Shape::convex_polygon(
                triangle(-1.0),
                BACKED_UP_COLOUR,
                Stroke::new(1.0, Color32::BLACK),
            ));
            BACKED_UP_COLOUR
        }
        Alert::Overextended | Alert::Held => {
            paint_warning_sign(painter, centre, radius);
            ALERT_COLOUR
        }
    }
}

/// Paints a question mark at the top right of each entity that has a caveat.
pub(super) fn paint_caveat_marks(painter: &OverlayPainter, frame: &Frame) {
    const MAX_MARKS: usize = 400;
    const RADIUS: f32 = 6.5;

    let marked = visible_entities(painter, frame, |entity| entity.has_caveat);
    for (_, rect) in marked.take(MAX_MARKS) {
        let radius = RADIUS * painter.scale;
        let centre = rect.right_top() + vec2(-0.5, 0.5) * radius;
        painter
            .egui
            .circle(centre, radius, PLATE, Stroke::new(1.2, ALERT_COLOUR));
        let mark = painter.layout("?", SMALL_FONT_SIZE, ALERT_COLOUR);
        painter.text(centre - mark.size() / 2.0, mark);
    }
}

/// Paints an amber triangle with an exclamation mark.
fn paint_warning_sign(painter: &OverlayPainter, centre: Pos2, radius: f32) {
    let point = |x, y| centre + vec2(x, y) * radius;
    let corners = vec![point(0.0, -1.0), point(1.1, 0.85), point(-1.1, 0.85)];
    let outline = Stroke::new(1.2, Color32::BLACK);
    let triangle = Shape::convex_polygon(corners, ALERT_COLOUR, outline);
    let bar_stroke = Stroke::new(radius * 0.22, Color32::BLACK);
    let bar = Shape::line_segment([point(0.0, -0.4), point(0.0, 0.25)], bar_stroke);
    let dot = Shape::circle_filled(point(0.0, 0.53), radius * 0.13, Color32::BLACK);
    painter.egui.extend([triangle, bar, dot]);
}

/// Outlines each chunk of particles, with the number that are alive in it if that fits.
pub(super) fn paint_particle_chunks(painter: &OverlayPainter, frame: &Frame) {
    const COLOUR: Color32 = Color32::from_rgb(110, 220, 200);
    const MIN_WIDTH_FOR_COUNT: f32 = 56.0;

    for &(area, live_count) in &frame.particle_chunks {
        let rect = painter.screen_from_area(area);
        if !painter.is_visible(rect) {
            continue;
        }
        let outline = Stroke::new(1.0, COLOUR);
        painter
            .egui
            .rect_stroke(rect, 0.0, outline, StrokeKind::Inside);
        let visible_part = rect.intersect(painter.rect);
        if visible_part.width() > MIN_WIDTH_FOR_COUNT * painter.scale {
            let count = numbers::count(live_count.into());
            let text = painter.layout(&count, SMALL_FONT_SIZE, COLOUR);
            painter.text(visible_part.min + vec2(4.0, 3.0), text);
        }
    }
}
