//! The puddle below each burst of liquid. It is only drawn: its drops decide its place, its size and its life.

use glam::Vec2;

use super::Particles;
use super::batch::Material;
use super::jets::is_blood;
use super::sprites::{VisibleBatch, colour_on_ground, fade};
use crate::catalogue::Rgb;
use crate::geometry::Area;

/// A puddle's radius in tiles, for the square root of its number of drops.
const SPILL_RADIUS_PER_ROOT: f32 = 0.14;
const BLOOD_RADIUS_PER_ROOT: f32 = 0.05;
/// A puddle has spread half way after so many ticks.
const HALF_SPREAD_TICKS: f32 = 16.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Puddle {
    /// In tiles from the corner of the viewed area.
    pub centre: Vec2,
    full_radius: f32,
    liquid: Rgb,
    pub age_ticks: f32,
    life_ticks: f32,
}

impl Puddle {
    pub fn radius(&self) -> f32 {
        self.full_radius * self.age_ticks / (self.age_ticks + HALF_SPREAD_TICKS)
    }

    pub fn colour(&self) -> Rgb {
        colour_on_ground(self.liquid, self.age())
            .to_array()
            .map(|channel| channel as u8)
    }

    pub fn opacity(&self) -> f32 {
        fade(self.age())
    }

    /// From 1 while it is wet to 0.
    pub fn gloss(&self) -> f32 {
        if self.is_blood() {
            (0.6 - self.age()).max(0.0)
        } else {
            1.0
        }
    }

    pub fn is_blood(&self) -> bool {
        is_blood(self.liquid)
    }

    fn age(&self) -> f32 {
        self.age_ticks / self.life_ticks
    }
}

impl Particles {
    /// The puddles that may be seen in `area` at `tick`, oldest first.
    pub fn puddles(&self, area: Area, tick: u64) -> Vec<Puddle> {
        let burst_of = |VisibleBatch { batch, origin }: &VisibleBatch<'_>| {
            (*origin + batch.centre, batch.birth_tick, batch.material)
        };
        let puddle = |burst: &[VisibleBatch<'_>]| {
            let (centre, birth_tick, Material::Liquid(liquid)) = burst_of(&burst[0]) else {
                return None;
            };
            let drops: f32 = burst
                .iter()
                .map(|visible| f32::from(visible.batch.count))
                .sum();
            let radius_per_root = if is_blood(liquid) {
                BLOOD_RADIUS_PER_ROOT
            } else {
                SPILL_RADIUS_PER_ROOT
            };
            Some(Puddle {
                centre,
                full_radius: radius_per_root * drops.sqrt(),
                liquid,
                age_ticks: tick.saturating_sub(birth_tick) as f32,
                life_ticks: burst[0].batch.life_ticks.into(),
            })
        };
        self.visible_batches(area)
            .chunk_by(|a, b| burst_of(a) == burst_of(b))
            .filter_map(puddle)
            .collect()
    }
}
