//! Builds a running scene, or a part of it, again at tick 0.

use super::{Simulation, SimulationBuilder};
use crate::geometry::Area;
use crate::world::{EntityDef, Stamp};

/// Which entities keep their fluid when they are built again.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Refill {
    All,
    OnlyStores,
}

impl Simulation {
    /// What an area touches, or everything, with the same constants and in the same order.
    pub fn rebuilt(&self, area: Option<Area>, refill: Refill) -> Self {
        let stamp = Stamp::copy(&self.world, area.unwrap_or(Area::MAP));
        let refilled = |empty: EntityDef| match self.world.at(empty.entity.at) {
            Some(standing) if refill == Refill::All || standing.entity.kind().look.stores() => {
                let contents = self.contents_of(&standing);
                EntityDef {
                    amount: contents.amount.min(contents.volume).units(),
                    order: None,
                    ..self.def_of(&standing)
                }
            }
            _ => empty,
        };
        let builder = SimulationBuilder {
            tuning: self.tuning.clone(),
            fluids: self.fluids.clone(),
            entity_defs: stamp.entity_defs.into_iter().map(refilled).collect(),
            notes: stamp.notes,
            scenery: stamp.scenery,
            wires: stamp.wires,
            ..SimulationBuilder::default()
        };
        let (sim, _) = builder
            .build()
            .expect("entities that stand together can be built together");
        sim
    }
}
