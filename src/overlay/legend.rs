//! The legend, which says what the colours on the map mean.

use std::sync::Arc;

use egui::{Align2, Color32, Galley, Mesh, Pos2, Rect, Vec2, pos2, vec2};

use super::colours::{DIM_TEXT, TEXT, to_color32};
use super::painter::{OverlayPainter, PLATE_PADDING};
use crate::catalogue::Rgb;
use crate::numbers;
use crate::phrases::shortened;
use crate::render::palette::{
    AMBER, BACKED_UP, FULL_FLOW_PER_S, Palette, Ramp, WORKING, flow_share,
};
use crate::sim::frame::{BasinShading, Frame, Shading, View};

const FONT_SIZE: f32 = 12.0;
const ROW_HEIGHT: f32 = 17.0;
/// The space between the map's legend and the basins' above it.
const GAP: f32 = 4.0;

const MAX_FLUIDS: usize = 16;
const MAX_NAME_CHARS: usize = 24;
/// What the colours of machines mean from afar.
const STATES: [(&str, Rgb); 3] = [
    ("working", WORKING),
    ("starved", AMBER),
    ("backed up", BACKED_UP),
];
/// The room for the dot before a fluid's name, and also the space after the name.
const SWATCH_WIDTH: f32 = 15.0;
/// The list of fluids wraps at this share of the picture's width.
const FLUIDS_WIDTH_SHARE: f32 = 0.9;

const SCALE_PLATE_SIZE: Vec2 = vec2(236.0, 50.0);
const SCALE_BAR_HEIGHT: f32 = 9.0;
const SCALE_LABEL_FONT_SIZE: f32 = 11.0;

/// Paints the legend from the bottom left corner upwards, and returns the room that it took.
pub(super) fn paint(painter: &OverlayPainter, frame: &Frame, colour_blind: bool) -> Option<Rect> {
    let corner = painter.inner_rect().left_bottom();
    let map_legend = match frame.view.shading {
        Shading::Fluid | Shading::Order => paint_fluids(painter, corner, frame, colour_blind),
        Shading::Level => Some(ColourScale::level().paint(painter, corner)),
        Shading::Flow => Some(ColourScale::flow().paint(painter, corner)),
        Shading::System => Some(paint_system_hint(painter, corner)),
    };
    let Some(basin_scale) = ColourScale::of_basins(frame) else {
        return map_legend;
    };
    let Some(map_legend) = map_legend else {
        return Some(basin_scale.paint(painter, corner));
    };
    let above = map_legend.left_top() - vec2(0.0, GAP * painter.scale);
    Some(map_legend.union(basin_scale.paint(painter, above)))
}

fn paint_system_hint(painter: &OverlayPainter, bottom_left: Pos2) -> Rect {
    let hint = "One colour a system; colours repeat";
    let text = painter.layout_wrapped(hint, FONT_SIZE, TEXT, painter.rect.width());
    painter.text_on_plate(bottom_left, Align2::LEFT_BOTTOM, text)
}

/// One fluid in the list, laid out and ready to paint.
struct FluidEntry {
    /// From the top left corner of the list.
    offset: Vec2,
    colour: Color32,
    name: Arc<Galley>,
    /// It is a state of machines, and no fluid.
    is_block: bool,
}

/// Paints the name and colour of each fluid in the scene, if there is any.
fn paint_fluids(
    painter: &OverlayPainter,
    bottom_left: Pos2,
    frame: &Frame,
    colour_blind: bool,
) -> Option<Rect> {
    if frame.fluids.is_empty() {
        return None;
    }
    let palette = Palette::new(frame, colour_blind);
    let swatch_width = SWATCH_WIDTH * painter.scale;
    let row_height = ROW_HEIGHT * painter.scale;
    let max_width = painter.text_rect.width() * FLUIDS_WIDTH_SHARE;

    let mut entries = Vec::new();
    let mut cursor = Vec2::ZERO;
    let mut list_size = Vec2::ZERO;
    let fluids = frame
        .fluids
        .iter()
        .take(MAX_FLUIDS)
        .map(|(name, colour)| (&**name, palette.fluid(*colour), false));
    let has_blocks = frame.view.pixels_per_tile < View::SCHEMATIC_BELOW
        && frame.entities.iter().any(|entity| entity.recipe.is_some());
    let states = STATES
        .iter()
        .filter(|_| has_blocks)
        .map(|&(name, colour)| (name, colour, true));
    for (name, colour, is_block) in fluids.chain(states) {
        let name = painter.layout(&shortened(name, MAX_NAME_CHARS), FONT_SIZE, TEXT);
        let width = swatch_width + name.size().x;
        if cursor.x > 0.0 && cursor.x + width > max_width {
            cursor = vec2(0.0, cursor.y + row_height);
        }
        entries.push(FluidEntry {
            offset: cursor,
            colour: to_color32(colour),
            is_block,
            name,
        });
        list_size = list_size.max(cursor + vec2(width, row_height));
        cursor.x += width + swatch_width;
    }

    let padding = PLATE_PADDING * painter.scale;
    let plate = Align2::LEFT_BOTTOM.anchor_size(bottom_left, list_size + 2.0 * padding);
    painter.plate(plate);
    let dot_radius = swatch_width / 3.0;
    for entry in entries {
        let left_centre = plate.min + padding + entry.offset + vec2(0.0, row_height / 2.0);
        let dot = left_centre + vec2(dot_radius, 0.0);
        let rounding = if entry.is_block { 0.0 } else { dot_radius };
        painter.egui.rect_filled(
            Rect::from_pos(dot).expand(dot_radius),
            rounding,
            entry.colour,
        );
        let name_offset = vec2(swatch_width, -entry.name.size().y / 2.0);
        painter.text(left_centre + name_offset, entry.name);
    }
    Some(plate)
}

