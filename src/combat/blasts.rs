//! Grenades and nukes.
//!
//! A grenade deals all its damage at once. A nuke, as in Factorio, sends out a wave of projectiles
//! that each explode where they come down. The projectiles are never stored. They come down on a
//! sunflower spiral, in order of their distance from the centre, so the blast's age alone says
//! which of them land in a tick and where.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::Outcome;
use super::damage::Splash;
use super::point::{unit_vector, with_point};
use crate::keyed::Key;

const GRENADE: Splash = Splash {
    damage: 35.0,
    radius_tiles: 6.5,
};
/// A nuke deals this at its centre, and where each of its projectiles comes down.
const NUKE: Splash = Splash {
    damage: 400.0,
    radius_tiles: 3.0,
};
const NUKE_PROJECTILES: usize = 2000;
const NUKE_RADIUS_TILES: f64 = 35.0;
pub(super) const FRONT_TILES_PER_TICK: f64 = 0.5;
/// Stepping by the golden angle spreads the projectiles evenly, so nothing survives in a gap.
const GOLDEN_ANGLE_TURNS: f64 = 0.381_966_011_250_105_1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Blast {
    Grenade,
    Nuke,
}

impl Blast {
    /// The radius of its last ring, in tiles.
    pub fn reach(self) -> f64 {
        match self {
            Self::Grenade => GRENADE.radius_tiles,
            Self::Nuke => NUKE_RADIUS_TILES,
        }
    }

    /// How long it takes to deal all its damage.
    pub fn spreading_ticks(self) -> u64 {
        match self {
            Self::Grenade => 1,
            Self::Nuke => (NUKE_RADIUS_TILES / FRONT_TILES_PER_TICK) as u64,
        }
    }

    /// How long its scorch mark lasts.
    pub(super) fn life_ticks(self) -> u16 {
        match self {
            Self::Grenade => 240,
            Self::Nuke => 600,
        }
    }
}

/// A blast, from the tick at which it is set off until its scorch mark is gone.
#[derive(Clone, Debug)]
pub(super) struct ActiveBlast {
    pub centre: DVec2,
    pub kind: Blast,
    /// It is 0 until the blast has gone off.
    pub age_ticks: u16,
}

impl ActiveBlast {
    /// The radius of the shock ring. A grenade's ring is only for show.
    pub fn front_tiles(&self) -> f64 {
        f64::from(self.age_ticks) * FRONT_TILES_PER_TICK
    }

    /// Whether it has damage left to deal.
    pub fn is_spreading(&self) -> bool {
        u64::from(self.age_ticks) < self.kind.spreading_ticks()
    }

    pub fn has_faded(&self) -> bool {
        self.age_ticks >= self.kind.life_ticks()
    }

    pub fn projectiles_in_air(&self) -> usize {
        match self.kind {
            Blast::Nuke if self.age_ticks > 0 => {
                NUKE_PROJECTILES - projectiles_landed(self.front_tiles())
            }
            Blast::Nuke | Blast::Grenade => 0,
        }
    }

    /// Advances by one tick.
    pub fn step(
        &mut self,
        seed: Key,
        deal_damage: &mut impl FnMut(DVec2, Splash),
        outcomes: &mut Vec<Outcome>,
    ) {
        let centre = self.centre;
        let inner = self.front_tiles();
        let was_spreading = self.is_spreading();
        self.age_ticks += 1;
        if !was_spreading {
            return;
        }
        if self.age_ticks == 1 {
            outcomes.push(Outcome::Detonated(centre, self.kind));
            let splash = match self.kind {
                Blast::Grenade => GRENADE,
                Blast::Nuke => NUKE,
            };
            deal_damage(centre, splash);
        }
        let outer = match self.kind {
            Blast::Grenade => GRENADE.radius_tiles,
            Blast::Nuke => {
                let outer = self.front_tiles();
                let rotation_turns = f64::from(with_point(seed, centre).unit());
                for index in projectiles_landed(inner)..projectiles_landed(outer) {
                    deal_damage(centre + landing_offset(index, rotation_turns), NUKE);
                }
                outer
            }
        };
        outcomes.push(Outcome::Reached {
            centre,
            inner,
            outer,
        });
    }
}

/// How many of a nuke's projectiles have come down once its front has reached a radius. They fall
/// evenly over the disc, so the count grows with the area.
fn projectiles_landed(front_tiles: f64) -> usize {
    let share = (front_tiles / NUKE_RADIUS_TILES).min(1.0);
    (NUKE_PROJECTILES as f64 * share * share).round() as usize
}

/// Where one of a nuke's projectiles comes down, from the centre.
fn landing_offset(index: usize, rotation_turns: f64) -> DVec2 {
    let index = index as f64;
    let distance = NUKE_RADIUS_TILES * ((index + 0.5) / NUKE_PROJECTILES as f64).sqrt();
    unit_vector(rotation_turns + index * GOLDEN_ANGLE_TURNS) * distance
}
