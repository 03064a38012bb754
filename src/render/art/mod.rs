//! How everything looks: turns a frame into quads on a canvas.
//!
//! There are no image files. Buildings are drawn in code with a [`Pen`](pen::Pen), so they are
//! sharp at any zoom and can show their state.

pub(super) mod animation;
mod basin;
mod building;
mod circuits;
mod combat;
mod entities;
pub(super) mod ghosts;
mod ground;
mod machines;
mod modules;
mod particles;
mod pen;
mod pipes;
mod plant;
mod schematic;

use animation::Animation;

use super::gpu::canvas::Canvas;
use super::palette::Palette;
use super::style::Style;
use crate::sim::frame::Frame;

/// Draws everything that a frame holds. The style's ghosts are left to [`ghosts::draw`].
pub(super) fn draw_frame(
    canvas: &mut Canvas,
    frame: &Frame,
    style: &Style,
    palette: &Palette,
    animation: &mut Animation,
) {
    if style.grid {
        ground::draw_grid(canvas);
    }
    if let Some(overview) = &frame.overview {
        ground::draw_overview(canvas, overview, palette);
    }
    if canvas.is_schematic() {
        schematic::draw(canvas, frame, palette, animation);
    } else {
        for &area in &frame.scenery {
            ground::draw_scenery(canvas, area);
        }
        entities::draw_all(canvas, frame, palette, animation);
        for wire in &frame.wires {
            circuits::draw_wire(canvas, wire, frame.view.area.min);
        }
    }
    for view in &frame.basins {
        let colour = palette.fluid(view.colour);
        basin::draw_inside(
            canvas,
            view,
            colour,
            frame.view.basin_shading,
            animation.clock_ticks(),
        );
    }
    particles::draw_all(canvas, frame);
    combat::draw(canvas, &frame.combat, animation.clock_ticks());
}
