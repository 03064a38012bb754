//! The schedule of the tuned `legacy`, and how it is repaired after an edit.
//!
//! A full plan cuts the slots into parts that run on separate threads. A link that is built later
//! is *late*: it is taken after all the parts, and so is every link that has to wait for it. What
//! is built last is the youngest, so usually no other link has to.

use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::order::links_to_older;
use super::part::Part;
use crate::pipes::network::{Amounts, BLOCK_LEN, Changes, Ends, LinkId, Network, Slot, Topology};
use crate::pipes::rules::{AgeOrder, Rules};

/// The late links are planned again after every edit and run on one thread, so a full plan is
/// better once they come from more slots than this.
const MAX_LATE_SLOTS: usize = 8 * BLOCK_LEN;

/// Fewer links than this are not worth another thread.
const MIN_TURNS_PER_TASK: usize = 16_384;

/// Says that a repair has given up, and has left the schedule fit only to be replaced.
struct TooManyLate;

/// Every link, in an order that gives the same result as taking them by age.
#[derive(Clone, Debug, Default)]
pub(super) struct Schedule {
    /// These lie end to end over the slots that there were at the last full plan.
    parts: Vec<Part>,
    /// The boxes whose links to older boxes are late.
    late_slots: FxHashSet<Slot>,
    /// The late links. This part spans all slots.
    late: Part,
}

impl Schedule {
    /// Catches up with edits. A change in any box's age must come as [`Changes::Everything`].
    pub fn update(&mut self, topology: &Topology, changes: &Changes, order: AgeOrder) {
        if let Changes::Slots(touched) = changes
            && self.repair(topology, touched, order).is_ok()
        {
            return;
        }
        *self = Self::default();
        self.parts = independent_ranges(topology)
            .into_par_iter()
            .map(|slots| Part::plan(topology, slots.clone(), slots, order))
            .collect();
    }

    pub fn step(&mut self, network: &mut Network, rules: &Rules) {
        let Amounts::Fractional(amounts) = &mut network.amounts else {
            unreachable!("a solver that does not keep whole steps is given fractional amounts");
        };
        let topology = &network.topology;
        let lane_speeds = &mut network.speeds.lanes;
        let branch_speeds = &mut network.speeds.branches;

        let part_amounts = split_by_part(amounts, &self.parts);
        let part_lane_speeds = split_by_part(lane_speeds, &self.parts);
        let turns: usize = self.parts.iter().map(Part::turn_count).sum();
        let parts_per_task = (self.parts.len() * MIN_TURNS_PER_TASK).div_ceil(turns.max(1));
        self.parts
            .par_iter_mut()
            .zip(part_amounts)
            .zip(part_lane_speeds)
            .with_min_len(parts_per_task)
            .for_each(|((part, amounts), lane_speeds)| {
                part.step(topology, rules, amounts, lane_speeds, branch_speeds);
            });
        for part in &self.parts {
            part.store_branch_speeds(branch_speeds);
        }

        self.late
            .step(topology, rules, amounts, lane_speeds, branch_speeds);
        self.late.store_branch_speeds(branch_speeds);
    }

    /// Drops the links that are gone from the parts, and makes the new ones late.
    fn repair(
        &mut self,
        topology: &Topology,
        touched: &[u32],
        order: AgeOrder,
    ) -> Result<(), TooManyLate> {
        let mut touched: Vec<Slot> = touched.iter().map(|&slot| slot as Slot).collect();
        let mut planned = FxHashSet::default();
        retain_links(&mut self.parts, topology, &touched, |id, _| {
            planned.insert(id);
            match id {
                LinkId::Lane(from) => topology.lane_span[from as usize] > 0,
                LinkId::Branch(index) => topology.branches[index as usize].is_active(),
            }
        });

        touched.retain(|&slot| {
            links_to_older(topology, slot, order).any(|link| !planned.contains(&link.id))
        });
        let newly_late = self.make_late(topology, touched, order)?;

        let rank = |slot: Slot| order.rank(&topology.owner[slot]);
        retain_links(
            &mut self.parts,
            topology,
            &newly_late,
            |_, Ends { a, b }| {
                let younger = if rank(a) > rank(b) { a } else { b };
                !self.late_slots.contains(&younger)
            },
        );
        let late_slots = self.late_slots.iter().copied();
        self.late = Part::plan(topology, 0..topology.len(), late_slots, order);
        Ok(())
    }

    /// Makes these slots late, with all whose links may have to wait for theirs. It returns the
    /// slots that were not late before.
    fn make_late(
        &mut self,
        topology: &Topology,
        mut pending: Vec<Slot>,
        order: AgeOrder,
    ) -> Result<Vec<Slot>, TooManyLate> {
        let rank = |slot: Slot| order.rank(&topology.owner[slot]);
        let mut newly_late = Vec::new();
        for &slot in &pending {
            if self.late_slots.insert(slot) {
                newly_late.push(slot);
            }
        }
        while let Some(slot) = pending.pop() {
            // A link waits if it shares a box with one of this slot's and is no older.
            let older_ends = links_to_older(topology, slot, order).map(|link| link.b);
            for shared in older_ends.chain([slot]) {
                for link in topology.links_of(shared) {
                    if rank(link.b) >= rank(slot) && self.late_slots.insert(link.b) {
                        pending.push(link.b);
                        newly_late.push(link.b);
                    }
                }
            }
            if self.late_slots.len() > MAX_LATE_SLOTS {
                return Err(TooManyLate);
            }
        }
        Ok(newly_late)
    }
}

/// Asks `keep` about each link in the parts that ends at one of `slots`, and drops the links that
/// it turns down.
fn retain_links(
    parts: &mut [Part],
    topology: &Topology,
    slots: &[Slot],
    mut keep: impl FnMut(LinkId, Ends<Slot>) -> bool,
) {
    for &slot in slots {
        let index = parts.partition_point(|part| part.slots.end <= slot);
        if let Some(part) = parts.get_mut(index) {
            part.retain_links_at(topology, slot, &mut keep);
        }
    }
}

/// Cuts an array that is indexed by slot into a slice for each part.
fn split_by_part<'a, T>(mut array: &'a mut [T], parts: &[Part]) -> Vec<&'a mut [T]> {
    let mut slices = Vec::with_capacity(parts.len());
    for part in parts {
        let (slice, rest) = array.split_at_mut(part.slots.len());
        slices.push(slice);
        array = rest;
    }
    slices
}

/// Cuts the slots into ranges that no link leaves. Each but the last is at least a block long.
fn independent_ranges(topology: &Topology) -> Vec<Range<Slot>> {
    let mut branch_bounds: Vec<(u32, u32)> = topology
        .branches
        .iter()
        .filter(|branch| branch.is_active())
        .map(|branch| (branch.a.min(branch.b), branch.a.max(branch.b)))
        .collect();
    branch_bounds.sort_unstable();
    let mut branch_bounds = branch_bounds.into_iter().peekable();

    let mut ranges = Vec::new();
    let mut start = 0;
    // This is the highest slot that a branch reaches from the slots so far.
    let mut reach = 0;
    for slot in 0..topology.len() {
        while let Some((_, high)) = branch_bounds.next_if(|&(low, _)| low as Slot <= slot) {
            reach = reach.max(high as Slot);
        }
        let end = slot + 1;
        let can_cut = reach <= slot && topology.lane_span[slot] == 0;
        if end == topology.len() || (can_cut && end - start >= BLOCK_LEN) {
            ranges.push(start..end);
            start = end;
        }
    }
    ranges
}
