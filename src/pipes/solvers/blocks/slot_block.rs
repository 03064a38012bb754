//! The plan of one block of slots, and the pass that moves its fluid.

use std::ops::Range;

use multiversion::multiversion;

use super::irregular::{IrregularLinks, MIN_STRETCH, is_regular};
use crate::catalogue::{FluidId, MAX_PORTS};
use crate::pipes::network::{BLOCK_LEN, Branch, End, Slot, Topology, WholeAmount};

/// [`BLOCK_LEN`] consecutive slots, which one thread steps together.
///
/// A solver first takes every slot to have a regular lane of the block's fluid. The plan lists
/// where that is wrong, and where branches end. All its slots are counted within the block.
#[derive(Clone, Debug, Default)]
pub(crate) struct Block {
    /// The fluid of its regular lanes.
    pub fluid: FluidId,
    /// The slots that have no lane to the next.
    pub missing_lanes: Box<[u16]>,
    /// The lanes that are not regular, or that carry another fluid.
    pub irregular: IrregularLinks,
    /// The `a` ends of branches that are in no row.
    lone_a_ends: Box<[BranchEnd]>,
    /// The `b` ends of branches that are in no row.
    lone_b_ends: Box<[BranchEnd]>,
    end_rows: Box<[EndRow]>,
}

/// The place where a branch meets a block.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct BranchEnd {
    pub branch: u32,
    /// The slot, counted within the block.
    pub slot: u16,
    end: End,
}

/// Consecutive branches whose `a` ends, or whose `b` ends, are in consecutive slots. One vector
/// loop can move their fluid.
#[derive(Clone, Copy, Debug)]
struct EndRow {
    first: BranchEnd,
    len: u16,
}

impl BranchEnd {
    /// Turns the speed of its branch into the speed into its box.
    #[inline(always)]
    pub fn inwards(self, speed: f32) -> f32 {
        match self.end {
            End::A => -speed,
            End::B => speed,
        }
    }

    /// The end that would stand so many places further along a row.
    fn offset_by(self, places: u16) -> Self {
        Self {
            branch: self.branch + u32::from(places),
            slot: self.slot + places,
            ..self
        }
    }
}

impl Block {
    /// Plans the block with this index.
    pub(super) fn plan(topology: &Topology, index: usize) -> Self {
        let first = index * BLOCK_LEN;
        let slots = first..topology.len().min(first + BLOCK_LEN);
        // Boxes are laid out by fluid, so the one in the middle usually has the commonest.
        let fluid = topology.fluid[first + slots.len() / 2];

        let mut missing_lanes = Vec::new();
        let mut irregular = Vec::new();
        for slot in slots.clone() {
            let lane = Branch {
                a: slot as u32,
                b: slot as u32 + 1,
                span: topology.lane_span[slot],
            };
            if lane.span == 0 {
                missing_lanes.push((slot - first) as u16);
            } else if topology.fluid[slot] != fluid || !is_regular(topology, &lane) {
                irregular.push((slot - first, lane));
            }
        }

        let mut lone_a_ends = Vec::new();
        let mut lone_b_ends = Vec::new();
        let mut end_rows = Vec::new();
        let ends = find_branch_ends(topology, slots);
        for row in ends.chunk_by(|last, next| last.offset_by(1) == *next) {
            if row.len() >= MIN_STRETCH {
                end_rows.push(EndRow {
                    first: row[0],
                    len: row.len() as u16,
                });
                continue;
            }
            match row[0].end {
                End::A => lone_a_ends.extend_from_slice(row),
                End::B => lone_b_ends.extend_from_slice(row),
            }
        }

        Self {
            fluid,
            missing_lanes: missing_lanes.into(),
            irregular: IrregularLinks::new(topology, irregular),
            lone_a_ends: lone_a_ends.into(),
            lone_b_ends: lone_b_ends.into(),
            end_rows: end_rows.into(),
        }
    }

    /// Visits every place where an active branch meets the block.
    #[inline(always)]
    pub fn visit_branch_ends(&self, mut visit: impl FnMut(BranchEnd)) {
        for ends in [&self.lone_a_ends, &self.lone_b_ends] {
            for &end in ends {
                visit(end);
            }
        }
        for row in &self.end_rows {
            for place in 0..row.len {
                visit(row.first.offset_by(place));
            }
        }
    }
}

/// Lists the ends of active branches in a block. It goes port by port, as the layout does when it
/// numbers the branches, so that the ends of a row come out together.
fn find_branch_ends(topology: &Topology, slots: Range<Slot>) -> Vec<BranchEnd> {
    let mut ends = Vec::new();
    for port in 0..MAX_PORTS {
        for (slot, joints) in (0..).zip(&topology.joints[slots.clone()]) {
            if let Some((branch, end)) = joints[port].as_branch()
                && topology.branches[branch].is_active()
            {
                let branch = branch as u32;
                ends.push(BranchEnd { branch, slot, end });
            }
        }
    }
    ends
}

/// Adds to each box of a block what its links bring, and takes what they carry off.
///
/// `amounts` and `lane_speeds` are the block's own. A branch is applied by the block at each of its
/// ends, so no thread writes outside its block.
#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+avx512bw", "x86_64+avx2"))]
pub(super) fn move_fluid<A: WholeAmount>(
    block: &Block,
    amounts: &mut [A],
    lane_speeds: &[f32],
    branch_speeds: &[f32],
) {
    amounts[0] -= A::moved_by(lane_speeds[0]);
    for ((amount, &arriving), &leaving) in amounts[1..]
        .iter_mut()
        .zip(lane_speeds)
        .zip(&lane_speeds[1..])
    {
        *amount += A::moved_by(arriving) - A::moved_by(leaving);
    }
    for end in &block.lone_a_ends {
        amounts[usize::from(end.slot)] -= A::moved_by(branch_speeds[end.branch as usize]);
    }
    for end in &block.lone_b_ends {
        amounts[usize::from(end.slot)] += A::moved_by(branch_speeds[end.branch as usize]);
    }
    for &EndRow { first, len } in &block.end_rows {
        let amounts = &mut amounts[first.slot.into()..][..len.into()];
        let speeds = &branch_speeds[first.branch as usize..];
        for (amount, &speed) in amounts.iter_mut().zip(speeds) {
            *amount += A::moved_by(first.inwards(speed));
        }
    }
}
