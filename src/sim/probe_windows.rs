//! How long a probe averages over, unless it is told.
//!
//! Machines take and give fluid in batches, so the flow near them comes in pulses. A window that holds
//! a whole number of their cycles reads the same wherever it begins.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Simulation;
use super::meters::Counted;
use crate::catalogue::{Behaviour, TICKS_PER_S};
use crate::geometry::Tile;
use crate::pipes::Inlets;
use crate::world::{Entity, MAX_PROBE_WINDOW_TICKS};

/// The window where nothing comes in batches.
const PLAIN_WINDOW_TICKS: usize = 60;
/// What stands for the plain window on the map and in plots, where a second would lag behind the picture. It holds a
/// whole number of the cycles of a boiler, a turret and a pump that a circuit switches on every tick.
pub(super) const METER_TICKS: usize = 12;
/// The windows to choose from. A plot needs half of a probe's history to be left over.
const WINDOW_TICKS: RangeInclusive<usize> = 600..=900;
/// The windows are found again after every edit, by going over all boxes, so a larger scene has plain ones.
const MAX_BOXES_SEARCHED: usize = 100_000;
/// A cycle shorter than this is lost in the plain window.
const MIN_CYCLE_TICKS: f64 = 10.0;

/// By the bits of a cycle's length in ticks, the units that the machines with that cycle move in it.
type Pulses = BTreeMap<u64, f64>;

impl Simulation {
    pub(super) fn probe_window_ticks(&self, entity: &Entity) -> usize {
        if let Some(ticks) = entity.settings().window {
            return ticks.into();
        }
        match self.world.cycles_per_s(entity, self.game()) {
            Some(_) if entity.kind().behaviour == Behaviour::Generate => PLAIN_WINDOW_TICKS,
            Some(cycles_per_s) => whole_cycles(TICKS_PER_S / cycles_per_s),
            None => {
                let windows = self
                    .cycle_windows
                    .get_or_init(|| Arc::new(self.find_cycle_windows()));
                windows
                    .get(&entity.at)
                    .copied()
                    .unwrap_or(PLAIN_WINDOW_TICKS)
            }
        }
    }

    pub(super) fn meter_ticks(&self, entity: &Entity) -> usize {
        match self.probe_window_ticks(entity) {
            PLAIN_WINDOW_TICKS if entity.settings().window.is_none() => METER_TICKS,
            ticks => ticks,
        }
    }

    fn find_cycle_windows(&self) -> BTreeMap<Tile, usize> {
        let meters = self.meters.list().iter();
        let machines = Vec::from_iter(meters.filter(|meter| meter.counted == Counted::Cycles));
        if machines.is_empty()
            || self.probes.is_empty()
            || self.pipes.box_count() > MAX_BOXES_SEARCHED
        {
            return BTreeMap::new();
        }
        let system_of = self.pipes.label_systems(Inlets::Join);
        let mut pulses: FxHashMap<u32, Pulses> = FxHashMap::default();
        for gauge in machines.into_iter().map(|meter| self.gauge(meter)) {
            let cycle_ticks = TICKS_PER_S / gauge.rated_per_s.unwrap_or(0.0);
            let is_batched = gauge.standing.entity.kind().behaviour == Behaviour::Craft;
            if is_batched && cycle_ticks.is_finite() && cycle_ticks >= MIN_CYCLE_TICKS {
                for batch in gauge.flows(1.0) {
                    let of_system = pulses.entry(system_of[batch.id.0 as usize]).or_default();
                    *of_system.entry(cycle_ticks.to_bits()).or_default() += batch.per_s;
                }
            }
        }
        let window_of = |at: Tile| {
            let system = system_of[self.world.at(at)?.main_box()?.0 as usize];
            Some((at, best_window(pulses.get(&system)?)))
        };
        self.probes
            .values()
            .filter_map(|probe| window_of(probe.at))
            .collect()
    }
}

/// The window of a machine's own probe: as many of its cycles as fit in the longest that can be set.
fn whole_cycles(cycle_ticks: f64) -> usize {
    // The hair keeps a cycle that divides the window from being rounded out of it.
    let fitting = f64::from(MAX_PROBE_WINDOW_TICKS) / cycle_ticks + 1e-9;
    (cycle_ticks * fitting.floor().max(1.0)).round() as usize
}

/// The shortest window that cuts the least fluid off whole cycles.
fn best_window(pulses: &Pulses) -> usize {
    let misfit = |ticks: usize| -> f64 {
        let cut_off = pulses.iter().map(|(&cycle_ticks, units)| {
            let cycles = ticks as f64 / f64::from_bits(cycle_ticks);
            units * (cycles - cycles.round()).abs()
        });
        cut_off.sum()
    };
    WINDOW_TICKS
        .min_by(|&a, &b| misfit(a).total_cmp(&misfit(b)))
        .expect("there are windows to choose from")
}
