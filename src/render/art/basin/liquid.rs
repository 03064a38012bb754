//! Turns a basin's drops into a smooth field of density, whose contour `shaders/liquid.wgsl` draws
//! as the surface.
//!
//! This runs on the CPU, because a few additions for each drop cost far less than a blended quad
//! for each would on a software renderer.

use std::ops::{Add, Mul};

use glam::Vec2;

use crate::basin::Picture;

use crate::render::gpu::canvas::Image;
use crate::render::palette::Ramp;
use crate::sim::frame::BasinShading;

/// The density at which the surface lies, as a share of the density at rest.
const SURFACE_DENSITY: f32 = 0.42;
/// The alpha that the shader takes for the surface: half of the range.
const SURFACE_ALPHA: f32 = 127.5;
const MAX_TEXELS_PER_SIDE: f32 = 1024.0;
/// How many texels span the distance between two drops at rest, where the zoom allows.
const TEXELS_PER_SPACING: f32 = 1.1;
/// Smooth flow has no more churn than this.
const CALM_CHURN: f32 = 0.035;
const BLUR_PASSES: usize = 2;

/// How fast light fades in the liquid, for each height of the basin that it passes through.
const ABSORPTION_PER_HEIGHT: f32 = 3.2;
/// The share of the light it has lost that a column regains in each texel of air.
const RECOVERY_PER_TEXEL: f32 = 0.3;

/// The liquid of one basin, sampled on a grid of texels.
pub(super) struct LiquidField {
    grid: TexelGrid,
    /// In rows from the top.
    texels: Vec<Texel>,
}

#[derive(Clone, Copy)]
struct TexelGrid {
    columns: usize,
    rows: usize,
    texels_per_cell: Vec2,
}

#[derive(Clone, Copy)]
struct Texel {
    /// 1 is the density at rest.
    density: f32,
    /// The mean pressure under the pressure shading, and the mean speed under any other.
    value: f32,
    /// The standard deviation of its drops' velocities.
    churn: f32,
}

/// What is gathered for a texel and blurred with its neighbours.
#[derive(Clone, Copy, Default)]
struct Sums {
    density: f32,
    /// The pressure or the squared speed of each drop, weighted by the density that it adds.
    weighted_value: f32,
    momentum: Vec2,
    /// The share of the texel that is not wall.
    open_share: f32,
}

impl LiquidField {
    pub fn new(inside: &Picture, shading: BasinShading, pixels_per_cell: f32) -> Self {
        let grid = TexelGrid::new(inside, pixels_per_cell);
        let mut sums = vec![Sums::default(); grid.columns * grid.rows];
        add_drops(&mut sums, grid, inside, shading);
        mark_open_texels(&mut sums, grid, inside);
        for _ in 0..BLUR_PASSES {
            blur(&mut sums, grid.columns);
        }
        let texels = sums.iter().map(|sums| {
            let mean = *sums * sums.density.max(1e-6).recip();
            Texel {
                // Dividing by the open share keeps the liquid from thinning out beside a wall.
                density: sums.density / sums.open_share.max(0.05),
                value: if shading == BasinShading::Pressure {
                    mean.weighted_value
                } else {
                    mean.weighted_value.sqrt()
                },
                churn: (mean.weighted_value - mean.momentum.length_squared())
                    .max(0.0)
                    .sqrt(),
            }
        });
        Self {
            grid,
            texels: texels.collect(),
        }
    }

    /// Whether a point is below the surface.
    pub fn is_wet(&self, position_cells: Vec2) -> bool {
        let position = position_cells * self.grid.texels_per_cell;
        let x = (position.x as usize).min(self.grid.columns - 1);
        let y = (position.y as usize).min(self.grid.rows - 1);
        self.texels[y * self.grid.columns + x].density > SURFACE_DENSITY
    }

    /// The texture for the shader, with the density in its alpha channel.
    pub fn to_image(&self, shading: BasinShading) -> Image {
        let TexelGrid { columns, rows, .. } = self.grid;

        let absorption_per_texel = ABSORPTION_PER_HEIGHT / rows as f32;
        let mut column_lights = vec![1.0f32; columns];
        let mut pixels = Vec::with_capacity(self.texels.len());
        for row in self.texels.chunks_exact(columns) {
            // Light spreads sideways on its way down, so that spray casts no hard shadow.
            blur_row(&mut column_lights);
            for (&texel, light) in row.iter().zip(&mut column_lights) {
                let wetness = (texel.density / SURFACE_DENSITY).min(1.0);
                let regained = (1.0 - wetness) * (1.0 - *light) * RECOVERY_PER_TEXEL;
                let absorbed = wetness * *light * absorption_per_texel;
                *light += regained - absorbed;

                let [red, green, blue] = match shading {
                    BasinShading::Pressure => Ramp::LEVEL.at(texel.value),
                    BasinShading::Velocity => Ramp::FLOW.at(texel.value),
                    BasinShading::Liquid | BasinShading::Particles => {
                        [*light, foam(texel), 0.0].map(|share| (share * 255.0) as u8)
                    }
                };
                let alpha = (texel.density / SURFACE_DENSITY * SURFACE_ALPHA) as u8;
                pixels.push([red, green, blue, alpha]);
            }
        }
        Image {
            size: [columns as u32, rows as u32],
            pixels,
        }
    }
}

