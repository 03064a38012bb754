//! `legacy`, the rule of Factorio 0.12 to 1.1, on its tuned path. [`plain`] is its twin.
//!
//! Order matters only between links that share a box. So systems run on separate threads, and within a thread
//! links that don't wait for each other are taken in turn, which keeps the processor busy.

pub(super) mod plain;

use std::ops::Range;

use rayon::prelude::*;

use super::amounts::Amounts;
use super::network::{Changes, Network};
use super::plan::FULL;
use super::rules::{Ordering, Rules};
use super::topology::{GRID, LinkId, Slot, Topology};

/// A smaller flow, in steps, is none, so that a draining pipe never reaches the slow subnormal numbers.
const STANDSTILL: f64 = 1e-6;

#[derive(Clone, Debug, Default)]
pub(super) struct Schedule {
    /// End to end over all slots.
    parts: Vec<Part>,
}

/// Slots that no link leaves.
#[derive(Clone, Debug)]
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
    /// Replans the parts that an edit touched.
    pub fn update(&mut self, topo: &Topology, changes: &Changes, ordering: Ordering) {
        let mut old = std::mem::take(&mut self.parts).into_iter().peekable();
        let is_touched = |slots: &Range<Slot>| match changes {
            Changes::Slots(touched) => touched.iter().any(|&slot| slots.contains(&(slot as Slot))),
            Changes::Everything => true,
        };
        let kept: Vec<(Range<Slot>, Option<Part>)> = (independent_ranges(topo).into_iter())
            .map(|slots| {
                while old.next_if(|part| part.slots.start < slots.start).is_some() {}
                let same = old.next_if(|part| part.slots == slots).filter(|_| !is_touched(&slots));
                (slots, same)
            })
            .collect();
        self.parts = kept
            .into_par_iter()
            .map(|(slots, same)| same.unwrap_or_else(|| Part::plan(topo, slots, ordering)))
            .collect();
    }

    pub fn step(&mut self, net: &mut Network, rules: &Rules) {
        let Amounts::Real(amounts) = &mut net.amounts else { unreachable!("legacy keeps fractions of a step") };
        let (mut amounts, mut speeds) = (amounts.as_mut_slice(), net.lane_speed.as_mut_slice());
        let mut jobs = Vec::with_capacity(self.parts.len());
        for part in &mut self.parts {
            let own = ..part.slots.len();
            jobs.extend(amounts.split_off_mut(own).zip(speeds.split_off_mut(own)).map(|arrays| (part, arrays)));
        }
        jobs.into_par_iter().for_each(|(part, (amounts, speeds))| {
            part.branches.iter_mut().for_each(|(branch, speed)| *speed = net.branch_speed[*branch as usize]);
            part.step(&net.topo, rules, amounts, speeds);
        });
        for &(branch, speed) in self.parts.iter().flat_map(|part| &part.branches) {
            net.branch_speed[branch as usize] = speed;
        }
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
    fn plan(topo: &Topology, slots: Range<Slot>, ordering: Ordering) -> Self {
        // A link's round is one after the last that touched either of its boxes.
        let mut last_round = vec![0_u32; slots.len()];
        let (mut turns, mut branches) = (Vec::new(), Vec::new());
        for link in plain::links_by_age(topo, slots.clone(), ordering) {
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

    fn step(&mut self, topo: &Topology, rules: &Rules, amounts: &mut [f64], lane_speed: &mut [f32]) {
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
