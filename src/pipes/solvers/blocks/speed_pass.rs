//! The pass that gives every link its next speed, by any formula that reads only the link's two ends.

use std::hint::black_box;

use multiversion::multiversion;
use rayon::prelude::*;

use super::irregular::{IrregularLinks, LinkClass};
use super::{Block, BlockPlan, BranchBlock, MIN_BLOCKS_PER_TASK};
use crate::catalogue::FluidId;
use crate::pipes::network::{BLOCK_LEN, Branch, Ends, Slot, Topology, WholeAmount};

/// A branch costs several times what a lane does, so fewer blocks of them are worth a thread.
const MIN_BRANCH_BLOCKS_PER_TASK: usize = MIN_BLOCKS_PER_TASK / 4;

/// So many irregular links are worked on at a time, on the stack.
const FEW_LINKS: usize = 128;
const SPEEDS_PER_CACHE_LINE: usize = 16;

/// Updates the speeds of a row of links that are alike. `amounts` has what each one's ends hold, and
/// the row is as long as the shortest of the three slices.
///
/// Its methods should be `#[inline(always)]`, so that they get the caller's vector instructions.
pub(crate) trait SpeedFormula: Sync {
    /// For links between standard pipes a tile apart.
    fn update_regular<A: WholeAmount>(
        &self,
        fluid: FluidId,
        amounts: Ends<&[A]>,
        speeds: &mut [f32],
    );

    fn update_class<A: WholeAmount>(
        &self,
        class: LinkClass,
        amounts: Ends<&[A]>,
        speeds: &mut [f32],
    );
}

/// Updates the speeds of one block's lanes. `amounts` and `speeds` are the block's own.
#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+avx512bw", "x86_64+avx2"))]
pub(crate) fn update_lanes<A: WholeAmount, F: SpeedFormula>(
    block: &Block,
    formula: &F,
    amounts: &[A],
    speeds: &mut [f32],
) {
    // The regular pass overwrites the irregular lanes too, so their speeds are set aside. A block of long runs has only a
    // few, and would spend much of its time allocating room for them.
    let links = &block.irregular;
    let (mut few, mut many) = ([0.0; FEW_LINKS], Vec::new());
    let irregular_speeds = few.get_mut(..links.indices.len()).unwrap_or_else(|| {
        // Read in order first, the speeds come into the cache far sooner than they would one by one.
        black_box(
            speeds
                .iter()
                .step_by(SPEEDS_PER_CACHE_LINE)
                .fold(0, |all, speed| all | speed.to_bits()),
        );
        many.resize(links.indices.len(), 0.0);
        &mut many
    });
    gather(links, speeds, irregular_speeds);
    formula.update_regular(
        block.fluid,
        Ends {
            a: amounts,
            b: &amounts[1..],
        },
        speeds,
    );
    let ends_of = |&lane: &u16| Ends {
        a: lane.into(),
        b: Slot::from(lane) + 1,
    };
    update_irregular(
        links,
        &links.indices,
        ends_of,
        formula,
        amounts,
        irregular_speeds,
    );
    for &slot in &block.missing_lanes {
        speeds[usize::from(slot)] = 0.0;
    }
    scatter(links, irregular_speeds, speeds);
}

/// Updates the speed of every branch.
pub(crate) fn update_branches<A: WholeAmount>(
    plan: &BlockPlan,
    topology: &Topology,
    formula: &impl SpeedFormula,
    amounts: &[A],
    speeds: &mut [f32],
) {
    speeds
        .par_chunks_mut(BLOCK_LEN)
        .zip(topology.branches.par_chunks(BLOCK_LEN))
        .zip(&plan.branch_blocks)
        .with_min_len(MIN_BRANCH_BLOCKS_PER_TASK)
        .for_each(|((speeds, branches), block)| {
            update_branch_block(block, branches, formula, amounts, speeds)
        });
}

/// `branches` and `speeds` are the block's own, while `amounts` covers every slot.
#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+avx512bw", "x86_64+avx2"))]
fn update_branch_block<A: WholeAmount, F: SpeedFormula>(
    block: &BranchBlock,
    branches: &[Branch],
    formula: &F,
    amounts: &[A],
    speeds: &mut [f32],
) {
    for stretch in &block.stretches {
        let Branch { a, b, .. } = branches[stretch.branches.start];
        let amounts = Ends {
            a: &amounts[a as Slot..],
            b: &amounts[b as Slot..],
        };
        formula.update_regular(
            stretch.fluid,
            amounts,
            &mut speeds[stretch.branches.clone()],
        );
    }
    let links = &block.irregular;
    let mut irregular_speeds = vec![0.0; links.indices.len()];
    gather(links, speeds, &mut irregular_speeds);
    update_irregular(
        links,
        &block.irregular_ends,
        |ends| ends.map(|slot| slot as Slot),
        formula,
        amounts,
        &mut irregular_speeds,
    );
    scatter(links, &irregular_speeds, speeds);
}

/// Updates the speeds of the irregular links, which are in the order of `links.indices`. So are `places`, from which
/// `ends_of` gives each one's slots in `amounts`.
#[inline(always)]
fn update_irregular<A: WholeAmount, P>(
    links: &IrregularLinks,
    places: &[P],
    ends_of: impl Fn(&P) -> Ends<Slot>,
    formula: &impl SpeedFormula,
    amounts: &[A],
    speeds: &mut [f32],
) {
    // The amounts are gathered side by side first, so that each class can run as a vector loop.
    let (mut a_amounts, mut b_amounts) = ([A::default(); FEW_LINKS], [A::default(); FEW_LINKS]);
    for (class, range) in links.classes() {
        for (places, speeds) in places[range.clone()]
            .chunks(FEW_LINKS)
            .zip(speeds[range].chunks_mut(FEW_LINKS))
        {
            for ((place, a), b) in places.iter().zip(&mut a_amounts).zip(&mut b_amounts) {
                let ends = ends_of(place);
                (*a, *b) = (amounts[ends.a], amounts[ends.b]);
            }
            formula.update_class(
                class,
                Ends {
                    a: &a_amounts,
                    b: &b_amounts,
                },
                speeds,
            );
        }
    }
}

#[inline(always)]
fn gather(links: &IrregularLinks, speeds: &[f32], irregular_speeds: &mut [f32]) {
    for (&index, speed) in links.indices.iter().zip(irregular_speeds) {
        *speed = speeds[usize::from(index)];
    }
}

/// Writes the irregular links' speeds to their places in the block.
#[inline(always)]
fn scatter(links: &IrregularLinks, irregular_speeds: &[f32], speeds: &mut [f32]) {
    for (&index, &speed) in links.indices.iter().zip(irregular_speeds) {
        speeds[usize::from(index)] = speed;
    }
}
