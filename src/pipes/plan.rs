//! How the order-free solvers walk the arrays: which stretches are all alike, and where branches end.
//!
//! Work is cut by data size alone, and an edit replans only the grids that it touched.

use std::ops::Range;

use multiversion::multiversion;
use rayon::prelude::*;

use super::amounts::{STEPS_PER_UNIT, Whole};
use super::network::Changes;
use super::topology::{GRID, Slot, Topology};
use crate::catalogue::{FluidId, MAX_PORTS, Role};

/// The volume of a standard pipe, and the height of a full column.
pub(super) const FULL: f32 = 100.0 * STEPS_PER_UNIT as f32;
/// Fewer grids than this are not worth another thread.
pub(super) const GRIDS_A_TASK: usize = 8;
/// Stretches are whole blocks, so that vector loops have little left over.
const BLOCK: usize = 16;

#[derive(Clone, Debug, Default)]
pub(super) struct Plan {
    pub grids: Vec<Grid>,
    /// For each [`GRID`] branches, stretches of them.
    pub bundles: Vec<Vec<Stretch>>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Grid {
    pub lanes: Vec<Stretch>,
    pub ends: Vec<Ends>,
}

/// Links that lie side by side, counted within their grid.
#[derive(Clone, Debug)]
pub(super) struct Stretch {
    pub links: Range<usize>,
    pub texture: Texture,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Texture {
    /// Only standard pipes of one fluid, a tile apart, in consecutive slots at both ends.
    Plain(FluidId),
    /// Lanes of one fluid, between boxes of any sort.
    Varied(FluidId),
    Anything,
}

/// Consecutive branches that end, all as `a` or all as `b`, in consecutive slots of a grid.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ends {
    first_branch: u32,
    first_slot: u16,
    count: u16,
    pub is_b: bool,
}

impl Ends {
    /// Within the grid.
    pub fn slots(&self) -> Range<usize> {
        usize::from(self.first_slot)..usize::from(self.first_slot + self.count)
    }

    pub fn branches(&self) -> Range<usize> {
        self.first_branch as usize..self.first_branch as usize + usize::from(self.count)
    }
}

impl Plan {
    pub fn update(&mut self, topo: &Topology, changes: &Changes) {
        self.grids.resize_with(topo.len().div_ceil(GRID), Grid::default);
        self.bundles.resize_with(topo.branches.len().div_ceil(GRID), Vec::new);
        let Changes::Slots(slots) = changes else {
            self.grids.par_iter_mut().enumerate().for_each(|(index, grid)| *grid = plan_grid(topo, index));
            self.bundles.par_iter_mut().enumerate().for_each(|(index, bundle)| *bundle = plan_bundle(topo, index));
            return;
        };
        let distinct = |mut indices: Vec<usize>| {
            indices.sort_unstable();
            indices.dedup();
            indices
        };
        let grids = distinct(slots.iter().map(|&slot| slot as Slot / GRID).collect());
        // A branch that is gone is known only to the old plan, and a new one only to the joints.
        let old = grids.iter().flat_map(|&index| &self.grids[index].ends).flat_map(Ends::branches);
        let new =
            slots.iter().flat_map(|&slot| topo.joints[slot as Slot]).filter_map(|joint| Some(joint.as_branch()?.0));
        let gone = old.filter(|&branch| topo.branches[branch].span == 0);
        for index in distinct(gone.chain(new).map(|branch| branch / GRID).collect()) {
            self.bundles[index] = plan_bundle(topo, index);
        }
        for index in grids {
            self.grids[index] = plan_grid(topo, index);
        }
    }

