//! Draws fires on the ground and the burning oil that turrets throw, with their light, smoke and embers.

use glam::Vec2;

use super::buildings::TURRET_BARREL_LENGTH;
use crate::catalogue::Rgb;
use crate::combat::view::{FireView, StreamView};
use crate::keyed::Key;
use crate::render::art::particles::streak;
use crate::render::art::pen::UP;
use crate::render::gpu::canvas::{Canvas, Layer};
use crate::render::gpu::params::{BillowParams, FlameParams, ParticleParams};
use crate::render::gpu::quad::{Quad, translucent};
use crate::render::palette::WHITE;

const FIRELIGHT: Rgb = [200, 84, 24];
const EMBER: Rgb = [255, 150, 50];
pub(super) const SMOKE: Rgb = [84, 78, 76];
/// Smoke and embers drift this far to the side for each tile that they rise.
pub(super) const WIND: Vec2 = Vec2::new(0.3, 0.0);
/// Fires come in crowds, so only one in so many is given light and smoke, which are large and slow to draw.
const FIRES_PER_GLOW: u16 = 3;

/// One tongue of flame.
struct Flame {
    centre: Vec2,
    /// A unit vector.
    towards_tip: Vec2,
    /// Along the flame and then across it.
    half_size: Vec2,
    opacity: f32,
    params: FlameParams,
}

impl Flame {
    fn draw(self, canvas: &mut Canvas) {
        let quad = Quad {
            x_axis: self.towards_tip,
            ..Quad::new(
                self.centre,
                self.half_size,
                translucent(WHITE, self.opacity),
            )
        };
        canvas.add(Layer::Flames, quad.with_params(self.params));
    }
}

pub(super) fn draw_glow(canvas: &mut Canvas, centre: Vec2, radius: f32, strength: f32) {
    canvas.add(
        Layer::Glows,
        Quad::new(
            centre,
            Vec2::splat(radius),
            translucent(FIRELIGHT, strength),
        ),
    );
}

/// Draws a patch of burning ground.
pub(super) fn draw_patch(canvas: &mut Canvas, fire: &FireView, clock_ticks: f32) {
    const SCATTER_TILES: f32 = 1.9;
    const RISE_TILES_PER_TICK: f32 = 0.085;
    let key = Key::new(fire.variant.into());
    let random = |salt| key.with(salt).unit();
    let strength = (fire.age * 14.0 + 0.3)
        .min((1.0 - fire.age) * 1.8)
        .clamp(0.0, 1.0);
    let foot = fire.position + (Vec2::new(random(0), random(1)) - 0.5) * SCATTER_TILES;

    let half_height = (1.4 + 1.0 * random(2)) * (0.35 + 0.65 * strength);
    let towards_tip = (UP + WIND * 0.5).normalize();
    let centre = foot + towards_tip * half_height * 0.6;
    let in_noise = canvas.in_noise(centre);
    let along_and_across = Vec2::new(towards_tip.dot(in_noise), towards_tip.perp_dot(in_noise));
    Flame {
        centre,
        towards_tip,
        half_size: Vec2::new(half_height, half_height * 0.66),
        opacity: 0.75 * (strength * 3.0).min(1.0),
        params: FlameParams {
            turbulence_origin: along_and_across - Vec2::X * clock_ticks * RISE_TILES_PER_TICK,
            peak_heat: (0.3 + 0.75 * strength) * (1.1 - 0.6 * fire.age),
        },
    }
    .draw(canvas);
    draw_ember(
        canvas,
        foot,
        (fire.age * 2.0 + random(5)).fract(),
        key,
        strength,
    );

    if fire.variant.is_multiple_of(FIRES_PER_GLOW) {
        draw_glow(canvas, foot, 5.5, 0.17 * strength);
        let centre = foot + (UP + WIND) * (2.0 + 7.0 * fire.age);
        let colour = translucent(SMOKE, 0.7 * (fire.age * 6.0).min(1.0) * (1.0 - fire.age));
        let params = BillowParams {
            heat: 0.0,
            roll: fire.age * 2.0,
            variant: random(6),
        };
        canvas.add(
            Layer::Smoke,
            Quad::new(centre, Vec2::splat(1.2 + 2.0 * fire.age), colour).with_params(params),
        );
    }
}

/// Draws a spark that is some way, from 0 to 1, along its wavering rise.
fn draw_ember(canvas: &mut Canvas, foot: Vec2, risen: f32, key: Key, strength: f32) {
    let lean = key.with(7).unit() - 0.5;
    let place = |risen: f32| {
        foot + (UP + WIND) * 5.0 * risen
            + Vec2::X * (lean * 3.5 * risen + 0.25 * (risen * 9.0 + lean * 20.0).sin())
    };
    let radius = (1.1 * canvas.tiles_per_pixel()).max(0.06);
    let colour = translucent(EMBER, strength * (1.0 - risen));
    let params = ParticleParams {
        is_ember: true,
        ..ParticleParams::default()
    };
    let quad = streak(
        canvas,
        place(risen),
        place(risen) - place(risen - 0.03),
        radius,
        colour,
        params,
    );
    canvas.add(Layer::AirborneParticles, quad);
}

/// Draws one shot of burning oil as a row of flames, so that a turret's shots join into a jet.
pub(super) fn draw_stream(canvas: &mut Canvas, stream: &StreamView, clock_ticks: f32) {
    const FLAMES: u8 = 4;
    const FLAME_SPACING_TILES: f32 = 0.62;
    /// The arc's height is a quarter of this, for each tile of range.
    const ARC_STEEPNESS: f32 = 0.36;
    const STREAM_TILES_PER_TICK: f32 = 0.2;
    let muzzle = stream.from + (stream.to - stream.from).clamp_length_max(TURRET_BARREL_LENGTH);
    let range = muzzle.distance(stream.to).max(1.0);
    let point_on_arc = |progress: f32| {
        let height = range * ARC_STEEPNESS * progress * (1.0 - progress);
        muzzle.lerp(stream.to, progress) + UP * height
    };
    draw_glow(canvas, muzzle.lerp(stream.to, stream.progress), 2.6, 0.1);

    // The leading flame is drawn last, to be on top.
    for index in (0..FLAMES).rev().map(f32::from) {
        let progress = stream.progress - index * FLAME_SPACING_TILES / range;
        if progress < 0.0 {
            continue;
        }
        let half_length = (1.2 + 0.5 * progress).min(0.3 + progress * range);
        let centre = point_on_arc(progress);
        // The oil spreads and cools as it flies.
        Flame {
            centre,
            towards_tip: (point_on_arc(progress - 0.01) - centre).normalize_or(Vec2::X),
            half_size: Vec2::new(half_length, 0.22 + 1.15 * progress),
            opacity: 0.6,
            params: FlameParams {
                turbulence_origin: Vec2::new(
                    clock_ticks * STREAM_TILES_PER_TICK - progress * range,
                    canvas.in_noise(stream.from).element_sum(),
                ),
                peak_heat: 1.5 - 0.85 * progress,
            },
        }
        .draw(canvas);
    }
}
