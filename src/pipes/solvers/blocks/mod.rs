//! The plan by which the tuned `wave`, `three-pass`, `two-phase` and `rule` run in vector loops.
//!
//! A link is *regular* if it joins two standard pipes a tile apart. A loop over regular links needs
//! to read only amounts and speeds. So a solver steps all the lanes of a block as if they were
//! regular, and then puts right the exceptions that the plan lists. Branches are planned and
//! stepped in blocks of their own.
//!
//! Work is cut by data size alone, so the number of threads changes nothing. An edit replans only
//! the blocks that it touched.

mod branch_block;
mod irregular;
mod slot_block;
mod speed_pass;

pub(super) use branch_block::BranchBlock;
pub(super) use irregular::LinkClass;
pub(super) use slot_block::Block;
pub(super) use speed_pass::{SpeedFormula, update_branches, update_lanes};

use rayon::prelude::*;

use crate::pipes::network::{BLOCK_LEN, Changes, Slot, Speeds, Topology, WholeAmount};

/// Fewer blocks than this are not worth another thread.
pub(super) const MIN_BLOCKS_PER_TASK: usize = 8;

/// The plan of every block of slots and of branches.
#[derive(Clone, Debug, Default)]
pub(super) struct BlockPlan {
    pub blocks: Vec<Block>,
    pub branch_blocks: Vec<BranchBlock>,
}

impl BlockPlan {
    /// Replans the blocks that have changed.
    pub fn update(&mut self, topology: &Topology, changes: &Changes) {
        let block_count = topology.len().div_ceil(BLOCK_LEN);
        let branch_block_count = topology.branches.len().div_ceil(BLOCK_LEN);
        self.blocks.resize_with(block_count, Block::default);
        self.branch_blocks
            .resize_with(branch_block_count, BranchBlock::default);
        match changes {
            Changes::Everything => self.replan_all(topology),
            Changes::Slots(touched) => self.replan_around(topology, touched),
        }
    }

    fn replan_all(&mut self, topology: &Topology) {
        self.blocks
            .par_iter_mut()
            .enumerate()
            .for_each(|(index, block)| *block = Block::plan(topology, index));
        self.branch_blocks
            .par_iter_mut()
            .enumerate()
            .for_each(|(index, block)| *block = BranchBlock::plan(topology, index));
    }

    fn replan_around(&mut self, topology: &Topology, touched: &[u32]) {
        let touched = touched.iter().map(|&slot| slot as Slot);
        let blocks = blocks_holding(touched.clone());
        // A removed branch is known only to the old plan, and a new one only to the joints.
        let mut removed_branches = Vec::new();
        for &index in &blocks {
            self.blocks[index].visit_branch_ends(|end| removed_branches.push(end.branch as usize));
        }
        removed_branches.retain(|&branch| !topology.branches[branch].is_active());
        let current_branches = touched
            .flat_map(|slot| topology.joints[slot])
            .filter_map(|joint| joint.as_branch())
            .map(|(branch, _)| branch);
        for index in blocks_holding(removed_branches.into_iter().chain(current_branches)) {
            self.branch_blocks[index] = BranchBlock::plan(topology, index);
        }
        for index in blocks {
            self.blocks[index] = Block::plan(topology, index);
        }
    }

    /// Moves what the speeds say.
    pub fn move_fluid<A: WholeAmount>(&self, amounts: &mut [A], speeds: &mut Speeds) {
        self.update_lanes_and_move_fluid(amounts, speeds, |_, _, _| {});
    }

    /// Calls `update_lanes` with each block's amounts and lane speeds, and then moves that block's
    /// fluid while it is still in the cache. The branches must already have their new speeds.
    pub fn update_lanes_and_move_fluid<A: WholeAmount>(
        &self,
        amounts: &mut [A],
        speeds: &mut Speeds,
        update_lanes: impl Fn(&Block, &[A], &mut [f32]) + Sync,
    ) {
        let branch_speeds = speeds.branches.as_slice();
        amounts
            .par_chunks_mut(BLOCK_LEN)
            .zip(speeds.lanes.par_chunks_mut(BLOCK_LEN))
            .zip(&self.blocks)
            .with_min_len(MIN_BLOCKS_PER_TASK)
            .for_each(|((amounts, lane_speeds), block)| {
                update_lanes(block, amounts, lane_speeds);
                slot_block::move_fluid(block, amounts, lane_speeds, branch_speeds);
            });
    }
}

/// The blocks that these slots, or these branches, are in. Each is listed once.
fn blocks_holding(indices: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut blocks: Vec<usize> = indices.map(|index| index / BLOCK_LEN).collect();
    blocks.sort_unstable();
    blocks.dedup();
    blocks
}