    /// Calls `lanes` on each grid, with its first slot, amounts and lane speeds; then moves what the speeds say.
    pub fn move_fluid<A: Whole>(
        &self,
        amounts: &mut [A],
        lane_speed: &mut [f32],
        branch_speed: &[f32],
        lanes: impl Fn(&Grid, Slot, &[A], &mut [f32]) + Sync,
    ) {
        let grids = amounts.par_chunks_mut(GRID).zip(lane_speed.par_chunks_mut(GRID)).zip(&self.grids);
        grids.enumerate().with_min_len(GRIDS_A_TASK).for_each(|(index, ((amounts, speeds), grid))| {
            lanes(grid, index * GRID, amounts, speeds);
            move_in_grid(&grid.ends, amounts, speeds, branch_speed);
        });
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn move_in_grid<A: Whole>(ends: &[Ends], amounts: &mut [A], lane_speed: &[f32], branch_speed: &[f32]) {
    amounts[0] -= A::moved_by(lane_speed[0]);
    for ((amount, &arriving), &leaving) in amounts[1..].iter_mut().zip(lane_speed).zip(&lane_speed[1..]) {
        *amount += A::moved_by(arriving) - A::moved_by(leaving);
    }
    for ends in ends {
        let inwards = if ends.is_b { 1.0 } else { -1.0 };
        if ends.count == 1 {
            amounts[ends.slots().start] += A::moved_by(inwards * branch_speed[ends.branches().start]);
            continue;
        }
        for (amount, &speed) in amounts[ends.slots()].iter_mut().zip(&branch_speed[ends.branches()]) {
            *amount += A::moved_by(inwards * speed);
        }
    }
}

fn is_standard_pipe(topo: &Topology, slot: Slot) -> bool {
    topo.role[slot] == Role::Through && topo.volume[slot] == FULL
}

/// Joins neighbouring blocks of one texture.
fn stretches(
    links: usize,
    texture_of: impl Fn(Range<usize>) -> Texture,
    may_join: impl Fn(usize) -> bool,
) -> Vec<Stretch> {
    let mut found: Vec<Stretch> = Vec::new();
    for start in (0..links).step_by(BLOCK) {
        let block = start..links.min(start + BLOCK);
        match (texture_of(block.clone()), found.last_mut()) {
            (texture, Some(last)) if last.texture == texture && may_join(start) => last.links.end = block.end,
            (texture, _) => found.push(Stretch { links: block, texture }),
        }
    }
    found
}

fn plan_grid(topo: &Topology, index: usize) -> Grid {
    let first = index * GRID;
    let slots = first..topo.len().min(first + GRID);
    let texture_of = |block: Range<usize>| {
        let mut linked = (first + block.start..first + block.end).filter(|&slot| topo.lane_span[slot] > 0);
        let fluid = linked.clone().next().map_or(FluidId::NONE, |slot| topo.fluid[slot]);
        let plain =
            |slot| topo.lane_span[slot] == 1 && is_standard_pipe(topo, slot) && is_standard_pipe(topo, slot + 1);
        match linked.clone().all(|slot| topo.fluid[slot] == fluid) {
            true if linked.all(plain) => Texture::Plain(fluid),
            true => Texture::Varied(fluid),
            false => Texture::Anything,
        }
    };
    let lanes = stretches(slots.len() - 1, texture_of, |_| true);

    let mut ends: Vec<Ends> = Vec::new();
    for (port, slot) in (0..MAX_PORTS).flat_map(|port| slots.clone().map(move |slot| (port, slot))) {
        let Some((branch, is_b)) = topo.joints[slot][port].as_branch() else { continue };
        match ends.last_mut() {
            _ if topo.branches[branch].span == 0 => {}
            Some(last) if (last.slots().end, last.branches().end, last.is_b) == (slot - first, branch, is_b) => {
                last.count += 1
            }
            _ => ends.push(Ends { first_branch: branch as u32, first_slot: (slot - first) as u16, count: 1, is_b }),
        }
    }
    Grid { lanes, ends }
}

fn plan_bundle(topo: &Topology, index: usize) -> Vec<Stretch> {
    let branches = &topo.branches[index * GRID..topo.branches.len().min((index + 1) * GRID)];
    let follows = |at: usize| (branches[at].a, branches[at].b) == (branches[at - 1].a + 1, branches[at - 1].b + 1);
    let texture_of = |mut block: Range<usize>| {
        let (start, fluid) = (block.start, topo.fluid[branches[block.start].a as Slot]);
        let plain = |at: usize| {
            let (a, b) = (branches[at].a as Slot, branches[at].b as Slot);
            let alike = branches[at].span == 1
                && topo.fluid[a] == fluid
                && is_standard_pipe(topo, a)
                && is_standard_pipe(topo, b);
            alike && (at == start || follows(at))
        };
        if block.all(plain) { Texture::Plain(fluid) } else { Texture::Anything }
    };
    stretches(branches.len(), texture_of, follows)
}
