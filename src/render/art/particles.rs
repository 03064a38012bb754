//! Draws blood, spills, debris and embers: on the ground below the buildings, or in the air above them.

use glam::Vec2;

use crate::combat::view::BlastView;
use crate::keyed::Key;
use crate::particles::{Puddle, Sprite, SpriteShape};
use crate::render::gpu::canvas::{Canvas, Layer};
use crate::render::gpu::params::{ParticleParams, PuddleParams};
use crate::render::gpu::quad::{ALPHA, Quad, Rgba, translucent};
use crate::render::palette::{BLACK, mix};
use crate::sim::frame::Frame;

/// How far up the screen a particle is drawn for each tile of its height.
const LIFT_PER_HEIGHT: f32 = 0.9;
/// How far to the right its shadow falls for each tile of its height.
const SHADOW_SHIFT_PER_HEIGHT: f32 = 0.3;
const SHADOW_OPACITY: f32 = 0.3;
/// With less detail than this, debris casts no shadows.
const MIN_SHADOW_DETAIL: f32 = 0.3;
/// A smaller particle is drawn at this size and fainter, so that it neither vanishes nor flickers.
const MIN_RADIUS_PX: f32 = 0.7;
const MIN_OPACITY_WHEN_SMALL: f32 = 0.6;
/// An ember's glow is this many times as wide as the ember.
const EMBER_GLOW_SCALE: f32 = 2.2;
const DEBRIS_SHINE: f32 = 0.7;
/// A drop or an ember is drawn along all of its path over so many ticks, as a camera would see it.
const EXPOSURE_TICKS: f32 = 2.6;
/// A blast of at least this reach burns away the blood that falls in it.
const MIN_SEARING_REACH_TILES: f32 = 10.0;
/// That happens out to this many times its reach.
const SEARING_PER_REACH: f32 = 1.1;
/// Blood in the air is gone this far behind the blast's front.
const SEARING_DEPTH_TILES: f32 = 11.0;

pub(super) fn draw_all(canvas: &mut Canvas, frame: &Frame) {
    let searing = Vec::from_iter(
        frame
            .combat
            .blasts
            .iter()
            .filter(|blast| blast.reach >= MIN_SEARING_REACH_TILES),
    );
    // From 0 where blood is whole to 1 where it has burnt away.
    let burnt_share = |point: Vec2| {
        let burnt_by = |blast: &&BlastView| {
            let distance = point.distance(blast.centre);
            f32::from(distance < blast.reach * SEARING_PER_REACH) * (blast.front - distance)
                / SEARING_DEPTH_TILES
        };
        searing.iter().map(burnt_by).fold(0.0, f32::max).min(1.0)
    };
    for puddle in frame
        .puddles
        .iter()
        .filter(|puddle| !puddle.is_blood() || burnt_share(puddle.centre) == 0.0)
    {
        draw_puddle(canvas, puddle);
    }
    for &(mut sprite) in &frame.particles {
        if sprite.shape == SpriteShape::Blood {
            sprite.colour[ALPHA] =
                (f32::from(sprite.colour[ALPHA]) * (1.0 - burnt_share(sprite.ground.into()))) as u8;
        }
        if sprite.colour[ALPHA] > 0 {
            draw_sprite(canvas, &sprite);
        }
    }
}

