//! `legacy`, the rule of Factorio 0.12 to 1.1, on its tuned path. [`plain`] is its twin.
//!
//! Order matters only between links that share a box. So systems run on separate threads, and within a thread
//! links that don't wait for each other are taken in turn, which keeps the processor busy.

mod foresight;
pub(super) mod plain;
mod repair;

use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

pub(super) use foresight::foresee;

use super::amounts::Amounts;
use super::network::{Changes, Network};
use super::plan::FULL;
use super::rules::{Ordering, Rules};
use super::topology::{GRID, LinkId, Slot, Topology};

/// A smaller flow, in steps, is none, so that a draining pipe never reaches the slow subnormal numbers.
const STANDSTILL: f64 = 1e-6;

#[derive(Clone, Debug, Default)]
pub(super) struct Schedule {
    /// End to end over the slots that there were at the last full plan.
    parts: Vec<Part>,
    /// The boxes whose links to older ones have left the parts since, to be taken after all the rest.
    late_slots: FxHashSet<Slot>,
    /// Those links. It spans all slots.
    late: Part,
}

/// Slots that no link leaves.
#[derive(Clone, Debug, Default)]
struct Part {
    slots: Range<Slot>,
    turns: Vec<Turn>,
    /// Branch speeds are not in slot order, so a part works on copies of its own.
    branches: Vec<(u32, f32)>,
}

/// A link, with its slots counted within the part.
#[derive(Clone, Copy, Debug)]
struct Turn {
    a: u32,
    b: u32,
    /// Into the part's branches; none for a lane, whose speed is at `a`.
    branch: Option<u32>,
}

impl Schedule {
    pub fn update(&mut self, topo: &Topology, changes: &Changes, ordering: Ordering) {
        if let Changes::Slots(touched) = changes
            && self.repair(topo, touched, ordering)
        {
            return;
        }
        *self = Self::default();
        let ranges = independent_ranges(topo).into_par_iter();
        self.parts = ranges.map(|slots| Part::plan(topo, slots.clone(), slots, ordering)).collect();
    }

    pub fn step(&mut self, net: &mut Network, rules: &Rules) {
        let Amounts::Real(amounts) = &mut net.amounts else { unreachable!("legacy keeps fractions of a step") };
        let (mut amounts_left, mut speeds_left) = (amounts.as_mut_slice(), net.lane_speed.as_mut_slice());
        let mut jobs = Vec::with_capacity(self.parts.len());
        for part in &mut self.parts {
            let own = ..part.slots.len();
            jobs.extend(
                amounts_left.split_off_mut(own).zip(speeds_left.split_off_mut(own)).map(|arrays| (part, arrays)),
            );
        }
        jobs.into_par_iter()
            .for_each(|(part, (amounts, speeds))| part.step(&net.topo, rules, amounts, speeds, &net.branch_speed));
        self.parts.iter().for_each(|part| part.store(&mut net.branch_speed));
        self.late.step(&net.topo, rules, amounts, &mut net.lane_speed, &net.branch_speed);
        self.late.store(&mut net.branch_speed);
    }
}

/// Cuts the slots wherever no link crosses, into pieces of at least a grid.
fn independent_ranges(topo: &Topology) -> Vec<Range<Slot>> {
    let mut crossings: Vec<(u32, u32)> = topo
        .branches
        .iter()
        .filter(|branch| branch.span > 0)
        .map(|branch| (branch.a.min(branch.b), branch.a.max(branch.b)))
        .collect();
    crossings.sort_unstable();
    let mut crossings = crossings.into_iter().peekable();
    let (mut ranges, mut start, mut reach) = (Vec::new(), 0, 0);
    for slot in 0..topo.len() {
        while let Some((_, far)) = crossings.next_if(|&(near, _)| near as Slot <= slot) {
            reach = reach.max(far as Slot);
        }
        if slot + 1 == topo.len() || (slot + 1 - start >= GRID && reach <= slot && topo.lane_span[slot] == 0) {
            ranges.push(start..slot + 1);
            start = slot + 1;
        }
    }
    ranges
}

impl Part {
    /// Takes the links whose younger end is one of `younger`.
    fn plan(topo: &Topology, slots: Range<Slot>, younger: impl Iterator<Item = Slot>, ordering: Ordering) -> Self {
        // A link's round is one after the last that touched either of its boxes.
        let mut last_round = vec![0_u32; slots.len()];
        let (mut turns, mut branches) = (Vec::new(), Vec::new());
        for link in plain::links_by_age(topo, younger, ordering) {
            let (a, b) = (link.a - slots.start, link.b - slots.start);
            let round = last_round[a].max(last_round[b]) + 1;
            (last_round[a], last_round[b]) = (round, round);
            let branch = match link.id {
                LinkId::Lane(_) => None,
                LinkId::Branch(index) => {
                    branches.push((index, 0.0));
                    Some(branches.len() as u32 - 1)
                }
            };
            turns.push((round, Turn { a: a as u32, b: b as u32, branch }));
        }
        turns.sort_by_key(|(round, _)| *round);
        Self { slots, turns: turns.into_iter().map(|(_, turn)| turn).collect(), branches }
    }

    fn store(&self, branch_speed: &mut [f32]) {
        self.branches.iter().for_each(|&(branch, speed)| branch_speed[branch as usize] = speed);
    }

    fn step(
        &mut self,
        topo: &Topology,
        rules: &Rules,
        amounts: &mut [f64],
        lane_speed: &mut [f32],
        branch_speed: &[f32],
    ) {
        self.branches.iter_mut().for_each(|(branch, speed)| *speed = branch_speed[*branch as usize]);
        let (first, count) = (self.slots.start, amounts.len());
        let (shape, volume) = (&topo.shape[first..][..count], &topo.volume[first..][..count]);
        let (role, fluid, lane_speed) =
            (&topo.role[first..][..count], &topo.fluid[first..][..count], &mut lane_speed[..count]);
        let least = |a: f64, b: f64| if a < b { a } else { b };
        let most = |a: f64, b: f64| if a > b { a } else { b };
        for turn in &self.turns {
            let (a, b) = (turn.a as usize, turn.b as usize);
            let speed = match turn.branch {
                None => &mut lane_speed[a],
                Some(index) => &mut self.branches[index as usize].1,
            };
            let (rule, held, volume) =
                (rules.of(fluid[a]), [amounts[a], amounts[b]], [volume[a], volume[b]].map(f64::from));
            let level = |slot: usize, held: f64| {
                held / f64::from(shape[slot].area) + f64::from(FULL) * f64::from(shape[slot].base_level)
            };
            let pressure = f64::from(rule.pressure_to_speed) * (level(a, held[0]) - level(b, held[1]));
            let inertia =
                most(least(f64::from(rule.flow_to_energy) * f64::from(*speed), volume[0] * 0.1), -(volume[1] * 0.1));
            let forwards =
                if role[a].gives() & role[b].takes() { least(held[0], most(volume[1] - held[1], 0.0)) } else { 0.0 };
            let backwards =
                if role[b].gives() & role[a].takes() { least(held[1], most(volume[0] - held[0], 0.0)) } else { 0.0 };
            let flow = most(least(pressure + inertia, forwards), -backwards);
            let flow = if flow.abs() < STANDSTILL { 0.0 } else { flow };
            (amounts[a], amounts[b], *speed) = (held[0] - flow, held[1] + flow, flow as f32);
        }
    }
}
