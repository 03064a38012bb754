//! The speed pass of `wave` and `three-pass`, written without branches so that it compiles to vector instructions.
//!
//! `CLAMP` turns on `wave`'s limits; `three-pass` applies its own afterwards.

use multiversion::multiversion;
use rayon::prelude::*;

use super::{STANDSTILL, quarter};
use crate::catalogue::Role;
use crate::pipes::amounts::Whole;
use crate::pipes::plan::{FULL, GRIDS_A_TASK, Grid, Plan, Stretch, Texture};
use crate::pipes::rules::{FluidRule, Rules};
use crate::pipes::topology::{GRID, Slot, Topology};

/// One end of a link.
#[derive(Clone, Copy)]
struct End {
    column: f32,
    most_out: f32,
    most_in: f32,
}

/// Unlike `f32::min`, this is one instruction.
#[inline(always)]
fn least(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline(always)]
fn most(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

impl End {
    #[inline(always)]
    fn standard_pipe<const CLAMP: bool>(amount: f32) -> Self {
        let (most_out, most_in) = if CLAMP { (amount * 0.25, most(FULL - amount, 0.0)) } else { (f32::MAX, f32::MAX) };
        Self { column: amount, most_out, most_in }
    }

    #[inline(always)]
    fn any<const CLAMP: bool>(amount: f32, volume: f32, role: Role) -> Self {
        let (most_out, most_in) =
            if CLAMP { (quarter(amount), most(volume - amount, 0.0)) } else { (f32::MAX, f32::MAX) };
        let own_column = amount * (FULL / volume);
        let column = if role.takes() { own_column } else { FULL };
        Self {
            column: if role.gives() { column } else { 0.0 },
            most_out: if role.gives() { most_out } else { 0.0 },
            most_in: if role.takes() { most_in } else { 0.0 },
        }
    }

    #[inline(always)]
    fn at<const CLAMP: bool>(topo: &Topology, slot: Slot, amount: impl Whole) -> Self {
        Self::any::<CLAMP>(amount.level(), topo.volume[slot], topo.role[slot])
    }
}

#[inline(always)]
fn next_speed(speed: f32, a: End, b: End, c2: f32, rule: &FluidRule) -> f32 {
    let drop = a.column - b.column;
    let push = drop * c2;
    let speed = speed + if speed * drop > 0.0 { push } else { push * rule.damping };
    let speed = speed - speed * rule.friction;
    let speed = if speed.abs() < STANDSTILL { 0.0 } else { speed };
    most(least(speed, least(a.most_out, b.most_in)), -least(b.most_out, a.most_in))
}

/// Of a link of any span, or of none.
#[inline(always)]
fn next_speed_over(span: u8, longest: f32, speed: f32, a: End, b: End, rule: &FluidRule) -> f32 {
    let speed = next_speed(speed, a, b, rule.c2 / most(least(f32::from(span), longest), 1.0), rule);
    if span > 0 { speed } else { 0.0 }
}

/// The most tiles that a tunnel counts as.
fn longest_span(rules: &Rules) -> f32 {
    if rules.spanned_tunnels { f32::MAX } else { 1.0 }
}

/// `amounts` and `speeds` are those of the grid that starts at slot `first`.
#[multiversion(targets("x86_64+avx2"))]
pub(in crate::pipes) fn lanes<A: Whole, const CLAMP: bool>(
    topo: &Topology,
    grid: &Grid,
    rules: &Rules,
    first: Slot,
    amounts: &[A],
    speeds: &mut [f32],
) {
    let longest = longest_span(rules);
    for Stretch { links, texture } in &grid.lanes {
        let (count, slot) = (links.len(), first + links.start);
        let (speeds, spans) = (&mut speeds[links.start..][..count], &topo.lane_span[slot..][..count]);
        let (a, b) = (&amounts[links.start..][..count], &amounts[links.start + 1..][..count]);
        match *texture {
            Texture::Plain(fluid) => {
                let rule = *rules.of(fluid);
                for i in 0..count {
                    let (a, b) = (End::standard_pipe::<CLAMP>(a[i].level()), End::standard_pipe::<CLAMP>(b[i].level()));
                    let speed = next_speed(speeds[i], a, b, rule.c2, &rule);
                    speeds[i] = if spans[i] > 0 { speed } else { 0.0 };
                }
            }
            Texture::Varied(fluid) => {
                let rule = *rules.of(fluid);
                let (a_volume, b_volume) = (&topo.volume[slot..][..count], &topo.volume[slot + 1..][..count]);
                let (a_role, b_role) = (&topo.role[slot..][..count], &topo.role[slot + 1..][..count]);
                for i in 0..count {
                    let a = End::any::<CLAMP>(a[i].level(), a_volume[i], a_role[i]);
                    let b = End::any::<CLAMP>(b[i].level(), b_volume[i], b_role[i]);
                    speeds[i] = next_speed_over(spans[i], longest, speeds[i], a, b, &rule);
                }
            }
            Texture::Anything => {
                for i in 0..count {
                    let (a, b) = (End::at::<CLAMP>(topo, slot + i, a[i]), End::at::<CLAMP>(topo, slot + i + 1, b[i]));
                    speeds[i] = next_speed_over(spans[i], longest, speeds[i], a, b, rules.of(topo.fluid[slot + i]));
                }
            }
        }
    }
}

pub(in crate::pipes) fn branches<A: Whole, const CLAMP: bool>(
    topo: &Topology,
    plan: &Plan,
    rules: &Rules,
    amounts: &[A],
    speeds: &mut [f32],
) {
    let bundles = speeds.par_chunks_mut(GRID).zip(&plan.bundles).enumerate().with_min_len(GRIDS_A_TASK / 4);
    bundles.for_each(|(index, (speeds, stretches))| {
        bundle::<A, CLAMP>(topo, stretches, rules, index * GRID, amounts, speeds)
    });
}

#[multiversion(targets("x86_64+avx2"))]
fn bundle<A: Whole, const CLAMP: bool>(
    topo: &Topology,
    stretches: &[Stretch],
    rules: &Rules,
    first: usize,
    amounts: &[A],
    speeds: &mut [f32],
) {
    let longest = longest_span(rules);
    for Stretch { links, texture } in stretches {
        let count = links.len();
        let (speeds, branches) = (&mut speeds[links.start..][..count], &topo.branches[first + links.start..][..count]);
        if let Texture::Plain(fluid) = *texture {
            let rule = *rules.of(fluid);
            let (a, b) = (&amounts[branches[0].a as Slot..][..count], &amounts[branches[0].b as Slot..][..count]);
            for i in 0..count {
                let (a, b) = (End::standard_pipe::<CLAMP>(a[i].level()), End::standard_pipe::<CLAMP>(b[i].level()));
                speeds[i] = next_speed(speeds[i], a, b, rule.c2, &rule);
            }
            continue;
        }
        for (speed, branch) in speeds.iter_mut().zip(branches) {
            let [a, b] = [branch.a as Slot, branch.b as Slot];
            let rule = rules.of(topo.fluid[a]);
            let (a, b) = (End::at::<CLAMP>(topo, a, amounts[a]), End::at::<CLAMP>(topo, b, amounts[b]));
            *speed = next_speed_over(branch.span, longest, *speed, a, b, rule);
        }
    }
}
