//! Biters. They walk straight to the nearest goal, or stand if there is none. They collide with
//! nothing and harm nothing: they are here to be targets.

use std::collections::BTreeMap;
use std::mem;
use std::sync::Arc;

use glam::{DVec2, Vec2};

use super::Outcome;
use super::damage::Splash;
use super::goals::{GOAL_RADIUS_TILES, Goal, GoalTree};
use super::point::{is_on_map, unit_vector};
use super::spatial_hash::SpatialHash;
use crate::catalogue::BiterSize;
use crate::geometry::{Area, Tile};
use crate::keyed::Key;

/// A biter's stride starts at a random value up to this, so that a crowd does not walk in step.
const MAX_START_STRIDE: f32 = 16.0;
/// The stride starts again from 0 here, before it grows too coarse to move the legs.
const STRIDE_WRAP: f32 = 4096.0;

impl BiterSize {
    /// The health that it is born with.
    pub fn health(self) -> f32 {
        match self {
            Self::Small => 15.0,
            Self::Medium => 75.0,
            Self::Big => 375.0,
            Self::Behemoth => 3000.0,
        }
    }

    pub fn tiles_per_tick(self) -> f64 {
        match self {
            Self::Small => 0.2,
            Self::Medium => 0.24,
            Self::Big => 0.23,
            Self::Behemoth => 0.3,
        }
    }

    /// The number that stands for it in the hash and in a view.
    pub(super) fn rank(self) -> u8 {
        match self {
            Self::Small => 0,
            Self::Medium => 1,
            Self::Big => 2,
            Self::Behemoth => 3,
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Biter {
    pub position: DVec2,
    /// The unit vector along which it faces.
    pub heading: Vec2,
    pub health: f32,
    /// Grows by the tiles that it walks, and animates its legs.
    pub stride: f32,
    pub size: BiterSize,
    /// It chooses only when the goals change, since walking straight at the nearest goal keeps that
    /// one the nearest.
    pub goal: Option<Tile>,
}

impl Biter {
    /// In tiles a tick.
    pub fn velocity(&self) -> DVec2 {
        if self.goal.is_some() {
            self.heading.as_dvec2() * self.size.tiles_per_tick()
        } else {
            DVec2::ZERO
        }
    }

    /// Walks for one tick along a unit vector.
    fn walk(&mut self, heading: DVec2) {
        let tiles = self.size.tiles_per_tick();
        self.position += heading * tiles;
        self.heading = heading.as_vec2();
        self.stride = if self.stride < STRIDE_WRAP {
            self.stride + tiles as f32
        } else {
            0.0
        };
    }
}

/// Every living biter, and counts of those that have come and gone since the start.
#[derive(Clone, Debug, Default)]
pub(super) struct Biters {
    /// Oldest first.
    pub all: Vec<Biter>,
    pub born: u64,
    pub killed: u64,
    pub through: u64,
    /// Holds indices into `all`.
    by_position: SpatialHash<u32>,
    /// Whether any has run out of health in this tick.
    has_dead: bool,
    /// It is made when a biter first needs it after the goals have changed.
    goal_tree: Option<Arc<GoalTree>>,
    /// Whether none has chosen a goal since they last changed, which saves a run of changes from looking at every biter.
    have_forgotten: bool,
}

impl Biters {
    /// Adds a biter that faces a random way, unless the position is off the map.
    pub fn spawn(&mut self, position: DVec2, size: BiterSize) {
        if !is_on_map(position) {
            return;
        }
        let key = Key::new(self.born);
        self.all.push(Biter {
            position,
            heading: unit_vector(key.unit().into()).as_vec2(),
            health: size.health(),
            stride: MAX_START_STRIDE * key.with(1).unit(),
            size,
            goal: None,
        });
        self.born = self.born.wrapping_add(1);
        self.by_position.invalidate();
    }

    pub fn remove_within(&mut self, area: Area) -> Vec<(DVec2, BiterSize)> {
        self.by_position.invalidate();
        self.all
            .extract_if(.., |biter| area.contains(Tile::containing(biter.position)))
            .map(|biter| (biter.position, biter.size))
            .collect()
    }

    /// Makes every biter choose its goal again.
    pub fn forget_goals(&mut self) {
        self.goal_tree = None;
        if !mem::replace(&mut self.have_forgotten, true) {
            for biter in &mut self.all {
                biter.goal = None;
            }
        }
    }

    /// Moves every biter for one tick, and removes those that have arrived.
    pub fn walk(&mut self, goals: &mut BTreeMap<Tile, Goal>) {
        self.by_position.invalidate();
        self.have_forgotten = false;
        self.all.retain_mut(|biter| {
            if biter.goal.is_none() {
                biter.goal = self
                    .goal_tree
                    .get_or_insert_with(|| Arc::new(GoalTree::of(goals)))
                    .nearest(biter.position);
            }
            let Some(goal) = biter.goal.and_then(|tile| goals.get_mut(&tile)) else {
                return true;
            };
            let offset = goal.centre - biter.position;
            let distance = offset.length();
            if distance <= GOAL_RADIUS_TILES {
                goal.through = goal.through.saturating_add(1);
                self.through = self.through.saturating_add(1);
                return false;
            }
            biter.walk(offset / distance);
            true
        });
    }

    pub fn count_within(&mut self, centre: DVec2, radius: f64) -> usize {
        self.refresh_positions();
        let mut count = 0;
        self.by_position
            .visit_within(centre, radius, |_, _| count += 1);
        count
    }

    /// The nearest biter from `min_tiles` to `max_tiles` away. Of several as near, it is the
    /// oldest.
    pub fn nearest(&mut self, centre: DVec2, min_tiles: f64, max_tiles: f64) -> Option<&Biter> {
        self.refresh_positions();
        let mut best_distance_squared = f64::INFINITY;
        let mut best_index = u32::MAX;
        self.by_position
            .visit_within(centre, max_tiles, |index, distance_squared| {
                if distance_squared >= min_tiles * min_tiles
                    && (distance_squared, index) < (best_distance_squared, best_index)
                {
                    best_distance_squared = distance_squared;
                    best_index = index;
                }
            });
        self.all.get(best_index as usize)
    }

    /// Damages each biter whose centre is within the splash.
    pub fn damage(&mut self, centre: DVec2, splash: Splash) {
        self.refresh_positions();
        self.by_position
            .visit_within(centre, splash.radius_tiles, |index, _| {
                let biter = &mut self.all[index as usize];
                biter.health -= splash.damage;
                self.has_dead |= biter.health <= 0.0;
            });
    }

    pub fn remove_dead(&mut self, outcomes: &mut Vec<Outcome>) {
        if !mem::take(&mut self.has_dead) {
            return;
        }
        self.by_position.invalidate();
        for biter in self.all.extract_if(.., |biter| biter.health <= 0.0) {
            self.killed = self.killed.saturating_add(1);
            outcomes.push(Outcome::BiterDied(biter.position));
        }
    }

    fn refresh_positions(&mut self) {
        let biters = self.all.iter().enumerate();
        self.by_position
            .refresh(biters.map(|(index, biter)| (biter.position, index as u32)));
    }
}
