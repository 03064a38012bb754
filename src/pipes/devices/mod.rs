//! Devices: the entities that move, make or use fluid themselves, after the solver has run.
//!
//! Each kind of device keeps a dense list of its own, so a tick never visits an entity. A device is
//! known by its entity's first box. Pumps, terminals and machines also *bind*: they look up their slots once,
//! and keep them until the network changes.

mod batches;
mod counters;
mod dense_map;
mod machine_state;
mod machines;
mod pumps;
mod rate;
mod terminals;
mod wagons;

use rustc_hash::FxHashSet;

pub(crate) use machine_state::{MachineState, StopReason, WORK_PER_CYCLE};
pub(crate) use wagons::WagonPhase;
pub(super) use wagons::emptied_sections;

use super::ledger::Ledger;
use super::network::{Changes, Network};
use super::rules::Rules;
use super::solvers::Segments;
use super::steps::Steps;
use crate::tuning::pipes::Game;
use crate::world::{BoxId, Entity, World};
use counters::Counters;
use machines::{Machine, Machines};
use pumps::{Controls, Pump, Pumps};
use terminals::{Terminal, Terminals};
use wagons::{Wagon, Wagons};

/// Every device of a simulation.
#[derive(Clone, Debug, Default)]
pub(super) struct Devices {
    pumps: Pumps,
    terminals: Terminals,
    pub machines: Machines,
    pub wagons: Wagons,
    pub supplied: Counters,
    /// The devices that a circuit holds still. Only one that has a condition looks here.
    pub held: FxHashSet<BoxId>,
}

impl Devices {
    /// Adds or replaces an entity's device. `volume` is that of its first box. A machine keeps its
    /// progress, and a wagon its phase.
    pub fn set(
        &mut self,
        first_box: BoxId,
        entity: &Entity,
        volume: Steps,
        world: &World,
        game: Game,
    ) {
        let rate_per_s = world.rate_per_s(entity, game);
        let state = self.machines.state(first_box).unwrap_or_default();
        let phase = self.wagons.phase(first_box).unwrap_or_default();
        self.pumps.set(first_box, Pump::of(entity, rate_per_s));
        self.terminals
            .set(first_box, Terminal::of(entity, volume, rate_per_s));
        self.machines
            .set(first_box, Machine::of(entity, state, world, game));
        self.wagons.set(first_box, Wagon::of(entity, phase));
    }

    pub fn remove(&mut self, first_box: BoxId) {
        self.pumps.set(first_box, None);
        self.terminals.set(first_box, None);
        self.machines.set(first_box, None);
        self.wagons.set(first_box, None);
    }

    /// Forgets the slots and fluids that were looked up, because the network has changed.
    pub fn unbind(&mut self, changes: &Changes) {
        self.pumps.unbind();
        self.terminals.unbind();
        // A machine looks up only its own boxes, which keep their slots until the next layout.
        if matches!(changes, Changes::Everything) {
            self.machines.unbind();
        }
    }

    /// Runs the wagons, pumps, terminals and machines, in that order. `segments` are the solver's,
    /// if it has any.
    pub fn step(
        &mut self,
        network: &mut Network,
        ledger: &mut Ledger,
        segments: Option<&mut Segments>,
        rules: &Rules,
        world: &World,
        tick: u64,
    ) {
        self.wagons.step(network, ledger, &mut self.supplied);
        let controls = Controls {
            held: &self.held,
            wagons: &self.wagons,
        };
        self.pumps
            .step(network, segments, rules, world, controls, tick);
        self.terminals
            .step(network, ledger, &mut self.supplied, rules, &self.held, tick);
        self.machines.step(network, ledger, rules, &self.held);
    }
}
