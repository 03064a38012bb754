//! The tuned engine of `segment`.
//!
//! It keeps the segments from tick to tick, and after an edit finds only those nearby again. It
//! holds a segment's boxes as *runs* of consecutive slots of one volume, so that summing a run and
//! filling it are vector loops.

use std::ops::Range;

use super::patch::Patch;
use super::segments::{LinkUse, NO_SEGMENT, Segment, Segments};
use super::trace::trace;
use crate::geometry::Area;
use crate::pipes::arithmetic::Demand;
use crate::pipes::network::{
    Changes, Link, Network, Slot, Topology, WholeAmount, with_whole_amounts,
};
use crate::pipes::rules::Rules;
use crate::pipes::solvers::Engine;
use crate::pipes::trace::LinkTrace;

/// The tuned engine, with the segments that it repairs after each edit.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tuned {
    segments: Segments,
    /// The runs of all segments. Those of one segment are together, in ascending order.
    runs: Vec<Range<u32>>,
    /// For each segment, its range in `runs`. A segment that an edit has dissolved stays in the
    /// list with an empty range, so that the others keep their indices.
    runs_of: Vec<Range<usize>>,
    /// How many of `runs` belonged to segments that have been dissolved.
    dissolved_runs: usize,
    /// By segment, the area that its entities span.
    bounds_of: Vec<Area>,
    /// Whether a tick has run since the last edit, and so has left each remainder in its segment's lowest slot.
    has_spread: bool,
}

impl Engine for Tuned {
    fn prepare(&mut self, topology: &Topology, changes: &Changes, rules: &Rules) {
        self.has_spread = false;
        // A mesh has few runs, and finding its segments afresh costs by its boxes.
        let is_mostly_dissolved =
            self.dissolved_runs * 2 > self.runs.len().max(topology.len() / 16);
        if let Changes::Slots(touched) = changes
            && !is_mostly_dissolved
        {
            let kept = self.cut_out_of_largest(topology, touched);
            let seeds =
                self.dissolve_around(topology, touched, kept.as_ref().map(|kept| kept.index));
            if let Some(kept) = kept {
                self.regrow(topology, rules, kept);
            }
            self.find_segments(topology, rules, seeds);
        } else {
            *self = Self {
                segments: Segments::unassigned(topology),
                ..Self::default()
            };
            self.find_segments(topology, rules, topology.slots());
        }
    }

    fn step(&mut self, network: &mut Network, rules: &Rules) {
        with_whole_amounts!(&network.amounts, amounts => {
            self.gather(amounts, &mut network.remainder);
        });
        self.segments.flow_along_borders(network, rules);
        with_whole_amounts!(&mut network.amounts, amounts => {
            self.spread(&network.topology, amounts, &mut network.remainder);
        });
        self.has_spread = true;
    }

    fn trace(&self, network: &Network, rules: &Rules, link: &Link) -> Option<LinkTrace> {
        let held = |slot: Slot| network.whole_amount(slot) + i64::from(network.remainder[slot]);
        let amount_of = |index: usize| {
            let runs = &self.runs[self.runs_of[index].clone()];
            runs.iter().flat_map(slots_of).map(held).sum()
        };
        trace(network, rules, link, &self.segments, amount_of)
    }

    fn segments(&self) -> Option<&Segments> {
        Some(&self.segments)
    }

    fn segments_mut(&mut self) -> Option<&mut Segments> {
        Some(&mut self.segments)
    }
}

impl Tuned {
    /// Takes the touched slots out of the largest segment that they are in, if the rest of it is sure to hang together.
    fn cut_out_of_largest(&mut self, topology: &Topology, touched: &[u32]) -> Option<Patch> {
        let Segments {
            list,
            index_of,
            borders,
        } = &mut self.segments;
        index_of.resize(topology.len(), NO_SEGMENT);
        let indices = touched
            .iter()
            .map(|&slot| index_of[slot as Slot])
            .filter(|&index| index != NO_SEGMENT);
        let index = indices.max_by_key(|&index| list[index as usize].volume)?;
        let patch = Patch::plan(topology, index_of, index, touched)?;
        for &slot in &patch.cut {
            index_of[slot as Slot] = NO_SEGMENT;
        }
        borders.retain(|border| patch.rim.binary_search(&(border.a as u32)).is_err());
        Some(patch)
    }