impl TexelGrid {
    /// A grid with about one texel for each drop, but with no texel smaller than a pixel.
    fn new(inside: &Picture, pixels_per_cell: f32) -> Self {
        let size_cells = Vec2::new(inside.columns as f32, inside.rows as f32);
        let wanted_texels_per_cell = (TEXELS_PER_SPACING / inside.spacing)
            .min(pixels_per_cell)
            .min(MAX_TEXELS_PER_SIDE / size_cells.max_element());
        // Each drop is shared among two texels each way, so there must be two.
        let size = (size_cells * wanted_texels_per_cell)
            .ceil()
            .max(Vec2::splat(2.0));
        Self {
            columns: size.x as usize,
            rows: size.y as usize,
            texels_per_cell: size / size_cells,
        }
    }
}

/// From 0 to 1. Liquid foams where it is churned, and where it is fast and thin.
fn foam(texel: Texel) -> f32 {
    let thinness = (0.8 - texel.density).max(0.0);
    ((texel.churn - CALM_CHURN).max(0.0) * 7.0 + texel.value * texel.value * thinness * 3.0)
        .min(1.0)
}

/// Shares each drop among the four texels around it, by bilinear weights.
fn add_drops(sums: &mut [Sums], grid: TexelGrid, inside: &Picture, shading: BasinShading) {
    let columns = grid.columns;
    // This stays short of the last row and column, so that there is always a next one.
    let max_position = Vec2::new(columns as f32, grid.rows as f32) - 1.001;
    let density = inside.spacing * inside.spacing * grid.texels_per_cell.element_product();
    for drop in &inside.drops {
        let value = if shading == BasinShading::Pressure {
            drop.pressure
        } else {
            Vec2::from(drop.velocity).length_squared()
        };
        let share = Sums {
            density,
            weighted_value: density * value,
            momentum: density * Vec2::from(drop.velocity),
            open_share: 0.0,
        };
        let position = Vec2::from(drop.position) * grid.texels_per_cell - 0.5;
        let position = position.clamp(Vec2::ZERO, max_position);
        let top_left = position.y as usize * columns + position.x as usize;
        let Vec2 { x: right, y: down } = position.fract();
        let mut add = |index: usize, weighted| sums[index] = sums[index] + weighted;
        add(top_left, share * (1.0 - right) * (1.0 - down));
        add(top_left + 1, share * right * (1.0 - down));
        add(top_left + columns, share * (1.0 - right) * down);
        add(top_left + columns + 1, share * right * down);
    }
}

/// A texel is open unless its centre is in a wall.
fn mark_open_texels(sums: &mut [Sums], grid: TexelGrid, inside: &Picture) {
    for (y, row) in sums.chunks_exact_mut(grid.columns).enumerate() {
        let cell_y = ((y as f32 + 0.5) / grid.texels_per_cell.y) as usize;
        for (x, sums) in row.iter_mut().enumerate() {
            let cell_x = ((x as f32 + 0.5) / grid.texels_per_cell.x) as usize;
            let cell = cell_y * inside.columns as usize + cell_x;
            let is_wall = inside.walls.get(cell) == Some(&true);
            sums.open_share = f32::from(!is_wall);
        }
    }
}

/// Blurs along the rows and then down the columns, by weights of 1, 2 and 1.
fn blur(sums: &mut [Sums], columns: usize) {
    for row in sums.chunks_exact_mut(columns) {
        blur_row(row);
    }
    let mut row_above = sums[..columns].to_vec();
    for row_start in (0..sums.len()).step_by(columns) {
        for (index, above) in (row_start..).zip(&mut row_above) {
            let here = sums[index];
            let below = *sums.get(index + columns).unwrap_or(&here);
            sums[index] = (*above + here + here + below) * 0.25;
            *above = here;
        }
    }
}

/// Blurs by weights of 1, 2 and 1, as if the row's end values went on beyond it.
fn blur_row<T: Copy + Add<Output = T> + Mul<f32, Output = T>>(row: &mut [T]) {
    let mut left = row[0];
    for x in 0..row.len() {
        let here = row[x];
        let right = *row.get(x + 1).unwrap_or(&here);
        row[x] = (left + here + here + right) * 0.25;
        left = here;
    }
}

impl Add for Sums {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            density: self.density + other.density,
            weighted_value: self.weighted_value + other.weighted_value,
            momentum: self.momentum + other.momentum,
            open_share: self.open_share + other.open_share,
        }
    }
}

impl Mul<f32> for Sums {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        Self {
            density: self.density * factor,
            weighted_value: self.weighted_value * factor,
            momentum: self.momentum * factor,
            open_share: self.open_share * factor,
        }
    }
}
