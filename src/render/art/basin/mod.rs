//! Draws a basin: its rim, its walls, and its liquid under one of the four shadings.
//!
//! A basin is a side view of a grid of cells, in which the liquid is a crowd of drops.

mod liquid;

use glam::Vec2;
use liquid::LiquidField;

use super::particles::streak;
use super::pen::Pen;
use crate::basin::Picture;
use crate::basin::picture::DropView;
use crate::catalogue::{Rgb, TICKS_PER_S};
use crate::render::gpu::canvas::{Bounds, Canvas, Layer};
use crate::render::gpu::params::{LiquidParams, ParticleParams};
use crate::render::gpu::quad::{Quad, opaque, translucent};
use crate::render::palette::{Ramp, STEEL, WHITE, mix};
use crate::sim::frame::{BasinShading, BasinView};

const BACK: Rgb = [17, 21, 28];
const WALL: Rgb = [104, 113, 128];
const RIM_WIDTH: f32 = 0.2;

/// The radius of a drop as a share of the distance between drops at rest.
const DROP_RADIUS_PER_SPACING: f32 = 0.45;
/// Spray is drawn finer than its drops are, and along its path over so many ticks.
const SPRAY_THINNING: f32 = 0.6;
const SPRAY_EXPOSURE_TICKS: f32 = 1.5;
const MIN_DROP_RADIUS_PX: f32 = 0.6;

/// Velocity arrows stand at least this far apart: on the screen, in drops, and in cells.
const MIN_ARROW_SPACING_PX: f32 = 26.0;
const MIN_ARROW_SPACING_DROPS: f32 = 3.0;
const MIN_ARROW_SPACING_CELLS: f32 = 2.0;
/// Liquid that is slower than this gets no arrow.
const MIN_ARROW_SPEED: f32 = 0.01;

/// Where a basin's cells are on the canvas.
#[derive(Clone, Copy)]
struct CellGrid {
    top_left: Vec2,
    /// In tiles.
    cell_size: Vec2,
}

impl CellGrid {
    fn on_canvas(self, position_cells: Vec2) -> Vec2 {
        self.top_left + position_cells * self.cell_size
    }
}

/// Draws the frame round a basin. It lies outside the footprint, all of which liquid can reach.
pub(super) fn draw_rim(canvas: &mut Canvas, footprint: Bounds) {
    let Vec2 { x, y } = footprint.half_size + RIM_WIDTH / 2.0;
    let radius = RIM_WIDTH * 0.6;
    let mut pen = Pen::new(canvas, Layer::Buildings, footprint.centre);
    pen.rod([-x, -y], [-x, y], radius, STEEL);
    pen.rod([x, -y], [x, y], radius, STEEL);
    pen.rod([-x, -y], [x, -y], radius, STEEL);
    pen.rod([-x, y], [x, y], radius, STEEL);
}

/// Draws all that is within a basin's footprint.
pub(super) fn draw_inside(
    canvas: &mut Canvas,
    basin: &BasinView,
    fluid_colour: Rgb,
    shading: BasinShading,
    clock_ticks: f32,
) {
    let Bounds { centre, half_size } = canvas.bounds_of(basin.footprint);
    if !canvas.is_visible(centre, half_size.max_element()) {
        return;
    }
    let back = Quad::new(centre, half_size, opaque(BACK));
    canvas.add(Layer::BasinBacks, back);

    let inside = &basin.inside;
    if inside.columns == 0 || inside.rows == 0 {
        return;
    }
    let grid = CellGrid {
        top_left: centre - half_size,
        cell_size: 2.0 * half_size / Vec2::new(inside.columns as f32, inside.rows as f32),
    };
    draw_walls(canvas, inside, grid);
    if inside.drops.is_empty() {
        return;
    }

    let spacing_tiles = inside.spacing * grid.cell_size.x;
    let drop_radius = (spacing_tiles * DROP_RADIUS_PER_SPACING)
        .max(MIN_DROP_RADIUS_PX * canvas.tiles_per_pixel());
    let pixels_per_cell = grid.cell_size.x / canvas.tiles_per_pixel();
    let field = (shading != BasinShading::Particles)
        .then(|| LiquidField::new(inside, shading, pixels_per_cell));
    for drop in &inside.drops {
        // Spray is too thin to make a surface, so it is drawn drop by drop under every shading.
        let position = Vec2::from(drop.position);
        if !field.as_ref().is_some_and(|field| field.is_wet(position)) {
            let colour = drop_colour(drop, fluid_colour, shading);
            let centre = grid.on_canvas(position);
            if shading == BasinShading::Liquid {
                let path = Vec2::from(drop.velocity)
                    * inside.fall_speed
                    * grid.cell_size
                    * SPRAY_EXPOSURE_TICKS;
                let radius = (drop_radius * SPRAY_THINNING)
                    .max(MIN_DROP_RADIUS_PX * canvas.tiles_per_pixel());
                let spray = streak(
                    canvas,
                    centre,
                    path,
                    radius,
                    translucent(colour, 0.85),
                    ParticleParams::default(),
                );
                canvas.add(Layer::BasinDrops, spray);
            } else {
                draw_drop(canvas, centre, drop_radius, colour);
            }
        }
    }

    if let Some(field) = field {
        let image = field.to_image(shading);
        let [width_texels, _] = image.size;
        let params = LiquidParams {
            texel_width: 2.0 * half_size.x / width_texels as f32,
            looks_real: shading == BasinShading::Liquid,
            seconds: clock_ticks / TICKS_PER_S as f32,
        };
        let quad = Quad::new(centre, half_size, opaque(fluid_colour)).with_params(params);
        canvas.add_image(Layer::BasinLiquid, quad, image);
    }
    if shading == BasinShading::Velocity {
        draw_velocity_arrows(canvas, inside, grid);
    }
}

