//! [`Simulation`]: a world, its constants and the five cores, with fluid passed between the cores
//! and every unit accounted for.

mod accounts;
mod builder;
mod caveats;
mod contents;
mod coupling;
mod edit;
mod gauges;
mod hash;
mod limits;
mod meters;
mod power;
mod probe_windows;
mod probes;
mod production;
mod rebuild;
mod saved;
#[cfg(test)]
pub(crate) mod tests;
mod view;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};
use std::time::Instant;

pub(crate) use crate::catalogue::TICKS_PER_S;
pub(crate) use accounts::Balance;
pub(crate) use builder::{Progress, SimulationBuilder};
pub(crate) use caveats::Caveat;
#[cfg(test)]
pub(crate) use edit::EditKind;
pub(crate) use edit::{BasinEdit, Edit, EditError, Event, Explosion, Inverse};
pub(crate) use gauges::{Gauge, Movement};
pub(crate) use meters::{Counted, MeterReading};
pub(crate) use power::Power;
pub(crate) use probes::Probe;
pub(crate) use production::{FluidRates, MIN_LISTED_PER_S, Production, Rates, RecipeRates};

pub(crate) use view::{EntityDetails, frame, ghost_view};

use crate::basin;
use crate::catalogue::{Fluid, FluidId, Fluids};
use crate::circuit::Circuits;
use crate::combat::{self, Combat};
use crate::geometry::Tile;
use crate::particles::{self, Particles};
use crate::pipes::{Pipes, Rules, Solver};
use crate::tuning::Tuning;
use crate::tuning::explosions::BreakPipes;
use crate::tuning::pipes::{Game, PUMP_SPEED};
use crate::world::{PumpSpeed, World};
use coupling::CoupledBasin;
use limits::Load;
use meters::Meters;
use power::PowerPlants;

/// One build at one tick. Cloning it gives a run that goes on independently, to the same bits.
#[derive(Clone)]
pub(crate) struct Simulation {
    tick: u64,
    world: World,
    tuning: Tuning,
    fluids: Fluids,
    params: Params,
    pipes: Pipes,
    circuits: Circuits,
    /// Whether an edit has changed the circuits since they were planned.
    circuits_are_outdated: bool,
    power: PowerPlants,
    meters: Meters,
    load: Load,
    /// The top-left tiles of the entities that have a caveat of their own.
    with_caveats: BTreeSet<Tile>,
    /// By the top-left tile of each basin's entity.
    basins: BTreeMap<Tile, CoupledBasin>,
    combat: Combat,
    particles: Particles,
    /// By label.
    probes: BTreeMap<Arc<str>, Probe>,
    caption: Option<Caption>,
    /// See [`Self::is_pristine`].
    pristine: bool,
    /// A number for the system of each box, by box id. Only one shading needs it, so it is worked
    /// out when first asked for after an edit.
    system_labels: OnceLock<Arc<Vec<u32>>>,
    /// By its tile, the default window of each probe that has machines on its system. It too is worked
    /// out when first asked for after an edit.
    cycle_windows: OnceLock<Arc<BTreeMap<Tile, usize>>>,
    timings: Timings,
}

/// A line of text that is shown over the map for a while.
#[derive(Clone)]
struct Caption {
    text: Arc<str>,
    until_tick: u64,
}

/// The tuning, in the form that the cores want. The pipe core keeps its own, as [`Rules`].
#[derive(Clone)]
struct Params {
    basin: basin::Params,
    combat: combat::Params,
    particles: particles::Params,
    blasts_break_pipes: bool,
}

impl From<&Tuning> for Params {
    fn from(tuning: &Tuning) -> Self {
        Self {
            basin: tuning.into(),
            combat: tuning.into(),
            particles: tuning.into(),
            blasts_break_pipes: tuning.chosen::<BreakPipes>() == BreakPipes::On,
        }
    }
}

/// The milliseconds that each of [`Timings::CORES`] took in the last tick. No result depends on them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Timings(pub [f32; 4]);

impl Timings {
    pub const CORES: [&str; 4] = ["pipes", "basins", "combat", "particles"];

