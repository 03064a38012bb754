//! The circuit core: red and green networks, the combinators between them, and the conditions that
//! switch devices.
//!
//! A signal is a whole number with a name. A network holds the sum of what its senders send. In a
//! tick every network is summed once, and then every condition and combinator reads those sums. So a
//! combinator's output shows a tick later, no order matters, and one that feeds itself is no special
//! case.
//!
//! The core knows no fluid. It is told what each sensor reads, and says which devices to hold.

mod evaluate;
mod plan;
mod signals;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::sync::Arc;

pub(crate) use plan::Sensor;
pub(crate) use signals::{Reading, Signals};

use crate::geometry::Tile;
use crate::world::{BoxId, Connector, NetworkId, Signal, SignalName, World};
use plan::{NetworkPair, Origin, Plan, Sender};
use signals::Inputs;

/// Circuits that could look at more signals than this in one tick do not run.
pub(crate) const MAX_SIGNAL_READS: f64 = 5e6;

/// Every circuit of a simulation.
#[derive(Clone, Debug, Default)]
pub(crate) struct Circuits {
    plan: Arc<Plan>,
    is_too_large: bool,
    /// By sender, what it sends. What the combinators send is all the state that there is.
    sent: Vec<Signals>,
    /// By network.
    sums: Vec<Signals>,
    /// By network, whether a sender has changed since it was summed.
    is_outdated: Vec<bool>,
    /// Until the first tick, everything must be worked out whether or not its inputs changed.
    has_run: bool,
}

impl Circuits {
    /// The circuits of a world. `outputs` are what its combinators were sending, by their tiles.
    pub fn new(world: &World, outputs: impl IntoIterator<Item = (Tile, Signals)>) -> Self {
        let plan = Plan::of(world);
        let fixed = plan.senders.iter().map(|sender| match &sender.origin {
            Origin::Fixed(signals) => signals.iter().cloned().collect(),
            Origin::Sensor(_) | Origin::Combinator { .. } => Signals::default(),
        });
        let mut circuits = Self {
            is_too_large: plan.worst_case_work() > MAX_SIGNAL_READS,
            sent: fixed.collect(),
            sums: vec![Signals::default(); plan.networks.len()],
            is_outdated: vec![true; plan.networks.len()],
            has_run: false,
            plan: Arc::new(plan),
        };
        for (at, signals) in outputs {
            if let Some(index) = circuits.combinator_at(at) {
                circuits.sent[index] = signals;
            }
        }
        circuits
    }

