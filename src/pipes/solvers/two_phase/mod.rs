//! `two-phase`, the integer fluid grid from the Factorio forum.
//!
//! Each box reads the last tick's amounts and pushes fluid to its emptier neighbours. Only the
//! fuller end of a link pushes, so the post's `next` and `delta` are one speed for each link here.
//! [`push`] has the formula.

mod plain;
mod push;

pub(super) use plain::Plain;

use multiversion::multiversion;
use rayon::prelude::*;

use super::Engine;
use super::blocks::{Block, BlockPlan, MIN_BLOCKS_PER_TASK};
use crate::pipes::arithmetic::{fast_min, speed_at_most};
use crate::pipes::network::{
    BLOCK_LEN, Changes, End, Joint, Link, Network, STANDARD_VOLUME, Slot, Speeds, Topology,
    WholeAmount, with_whole_amounts,
};
use crate::pipes::rules::Rules;
use crate::pipes::steps::Steps;
use crate::pipes::trace::LinkTrace;

/// The tuned engine, which steps a block at a time in vector loops.
#[derive(Clone, Debug, Default)]
pub(super) struct Tuned {
    plan: BlockPlan,
}

impl Engine for Tuned {
    fn prepare(&mut self, topology: &Topology, changes: &Changes, _rules: &Rules) {
        self.plan.update(topology, changes);
    }

    fn step(&mut self, network: &mut Network, rules: &Rules) {
        with_whole_amounts!(&mut network.amounts, amounts => {
            step(&self.plan, &network.topology, rules, amounts, &mut network.speeds);
        });
    }

    fn trace(&self, network: &Network, rules: &Rules, link: &Link) -> Option<LinkTrace> {
        Plain.trace(network, rules, link)
    }
}

fn step<A: WholeAmount>(
    plan: &BlockPlan,
    topology: &Topology,
    rules: &Rules,
    amounts: &mut [A],
    speeds: &mut Speeds,
) {
    let last_tick = LastTick {
        topology,
        rules,
        amounts,
    };
    let branch_pushes: Vec<Vec<BranchPush>> = speeds
        .lanes
        .par_chunks_mut(BLOCK_LEN)
        .zip(&plan.blocks)
        .enumerate()
        .with_min_len(MIN_BLOCKS_PER_TASK)
        .map(|(index, (speeds, block))| update_block(&last_tick, block, index * BLOCK_LEN, speeds))
        .collect();
    for (speed, branch) in speeds.branches.iter_mut().zip(&topology.branches) {
        if branch.is_active() {
            *speed = 0.0;
        }
    }
    for &BranchPush { branch, speed } in branch_pushes.iter().flatten() {
        speeds.branches[branch as usize] += speed;
    }
    plan.move_fluid(amounts, speeds);
}

/// All that the first phase reads.
struct LastTick<'a, A> {
    topology: &'a Topology,
    rules: &'a Rules,
    amounts: &'a [A],
}

/// What one end of a branch pushes along it, as a speed from `a` to `b`. The other end may be in another block.
struct BranchPush {
    branch: u32,
    speed: f32,
}

/// Sets the speeds of the lanes in the block that starts at slot `first`, and returns what it pushes along branches.
#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+avx512bw", "x86_64+avx2"))]
fn update_block<A: WholeAmount>(
    last_tick: &LastTick<'_, A>,
    block: &Block,
    first: Slot,
    speeds: &mut [f32],
) -> Vec<BranchPush> {
    let LastTick {
        topology,
        rules,
        amounts,
    } = *last_tick;
    // Until the last loop, `speeds` holds only what each box pushes ahead.
    let mut pushed_behind = vec![0.0; speeds.len()];
    let last = speeds.len() - 1;
    if last > 1 {
        push_in_standard_pipes(
            rules,
            &amounts[first..],
            &topology.lane_span[first..],
            &mut pushed_behind[1..last],
            &mut speeds[1..last],
        );
    }
    let mut branch_pushes = Vec::new();
    for slot in exceptions(block, last) {
        let is_open =
            |other: Slot| topology.role[first + slot].gives() && topology.role[other].takes();
        let pushes = push::pushes(
            topology,
            rules,
            first + slot,
            |slot| amounts[slot].into(),
            is_open,
        );
        (pushed_behind[slot], speeds[slot]) = (0.0, 0.0);
        for (joint, push) in topology.joints[first + slot]
            .into_iter()
            .zip(pushes)
            .filter(|&(_, push)| push != 0)
        {
            let speed = speed_at_most(push);
            match joint.as_branch() {
                Some((branch, end)) => branch_pushes.push(BranchPush {
                    branch: branch as u32,
                    speed: if end == End::A { speed } else { -speed },
                }),
                None if joint == Joint::NEXT => speeds[slot] = speed,
                None => pushed_behind[slot] = speed,
            }
        }
    }
    for (speed, pushed_back) in speeds.iter_mut().zip(&pushed_behind[1..]) {
        *speed -= pushed_back;
    }
    branch_pushes
}

