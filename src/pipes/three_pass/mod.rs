//! `three-pass`, quinor's limiter on `wave`'s speeds, on its tuned path. [`plain`] is its twin.

pub(super) mod plain;

use rayon::prelude::*;

use super::amounts::{Whole, share, speed_of, with_whole_amounts};
use super::network::Network;
use super::plan::{GRIDS_A_TASK, Grid, Plan};
use super::rules::Rules;
use super::topology::GRID;
use super::wave::kernel;

pub(super) fn step(net: &mut Network, plan: &Plan, rules: &Rules) {
    let topo = &net.topo;
    with_whole_amounts!(&mut net.amounts, amounts => {
        kernel::branches::<_, false>(topo, plan, rules, amounts, &mut net.branch_speed);
        let grids = amounts.par_chunks(GRID).zip(net.lane_speed.par_chunks_mut(GRID)).zip(&plan.grids);
        let cuts: Vec<(usize, f32)> = (grids.enumerate().with_min_len(GRIDS_A_TASK))
            .flat_map_iter(|(index, ((amounts, speeds), grid))| {
                kernel::lanes::<_, false>(topo, grid, rules, index * GRID, amounts, speeds);
                limit(grid, &topo.volume[index * GRID..], amounts, speeds, &net.branch_speed)
            })
            .collect();
        for (branch, most) in cuts {
            cut(&mut net.branch_speed[branch], most);
        }
        plan.move_fluid(amounts, &mut net.lane_speed, &net.branch_speed, |_, _, _, _| {});
    });
}

fn cut(speed: &mut f32, most: f32) {
    *speed = speed.abs().min(most).copysign(*speed);
}

/// Cuts a grid's lanes to what their boxes allow, and returns the cuts that its boxes ask of branches.
fn limit<A: Whole>(
    grid: &Grid,
    volumes: &[f32],
    amounts: &[A],
    speeds: &mut [f32],
    branch_speed: &[f32],
) -> Vec<(usize, f32)> {
    let moved = |speed: f32| -> i64 { A::moved_by(speed).into() };
    let branch_ends = || {
        grid.ends.iter().flat_map(|ends| {
            let outwards = if ends.is_b { -1.0 } else { 1.0 };
            ends.slots()
                .zip(ends.branches())
                .map(move |(slot, branch)| (slot, branch, moved(outwards * branch_speed[branch])))
        })
    };
    // What each box is asked to give and to take.
    let mut wanted: Vec<[i64; 2]> = vec![[0; 2]; amounts.len()];
    for (slot, _, outflow) in branch_ends() {
        wanted[slot][usize::from(outflow < 0)] += outflow.abs();
    }
    let room = |slot: usize| (volumes[slot] as i64 - amounts[slot].into()).max(0);
    let allowed = |slot: usize, outflow: i64, [out, inward]: [i64; 2]| {
        let most =
            if outflow > 0 { share(outflow, amounts[slot].into(), out) } else { share(-outflow, room(slot), inward) };
        (most < outflow.abs()).then(|| speed_of(most))
    };

    let mut arriving = 0;
    for slot in 0..amounts.len() {
        let leaving = moved(speeds[slot]);
        let [out, inward] = &mut wanted[slot];
        *out += leaving.max(0) + (-arriving).max(0);
        *inward += (-leaving).max(0) + arriving.max(0);
        if *out > amounts[slot].into() || *inward > room(slot) {
            for (lane, outflow) in [(slot, leaving), (slot.saturating_sub(1), -arriving)] {
                allowed(slot, outflow, wanted[slot]).inspect(|&most| cut(&mut speeds[lane], most));
            }
        }
        arriving = leaving;
    }
    branch_ends().filter_map(|(slot, branch, outflow)| Some((branch, allowed(slot, outflow, wanted[slot])?))).collect()
}
