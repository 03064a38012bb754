//! Finds out whether a segment survives an edit, by looking only near the edit.
//!
//! The touched boxes are *cut* out of the segment. Its boxes beside them are the *rim*. Every way that led through the
//! cut began and ended on the rim, so if the rim still hangs together then so does all the rest.

use std::ops::Range;

use crate::pipes::network::{Slot, Topology};

/// The search gives up after so many boxes for each one of the rim.
const MAX_SEARCHED_PER_RIM_BOX: usize = 32;

pub(super) struct Patch {
    /// That of the segment.
    pub index: u32,
    /// Both are sorted.
    pub cut: Vec<u32>,
    pub rim: Vec<u32>,
}

impl Patch {
    /// Returns `None` if the segment may have come apart. `index_of` gives each slot's segment before the edit.
    pub fn plan(
        topology: &Topology,
        index_of: &[u32],
        index: u32,
        touched: &[u32],
    ) -> Option<Self> {
        let cut = sorted(
            touched
                .iter()
                .copied()
                .filter(|&slot| index_of[slot as Slot] == index),
        );
        let remains =
            |slot: Slot| index_of[slot] == index && cut.binary_search(&(slot as u32)).is_err();
        let neighbours = touched
            .iter()
            .flat_map(|&slot| topology.links_of(slot as Slot))
            .map(|link| link.b);
        let rim = sorted(
            neighbours
                .filter(|&slot| remains(slot))
                .map(|slot| slot as u32),
        );

        let reached = topology.flood(*rim.first()? as Slot, |link| {
            !link.is_inlet() && remains(link.b)
        });
        let on_rim = reached
            .take(MAX_SEARCHED_PER_RIM_BOX * rim.len())
            .filter(|&slot| rim.binary_search(&(slot as u32)).is_ok());
        let hangs_together = on_rim.take(rim.len()).count() == rim.len();
        hangs_together.then_some(Self { index, cut, rim })
    }

    /// What is left of the segment's runs, which are in ascending order.
    pub fn without_cut(&self, runs: &[Range<u32>]) -> Vec<Range<u32>> {
        let mut left = Vec::new();
        let mut cut = self.cut.iter().peekable();
        for run in runs {
            let mut start = run.start;
            while let Some(&slot) = cut.next_if(|&&slot| slot < run.end) {
                left.push(start..slot);
                start = slot + 1;
            }
            left.push(start..run.end);
        }
        left.retain(|run| !run.is_empty());
        left
    }
}

fn sorted(slots: impl Iterator<Item = u32>) -> Vec<u32> {
    let mut slots = Vec::from_iter(slots);
    slots.sort_unstable();
    slots.dedup();
    slots
}