/// Draws each run of wall cells in a row as one quad, of at least a pixel each way.
fn draw_walls(canvas: &mut Canvas, inside: &Picture, grid: CellGrid) {
    let min_size = Vec2::splat(canvas.tiles_per_pixel());
    for (y, row) in inside.walls.chunks(inside.columns as usize).enumerate() {
        let mut x = 0;
        for run in row.chunk_by(|left, right| left == right) {
            let is_wall = run[0];
            if is_wall {
                let size_cells = Vec2::new(run.len() as f32, 1.0);
                let centre = grid.on_canvas(Vec2::new(x as f32, y as f32) + size_cells / 2.0);
                let half_size = (size_cells * grid.cell_size).max(min_size) / 2.0;
                let wall = Quad::new(centre, half_size, opaque(WALL));
                canvas.add(Layer::BasinWalls, wall);
            }
            x += run.len();
        }
    }
}

fn drop_colour(drop: &DropView, fluid_colour: Rgb, shading: BasinShading) -> Rgb {
    let speed = Vec2::from(drop.velocity).length();
    match shading {
        BasinShading::Liquid => mix(fluid_colour, WHITE, 0.7),
        BasinShading::Particles => mix(fluid_colour, WHITE, speed.min(1.0) * 0.9),
        BasinShading::Pressure => Ramp::LEVEL.at(drop.pressure),
        BasinShading::Velocity => Ramp::FLOW.at(speed),
    }
}

fn draw_drop(canvas: &mut Canvas, centre: Vec2, radius: f32, colour: Rgb) {
    let params = ParticleParams {
        shine: 0.5,
        ..ParticleParams::default()
    };
    let quad = Quad {
        margin: canvas.tiles_per_pixel() / 2.0,
        ..Quad::new(centre, Vec2::splat(radius), opaque(colour))
    };
    canvas.add(Layer::BasinDrops, quad.with_params(params));
}

/// The drops in one square of the coarse grid that the velocity arrows stand on.
#[derive(Clone, Copy, Default)]
struct Square {
    velocity_sum: Vec2,
    drops: f32,
}

/// Draws an arrow for the mean velocity in each square that is at least half full.
fn draw_velocity_arrows(canvas: &mut Canvas, inside: &Picture, grid: CellGrid) {
    let square_cells = (MIN_ARROW_SPACING_PX * canvas.tiles_per_pixel() / grid.cell_size.x)
        .max(MIN_ARROW_SPACING_DROPS * inside.spacing)
        .max(MIN_ARROW_SPACING_CELLS);
    let columns = (inside.columns as f32 / square_cells) as usize;
    let rows = (inside.rows as f32 / square_cells) as usize;
    let mut squares = vec![Square::default(); columns * rows];
    for drop in &inside.drops {
        let [x, y] = drop.position.map(|cells| (cells / square_cells) as usize);
        if x < columns && y < rows {
            let square = &mut squares[y * columns + x];
            square.velocity_sum += Vec2::from(drop.velocity);
            square.drops += 1.0;
        }
    }

    let min_drops = 0.5 * (square_cells / inside.spacing).powi(2);
    for (index, square) in squares.into_iter().enumerate() {
        let speed = square.velocity_sum.length() / square.drops;
        if square.drops >= min_drops && speed > MIN_ARROW_SPEED {
            let position = Vec2::new((index % columns) as f32, (index / columns) as f32) + 0.5;
            let centre = grid.on_canvas(position * square_cells);
            let mut pen = Pen::new(canvas, Layer::Buildings, centre)
                .with_scale(square_cells * grid.cell_size.x);
            draw_arrow(&mut pen, square.velocity_sum.normalize(), speed);
        }
    }
}

/// The pen's unit is the side of a square, which the arrow nearly spans at a `speed` of 1.
fn draw_arrow(pen: &mut Pen<'_>, direction: Vec2, speed: f32) {
    let half_length = 0.1 + 0.28 * speed.min(1.0).sqrt();
    let head = direction * half_length;
    let shaft_end = direction * (half_length - 0.1);
    pen.line(-head, shaft_end, 0.025, WHITE);
    pen.arrowhead(head, direction, [0.11, 0.1], WHITE);
}