/// A bar of the colours of a ramp, with a title above and labels below.
struct ColourScale {
    title: &'static str,
    ramp: Ramp,
    /// Each label, and its place along the bar from 0 to 1.
    labels: Vec<(String, f32)>,
}

impl ColourScale {
    fn level() -> Self {
        Self::linear("Level", Ramp::LEVEL, ["empty", "half", "full"])
    }

    fn flow() -> Self {
        let label = |flow_per_s: f32| (numbers::count(flow_per_s as u64), flow_share(flow_per_s));
        Self {
            title: "Flow per second",
            ramp: Ramp::FLOW,
            labels: [0.0, 10.0, 100.0, 1000.0, FULL_FLOW_PER_S]
                .map(label)
                .into(),
        }
    }

    /// The scale of the frame's basins, if it has any and they are shaded by a value.
    fn of_basins(frame: &Frame) -> Option<Self> {
        if frame.basins.is_empty() {
            return None;
        }
        let (title, ramp) = match frame.view.basin_shading {
            BasinShading::Pressure => ("Pressure, of a full basin's floor", Ramp::LEVEL),
            BasinShading::Velocity => ("Speed, of a fall from the top", Ramp::FLOW),
            BasinShading::Liquid | BasinShading::Particles => return None,
        };
        Some(Self::linear(title, ramp, ["0", "50%", "100%"]))
    }

    fn linear(title: &'static str, ramp: Ramp, [start, middle, end]: [&str; 3]) -> Self {
        let labels = vec![(start.into(), 0.0), (middle.into(), 0.5), (end.into(), 1.0)];
        Self {
            title,
            ramp,
            labels,
        }
    }

    fn paint(&self, painter: &OverlayPainter, bottom_left: Pos2) -> Rect {
        let scale = painter.scale;
        let plate = Align2::LEFT_BOTTOM.anchor_size(bottom_left, SCALE_PLATE_SIZE * scale);
        let content = plate.shrink2(PLATE_PADDING * scale);
        painter.plate(plate);
        painter.text(content.min, painter.layout(self.title, FONT_SIZE, TEXT));

        let bar = content
            .with_min_y(content.top() + ROW_HEIGHT * scale)
            .with_max_y(content.top() + (ROW_HEIGHT + SCALE_BAR_HEIGHT) * scale);
        painter.egui.add(gradient(bar, self.ramp));

        for (label, share) in &self.labels {
            let text = painter.layout(label, SCALE_LABEL_FONT_SIZE, DIM_TEXT);
            let width = text.size().x;
            let centred = bar.left() + bar.width() * share - width / 2.0;
            let left = centred.min(bar.right() - width).max(bar.left());
            painter.text(pos2(left, bar.bottom() + 2.0 * scale), text);
        }
        plate
    }
}

/// A strip of triangles that runs through the stops of `ramp` from left to right.
fn gradient(rect: Rect, ramp: Ramp) -> Mesh {
    let intervals = Ramp::INTERVALS as u32;
    let mut mesh = Mesh::default();
    for stop in 0..=intervals {
        let share = stop as f32 / intervals as f32;
        let x = rect.left() + rect.width() * share;
        let colour = to_color32(ramp.at(share));
        mesh.colored_vertex(pos2(x, rect.top()), colour);
        mesh.colored_vertex(pos2(x, rect.bottom()), colour);
    }
    for first in 0..2 * intervals {
        mesh.add_triangle(first, first + 1, first + 2);
    }
    mesh
}