fn draw_sprite(canvas: &mut Canvas, sprite: &Sprite) {
    let key = Key::new(sprite.variant.into());
    let is_ember = sprite.shape == SpriteShape::Ember;
    let params = ParticleParams {
        variant: key.unit(),
        is_ember,
        ..ParticleParams::default()
    };
    let min_radius = MIN_RADIUS_PX * canvas.tiles_per_pixel();
    let radius = (sprite.radius * if is_ember { EMBER_GLOW_SCALE } else { 1.0 }).max(min_radius);
    let mut colour = sprite.colour;
    colour[ALPHA] = (f32::from(colour[ALPHA])
        * (sprite.radius / min_radius).clamp(MIN_OPACITY_WHEN_SMALL, 1.0))
        as u8;

    let ground = Vec2::from(sprite.ground);
    let centre = ground - Vec2::Y * sprite.height * LIFT_PER_HEIGHT;
    let layer = if sprite.height > 0.0 {
        Layer::AirborneParticles
    } else {
        Layer::Stains
    };
    let quad = match sprite.shape {
        SpriteShape::Drop | SpriteShape::Blood if sprite.height == 0.0 => {
            stain(canvas, sprite, radius, colour, params)
        }
        SpriteShape::Drop | SpriteShape::Blood | SpriteShape::Ember => {
            let velocity =
                sprite.velocity.truncate() - Vec2::Y * sprite.velocity.z * LIFT_PER_HEIGHT;
            streak(
                canvas,
                centre,
                velocity * EXPOSURE_TICKS,
                radius,
                colour,
                params,
            )
        }
        SpriteShape::Debris => {
            // It tumbles for as long as it moves.
            let turn = Vec2::from_angle(key.with(1).unit() * 7.0 + sprite.throw.length() * 2.0);
            let quad = Quad {
                x_axis: turn,
                margin: radius * 0.25 + canvas.tiles_per_pixel() / 2.0,
                ..Quad::new(centre, Vec2::splat(radius), colour)
            };
            let params = ParticleParams {
                is_shard: true,
                ..params
            };
            if sprite.height > 0.0 && canvas.detail() > MIN_SHADOW_DETAIL {
                let centre = ground + Vec2::X * sprite.height * SHADOW_SHIFT_PER_HEIGHT;
                let colour = translucent(BLACK, SHADOW_OPACITY * f32::from(colour[ALPHA]) / 255.0);
                canvas.add(
                    Layer::ParticleShadows,
                    Quad {
                        centre,
                        colour,
                        ..quad
                    }
                    .with_params(params),
                );
            }
            quad.with_params(ParticleParams {
                shine: DEBRIS_SHINE,
                ..params
            })
        }
    };
    canvas.add(layer, quad);
}

/// A particle whose head is at `head`, drawn out along the `path` that it has just come by.
pub(super) fn streak(
    canvas: &Canvas,
    head: Vec2,
    path: Vec2,
    radius: f32,
    colour: Rgba,
    params: ParticleParams,
) -> Quad {
    let half_size = Vec2::new(radius + path.length() / 2.0, radius);
    let quad = Quad {
        x_axis: path.normalize_or(Vec2::X),
        margin: canvas.tiles_per_pixel() / 2.0,
        ..Quad::new(head - path / 2.0, half_size, colour)
    };
    quad.with_params(ParticleParams {
        taper: 0.7 * (1.0 - radius / half_size.x),
        ..params
    })
}

/// A drop splashes out from where it lands, with a tail that points away from its burst and is longer the further it flew.
fn stain(
    canvas: &Canvas,
    sprite: &Sprite,
    radius: f32,
    colour: Rgba,
    params: ParticleParams,
) -> Quad {
    let stretch = (sprite.throw.length() * (0.15 + 0.7 * params.variant)).min(2.2);
    let tail = sprite.throw.normalize_or(Vec2::X) * radius * 2.0 * stretch;
    let mut quad = streak(
        canvas,
        sprite.ground.into(),
        -tail,
        radius,
        colour,
        ParticleParams {
            raggedness: 0.16,
            ..params
        },
    );
    quad.margin += radius * 0.25;
    quad
}

fn draw_puddle(canvas: &mut Canvas, puddle: &Puddle) {
    let centre_on_map = canvas.in_noise(puddle.centre);
    // Blood dries from its edge in. The edge of a spill is thin and catches the light.
    let edge_colour = if puddle.is_blood() {
        mix(puddle.colour(), BLACK, 0.3)
    } else {
        puddle
            .colour()
            .map(|channel| channel.saturating_add(channel / 3 * 2))
    };
    let edge_width = canvas.tiles_per_pixel().max(0.05);
    for (layer, colour, edge_width, gloss) in [
        (Layer::PuddleEdges, edge_colour, edge_width, 0.0),
        (Layer::Puddles, puddle.colour(), 0.0, puddle.gloss()),
    ] {
        let colour = translucent(colour, puddle.opacity());
        let quad = Quad {
            margin: edge_width + canvas.tiles_per_pixel(),
            ..Quad::new(puddle.centre, Vec2::splat(puddle.radius()), colour)
        };
        canvas.add(
            layer,
            quad.with_params(PuddleParams {
                centre_on_map,
                edge_width,
                gloss,
            }),
        );
    }
}
