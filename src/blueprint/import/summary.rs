//! What an import kept, skipped and could not follow, and how that is told to the user.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::catalogue::{Behaviour, Effect, Version};
use crate::phrases::{count, short_list};
use crate::pipes::Solver;
use crate::tuning::{Choice, Setting};
use crate::world::{Mix, World, WorldEntity};

/// How many entities there are of each of the game's names.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
#[serde(transparent)]
pub(crate) struct NameCounts(BTreeMap<String, usize>);

impl NameCounts {
    #[cfg(test)]
    pub fn get(&self, name: &str) -> usize {
        self.0.get(name).copied().unwrap_or(0)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn total(&self) -> usize {
        self.0.values().sum()
    }

    pub(super) fn add(&mut self, name: &str) {
        // Unlike `entry`, this copies a name only the first time that it is met.
        if let Some(number) = self.0.get_mut(name) {
            *number += 1;
        } else {
            self.0.insert(name.to_owned(), 1);
        }
    }

    /// Lists the commonest names: "40 pipe, 2 pump and 3 more".
    pub(super) fn commonest(&self, max_shown: usize) -> String {
        let mut rows: Vec<_> = self.0.iter().collect();
        rows.sort_by_key(|&(_, number)| Reverse(number));
        let items = rows
            .iter()
            .map(|(name, number)| format!("{number} {}", crate::phrases::words(name)));
        short_list(items, max_shown)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Summary {
    /// The version of the game that the blueprint was read as.
    pub version: Version,
    /// The entities that are simulated.
    pub kept: NameCounts,
    /// The entities that became scenery or stand-ins.
    pub skipped: NameCounts,
    /// The names of entities, recipes and fluids that the game itself does not have.
    pub modded: BTreeSet<String>,
    /// How many devices a circuit switches.
    pub conditions: usize,
    /// How many machines have modules or are reached by a beacon.
    pub boosted_machines: usize,
    /// How many entities have a caveat, or are an input to a circuit.
    pub marked: usize,
    /// How many systems have no entity that names a fluid.
    pub unassigned_systems: usize,
    pub mixes: Vec<Mix>,
    /// A sentence for anything else that the user should know.
    pub warnings: Vec<String>,
}

impl Summary {
    /// The solver that behaves as the blueprint's version of the game does.
    pub fn solver(&self) -> Solver {
        if self.version < Version::V2_0 {
            Solver::Legacy
        } else {
            Solver::Segment
        }
    }

    /// The constants that make a scene run as the blueprint's version of the game does.
    pub fn settings(&self) -> Vec<Setting> {
        vec![self.solver().setting(), self.version.game().setting()]
    }

    pub(super) fn count_features(&mut self, world: &World) {
        for WorldEntity { entity, .. } in world.all() {
            let settings = entity.settings();
            let is_input =
                entity.kind().behaviour == Behaviour::StandIn && !settings.signals.is_empty();
            let is_boosted = entity.is_affected_by_beacons()
                && world.effect_on(&entity, self.version) != Effect::default();
            self.conditions +=
                usize::from(settings.enable.is_some() && world.wires.is_in_circuit(entity.at));
            self.boosted_machines += usize::from(is_boosted);
            self.marked += usize::from(is_input || settings.caveat.is_some());
        }
        if self.version >= Version::V2_1 {
            let warning = "2.1 derives the top flow of a port from its box's volume, by a formula that \
                           is not published. The 100 a tick of 2.0 is used.";
            self.warnings.push(warning.to_owned());
        }
    }

    /// The summary as sentences. The version, the solver and the mixes are left to the caller.
    pub fn lines(&self) -> Vec<String> {
        let mut lines = vec![match self.kept.total() {
            0 => "Nothing in it is simulated.".to_owned(),
            total => format!("Kept {total}: {}.", self.kept.commonest(12)),
        }];
        if !self.skipped.is_empty() {
            let total = self.skipped.total();
            let names = self.skipped.commonest(5);
            lines.push(format!(
                "Skipped {total}, drawn faintly and kept for export: {names}."
            ));
        }
        if !self.modded.is_empty() {
            let names = short_list(self.modded.iter().cloned(), 8);
            lines.push(format!("Modded names, not simulated: {names}."));
        }
        for (number, noun, what) in [
            (self.boosted_machines, "machine", "With modules or beacons"),
            (self.conditions, "device", "Switched by a circuit"),
            (
                self.marked,
                "building",
                "Marked with a ?, since what is not simulated may change a figure",
            ),
        ] {
            if number > 0 {
                lines.push(format!("{what}: {}.", count(number, noun)));
            }
        }
        if self.unassigned_systems > 0 {
            let systems = count(self.unassigned_systems, "system");
            lines.push(format!(
                "No recipe names a fluid for {systems}; set one, or add a source."
            ));
        }
        lines.extend_from_slice(&self.warnings);
        if !self.kept.is_empty() {
            let line = "Items never run out, since belts and inserters are not simulated. A blueprint holds \
                        no build order, so the order of its list is used.";
            lines.push(line.to_owned());
        }
        lines
    }
}
