//! Decides the fluid of each new box, and under `mixing = prevent` refuses to join two fluids.
//!
//! The boxes of a system all carry the same mark, so most edits need only look at their neighbours.
//! A system is *locked* if some box in it has a filter or holds more than a residue. Otherwise it is
//! free, and its mark is only left over from fluid that has gone. That takes a search to find out,
//! which is made only when two marks meet.

use super::{Claim, FluidLock};
use crate::catalogue::FluidId;
use crate::geometry::Tile;
use crate::pipes::Pipes;
use crate::pipes::network::Slot;
use crate::world::BoxId;

/// Beyond so many boxes a search only asks whether there is a lock, which it can learn from earlier searches.
const MAX_BOXES_TO_NAMED_LOCK: usize = 256;

/// One box of a new or changed entity, before it is built.
pub(crate) struct NewBox {
    /// The fluid that it is filtered to or holds.
    pub lock: Option<FluidLock>,
    /// The boxes that it would be linked to.
    pub neighbours: Vec<BoxId>,
    /// The boxes across the inlet of a filtered pump. The two sides may differ in fluid, but a side
    /// that has none takes the other's.
    pub across_filters: Vec<BoxId>,
}

/// The fluids that [`Pipes::assign_fluids`] has decided on. Nothing has been changed yet.
#[derive(Default)]
pub(crate) struct FluidAssignment {
    /// The fluid of each new box, in the order in which they were given.
    pub fluids: Vec<FluidId>,
    /// The boxes of the free systems that pass to another fluid.
    claims: Vec<Claim>,
}

impl Pipes {
    /// Decides the fluid of each new box, or returns two locks that would meet.
    ///
    /// The entity at `replaced` is about to be removed, so it neither locks nor joins anything.
    pub fn assign_fluids(
        &self,
        new_boxes: &[NewBox],
        replaced: Option<Tile>,
    ) -> Result<FluidAssignment, [FluidLock; 2]> {
        let mut assignment = FluidAssignment::default();
        let mut neighbours = Vec::new();
        for new_box in new_boxes {
            let fluid = self.fluid_for(new_box, replaced)?;
            assignment.fluids.push(fluid);
            for &id in &new_box.neighbours {
                let slot = self.network.topology.slot(id);
                neighbours.push(Claim { slot, fluid });
            }
            for &id in &new_box.across_filters {
                if self.fluid(id) == FluidId::NONE {
                    let slot = self.network.topology.slot(id);
                    neighbours.push(Claim { slot, fluid });
                }
            }
        }
        if !self.rules.allow_mixing {
            assignment.claims = self.claim_systems(&neighbours, replaced)?;
        }
        Ok(assignment)
    }

    /// Marks the free systems of an assignment with their new fluid. Residues of the old are lost.
    pub fn apply_assignment(&mut self, assignment: &FluidAssignment) {
        for claim in &assignment.claims {
            self.set_fluid(self.network.topology.owner[claim.slot].id, claim.fluid);
        }
    }

    fn fluid_for(
        &self,
        new_box: &NewBox,
        replaced: Option<Tile>,
    ) -> Result<FluidId, [FluidLock; 2]> {
        let topology = &self.network.topology;
        let neighbours = new_box.neighbours.iter().map(|&id| topology.slot(id));
        let mut marks = neighbours
            .clone()
            .filter_map(|slot| topology.fluid[slot].some());
        let fluid = match new_box.lock {
            Some(lock) => lock.fluid,
            // Taking the lowest mark, and not the first, makes a turned build decide the same.
            None => {
                let filters = new_box.across_filters.iter().map(|&id| self.fluid(id));
                marks
                    .clone()
                    .min()
                    .or(filters.min())
                    .unwrap_or(FluidId::NONE)
            }
        };
        if self.rules.allow_mixing || marks.all(|mark| mark == fluid) {
            return Ok(fluid);
        }

        let neighbour_locks = neighbours.filter_map(|slot| self.find_lock(slot, replaced));
        let mut locks = new_box.lock.into_iter().chain(neighbour_locks);
        let Some(first) = locks.next() else {
            return Ok(fluid);
        };
        match locks.find(|lock| lock.fluid != first.fluid) {
            Some(second) => Err([first, second]),
            None => Ok(first.fluid),
        }
    }

    /// Extends each claim on a neighbour of another fluid to that neighbour's whole system.
    fn claim_systems(
        &self,
        neighbours: &[Claim],
        replaced: Option<Tile>,
    ) -> Result<Vec<Claim>, [FluidLock; 2]> {
        let topology = &self.network.topology;
        let as_lock = |claim: &Claim| FluidLock {
            fluid: claim.fluid,
            at: topology.owner[claim.slot].at,
        };
        let mut claims = Vec::new();
        for claim in neighbours {
            let fluid = claim.fluid;
            if topology.fluid[claim.slot] == fluid {
                continue;
            }
            let system: Vec<Slot> = self.system_of(claim.slot, replaced).collect();
            // Two boxes of one machine may both reach for the same free system.
            let is_rival = |other: &&Claim| other.fluid != fluid && system.contains(&other.slot);
            if let Some(rival) = neighbours.iter().find(is_rival) {
                return Err([as_lock(claim), as_lock(rival)]);
            }
            claims.extend(system.into_iter().map(|slot| Claim { slot, fluid }));
        }
        Ok(claims)
    }

    /// Finds the nearest box that locks the system of `start`. If that is far away, `start` stands for it.
    fn find_lock(&self, start: Slot, replaced: Option<Tile>) -> Option<FluidLock> {
        let topology = &self.network.topology;
        let fluid = topology.fluid[start].some()?;
        let locks = |slot: Slot| {
            topology.owner[slot].filtered
                || !self
                    .network
                    .amounts
                    .get(slot)
                    .is_residue_in(topology.volume[slot].into())
        };
        let mut system = self.system_of(start, replaced);
        let near = system
            .by_ref()
            .take(MAX_BOXES_TO_NAMED_LOCK)
            .find(|&slot| locks(slot));
        // What is known may lead through an entity that is being replaced.
        let is_locked_afar = || match replaced {
            Some(_) => system.any(locks),
            None => self.known_locks.any_locks(&self.network, system, locks),
        };
        let locking = near.or_else(|| is_locked_afar().then_some(start))?;
        Some(FluidLock {
            fluid,
            at: topology.owner[locking].at,
        })
    }

    /// Yields the boxes that are joined to `start` and share its mark, across pumps with no filter too.
    fn system_of(&self, start: Slot, replaced: Option<Tile>) -> impl Iterator<Item = Slot> {
        let topology = &self.network.topology;
        topology.flood(start, move |link| {
            topology.fluid[link.b] == topology.fluid[start]
                && !topology.is_filtered_inlet(link)
                && Some(topology.owner[link.b].at) != replaced
        })
    }
}
