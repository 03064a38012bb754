//! `three-pass`, quinor's limiter on the speeds of `wave`.
//!
//! Between `wave`'s two passes, a third sums what each box is asked to give and to take, and cuts
//! its links in proportion if that is too much. [`plain`] has the formula.

mod plain;

pub(super) use plain::{Plain, limited};

use multiversion::multiversion;
use rayon::prelude::*;

use super::Engine;
use super::blocks::{self, Block, BlockPlan, MIN_BLOCKS_PER_TASK, SpeedFormula};
use super::wave::kernel::{UNCLAMPED, WaveFormula};
use crate::catalogue::MAX_PORTS;
use crate::pipes::arithmetic::{Demand, fair_share, fast_max, speed_at_most};
use crate::pipes::network::{
    BLOCK_LEN, Changes, End, Joint, Link, Network, Slot, Speeds, Topology, WholeAmount,
    with_whole_amounts,
};
use crate::pipes::rules::Rules;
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
        step_limited(&self.plan, network, &WaveFormula::<UNCLAMPED>(rules));
    }

    fn trace(&self, network: &Network, rules: &Rules, link: &Link) -> Option<LinkTrace> {
        Plain.trace(network, rules, link)
    }
}

/// A limit that a box puts on one of its branches. Another block may share the branch, so the limit
/// is applied after all blocks are done.
struct BranchLimit {
    branch: usize,
    max_speed: f32,
}

/// Runs one tick on the speeds of any formula.
pub(super) fn step_limited(plan: &BlockPlan, network: &mut Network, formula: &impl SpeedFormula) {
    with_whole_amounts!(&mut network.amounts, amounts => {
        step(plan, &network.topology, formula, amounts, &mut network.speeds);
    });
}

fn step<A: WholeAmount>(
    plan: &BlockPlan,
    topology: &Topology,
    formula: &impl SpeedFormula,
    amounts: &mut [A],
    speeds: &mut Speeds,
) {
    blocks::update_branches(plan, topology, formula, amounts, &mut speeds.branches);
    let branch_limits: Vec<BranchLimit> = amounts
        .par_chunks(BLOCK_LEN)
        .zip(speeds.lanes.par_chunks_mut(BLOCK_LEN))
        .zip(&plan.blocks)
        .enumerate()
        .with_min_len(MIN_BLOCKS_PER_TASK)
        .flat_map_iter(|(index, ((amounts, lane_speeds), block))| {
            blocks::update_lanes(block, formula, amounts, lane_speeds);
            limit_block(
                block,
                topology,
                index * BLOCK_LEN,
                amounts,
                lane_speeds,
                &speeds.branches,
            )
        })
        .collect();
    for limit in branch_limits {
        cut(&mut speeds.branches[limit.branch], limit.max_speed);
    }
    plan.move_fluid(amounts, speeds);
}

fn cut(speed: &mut f32, max_speed: f32) {
    *speed = speed.abs().min(max_speed).copysign(*speed);
}

/// Cuts the lanes of the block that starts at slot `first` to what their boxes allow, and returns the limits on its
/// branches.
fn limit_block<A: WholeAmount>(
    block: &Block,
    topology: &Topology,
    first: Slot,
    amounts: &[A],
    lane_speeds: &mut [f32],
    branch_speeds: &[f32],
) -> Vec<BranchLimit> {
    let volumes = &topology.volume[first..];
    // With a zero in front, the lanes before and after a slot are at `slot` and `slot + 1`.
    let uncut_speeds = [&[0.0], &*lane_speeds].concat();
    let mut branch_flows = [(); 2].map(|()| vec![0.0; amounts.len()]);
    let [outflows, inflows] = &mut branch_flows;
    block.visit_branch_ends(|end| {
        let inwards = end.inwards(branch_speeds[end.branch as usize]);
        outflows[usize::from(end.slot)] += fast_max(-inwards, 0.0);
        inflows[usize::from(end.slot)] += fast_max(inwards, 0.0);
    });
    let mut is_tight = vec![false; amounts.len()];
    mark_tight(
        volumes,
        amounts,
        &uncut_speeds,
        &branch_flows,
        &mut is_tight,
    );

    let mut branch_limits = Vec::new();
    for (slot, _) in is_tight
        .iter()
        .enumerate()
        .filter(|&(_, &is_tight)| is_tight)
    {
        let moved = |speed: f32| -> i64 { A::moved_by(speed).into() };
        let joints = topology.joints[first + slot];
        let mut outflows = [0; MAX_PORTS];
        let mut demand = Demand::default();
        for (outflow, joint) in outflows.iter_mut().zip(joints) {
            *outflow = moved(match (joint, joint.as_branch()) {
                (Joint::NEXT, _) => uncut_speeds[slot + 1],
                (Joint::PREVIOUS, _) => -uncut_speeds[slot],
                (_, Some((branch, End::A))) if topology.branches[branch].is_active() => {
                    branch_speeds[branch]
                }
                (_, Some((branch, End::B))) if topology.branches[branch].is_active() => {
                    -branch_speeds[branch]
                }
                _ => continue,
            });
            demand.add(*outflow);
        }
        let held: i64 = amounts[slot].into();
        let room = (volumes[slot] as i64 - held).max(0);
        for (joint, outflow) in joints.into_iter().zip(outflows) {
            let allowed = if outflow >= 0 {
                fair_share(outflow, held, demand.outflow)
            } else {
                fair_share(-outflow, room, demand.inflow)
            };
            if allowed >= outflow.abs() {
                continue;
            }
            let max_speed = speed_at_most(allowed);
            match joint.as_branch() {
                Some((branch, _)) => branch_limits.push(BranchLimit { branch, max_speed }),
                None => cut(
                    &mut lane_speeds[slot - usize::from(joint == Joint::PREVIOUS)],
                    max_speed,
                ),
            }
        }
    }
    branch_limits
}

/// Marks the boxes whose links may ask too much of them, so that the exact check can skip the rest. `speeds` starts with
/// the lane before the first box, and `branch_flows` has what the branches of each take out and what they bring in.
#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+avx512bw", "x86_64+avx2"))]
fn mark_tight<A: WholeAmount>(
    volumes: &[f32],
    amounts: &[A],
    speeds: &[f32],
    branch_flows: &[Vec<f32>; 2],
    is_tight: &mut [bool],
) {
    /// This is more than `f32` can round by, so no tight box is missed.
    const MARGIN: f32 = 1.0001;
    // Slices of a known length let the compiler drop the bounds checks.
    let count = is_tight.len();
    let volumes = &volumes[..count];
    let amounts = &amounts[..count];
    let speeds = &speeds[..count + 1];
    let (branches_out, branches_in) = (&branch_flows[0][..count], &branch_flows[1][..count]);
    for i in 0..count {
        let arriving = speeds[i];
        let leaving = speeds[i + 1];
        let held = amounts[i].to_f32();
        let outflow = leaving.max(0.0) - arriving.min(0.0) + branches_out[i];
        let inflow = arriving.max(0.0) - leaving.min(0.0) + branches_in[i];
        let may_run_dry = (outflow >= 1.0) & (outflow * MARGIN > held);
        let may_overflow = (inflow >= 1.0) & ((held + inflow) * MARGIN > volumes[i]);
        is_tight[i] = may_run_dry | may_overflow;
    }
}
