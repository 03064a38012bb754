//! Draws combat: biters, fire and blasts, and the buildings that take part.

mod biters;
mod blasts;
pub(super) mod buildings;
mod fire;
mod health_bar;

use crate::combat::CombatView;
use crate::render::gpu::canvas::Canvas;

/// Draws all of combat that is not an entity. `clock_ticks` drives the flicker of flames.
pub(super) fn draw(canvas: &mut Canvas, combat: &CombatView, clock_ticks: f32) {
    for biter in &combat.biters {
        biters::draw(canvas, biter);
    }
    for fire in &combat.fires {
        fire::draw_patch(canvas, fire, clock_ticks);
    }
    for stream in &combat.streams {
        fire::draw_stream(canvas, stream, clock_ticks);
    }
    for blast in &combat.blasts {
        blasts::draw(canvas, blast);
    }
}
