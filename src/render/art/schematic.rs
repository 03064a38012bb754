//! Draws a build from afar: pipes as lines of their fluid's colour and as wide as their flow, and machines as plain
//! blocks in the colour of their state.
//!
//! Lines and blocks are whole pixels wide, so they stay crisp, and pipes in a row are one quad.

use glam::{Vec2, Vec3};

use super::animation::Animation;
use super::entities;
use super::pen::{CENTRE, Pen, unit_vector};
use crate::catalogue::{Look, Rgb};
use crate::geometry::Area;
use crate::render::gpu::canvas::{Bounds, Canvas, Layer};
use crate::render::gpu::quad::{Quad, opaque};
use crate::render::palette::{
    AMBER, BACKED_UP, DARK_STEEL, GROUND, Palette, RED, STEEL, WHITE, WORKING, dimmed_by_flow,
    flow_share, mix,
};
use crate::sim::frame::{Alert, EntityView, Frame};

/// Each of these that a flow reaches makes its line one step wider.
const WIDTH_STEPS_PER_S: [f32; 5] = [0.05, 100.0, 400.0, 1000.0, 4000.0];
/// The width of a line at each step, in pixels when far out and in tiles when nearer. The greater counts.
const WIDTHS_PX: [f32; 6] = [1.0, 1.0, 2.0, 2.0, 2.0, 3.0];
const WIDTHS_TILES: [f32; 6] = [0.16, 0.26, 0.55, 0.72, 0.88, 1.05];
/// An underground link is this much of the way from the ground's colour to that of its line.
const LINK_STRENGTH: f32 = 0.72;
/// Belts, inserters and the like would be noise from afar.
const MIN_SCENERY_SIDE_TILES: i32 = 3;

/// A straight piece of line. Its place is in halves of a tile on the canvas, so that pieces which meet are equal there.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Piece {
    /// A line on the surface is drawn after those that pass below it.
    is_on_surface: bool,
    width_step: usize,
    colour: Rgb,
    /// 0 if it runs along x, and 1 if along y.
    axis: usize,
    across: i32,
    start: i32,
    end: i32,
}

impl Piece {
    fn between(self, from: Vec2, to: Vec2) -> Self {
        let [from, to] =
            [from, to].map(|point| (point * 2.0).round().to_array().map(|halves| halves as i32));
        let axis = usize::from(from[0] == to[0]);
        Self {
            axis,
            across: from[1 - axis],
            start: from[axis].min(to[axis]),
            end: from[axis].max(to[axis]),
            ..self
        }
    }

    fn is_continued_by(&self, next: &Self) -> bool {
        next.start <= self.end
            && *next
                == Self {
                    start: next.start,
                    end: next.end,
                    ..*self
                }
    }
}

pub(super) fn draw(
    canvas: &mut Canvas,
    frame: &Frame,
    palette: &Palette,
    animation: &mut Animation,
) {
    let is_large = |area: &&Area| area.width().min(area.height()) >= MIN_SCENERY_SIDE_TILES;
    for &area in frame.scenery.iter().filter(is_large) {
        draw_block(canvas, Layer::Ground, area, mix(GROUND, STEEL, 0.13));
    }
    let mut pieces = Vec::new();
    for entity in &frame.entities {
        let area = Area::footprint(entity.at, entity.size);
        let is_starved = matches!(entity.alert, Some(Alert::Starved(_) | Alert::Overextended));
        let is_backed_up = matches!(entity.alert, Some(Alert::BackedUp(_)));
        let mean = animation.mean(
            entity.at,
            Vec3::new(
                entity.flow_per_s.abs(),
                is_starved.into(),
                is_backed_up.into(),
            ),
        );
        let mut block = |colour| draw_block(canvas, Layer::Schematic, area, colour);
        match entity.look {
            Look::Pipe | Look::Underground | Look::Pump | Look::Valve => {
                add_lines(&mut pieces, canvas, frame, entity, palette, mean.x)
            }
            Look::Source | Look::Drain | Look::InfinityPipe | Look::OffshorePump => {
                add_lines(&mut pieces, canvas, frame, entity, palette, mean.x);
                draw_terminal(canvas, entity, palette.contents(entity));
            }
            Look::Tank | Look::Wagon => draw_store(canvas, entity, palette.contents(entity)),
            Look::Pumpjack
            | Look::Boiler
            | Look::Generator
            | Look::Refinery
            | Look::ChemicalPlant
            | Look::Machine
            | Look::Drill => {
                let is_at_rest = !entity.on || entity.alert == Some(Alert::Held);
                let state = mix(
                    mix(WORKING, mix(AMBER, GROUND, 0.15), mean.y),
                    BACKED_UP,
                    mean.z,
                );
                block(if is_at_rest { DARK_STEEL } else { state });
            }
            Look::Reactor => block(mix(GROUND, STEEL, 0.6)),
            Look::Beacon | Look::StandIn => block(mix(GROUND, STEEL, 0.2)),
            Look::Turret | Look::Spawner | Look::Goal | Look::Basin => {
                entities::draw(canvas, entity, frame.ports_of(entity), palette, 0.0)
            }
            Look::Pole
            | Look::ConstantCombinator
            | Look::ArithmeticCombinator
            | Look::DeciderCombinator => {}
        }
    }
    pieces.sort_unstable();
    pieces.dedup_by(|next, piece| {
        let is_joined = piece.is_continued_by(next);
        if is_joined {
            piece.end = piece.end.max(next.end);
        }
        is_joined
    });
    for piece in pieces {
        draw_line(canvas, piece);
    }
}