    /// Runs one tick. `hold` is told, for each device whose inputs have changed, whether to hold it.
    pub fn step<'a>(
        &mut self,
        read: impl FnMut(Sensor) -> Option<Reading<'a>>,
        mut hold: impl FnMut(BoxId, bool),
    ) {
        if self.is_too_large {
            return;
        }
        let has_changed = self.sum_networks(read);
        let is_first_tick = !std::mem::replace(&mut self.has_run, true);
        let is_affected = |inputs: &NetworkPair| {
            is_first_tick
                || inputs
                    .iter()
                    .flatten()
                    .any(|network| has_changed[network.0])
        };
        let plan = self.plan.clone();
        for switch in plan
            .switches
            .iter()
            .filter(|switch| is_affected(&switch.inputs))
        {
            hold(
                switch.first_box,
                !evaluate::holds(&switch.condition, self.inputs(switch.inputs)),
            );
        }
        for (index, sender) in plan.senders.iter().enumerate() {
            if let Origin::Combinator { rule, inputs } = &sender.origin
                && is_affected(inputs)
            {
                self.send(index, evaluate::output_of(rule, self.inputs(*inputs)));
            }
        }
    }

    /// Reads the sensors and brings every network up to date. Returns, by network, whether it changed.
    pub fn sum_networks<'a>(
        &mut self,
        mut read: impl FnMut(Sensor) -> Option<Reading<'a>>,
    ) -> Vec<bool> {
        let plan = self.plan.clone();
        for (index, sender) in plan.senders.iter().enumerate() {
            if let Origin::Sensor(sensor) = sender.origin
                && self.sent[index].set_to(read(sensor))
            {
                self.outdate_networks_of(sender);
            }
        }
        let mut has_changed = vec![false; self.sums.len()];
        for (network, senders) in plan.senders_on.iter().enumerate() {
            if std::mem::take(&mut self.is_outdated[network]) {
                let parts = senders
                    .iter()
                    .flat_map(|&index| self.sent[index].as_slice());
                let sum = Signals::sum_of(parts);
                has_changed[network] = sum != self.sums[network];
                self.sums[network] = sum;
            }
        }
        has_changed
    }

    fn send(&mut self, sender: usize, signals: Signals) {
        if self.sent[sender] != signals {
            self.sent[sender] = signals;
            self.outdate_networks_of(&self.plan.clone().senders[sender]);
        }
    }

    fn outdate_networks_of(&mut self, sender: &Sender) {
        for NetworkId(network) in sender.networks.into_iter().flatten() {
            self.is_outdated[network] = true;
        }
    }

    fn inputs(&self, networks: NetworkPair) -> Inputs<'_> {
        let [red, green] = networks.map(|id| id.map_or(Signals::NONE, |id| &self.sums[id.0]));
        Inputs { red, green }
    }

    fn combinator_at(&self, at: Tile) -> Option<usize> {
        let index = self.plan.sender_at(at)?;
        matches!(self.plan.senders[index].origin, Origin::Combinator { .. }).then_some(index)
    }

    pub fn is_too_large(&self) -> bool {
        self.is_too_large
    }

    /// Whether an entity was a sender or a switch when these circuits were planned.
    pub fn includes(&self, at: Tile) -> bool {
        let connectors = [Connector::main(at), Connector::output(at)];
        connectors
            .iter()
            .any(|&connector| self.plan.networks.both_at(connector) != [None; 2])
    }

    /// What each combinator that sends anything sends, in reading order.
    pub fn outputs(&self) -> impl Iterator<Item = (Tile, &Signals)> {
        let sending = self.plan.senders.iter().zip(&self.sent);
        sending
            .filter(|(sender, sent)| {
                matches!(sender.origin, Origin::Combinator { .. }) && *sent != Signals::NONE
            })
            .map(|(sender, sent)| (sender.at, sent))
    }

    /// What the combinator on a tile sends.
    pub fn output_at(&self, at: Tile) -> &Signals {
        self.combinator_at(at)
            .map_or(Signals::NONE, |index| &self.sent[index])
    }

    /// Makes the combinator on a tile forget what it sends.
    pub fn reset(&mut self, at: Tile) {
        if let Some(index) = self.combinator_at(at) {
            self.send(index, Signals::default());
        }
    }

    /// What is on the red and the green wire of a connector, where it has them.
    pub fn signals_at(&self, connector: Connector) -> [Option<&Signals>; 2] {
        let networks = self.plan.networks.both_at(connector);
        networks.map(|id| Some(&self.sums[id?.0]))
    }

    /// The signals that a device's condition names and that nothing on its wires can send, with the
    /// device's tile. `fluid_of` names the signal of a sensor.
    pub fn unsent_signals(
        &self,
        fluid_of: impl Fn(Sensor) -> Option<SignalName>,
    ) -> Vec<(Tile, SignalName)> {
        // By network, what may be sent on it. `None` is anything at all.
        let may_be_sent = |senders: &Vec<usize>| {
            let mut names = BTreeSet::new();
            for &index in senders {
                match &self.plan.senders[index].origin {
                    Origin::Fixed(signals) => {
                        names.extend(signals.iter().map(|signal| signal.name.clone()))
                    }
                    Origin::Sensor(sensor) => names.extend(fluid_of(*sensor)),
                    Origin::Combinator { rule, .. } => {
                        for signal in rule.sends() {
                            names.insert(signal.named()?.clone());
                        }
                    }
                }
            }
            Some(names)
        };
        let by_network: Vec<_> = self.plan.senders_on.iter().map(may_be_sent).collect();
        let mut unsent = Vec::new();
        for switch in &self.plan.switches {
            for name in switch.condition.signals().filter_map(Signal::named) {
                let mut sent = switch.inputs.iter().flatten().map(|id| &by_network[id.0]);
                if !sent.any(|names| names.as_ref().is_none_or(|names| names.contains(name))) {
                    unsent.push((switch.at, name.clone()));
                }
            }
        }
        unsent
    }

    /// Roughly the heap memory that a copy takes. The plan is shared.
    pub fn bytes(&self) -> usize {
        let sets = self.sent.iter().chain(&self.sums);
        sets.map(|set| size_of::<Signals>() + size_of_val(set.as_slice()))
            .sum()
    }
}
