//! Builds a running scene, or a part of it, again at tick 0.

use super::{Simulation, SimulationBuilder};
use crate::geometry::Area;
use crate::world::{EntityDef, Stamp};

impl Simulation {
    /// What an area touches, or everything, with the same constants and in the same order. Only what
    /// [stores](crate::catalogue::Look::stores) fluid keeps it.
    pub fn rebuilt(&self, area: Option<Area>) -> Self {
        let stamp = Stamp::copy(&self.world, area.unwrap_or(Area::MAP));
        let refilled = |empty: EntityDef| match self.world.at(empty.entity.at) {
            Some(standing) if standing.entity.kind().look.stores() => {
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
            .build_whatever_its_load(&|_| {})
            .expect("entities that stand together can be built together");
        sim
    }
}
