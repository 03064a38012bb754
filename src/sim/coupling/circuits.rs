//! Ties the circuit core to the pipe core: boxes are read as signals, and conditions hold devices.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use crate::catalogue::Fluids;
use crate::circuit::{Circuits, Reading, Sensor};
use crate::geometry::Tile;
use crate::pipes::Pipes;
use crate::sim::Simulation;
use crate::world::{Entity, Signal, SignalName};

impl Simulation {
    pub(in crate::sim) fn step_circuits(&mut self) {
        if std::mem::take(&mut self.circuits_are_outdated) {
            self.circuits = self.replanned_circuits();
            self.pipes.release_all();
        }
        if self.world.wires.is_empty() {
            return;
        }
        let mut changes = Vec::new();
        let hold = |first_box, is_held| changes.push((first_box, is_held));
        self.circuits
            .step(sensor_reader(&self.pipes, &self.fluids), hold);
        for (first_box, is_held) in changes {
            self.pipes.hold(first_box, is_held);
        }
    }

    /// The circuits are planned again only when they next run, so that a paste of many wires costs
    /// one plan. Until then this gives a copy that is up to date.
    pub(in crate::sim) fn current_circuits(&self) -> Cow<'_, Circuits> {
        if !self.circuits_are_outdated {
            return Cow::Borrowed(&self.circuits);
        }
        let mut circuits = self.replanned_circuits();
        circuits.sum_networks(sensor_reader(&self.pipes, &self.fluids));
        Cow::Owned(circuits)
    }

    fn replanned_circuits(&self) -> Circuits {
        let outputs = self.circuits.outputs();
        Circuits::new(
            &self.world,
            outputs.map(|(at, signals)| (at, signals.clone())),
        )
    }

    /// Call when the entity on a tile, or its wires, have changed or gone.
    pub(in crate::sim) fn touch_circuit(&mut self, at: Tile) {
        let is_wired = self.world.wires.is_in_circuit(at);
        if !is_wired && !self.circuits.includes(at) {
            return;
        }
        self.circuits_are_outdated = true;
        // What the next plan will leave out must not be in a hash or a save until then.
        let standing = self.world.at(at).filter(|standing| standing.entity.on);
        if !is_wired || standing.is_none_or(|standing| standing.entity.settings().rule.is_none()) {
            self.circuits.reset(at);
        }
    }

    /// The signals that an entity's condition names and that nothing on its wires can send.
    pub fn signals_not_sent_to(&self, device: &Entity) -> Vec<SignalName> {
        if !self.world.wires.is_in_circuit(device.at) {
            let signals = device
                .settings()
                .enable
                .iter()
                .flat_map(|condition| condition.signals());
            return signals.filter_map(Signal::named).cloned().collect();
        }
        let unsent = self
            .current_circuits()
            .unsent_signals(|sensor| self.signal_of(sensor));
        unsent
            .into_iter()
            .filter_map(|(at, name)| (at == device.at).then_some(name))
            .collect()
    }

    /// The name of the signal that a sensor sends.
    pub(in crate::sim) fn signal_of(&self, sensor: Sensor) -> Option<SignalName> {
        signal_name(&self.pipes, &self.fluids, sensor).cloned()
    }
}

fn signal_name<'a>(pipes: &Pipes, fluids: &'a Fluids, sensor: Sensor) -> Option<&'a SignalName> {
    Some(&fluids.get(pipes.fluid(sensor.fluid_box))?.name)
}

/// A sensor sends its whole units.
fn sensor_reader<'a>(
    pipes: &Pipes,
    fluids: &'a Fluids,
) -> impl FnMut(Sensor) -> Option<Reading<'a>> {
    let mut segment_amounts = FxHashMap::default();
    move |sensor| {
        let amount = if sensor.reads_segment {
            pipes.amount_in_segment(sensor.fluid_box, &mut segment_amounts)
        } else {
            pipes.amount(sensor.fluid_box)
        };
        Some((signal_name(pipes, fluids, sensor)?, amount.units() as i32))
    }
}
