//! Particles as they are drawn: culled to the view, thinned, coloured and faded.
//!
//! A view may hold far more particles than are worth drawing. It then gets a share of each batch,
//! drawn larger. Each particle has a fixed *rank* from 0 to 1 and is drawn if that is below the
//! share, so the same ones are kept from frame to frame. Those just below the share are faded, so
//! none pops in or out as the share changes.

use glam::{Vec2, Vec3};

use super::Particles;
use super::batch::{Batch, LANES, Material};
use super::jets::is_blood;
use crate::geometry::Area;
use crate::keyed::Key;

/// About the most sprites that a view is given.
const SPRITE_BUDGET: f32 = 60_000.0;
/// Further out than this, fewer and larger sprites stand in for the rest.
const FULL_DETAIL_PIXELS_PER_TILE: f32 = 12.0;
const MIN_RADIUS_PIXELS: f32 = 0.7;
/// Thinning enlarges a sprite by at most this factor.
const MAX_GROWTH: f32 = 2.0;
/// The last sprites to be kept fade over this part of the share.
const THINNING_FADE: f32 = 0.25;
/// A particle fades out over the last one of this many parts of its life.
const LIFE_PARTS: f32 = 5.0;
/// These multiply the colour that blood is thrown with.
const FRESH_BLOOD_TINT: Vec3 = Vec3::new(0.88, 0.5, 0.5);
const DRY_BLOOD_TINT: Vec3 = Vec3::new(0.5, 1.05, 0.4);

/// A particle as it is drawn. Lengths are in tiles.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sprite {
    /// The point on the ground below it, from the corner of the viewed area.
    pub ground: [f32; 2],
    /// It is 0 once the particle has landed.
    pub height: f32,
    /// In tiles a tick, along x, along y and upwards.
    pub velocity: Vec3,
    /// From the centre of its burst to `ground`.
    pub throw: Vec2,
    pub radius: f32,
    /// sRGB and opacity.
    pub colour: [u8; 4],
    pub shape: SpriteShape,
    /// A random number that is fixed for its life, and varies its outline.
    pub variant: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SpriteShape {
    Drop,
    Blood,
    Debris,
    Ember,
}

impl Sprite {
    /// Puts it where it was a part of a tick ago.
    pub fn draw_back(&mut self, lag_ticks: f32) {
        let step = self.velocity * lag_ticks;
        self.ground = (Vec2::from(self.ground) - step.truncate()).into();
        self.height = (self.height - step.z).max(0.0);
    }
}

pub(super) struct VisibleBatch<'a> {
    pub batch: &'a Batch,
    /// The corner of its chunk, from the corner of the viewed area.
    pub origin: Vec2,
}

impl Particles {
    /// The sprites that can be seen in `area` at `tick`, in the order to draw them: first those on
    /// the ground and then those in the air, each oldest first.
    pub fn sprites(&self, area: Area, pixels_per_tile: f32, tick: u64) -> Vec<Sprite> {
        let view_size = size_of_view(area);
        let batches = self.visible_batches(area);
        let particle_count = batches
            .iter()
            .map(|visible| usize::from(visible.batch.count))
            .sum();
        let thinning = Thinning::new(particle_count, pixels_per_tile);

        let mut landed = Vec::new();
        let mut airborne = Vec::new();
        for VisibleBatch { batch, origin } in batches {
            let key = Key::new(batch.serial);
            let age_ticks = tick.saturating_sub(batch.birth_tick) as f32;
            for lane in 0..usize::from(batch.count) {
                let rank = (lane as f32 + key.unit()) / f32::from(batch.count);
                if rank >= thinning.share {
                    break;
                }
                let mut sprite = make_sprite(batch, lane, origin, age_ticks);
                let (ground, height) = (Vec2::from(sprite.ground), sprite.height);
                thinning.apply(&mut sprite, rank);
                if !overlaps_view(view_size, ground, sprite.radius + height) {
                    continue;
                }
                if height > 0.0 {
                    airborne.push(sprite);
                } else {
                    landed.push(sprite);
                }
            }
        }
        landed.append(&mut airborne);
        landed
    }

