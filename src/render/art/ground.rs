//! Draws what lies flat on the ground: the grid, imported scenery, and the overview.

use glam::Vec2;

use super::pen::{CENTRE, Pen};
use crate::geometry::Area;
use crate::render::gpu::canvas::{Bounds, Canvas, Image, Layer};
use crate::render::gpu::params::ImageParams;
use crate::render::gpu::quad::{Quad, Rgba, opaque, translucent};
use crate::render::palette::{Palette, STEEL, WHITE};
use crate::sim::frame::Overview;

/// The spacing in tiles and the opacity of each set of grid lines. Where lines coincide they add
/// up, so the coarser ones stand out.
const GRIDS: [(i32, f32); 4] = [(1, 0.035), (8, 0.03), (32, 0.035), (1024, 0.035)];
/// Grid lines fade out as they crowd from the one spacing down to the other.
const GRID_CLEAR_SPACING_PX: f32 = 24.0;
const GRID_HIDDEN_SPACING_PX: f32 = 10.0;

/// Scenery stops this far short of its footprint, so that neighbours stay apart.
const SCENERY_INSET: f32 = 0.08;
const SCENERY_CORNER_RADIUS: f32 = 0.14;

/// Every adapter allows a texture of this many pixels a side.
const MAX_OVERVIEW_SIDE: usize = 2048;
/// The index of the level in an overview's cell: 0 for bare ground, or a share from 1 to 255.
const LEVEL: usize = 3;

pub(super) fn draw_grid(canvas: &mut Canvas) {
    for (spacing_tiles, full_opacity) in GRIDS {
        let spacing_px = spacing_tiles as f32 / canvas.tiles_per_pixel();
        let fade_range_px = GRID_CLEAR_SPACING_PX - GRID_HIDDEN_SPACING_PX;
        let clarity = ((spacing_px - GRID_HIDDEN_SPACING_PX) / fade_range_px).min(1.0);
        if clarity > 0.0 {
            let colour = translucent(WHITE, full_opacity * clarity);
            draw_grid_lines(canvas, spacing_tiles, colour);
        }
    }
}

/// Draws lines one pixel wide across the whole screen, first the vertical ones.
fn draw_grid_lines(canvas: &mut Canvas, spacing_tiles: i32, colour: Rgba) {
    /// A line on the very edge of a pixel must not fall into the pixel before by a rounding error.
    const ROUNDING_SLACK_PX: f32 = 0.01;
    let viewport = canvas.viewport;
    let tiles_per_pixel = canvas.tiles_per_pixel();
    let screen = Bounds::between(viewport.min, viewport.max);
    for (axis, origin) in [(0, viewport.origin.x), (1, viewport.origin.y)] {
        let line_before = |position: f32| {
            let tile = (position as i32).saturating_add(origin);
            tile.div_euclid(spacing_tiles)
        };
        for line in line_before(viewport.min[axis])..=line_before(viewport.max[axis]) {
            let position = (i64::from(line) * i64::from(spacing_tiles) - i64::from(origin)) as f32;
            let position_px = (position - viewport.min[axis]) / tiles_per_pixel;
            let pixel_centre_px = (position_px + ROUNDING_SLACK_PX).floor() + 0.5;
            let mut quad = Quad::new(screen.centre, screen.half_size, colour);
            quad.centre[axis] = viewport.min[axis] + pixel_centre_px * tiles_per_pixel;
            quad.half_size[axis] = tiles_per_pixel / 2.0;
            canvas.add(Layer::Ground, quad);
        }
    }
}

/// Draws the faint footprint of an imported building that is not simulated.
pub(super) fn draw_scenery(canvas: &mut Canvas, area: Area) {
    let Bounds { centre, half_size } = canvas.bounds_of(area);
    let half_size = half_size - SCENERY_INSET;
    let mut pen = Pen::new(canvas, Layer::Floor, centre);
    pen.rect(CENTRE, half_size, SCENERY_CORNER_RADIUS, STEEL)
        .opacity(0.11);
}

/// Draws the whole map as one image, which stands in for the entities when the view is far out.
pub(super) fn draw_overview(canvas: &mut Canvas, overview: &Overview, palette: &Palette) {
    let columns = overview.columns as usize;
    let rows = overview.cells.len().checked_div(columns).unwrap_or(0);
    if rows == 0 {
        return;
    }
    // A texel smaller than a pixel could be missed, and a line of pipes with it.
    let tiles_per_cell = overview.tiles_per_cell as f32;
    let cells_per_pixel = (canvas.tiles_per_pixel() / tiles_per_cell).ceil() as usize;
    let cells_per_texel = cells_per_pixel.max(columns.max(rows).div_ceil(MAX_OVERVIEW_SIDE));

    let mut image = downsample(overview, cells_per_texel);
    for texel in &mut image.pixels {
        let [red, green, blue, level] = *texel;
        if level > 0 {
            let fill = f32::from(level - 1) / f32::from(u8::MAX - 1);
            *texel = opaque(palette.overview_cell([red, green, blue], fill));
        }
    }

    let size_texels = Vec2::from(image.size.map(|side| side as f32));
    let half_size = size_texels * cells_per_texel as f32 * tiles_per_cell / 2.0;
    let top_left = canvas.centre_of(overview.origin) - 0.5;
    let quad = Quad::new(top_left + half_size, half_size, opaque(WHITE));
    canvas.add_image(Layer::Overview, quad.with_params(ImageParams::WHOLE), image);
}

/// Keeps the fullest cell of each square of `cells_per_texel` a side.
fn downsample(overview: &Overview, cells_per_texel: usize) -> Image {
    let cell_rows = overview.cells.chunks_exact(overview.columns as usize);
    let width = (overview.columns as usize).div_ceil(cells_per_texel);
    let height = cell_rows.len().div_ceil(cells_per_texel);
    let mut pixels = vec![Rgba::default(); width * height];
    for (y, row) in cell_rows.enumerate() {
        for (x, cell) in row.iter().enumerate().filter(|(_, cell)| cell[LEVEL] > 0) {
            let texel = &mut pixels[y / cells_per_texel * width + x / cells_per_texel];
            if cell[LEVEL] > texel[LEVEL] {
                *texel = *cell;
            }
        }
    }
    Image {
        size: [width as u32, height as u32],
        pixels,
    }
}