/// The slots of a block where the closed form is wrong, each once: those beside an irregular lane or a branch, and its
/// first and its `last`.
#[inline(always)]
fn exceptions(block: &Block, last: usize) -> impl Iterator<Item = usize> {
    const BITS: usize = u64::BITS as usize;
    let mut words = [0_u64; BLOCK_LEN / BITS];
    let mut mark = |slot: u16| words[usize::from(slot) / BITS] |= 1 << (usize::from(slot) % BITS);
    for &lane in &block.irregular.indices {
        mark(lane);
        mark(lane + 1);
    }
    block.visit_branch_ends(|end| mark(end.slot));
    mark(0);
    mark(last as u16);
    words.into_iter().enumerate().flat_map(|(index, mut word)| {
        std::iter::from_fn(move || {
            let bit = std::num::NonZero::new(word)?.trailing_zeros() as usize;
            word &= word - 1;
            Some(index * BITS + bit)
        })
    })
}

/// The rule in closed form, for standard pipes whose only neighbours are standard pipes in the
/// slots on either side. `amounts` and `lane_spans` start one slot before the first of them.
#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+avx512bw", "x86_64+avx2"))]
fn push_in_standard_pipes<A: WholeAmount>(
    rules: &Rules,
    amounts: &[A],
    lane_spans: &[u8],
    pushed_behind: &mut [f32],
    pushed_ahead: &mut [f32],
) {
    // Slices of a known length let the compiler drop the bounds checks.
    let count = pushed_behind.len();
    let pushed_ahead = &mut pushed_ahead[..count];
    let amounts = &amounts[..count + 2];
    let lane_spans = &lane_spans[..count + 1];
    let share = rules.two_phase.share;
    let steps_per_part = rules.two_phase.part.0;
    let parts_per_step = 1.0 / steps_per_part;
    for i in 0..count {
        let behind = amounts[i].steps().0;
        let held = amounts[i + 1].steps().0;
        let ahead = amounts[i + 2].steps().0;
        // A neighbour as full as this box gets nothing, so one stands in for a missing neighbour.
        let behind = if lane_spans[i] > 0 { behind } else { held };
        let ahead = if lane_spans[i + 1] > 0 { ahead } else { held };
        let low = if behind < ahead { behind } else { ahead };
        let high = if behind < ahead { ahead } else { behind };

        let groups_both = 2.0 * high < held + low;
        let group_amount = held + low + if groups_both { high } else { 0.0 };
        let even = group_amount / if groups_both { 3.0 } else { 2.0 };
        let exact_parts = |neighbour: f64| {
            if neighbour < even {
                (even - neighbour) * share * parts_per_step
            } else {
                0.0
            }
        };
        let steps_that_fit = |parts: f64, neighbour: f64| {
            let headroom = push::headroom(Steps(neighbour), STANDARD_VOLUME.into());
            steps_per_part * fast_min(parts, (headroom.0 * parts_per_step).floor())
        };
        let nearest = |other: f64| steps_that_fit((exact_parts(other) - 0.5).ceil(), other);
        let floored = |other: f64| steps_that_fit(exact_parts(other).floor(), other);

        let near_behind = nearest(behind);
        let near_ahead = nearest(ahead);
        let down_behind = floored(behind);
        let down_ahead = floored(ahead);
        let overdraws = near_behind + near_ahead > held;
        pushed_behind[i] = if overdraws { down_behind } else { near_behind } as f32;
        pushed_ahead[i] = if overdraws { down_ahead } else { near_ahead } as f32;
    }
}