    /// The batches whose particles may reach `area`, oldest first.
    pub(super) fn visible_batches(&self, area: Area) -> Vec<VisibleBatch<'_>> {
        let view_size = size_of_view(area);
        let mut batches = Vec::new();
        for chunk in self
            .chunks
            .iter()
            .filter(|chunk| chunk.drawn_area().overlaps(area))
        {
            let origin = (chunk.corner.corner() - area.min.corner()).as_vec2();
            for batch in chunk.batches() {
                if overlaps_view(view_size, origin + batch.centre, batch.reach) {
                    batches.push(VisibleBatch { batch, origin });
                }
            }
        }
        batches.sort_unstable_by_key(|visible| visible.batch.serial);
        batches
    }
}

fn size_of_view(area: Area) -> Vec2 {
    (area.max.corner() - area.min.corner() + 1.0).as_vec2()
}

/// Whether the square within `radius` of a point overlaps the view.
fn overlaps_view(view_size: Vec2, point: Vec2, radius: f32) -> bool {
    point.cmpge(Vec2::splat(-radius)).all() && point.cmple(view_size + radius).all()
}

/// How far one view is thinned.
struct Thinning {
    /// Particles whose rank is below this are drawn. It goes up to `1 + THINNING_FADE`, where even
    /// the last of them is opaque.
    share: f32,
    /// Enlarges the sprites, so that together they cover about as much as all the particles would.
    growth: f32,
    min_radius_tiles: f32,
}

impl Thinning {
    fn new(particle_count: usize, pixels_per_tile: f32) -> Self {
        let detail = (pixels_per_tile / FULL_DETAIL_PIXELS_PER_TILE).clamp(1.0 / LANES as f32, 1.0);
        let share = (detail * (1.0 + THINNING_FADE)).min(SPRITE_BUDGET / particle_count as f32);
        Self {
            share,
            growth: share.recip().sqrt().clamp(1.0, MAX_GROWTH),
            min_radius_tiles: MIN_RADIUS_PIXELS / pixels_per_tile.max(1e-3),
        }
    }

    fn apply(&self, sprite: &mut Sprite, rank: f32) {
        sprite.radius = (sprite.radius * self.growth).max(self.min_radius_tiles);
        let opacity = ((self.share - rank) / (THINNING_FADE * self.share.min(1.0))).min(1.0);
        sprite.colour[3] = (f32::from(sprite.colour[3]) * opacity) as u8;
    }
}

/// Particles start all over a square, which would show in a young burst. Returns the shift that makes it a disc at first.
fn rounding(throw: Vec2, velocity: Vec2, age_ticks: f32) -> Vec2 {
    const TICKS: f32 = 14.0;
    let start = throw - velocity * age_ticks;
    let on_disc = start.normalize_or_zero() * start.abs().max_element().powi(2) * 2.0;
    (on_disc - start) * (1.0 - age_ticks / TICKS).max(0.0)
}