    /// Gives a segment that has been cut into all that now joins its rim.
    fn regrow(&mut self, topology: &Topology, rules: &Rules, patch: Patch) {
        let index = patch.index as usize;
        let mut slots = patch.rim.clone();
        self.flood(topology, patch.index, &mut slots);
        let added = &mut slots[patch.rim.len()..];

        let old_runs = std::mem::take(&mut self.runs_of[index]);
        self.dissolved_runs += old_runs.len();
        let mut runs = patch.without_cut(&self.runs[old_runs]);
        runs.extend(runs_of(topology, added));
        runs.sort_unstable_by_key(|run| run.start);
        runs.dedup_by(|next, run| {
            let is_joined = run.end == next.start
                && topology.volume[run.start as Slot] == topology.volume[next.start as Slot];
            if is_joined {
                run.end = next.end;
            }
            is_joined
        });

        let footprint = |slot: u32| topology.owner[slot as Slot].footprint();
        let old_bounds = self.bounds_of[index];
        let has_left_the_edge = |&slot: &u32| {
            self.segments.index_of[slot as Slot] != patch.index
                && footprint(slot).grown(1).union(old_bounds) != old_bounds
        };
        self.bounds_of[index] = if patch.cut.iter().any(has_left_the_edge) {
            runs.iter()
                .cloned()
                .flatten()
                .map(footprint)
                .reduce(Area::union)
                .unwrap_or(old_bounds)
        } else {
            added
                .iter()
                .copied()
                .map(footprint)
                .fold(old_bounds, Area::union)
        };
        self.store(topology, rules, index, runs);
    }

