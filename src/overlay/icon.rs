//! Icons are lists of plain shapes on a square of 24 units, so they are sharp at any size and take any colour.

use egui::{Color32, Painter, Rect, Shape, Stroke, vec2};

const SIDE: f32 = 24.0;

/// Each stroke covers those before it.
pub(crate) type Icon = &'static [(Ink, Form)];

/// Which of an icon's three colours a stroke has.
#[derive(Clone, Copy)]
pub(crate) enum Ink {
    Main,
    Accent,
    /// The colour behind the icon.
    Hole,
}

#[derive(Clone, Copy)]
pub(crate) enum Form {
    /// Left, top, right and bottom, and the radius of the corners.
    Slab([f32; 4], f32),
    /// The centre and the radius.
    Disc([f32; 2], f32),
    /// The centre, the radius and the width of the line.
    Ring([f32; 2], f32, f32),
    /// The points and the width.
    Line(&'static [[f32; 2]], f32),
    /// The corners of a convex polygon.
    Fill(&'static [[f32; 2]]),
}

/// `colours` are those of [`Ink`], in its order.
pub(crate) fn paint(painter: &Painter, icon: Icon, rect: Rect, colours: [Color32; 3]) {
    let scale = rect.width() / SIDE;
    let point = |[x, y]: [f32; 2]| rect.min + vec2(x, y) * scale;
    for &(ink, form) in icon {
        let colour = colours[ink as usize];
        painter.add(match form {
            Form::Slab([left, top, right, bottom], radius) => Shape::rect_filled(
                Rect::from_min_max(point([left, top]), point([right, bottom])),
                radius * scale,
                colour,
            ),
            Form::Disc(centre, radius) => {
                Shape::circle_filled(point(centre), radius * scale, colour)
            }
            Form::Ring(centre, radius, width) => Shape::circle_stroke(
                point(centre),
                (radius - width / 2.0) * scale,
                Stroke::new(width * scale, colour),
            ),
            Form::Line(points, width) => Shape::line(
                points.iter().copied().map(point).collect(),
                Stroke::new(width * scale, colour),
            ),
            Form::Fill(corners) => Shape::convex_polygon(
                corners.iter().copied().map(point).collect(),
                colour,
                Stroke::NONE,
            ),
        });
    }
}