fn make_sprite(batch: &Batch, lane: usize, origin: Vec2, age_ticks: f32) -> Sprite {
    let age = age_ticks / f32::from(batch.life_ticks);
    let key = Key::new(batch.serial).with(lane as u64);
    let particle = batch.lanes.get(lane);
    let (mut position, height) = (Vec2::new(particle.x, particle.y), particle.height);
    let velocity = Vec3::new(particle.speed_x, particle.speed_y, particle.speed_up);
    if height > 0.0 {
        position += rounding(position - batch.centre, velocity.truncate(), age_ticks);
    }
    let [variant_low, variant_high, size, tone, ..] = key.bits().to_le_bytes();
    let size = f32::from(size) / 255.0;
    let variation = Variation {
        // Cubing gives many specks and a few large pieces.
        size: size * size * size,
        tone: f32::from(tone) / 255.0,
    };
    let look = match batch.material {
        Material::Liquid(colour) if height > 0.0 => Look::drop(colour, variation),
        Material::Liquid(colour) => Look::stain(colour, variation, age),
        Material::Rubble(colour) => Look::rubble(colour, variation),
        Material::Ember => Look::ember(variation, age),
    };
    let [red, green, blue] = look.colour.map(|channel| channel as u8);

    Sprite {
        ground: (origin + position).into(),
        height,
        velocity,
        throw: position - batch.centre,
        radius: look.radius,
        colour: [red, green, blue, (255.0 * look.opacity * fade(age)) as u8],
        shape: look.shape,
        variant: u16::from_le_bytes([variant_low, variant_high]),
    }
}

/// The opacity at an age, which is a share of the life.
pub(super) fn fade(age: f32) -> f32 {
    ((1.0 - age) * LIFE_PARTS).clamp(0.0, 1.0)
}

/// Blood dries to brown. Any other liquid is only darker, for the ground that shows through it.
pub(super) fn colour_on_ground(colour: [u8; 3], age: f32) -> Vec3 {
    let tint = if is_blood(colour) {
        (FRESH_BLOOD_TINT * 0.8).lerp(DRY_BLOOD_TINT, (age * 1.2).min(1.0))
    } else {
        Vec3::splat(0.5)
    };
    to_vector(colour) * tint
}

fn to_vector(colour: [u8; 3]) -> Vec3 {
    colour.map(f32::from).into()
}

/// Random numbers from 0 to 1 that tell a particle from the others of its material.
#[derive(Clone, Copy)]
struct Variation {
    size: f32,
    tone: f32,
}

/// The part of a sprite that depends on its material. The numbers are a matter of taste.
struct Look {
    shape: SpriteShape,
    radius: f32,
    /// sRGB, from 0 to 255.
    colour: [f32; 3],
    opacity: f32,
}

impl Look {
    fn drop(colour: [u8; 3], Variation { size, tone }: Variation) -> Self {
        let (shape, tint) = if is_blood(colour) {
            (SpriteShape::Blood, FRESH_BLOOD_TINT)
        } else {
            (SpriteShape::Drop, Vec3::ONE)
        };
        Self {
            shape,
            radius: 0.016 + 0.055 * size,
            colour: (to_vector(colour) * tint * (0.7 + 0.45 * tone)).into(),
            opacity: 0.92,
        }
    }

    /// A stain is wider than its drop.
    fn stain(colour: [u8; 3], variation: Variation, age: f32) -> Self {
        let drop = Self::drop(colour, variation);
        Self {
            radius: drop.radius * 1.5,
            colour: (colour_on_ground(colour, age) * (0.85 + 0.25 * variation.tone)).into(),
            opacity: 0.8,
            ..drop
        }
    }

    fn rubble(colour: [u8; 3], Variation { size, tone }: Variation) -> Self {
        Self {
            shape: SpriteShape::Debris,
            radius: 0.05 + 0.13 * size,
            colour: colour.map(|channel| f32::from(channel) * (0.6 + 0.6 * tone)),
            opacity: 1.0,
        }
    }

    /// An ember cools from pale yellow through orange to dull red, each at its own pace.
    fn ember(Variation { size, tone }: Variation, age: f32) -> Self {
        let heat = (1.0 - age * (1.0 + 1.5 * tone)).max(0.0);
        Self {
            shape: SpriteShape::Ember,
            radius: (0.035 + 0.08 * size) * (0.55 + 0.45 * heat),
            colour: [
                150.0 + 300.0 * heat,
                35.0 + 200.0 * heat * heat,
                20.0 + 130.0 * heat.powi(6),
            ],
            opacity: (heat * 4.0).min(1.0),
        }
    }
}
