//! Draws a grenade's or a nuke's blast: the flash and the shock ring, the fireball that rises as smoke, and the crater.
//!
//! Lengths are in reaches of the blast, and times in the time that its front takes to go that far.

use std::f32::consts::TAU;

use glam::Vec2;

use super::fire::{SMOKE, WIND, draw_glow};
use crate::combat::view::BlastView;
use crate::keyed::Key;
use crate::render::art::pen::UP;
use crate::render::gpu::canvas::{Canvas, Layer};
use crate::render::gpu::params::{BillowParams, BlastParams, ScorchParams};
use crate::render::gpu::quad::{Quad, opaque, translucent};
use crate::render::palette::WHITE;

const MIN_RING_RADIUS_TILES: f32 = 0.5;
/// A small blast's cloud would be gone in a blink if it kept time with its front.
const MIN_CLOUD_UNIT_TICKS: f32 = 22.0;
/// By this time the cloud has cleared.
const CLOUD_LIFE: f32 = 3.6;
const STEM_BILLOWS: u64 = 5;
const CAP_BILLOWS: u64 = 13;

pub(super) fn draw(canvas: &mut Canvas, blast: &BlastView) {
    let travelled = blast.front / blast.reach;
    let cloud_time = travelled.min(blast.age_ticks() / MIN_CLOUD_UNIT_TICKS);
    draw_crater(canvas, blast, travelled);
    draw_flash(canvas, blast, travelled);
    if cloud_time < CLOUD_LIFE {
        draw_cloud(canvas, blast, cloud_time);
    }
}

fn draw_crater(canvas: &mut Canvas, blast: &BlastView, travelled: f32) {
    const RADIUS: f32 = 1.15;
    let colour = translucent(WHITE, 0.95 * ((1.0 - blast.age) * 5.0).min(1.0));
    let params = ScorchParams {
        variant: blast.reach.fract(),
        heat: 1.3 * (1.0 - blast.age).powi(2),
        spread: travelled / RADIUS,
        grains: 2.4 * blast.reach.sqrt(),
    };
    canvas.add(
        Layer::Scorch,
        Quad::new(blast.centre, Vec2::splat(RADIUS * blast.reach), colour).with_params(params),
    );
}

/// The ring runs on with the front, and fades as that passes the blast's reach.
fn draw_flash(canvas: &mut Canvas, blast: &BlastView, travelled: f32) {
    let ring_radius = blast.front.max(MIN_RING_RADIUS_TILES);
    let params = BlastParams {
        ring_radius,
        ring_width: 0.8 + 0.12 * ring_radius,
        ring_strength: ((1.35 - travelled) / 0.7).clamp(0.0, 1.0),
        flash_strength: (1.0 - 2.2 * travelled).max(0.0),
        flash_radius: ring_radius.max(0.6 * blast.reach),
    };
    if params.ring_strength > 0.0 {
        let half_size = Vec2::splat(params.flash_radius);
        canvas.add(
            Layer::Blasts,
            Quad::new(blast.centre, half_size, opaque(WHITE)).with_params(params),
        );
    }
}

/// A ball of billows that swells, lifts off on a stem, cools from the outside in and thins away.
fn draw_cloud(canvas: &mut Canvas, blast: &BlastView, time: f32) {
    let swell = 1.0 - (-2.6 * time).exp();
    let size = blast.reach * (0.25 * swell + 0.035 * time);
    let rise = (UP + WIND * 0.12 * time) * blast.reach * 0.72 * time * time / (1.6 + time * time);
    let heat = 1.25 * (-0.8 * time).exp();
    let opacity = ((CLOUD_LIFE - time) / 1.6).min(1.0);
    if heat > 0.2 {
        draw_glow(
            canvas,
            blast.centre,
            blast.reach * 1.2 * swell,
            0.5 * (heat - 0.2),
        );
    }

    let mut billow = |index: u64, offset: Vec2, radius: f32, heat: f32| {
        let variant = Key::new(index).unit();
        let half_size = Vec2::splat(radius * (0.85 + 0.3 * variant));
        let quad = Quad::new(
            blast.centre + offset,
            half_size,
            translucent(SMOKE, opacity * opacity),
        );
        canvas.add(
            Layer::Fireballs,
            quad.with_params(BillowParams {
                heat,
                roll: time * 0.9,
                variant,
            }),
        );
    };
    for index in 0..STEM_BILLOWS {
        let height = index as f32 / STEM_BILLOWS as f32;
        billow(
            index,
            rise * height,
            size * (0.75 - 0.3 * height),
            heat * (1.15 - 0.4 * height),
        );
    }
    // They lie on a spiral, and the outer ones are drawn first.
    for index in (0..CAP_BILLOWS).rev() {
        let outwards = (index as f32 / CAP_BILLOWS as f32).sqrt();
        let flattened = Vec2::new(1.15, 1.0 / (1.0 + 0.45 * time));
        let offset = Vec2::from_angle(index as f32 * 0.382 * TAU) * flattened * outwards * size;
        billow(
            STEM_BILLOWS + index,
            rise + offset,
            size * 0.8,
            heat * (1.1 - 0.4 * outwards),
        );
    }
}
