//! The pipe core: fluid boxes in dense arrays, the solvers that move fluid between them, and the
//! devices that act on them.
//!
//! [`Pipes`] is all that the rest of the program sees. It addresses boxes by their stable ids and
//! counts fluid in [`Steps`]. Inside it:
//!
//! - [`network`] holds the boxes, their links, and what is in them.
//! - [`solvers`] moves fluid along the links.
//! - [`devices`] runs pumps, sources, drains, wagons and machines.
//! - [`mixing`] decides which fluid a box holds.
//! - [`building`] follows edits to the world, and [`query`] answers questions.

mod arithmetic;
mod building;
mod devices;
mod ledger;
mod mixing;
mod network;
mod query;
mod rules;
mod solvers;
mod steps;
mod trace;

pub(crate) use crate::tuning::pipes::Solver;
pub(crate) use devices::{MachineState, StopReason, WORK_PER_CYCLE, WagonPhase};
pub(crate) use ledger::{Account, Ledger, Tally};
pub(crate) use mixing::{Conflict, FluidAssignment, FluidLock, NewBox};
pub(crate) use network::Inlets;
pub(crate) use rules::Rules;
pub(crate) use steps::Steps;
pub(crate) use trace::{EndA, LinkTrace};

use crate::world::World;
use devices::Devices;
use mixing::KnownLocks;
use network::{Changes, Network};
use solvers::{Engine, EngineKind};

/// Every fluid box of a simulation, with the solver and devices that move fluid through them.
#[derive(Clone, Debug)]
pub(crate) struct Pipes {
    pub ledger: Ledger,
    network: Network,
    rules: Rules,
    /// The running form of `rules.solver`.
    engine: Box<dyn Engine>,
    /// Always the tuned engine, except in the tests that compare the two.
    preferred_engine: EngineKind,
    devices: Devices,
    /// Whether any box may hold a remainder. It saves most edits from looking at every box.
    has_remainders: bool,
    known_locks: KnownLocks,
}

impl Pipes {
    pub fn new(rules: Rules) -> Self {
        let mut network = Network::default();
        if !rules.solver.keeps_whole_steps() {
            network.allow_fractions();
        }
        Self {
            ledger: Ledger::default(),
            network,
            engine: solvers::new_engine(&rules, EngineKind::Tuned),
            preferred_engine: EngineKind::Tuned,
            rules,
            devices: Devices::default(),
            has_remainders: false,
            known_locks: KnownLocks::default(),
        }
    }

    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Changes the constants or the solver between two ticks. The ledger stays closed.
    pub fn set_rules(&mut self, rules: Rules, world: &World) {
        let old = std::mem::replace(&mut self.rules, rules);
        if self.rules.needs_new_engine(&old) {
            self.restart_engine();
        }
        if self.rules.solver != old.solver {
            self.convert_state_from(old.solver);
        }
        if self.rules.pipe != old.pipe
            || self.rules.game != old.game
            || self.rules.pump_speed != old.pump_speed
        {
            for entity in world.all() {
                self.update(&entity, world);
            }
        }
    }

    /// Runs each solver's plain twin from here on.
    #[cfg(test)]
    pub fn use_plain_twins(&mut self) {
        self.preferred_engine = EngineKind::Plain;
        self.restart_engine();
    }

    /// Brings the layout and the engine up to date with the edits since the last call.
    pub fn prepare(&mut self) {
        self.network.lay_out_if_due();
        let Some(changes) = self.network.take_changes() else {
            return;
        };
        self.devices.unbind(&changes);
        self.engine
            .prepare(&self.network.topology, &changes, &self.rules);
    }

    /// Runs one tick: the solver, and then the devices.
    pub fn step(&mut self, world: &World, tick: u64) {
        let has_segments = self.engine.segments().is_some();
        if has_segments && self.rules.allow_mixing {
            self.grant_claims();
        }
        self.prepare();
        self.engine.step(&mut self.network, &self.rules);
        self.has_remainders = has_segments;
        self.devices.step(
            &mut self.network,
            &mut self.ledger,
            self.engine.segments_mut(),
            &self.rules,
            world,
            tick,
        );
    }

    fn restart_engine(&mut self) {
        self.engine = solvers::new_engine(&self.rules, self.preferred_engine);
        self.network.changes = Changes::Everything;
    }

    /// Puts the amounts and speeds that another solver left into the form that this one needs.
    fn convert_state_from(&mut self, old: Solver) {
        let new = self.rules.solver;
        self.spill_remainders();
        if !new.keeps_whole_steps() {
            self.network.allow_fractions();
        } else if !old.keeps_whole_steps() {
            let topology = &self.network.topology;
            for slot in topology.slots() {
                self.ledger[topology.fluid[slot]].lost += self.network.amounts.get(slot).fract();
            }
            self.network.drop_fractions();
        }
        // Only the solvers with waves mean the same thing by a speed.
        if !(old.has_waves() && new.has_waves()) {
            self.network.speeds.stop_all();
        }
    }

    /// Hands empty boxes to their neighbours' fluids, so that they join those fluids' segments.
    fn grant_claims(&mut self) {
        for claim in self.network.claims(&self.rules) {
            self.spill_remainders();
            self.network.set_fluid(claim.slot, claim.fluid);
        }
    }
}
