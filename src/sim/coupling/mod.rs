//! Ties the cores together. No core knows another, so all that passes between them passes here.
//!
//! Beside its boxes, an entity may have a probe, a basin, or a part in combat, in a circuit or in
//! a power plant, and a beacon changes the machines around it. The functions in this file keep
//! those in step with the world.

mod basins;
mod circuits;
mod combat;

pub(super) use basins::CoupledBasin;

use super::Simulation;
use super::limits::Load;
use crate::catalogue::Behaviour;
use crate::world::{Entity, WorldEntity};

impl Simulation {
    /// Gives a new entity its probe, its basin and its part in combat, where it has them.
    pub(super) fn attach(&mut self, new: &WorldEntity) {
        self.load = self.load + Load::of(&new.entity);
        self.insert_probe(new, None);
        self.add_to_combat(&new.entity);
        self.update_basin(new);
        self.update_dependants(&new.entity);
    }

    /// Takes them away from an entity that is being removed.
    pub(super) fn detach(&mut self, old: &WorldEntity) {
        self.load = self.load - Load::of(&old.entity);
        self.remove_probe(old);
        self.combat.remove(old.entity.at);
        if let Some(mut basin) = self.basins.remove(&old.entity.at) {
            basin.spill(&mut self.pipes.ledger);
        }
        self.update_dependants(&old.entity);
    }

    /// Brings them into line with a change. A probe keeps its history, even under a new label.
    pub(super) fn reattach(&mut self, old: &WorldEntity, new: &WorldEntity) {
        self.load = self.load + Load::of(&new.entity) - Load::of(&old.entity);
        let probe = self.remove_probe(old);
        self.insert_probe(new, probe);
        if old.entity.settings().biter_size != new.entity.settings().biter_size {
            self.replace_in_combat(&new.entity);
        }
        self.combat.set_on(new.entity.at, new.entity.on);
        self.update_basin(new);
        self.update_dependants(&new.entity);
    }

    /// Updates all that depends on an entity without being joined to it. The world must already have
    /// gained, changed or lost it.
    fn update_dependants(&mut self, entity: &Entity) {
        let standing = self.world.at(entity.at);
        let stands = standing.is_some();
        self.meters.update(entity.at, standing.as_ref());
        self.cycle_windows.take();
        self.touch_circuit(entity.at);
        self.power.remove(entity.at);
        if stands {
            self.power.add(entity);
        }
        if stands && !self.caveats_of(entity).is_empty() {
            self.with_caveats.insert(entity.at);
        } else {
            self.with_caveats.remove(&entity.at);
        }
        if entity.kind().behaviour == Behaviour::Beacon {
            for machine in self.world.reached_by(entity) {
                self.pipes.update(&machine, &self.world);
            }
        }
    }
}