/// Adds a piece from an entity's middle to each of its joined ports, and one along its underground link.
fn add_lines(
    pieces: &mut Vec<Piece>,
    canvas: &Canvas,
    frame: &Frame,
    entity: &EntityView,
    palette: &Palette,
    flow_per_s: f32,
) {
    let width_step = WIDTH_STEPS_PER_S.partition_point(|&step| step <= flow_per_s);
    let colour = if !entity.on {
        RED
    } else if !palette.shows_fluids() {
        palette.contents(entity)
    } else if entity.fill > 0.0 || width_step > 0 {
        // All lines of one width have one shade, so that they can be joined.
        let typical_per_s = width_step
            .checked_sub(1)
            .map_or(0.0, |step| (2.0 * WIDTH_STEPS_PER_S[step]).max(30.0));
        dimmed_by_flow(palette.contents(entity), flow_share(typical_per_s))
    } else {
        DARK_STEEL
    };
    let piece = Piece {
        is_on_surface: true,
        width_step,
        colour,
        axis: 0,
        across: 0,
        start: 0,
        end: 0,
    };
    let centre = canvas
        .bounds_of(Area::footprint(entity.at, entity.size))
        .centre;
    let first = pieces.len();
    for port in frame.ports_of(entity).iter().filter(|port| port.joined) {
        pieces.push(piece.between(
            centre,
            canvas.centre_of(port.at) + unit_vector(port.side) * 0.5,
        ));
    }
    if pieces.len() == first {
        pieces.push(piece.between(centre, centre));
    }
    if let Some(span_tiles) = entity.underground_span {
        let middle = centre - unit_vector(entity.pose.facing) * f32::from(span_tiles) / 2.0;
        let link = Piece {
            is_on_surface: false,
            colour: mix(GROUND, colour, LINK_STRENGTH),
            ..piece
        };
        pieces.push(link.between(centre, middle));
    }
}

fn draw_line(canvas: &mut Canvas, piece: Piece) {
    let tiles_per_pixel = canvas.tiles_per_pixel();
    let width_px = (WIDTHS_TILES[piece.width_step] / tiles_per_pixel)
        .round()
        .max(WIDTHS_PX[piece.width_step]);
    let half_width = width_px * tiles_per_pixel / 2.0;
    let mut centre = Vec2::splat(piece.across as f32 / 2.0);
    centre[piece.axis] = (piece.start + piece.end) as f32 / 4.0;
    let mut half_size = Vec2::splat(half_width);
    half_size[piece.axis] += (piece.end - piece.start) as f32 / 4.0;
    let layer = if piece.is_on_surface {
        Layer::Schematic
    } else {
        Layer::Ground
    };
    canvas.add(layer, Quad::new(centre, half_size, opaque(piece.colour)));
}

/// It stops short of its footprint, so that neighbours stay apart.
fn draw_block(canvas: &mut Canvas, layer: Layer, area: Area, colour: Rgb) {
    let Bounds { centre, half_size } = canvas.bounds_of(area);
    let pixel = canvas.tiles_per_pixel();
    let half_size = (half_size - (pixel / 2.0).max(0.18)).max(Vec2::splat(pixel / 2.0));
    canvas.add(layer, Quad::new(centre, half_size, opaque(colour)));
}

fn draw_store(canvas: &mut Canvas, entity: &EntityView, colour: Rgb) {
    let Bounds { centre, half_size } = canvas.bounds_of(Area::footprint(entity.at, entity.size));
    let radius = half_size.min_element();
    let rim = (canvas.tiles_per_pixel().max(0.22)).min(radius / 2.0);
    let mut pen = Pen::new(canvas, Layer::Buildings, centre);
    pen.rect(CENTRE, half_size, radius, mix(DARK_STEEL, colour, 0.4));
    pen.gauge(half_size - rim, radius - rim, colour, entity.fill);
}

/// A drain is a ring, and whatever gives fluid is a dot.
fn draw_terminal(canvas: &mut Canvas, entity: &EntityView, colour: Rgb) {
    let radius = (2.2 * canvas.tiles_per_pixel()).max(0.62);
    let centre = canvas.centre_of(entity.at);
    let mut pen = Pen::new(canvas, Layer::Buildings, centre);
    pen.disc(CENTRE, radius, mix(colour, WHITE, 0.45));
    if entity.look == Look::Drain {
        pen.disc(CENTRE, radius * 0.55, GROUND);
    }
}