    /// Dissolves the segments that the touched slots are in or lie beside, all but one that is `kept`. Returns the boxes
    /// that are left without a segment.
    fn dissolve_around<'a>(
        &mut self,
        topology: &'a Topology,
        touched: &[u32],
        kept: Option<u32>,
    ) -> impl Iterator<Item = Slot> + use<'a> {
        let Segments {
            list,
            index_of,
            borders,
        } = &mut self.segments;
        let mut freed: Vec<Range<u32>> = touched.iter().map(|&slot| slot..slot + 1).collect();
        let with_neighbours = |slot: Slot| topology.links_of(slot).map(|link| link.b).chain([slot]);
        for slot in touched
            .iter()
            .flat_map(|&slot| with_neighbours(slot as Slot))
        {
            if index_of[slot] == NO_SEGMENT || Some(index_of[slot]) == kept {
                continue;
            }
            let index = index_of[slot] as usize;
            list[index] = Segment::default();
            for run in &self.runs[std::mem::take(&mut self.runs_of[index])] {
                index_of[slots_of(run)].fill(NO_SEGMENT);
                self.dissolved_runs += 1;
                freed.push(run.clone());
            }
        }
        borders.retain(|border| index_of[border.a] != NO_SEGMENT);
        freed
            .into_iter()
            .flat_map(|run| slots_of(&run))
            .filter(|&slot| topology.owner[slot].exists())
    }

    /// Adds the segment of each seed that is not in one yet.
    fn find_segments(
        &mut self,
        topology: &Topology,
        rules: &Rules,
        seeds: impl Iterator<Item = Slot>,
    ) {
        let mut slots = Vec::new();
        for seed in seeds {
            if self.segments.index_of[seed] == NO_SEGMENT {
                self.add_segment(topology, rules, seed, &mut slots);
            }
        }
    }

    /// Adds the segment that `seed` is in, with the borders that lead out of it. `slots` is scratch
    /// space, which saves an allocation for every segment.
    fn add_segment(
        &mut self,
        topology: &Topology,
        rules: &Rules,
        seed: Slot,
        slots: &mut Vec<u32>,
    ) {
        let index = self.segments.list.len();
        self.segments.index_of[seed] = index as u32;
        slots.clear();
        slots.push(seed as u32);
        self.flood(topology, index as u32, slots);
        let footprints = slots
            .iter()
            .map(|&slot| topology.owner[slot as Slot].footprint());
        self.bounds_of
            .push(footprints.fold(topology.owner[seed].footprint(), Area::union));
        self.segments.list.push(Segment::default());
        self.runs_of.push(0..0);
        self.store(topology, rules, index, runs_of(topology, slots));
    }

    /// Adds to `slots`, and to their segment, every box with no segment that they are joined to. The borders of all of them
    /// are listed.
    fn flood(&mut self, topology: &Topology, index: u32, slots: &mut Vec<u32>) {
        let segments = &mut self.segments;
        let mut next = 0;
        while let Some(&slot) = slots.get(next) {
            next += 1;
            for link in topology.links_of(slot as Slot) {
                match LinkUse::of(topology, &link) {
                    LinkUse::Inner if segments.index_of[link.b] == NO_SEGMENT => {
                        segments.index_of[link.b] = index;
                        slots.push(link.b as u32);
                    }
                    LinkUse::Border => segments.borders.push(link),
                    LinkUse::Inner | LinkUse::Closed => {}
                }
            }
        }
    }

    /// Gives a segment its runs, and the figures that follow from them and from its bounds.
    fn store(
        &mut self,
        topology: &Topology,
        rules: &Rules,
        index: usize,
        runs: impl IntoIterator<Item = Range<u32>>,
    ) {
        let first_run = self.runs.len();
        self.runs.extend(runs);
        self.runs_of[index] = first_run..self.runs.len();
        let runs = self.runs[first_run..].iter();
        let volume = runs
            .clone()
            .map(|run| topology.volume[run.start as Slot] as i64 * run.len() as i64)
            .sum();
        self.segments.list[index] = Segment::new(
            runs.map(ExactSizeIterator::len).sum(),
            volume,
            self.bounds_of[index],
            rules,
        );
    }

    /// Starts a tick by summing each segment's boxes, and takes back its remainder.
    fn gather<A: WholeAmount>(&mut self, amounts: &[A], remainders: &mut [u32]) {
        for (segment, runs) in self.segments.list.iter_mut().zip(&self.runs_of) {
            segment.amount = 0;
            segment.demand = Demand::default();
            segment.outflow = 0;
            let runs = &self.runs[runs.clone()];
            for run in runs.iter().map(slots_of) {
                // Most runs of a real build are one box, for which a vector loop is all overhead.
                segment.amount += match &amounts[run] {
                    &[held] => held.into(),
                    boxes => boxes.iter().map(|&held| held.into()).sum::<i64>(),
                };
            }
            let mut take_back =
                |slot: Slot| segment.amount += i64::from(std::mem::take(&mut remainders[slot]));
            match runs.first() {
                Some(first) if self.has_spread => take_back(first.start as Slot),
                _ => runs.iter().flat_map(slots_of).for_each(take_back),
            }
        }
    }

    /// Ends a tick by sharing each segment among its boxes. The lowest slot keeps the remainder.
    fn spread<A: WholeAmount>(
        &self,
        topology: &Topology,
        amounts: &mut [A],
        remainders: &mut [u32],
    ) {
        for (segment, runs) in self.segments.list.iter().zip(&self.runs_of) {
            let runs = &self.runs[runs.clone()];
            let Some(first_run) = runs.first() else {
                continue;
            };
            let mut remainder = segment.amount;
            for run in runs.iter().map(slots_of) {
                let share = share_by_volume(segment, topology.volume[run.start] as i64);
                remainder -= share * run.len() as i64;
                match &mut amounts[run] {
                    [held] => *held = A::from_whole(share),
                    boxes => boxes.fill(A::from_whole(share)),
                }
            }
            remainders[first_run.start as Slot] = remainder as u32;
        }
    }
}

/// Sorts some slots, and cuts them into runs.
fn runs_of(topology: &Topology, slots: &mut [u32]) -> impl Iterator<Item = Range<u32>> {
    slots.sort_unstable();
    let volume_of = |slot: u32| topology.volume[slot as Slot];
    slots
        .chunk_by(move |&a, &b| a + 1 == b && volume_of(a) == volume_of(b))
        .map(|run| run[0]..run[0] + run.len() as u32)
}

#[inline]
fn slots_of(run: &Range<u32>) -> Range<Slot> {
    run.start as Slot..run.end as Slot
}

/// What a box of this volume holds of its segment, rounded down. It takes the cheapest exact way.
#[inline]
fn share_by_volume(segment: &Segment, volume: i64) -> i64 {
    if volume == segment.volume {
        return segment.amount;
    }
    if let Some(product) = segment.amount.checked_mul(volume) {
        return product / segment.volume;
    }
    (i128::from(segment.amount) * i128::from(volume) / i128::from(segment.volume)) as i64
}