    pub fn basins_ms(self) -> f32 {
        let [_pipes_ms, basins_ms, _combat_ms, _particles_ms] = self.0;
        basins_ms
    }

    pub fn total_ms(self) -> f32 {
        self.0.iter().sum()
    }
}

impl Default for Simulation {
    fn default() -> Self {
        Self::empty(Tuning::default(), Fluids::default())
    }
}

impl Simulation {
    fn empty(tuning: Tuning, fluids: Fluids) -> Self {
        let mut world = World::default();
        world.pump_speed = PumpSpeed(tuning.get(&PUMP_SPEED));
        Self {
            tick: 0,
            world,
            params: Params::from(&tuning),
            pipes: Pipes::new(Rules::new(&tuning, &fluids)),
            tuning,
            fluids,
            circuits: Circuits::default(),
            circuits_are_outdated: false,
            power: PowerPlants::default(),
            meters: Meters::default(),
            load: Load::default(),
            cycle_windows: OnceLock::new(),
            with_caveats: BTreeSet::new(),
            basins: BTreeMap::new(),
            combat: Combat::default(),
            particles: Particles::default(),
            probes: BTreeMap::new(),
            caption: None,
            pristine: true,
            system_labels: OnceLock::new(),
            timings: Timings::default(),
        }
    }

    /// Runs one tick.
    pub fn step(&mut self) {
        let pipes_ms = self.timed(|sim| {
            sim.remember_meters_if_due();
            sim.step_circuits();
            sim.pace_generators();
            sim.pipes.step(&sim.world, sim.tick);
        });
        let basins_ms = self.timed(Self::step_basins);
        // Probes read before combat, so that one still reports the tick in which a blast takes it.
        let probes_ms = self.timed(Self::sample_probes);
        let combat_ms = self.timed(Self::step_combat);
        let particles_ms = self.timed(|sim| sim.particles.step(sim.tick));
        self.timings = Timings([pipes_ms + probes_ms, basins_ms, combat_ms, particles_ms]);
        self.tick += 1;
        self.pristine = false;
        self.caption
            .take_if(|caption| caption.until_tick <= self.tick);
    }

    /// Runs a part of a tick, and returns the milliseconds that it took.
    fn timed(&mut self, part: impl FnOnce(&mut Self)) -> f32 {
        let start = Instant::now();
        part(self);
        start.elapsed().as_secs_f32() * 1e3
    }

    /// Adds a fluid or recolours one. That changes no result, so it is not an [`Edit`]. Returns
    /// `None` if there is no room for another fluid.
    pub fn define_fluid(&mut self, fluid: &Fluid) -> Option<FluidId> {
        let id = self.fluids.define(fluid)?;
        self.refresh_params();
        Some(id)
    }

    /// Hands the present tuning and fluids to the cores.
    fn refresh_params(&mut self) {
        self.params = Params::from(&self.tuning);
        self.world.pump_speed = PumpSpeed(self.tuning.get(&PUMP_SPEED));
        self.power.forget_ratings();
        self.cycle_windows.take();
        self.pipes
            .set_rules(Rules::new(&self.tuning, &self.fluids), &self.world);
    }

    pub fn tick(&self) -> u64 {
        self.tick
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    pub fn tuning(&self) -> &Tuning {
        &self.tuning
    }

    pub fn fluids(&self) -> &Fluids {
        &self.fluids
    }

    pub fn solver(&self) -> Solver {
        self.pipes.rules().solver
    }

    pub fn game(&self) -> Game {
        self.pipes.rules().game
    }

    pub fn pipes(&self) -> &Pipes {
        &self.pipes
    }

    pub fn combat(&self) -> &Combat {
        &self.combat
    }

    pub fn particles(&self) -> &Particles {
        &self.particles
    }

    /// Whether building its entities afresh would give exactly this simulation, in which case its
    /// file needs no `state` block.
    pub fn is_pristine(&self) -> bool {
        self.pristine
    }

    pub fn timings(&self) -> Timings {
        self.timings
    }
}
