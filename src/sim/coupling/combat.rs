//! Ties combat to the rest: turrets burn oil, deaths throw particles, and blasts break pipes and
//! shake basins.

use std::ops::RangeInclusive;

use glam::{DVec2, Vec2};

use crate::catalogue::{Behaviour, Fluids};
use crate::combat::{Blast, Outcome};
use crate::geometry::{Area, Tile};
use crate::particles::{Burst, BurstKind};
use crate::pipes::{Pipes, Steps};
use crate::sim::Simulation;
use crate::sim::edit::Explosion;
use crate::world::{BoxId, Entity, WorldEntity};

/// What a turret burns in each tick that it fires.
const FUEL_UNITS_PER_TICK: f64 = 0.2;
/// A blast shakes the basins within this many times its reach.
const SHAKE_RANGE: f64 = 3.0;
/// The kick that a blast just to the west gives a basin's fluid: away from it, and upwards.
const SHAKE_KICK: Vec2 = Vec2::new(0.45, -0.3);

/// The distance from a point to the nearest point of an area.
fn distance(from: DVec2, to: Area) -> f64 {
    from.distance(from.clamp(to.min.corner(), to.max.corner() + 1.0))
}

fn square_around(centre: DVec2, radius: f64) -> Area {
    Area::between(
        Tile::containing(centre - radius),
        Tile::containing(centre + radius),
    )
}

/// Takes one tick's fuel from a turret's box. Returns false if it has too little, or the wrong fluid.
fn burn_fuel(pipes: &mut Pipes, fluids: &Fluids, id: BoxId) -> bool {
    let held = pipes.amount(id);
    let fluid = pipes.fluid(id);
    let needed = Steps::from_units(FUEL_UNITS_PER_TICK);
    if held < needed || !fluids.get(fluid).is_some_and(|fluid| fluid.burns) {
        return false;
    }
    pipes.consume(id, needed);
    true
}

impl Simulation {
    /// Tells the combat core of an entity, if it is one that takes part.
    pub(super) fn add_to_combat(&mut self, entity: &Entity) {
        let footprint = entity.footprint();
        match entity.kind().behaviour {
            Behaviour::Spawner => self
                .combat
                .add_spawner(footprint, entity.settings().biter_size),
            Behaviour::Turret => self.combat.add_turret(footprint),
            Behaviour::Goal => self.combat.add_goal(footprint),
            _ => return,
        }
        self.combat.set_on(entity.at, entity.on);
    }

    /// Starts an entity's part in combat afresh.
    pub(in crate::sim) fn replace_in_combat(&mut self, entity: &Entity) {
        self.combat.remove(entity.at);
        self.add_to_combat(entity);
    }

    pub(in crate::sim) fn explode(&mut self, kind: Explosion, at: DVec2) {
        match kind {
            Explosion::Biter => self.burst(at, BurstKind::Biter),
            Explosion::Spawner => self.burst(at, BurstKind::Spawner),
            Explosion::Grenade => self.combat.detonate(at, Blast::Grenade),
            Explosion::Nuke => self.combat.detonate(at, Blast::Nuke),
        }
    }

    fn burst(&mut self, at: DVec2, kind: BurstKind) {
        self.particles
            .emit(&self.params.particles, self.tick, Burst { at, kind });
    }

    pub(in crate::sim) fn step_combat(&mut self) {
        let fuel = |turret: Tile| {
            self.world
                .at(turret)
                .is_some_and(|turret| burn_fuel(&mut self.pipes, &self.fluids, turret.first_box))
        };
        let mut outcomes = Vec::new();
        self.combat
            .step(&self.params.combat, self.tick, fuel, &mut outcomes);
        for outcome in outcomes {
            self.follow_up(outcome);
        }
    }

    /// Does in the other cores what follows from something that happened in combat.
    fn follow_up(&mut self, outcome: Outcome) {
        match outcome {
            Outcome::BiterDied(at) => self.burst(at, BurstKind::Biter),
            Outcome::SpawnerDied(tile) => {
                if let Some(spawner) = self.world.at(tile) {
                    self.destroy(&spawner, BurstKind::Spawner);
                }
            }
            Outcome::Detonated(at, blast) => {
                let kind = match blast {
                    Blast::Grenade => BurstKind::Grenade,
                    Blast::Nuke => BurstKind::Nuke,
                };
                self.burst(at, kind);
                self.shake_basins(at, SHAKE_RANGE * blast.reach());
            }
            Outcome::Reached {
                centre,
                inner,
                outer,
            } => {
                if self.params.blasts_break_pipes {
                    self.break_pipes(centre, inner..=outer);
                }
            }
        }
    }

    /// Destroys the pipes and tanks whose distance from `centre` lies within `ring`.
    fn break_pipes(&mut self, centre: DVec2, ring: RangeInclusive<f64>) {
        let broken: Vec<WorldEntity> = self
            .world
            .within(square_around(centre, *ring.end()))
            .filter(|standing| standing.entity.kind().behaviour == Behaviour::Passive)
            .filter(|standing| ring.contains(&distance(centre, standing.entity.footprint())))
            .collect();
        for standing in &broken {
            self.destroy(standing, BurstKind::Debris);
        }
    }

    fn destroy(&mut self, standing: &WorldEntity, remains: BurstKind) {
        let contents = self.contents_of(standing);
        // An underground that keeps two fluids apart survives, since nothing may mix them.
        if self.remove(standing).is_err() {
            return;
        }
        let at = standing.entity.footprint().centre();
        self.burst(at, remains);
        if contents.amount >= Steps::TRACE {
            let spray = BurstKind::Spray {
                colour: self.fluids.colour(contents.fluid),
                amount: contents.amount.units() as f32,
            };
            self.burst(at, spray);
        }
    }

    fn shake_basins(&mut self, from: DVec2, range: f64) {
        /// With more basins than this, looking at the map is quicker than looking at them all.
        const MAX_TRIED: usize = 64;
        let tiles: Vec<Tile> = if self.basins.len() <= MAX_TRIED {
            self.basins.keys().copied().collect()
        } else {
            self.world
                .within(square_around(from, range))
                .map(|standing| standing.entity.at)
                .collect()
        };
        for at in tiles {
            let Some(coupled) = self.basins.get_mut(&at) else {
                continue;
            };
            let strength = (1.0 - distance(from, coupled.footprint) / range) as f32;
            if strength > 0.0 {
                let away = (coupled.footprint.centre().x - from.x).signum() as f32;
                coupled
                    .basin
                    .kick(Vec2::new(SHAKE_KICK.x * away, SHAKE_KICK.y) * strength);
            }
        }
    }
}
