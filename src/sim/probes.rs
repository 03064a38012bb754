//! A probe records the amount and flow of a labelled entity, tick by tick.

use std::collections::VecDeque;
use std::sync::Arc;

use super::Simulation;
use super::probe_windows::METER_TICKS;
use super::view::frame::{ProbeView, Sample};
use crate::catalogue::TICKS_PER_S;
use crate::geometry::Tile;
use crate::world::WorldEntity;

/// A probe remembers half a minute.
pub(super) const HISTORY_TICKS: usize = 1800;

#[derive(Clone, Debug)]
pub(crate) struct Probe {
    /// The top-left tile of its entity.
    pub at: Tile,
    /// One reading a tick, oldest first, and never empty.
    pub(super) history: VecDeque<Reading>,
}

/// What a probe found at the end of one tick, in units.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Reading {
    /// All that has flowed so far. The flow over any window is the difference of two totals.
    pub total: f64,
    pub amount: f32,
}

impl Probe {
    pub fn new(at: Tile) -> Self {
        Self {
            at,
            history: VecDeque::from([Reading::default()]),
        }
    }

    /// Takes the reading of the tick that has just run.
    pub fn sample(&mut self, sim: &Simulation) {
        let Some(standing) = sim.world.at(self.at) else {
            return;
        };
        let reading = Reading {
            total: self.total() + sim.flow_per_tick(&standing).units(),
            amount: sim.contents_of(&standing).amount.units() as f32,
        };
        if self.is_full() {
            self.history.pop_front();
        }
        self.history.push_back(reading);
    }

    fn is_full(&self) -> bool {
        self.history.len() > HISTORY_TICKS
    }

    /// The units that have flowed since the probe was set.
    pub fn total(&self) -> f64 {
        self.history.back().map_or(0.0, |reading| reading.total)
    }

    /// The mean flow over the last `ticks`, or over as many as there have been.
    pub fn flow_per_s(&self, ticks: usize) -> f64 {
        self.flow_per_s_up_to(self.history.len() - 1, ticks)
    }

    /// What a meter shows at a reading: the mean over so many ticks. If those are few, it follows at once a flow that has
    /// dropped far below any dip of the ticks before them, since that is a stop and no gap between pulses.
    fn meter_per_s(&self, index: usize, ticks: usize) -> f64 {
        /// A flow that rings goes back and forth in two ticks.
        const GLANCE_TICKS: usize = 2;
        if ticks == METER_TICKS
            && let Some(first) = index.checked_sub(2 * ticks)
        {
            let glance_at = |index| self.flow_per_s_up_to(index, GLANCE_TICKS);
            let now = glance_at(index);
            if (first..=first + ticks).all(|before| now.abs() < 0.5 * glance_at(before).abs()) {
                return now;
            }
        }
        self.flow_per_s_up_to(index, ticks)
    }

    fn flow_per_s_up_to(&self, index: usize, ticks: usize) -> f64 {
        let ticks = ticks.min(index);
        let flowed = self.history[index].total - self.history[index - ticks].total;
        flowed * TICKS_PER_S / ticks.max(1) as f64
    }

    pub(super) fn bytes(&self) -> usize {
        self.history.len() * size_of::<Reading>()
    }

    /// What it reads now. Returns `None` once its entity is gone.
    pub fn view(&self, label: Arc<str>, sim: &Simulation) -> Option<ProbeView> {
        let standing = sim.world.at(self.at)?;
        let contents = sim.contents_of(&standing);
        let window_ticks = sim.probe_window_ticks(&standing.entity);
        Some(ProbeView {
            label,
            footprint: standing.entity.footprint(),
            fluid: sim
                .fluids
                .get(contents.fluid)
                .map(|fluid| fluid.name.clone()),
            colour: sim.fluids.colour(contents.fluid),
            amount: contents.amount.units(),
            volume: contents.volume.units(),
            flow_per_s: self.flow_per_s(window_ticks),
            window_ticks,
            meter_per_s: if standing.entity.on {
                self.meter_per_s(self.history.len() - 1, sim.meter_ticks(&standing.entity))
            } else {
                0.0
            },
            total: self.total(),
            stores: standing.entity.kind().look.stores(),
        })
    }

    /// The readings that it remembers from after a tick, as points to plot.
    pub fn samples_after(&self, tick: u64, sim: &Simulation) -> Vec<Sample> {
        let Some(standing) = sim.world.at(self.at) else {
            return Vec::new();
        };
        let window_ticks = sim.meter_ticks(&standing.entity);
        let first_tick = (sim.tick + 1).saturating_sub(self.history.len() as u64);
        // Once readings have been dropped, the oldest that remain have no whole window behind them.
        let first_whole = if self.is_full() {
            window_ticks.min(HISTORY_TICKS / 2)
        } else {
            1
        };
        let first_wanted = (tick + 1).saturating_sub(first_tick) as usize;
        (first_whole.max(first_wanted)..self.history.len())
            .map(|index| Sample {
                tick: first_tick + index as u64,
                amount: self.history[index].amount,
                flow_per_s: self.meter_per_s(index, window_ticks) as f32,
            })
            .collect()
    }
}

impl Simulation {
    /// Every probe with its label, in the order of the labels.
    pub fn probes(&self) -> impl Iterator<Item = (&Arc<str>, &Probe)> {
        self.probes.iter()
    }

    /// What every probe reads now.
    pub fn probe_views(&self) -> impl Iterator<Item = ProbeView> {
        self.probes
            .iter()
            .filter_map(|(label, probe)| probe.view(label.clone(), self))
    }

    pub(super) fn sample_probes(&mut self) {
        // The probes are taken out so that each can read the rest of the simulation.
        let mut probes = std::mem::take(&mut self.probes);
        for probe in probes.values_mut() {
            probe.sample(self);
        }
        self.probes = probes;
    }

    /// Takes away an entity's probe, if it has a label.
    pub(super) fn remove_probe(&mut self, standing: &WorldEntity) -> Option<Probe> {
        self.probes
            .remove(standing.entity.settings().label.as_ref()?)
    }

    /// Gives an entity a probe if it has a label: the one it `had` before a change, or a new one.
    pub(super) fn insert_probe(&mut self, standing: &WorldEntity, had: Option<Probe>) {
        if let Some(label) = &standing.entity.settings().label {
            let probe = had.unwrap_or_else(|| Probe::new(standing.entity.at));
            self.probes.insert(label.clone(), probe);
        }
    }
}
