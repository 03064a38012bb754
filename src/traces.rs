//! What every probe of a scene has read, over a run of any length.
//!
//! A probe itself remembers half a minute. A *trace* copies those readings as they come. When it grows long, its older
//! part is thinned to the highs and lows of even stretches, so memory stays bounded and no spike is lost.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::scene::Scene;
use crate::sim::frame::{Quantity, Sample};

/// A line is thinned to this many stretches, which is about one for every two pixels of a plot.
pub(crate) const PLOTTED_STRETCHES: usize = 600;
/// This is well within what a probe remembers, less the window that it averages over.
const TICKS_BETWEEN_COPIES: u64 = 512;
/// A trace keeps at least so many of its newest samples whole: the most, unless there are very many traces.
const WHOLE_SAMPLES: RangeInclusive<usize> = 128..=4096;
const WHOLE_SAMPLES_OF_ALL_TRACES: usize = 1 << 20;

/// The readings of one probe in one pane.
#[derive(Clone, Debug)]
pub(crate) struct Trace {
    pub label: Arc<str>,
    pub pane: usize,
    /// Oldest first.
    pub samples: Vec<Sample>,
}

impl Trace {
    /// The last sample at or before a tick.
    pub fn at(&self, tick: f64) -> Option<&Sample> {
        let count = self
            .samples
            .partition_point(|sample| sample.tick as f64 <= tick);
        self.samples[..count].last()
    }
}

/// By label, and then by pane.
#[derive(Clone, Default)]
pub(crate) struct Traces(BTreeMap<(Arc<str>, usize), Vec<Sample>>);

impl Traces {
    /// Call after every tick.
    pub fn after_tick(&mut self, scene: &Scene) {
        if scene.tick().is_multiple_of(TICKS_BETWEEN_COPIES) {
            self.catch_up(scene);
        }
    }

    /// Copies the readings that are new.
    pub fn catch_up(&mut self, scene: &Scene) {
        let whole = (WHOLE_SAMPLES_OF_ALL_TRACES / self.0.len().max(1))
            .clamp(*WHOLE_SAMPLES.start(), *WHOLE_SAMPLES.end());
        for (index, pane) in scene.panes.iter().enumerate() {
            for (label, probe) in pane.sim.probes() {
                let samples = self.0.entry((label.clone(), index)).or_default();
                let last_tick = samples.last().map_or(0, |sample| sample.tick);
                samples.extend(probe.samples_after(last_tick, &pane.sim));
                if samples.len() > 3 * whole {
                    let newest = samples.split_off(samples.len() - whole);
                    *samples = [thinned(samples, whole / 4), newest].concat();
                }
            }
        }
    }

    pub fn drop_after(&mut self, tick: u64) {
        self.0.retain(|_, samples| {
            samples.truncate(samples.partition_point(|sample| sample.tick <= tick));
            !samples.is_empty()
        });
    }

    /// The traces of the probes that a scene has now, over some ticks, thinned to so many stretches.
    pub fn over(&self, scene: &Scene, ticks: RangeInclusive<u64>, stretches: usize) -> Vec<Trace> {
        let mut traces = Vec::new();
        for (pane, probes) in scene.panes.iter().map(|pane| pane.sim.probes()).enumerate() {
            for (label, _) in probes {
                let samples = self
                    .0
                    .get(&(label.clone(), pane))
                    .map_or(&[][..], Vec::as_slice);
                // The sample before the range lets the line run in from the edge.
                let first = samples
                    .partition_point(|sample| sample.tick < *ticks.start())
                    .saturating_sub(1);
                let end = samples
                    .partition_point(|sample| sample.tick <= *ticks.end())
                    .max(first);
                traces.push(Trace {
                    label: label.clone(),
                    pane,
                    samples: thinned(&samples[first..end], stretches),
                });
            }
        }
        traces.sort_by(|a, b| a.label.cmp(&b.label));
        traces
    }
}

/// Keeps both ends, and the lowest and highest of each quantity in each of so many stretches of time.
fn thinned(samples: &[Sample], stretches: usize) -> Vec<Sample> {
    let [first, .., last] = samples else {
        return samples.to_vec();
    };
    // Stretches that lie at fixed ticks keep a line from shimmering as it grows.
    let stretch_ticks =
        ((last.tick - first.tick) / stretches.max(1) as u64 + 1).next_power_of_two();
    let mut kept = vec![*first];
    for stretch in samples.chunk_by(|a, b| a.tick / stretch_ticks == b.tick / stretch_ticks) {
        let start = kept.len();
        for quantity in [Quantity::Flow, Quantity::Amount] {
            let by_value = |a: &&Sample, b: &&Sample| quantity.of(a).total_cmp(&quantity.of(b));
            kept.extend(stretch.iter().min_by(by_value));
            kept.extend(stretch.iter().max_by(by_value));
        }
        kept[start..].sort_by_key(|sample| sample.tick);
    }
    kept.push(*last);
    kept.dedup();
    kept
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::format::read_scene;

    #[test]
    fn a_long_run_is_held_from_its_first_tick_with_its_spike_in_bounded_memory() {
        let text = r#"{"format": 1,
            "entities": [{"kind": "source", "at": [0, 0], "rate": 60}, {"kind": "drain", "at": [1, 0], "label": "out", "window": 1}],
            "events": [{"tick": 700, "change": [0, 0], "to": {"rate": 600}}, {"tick": 705, "change": [0, 0], "to": {"rate": 60}}]}"#;
        let mut scene = read_scene(text.to_owned(), &[]).unwrap().scene;
        let mut traces = Traces::default();
        while scene.tick() < 60_000 {
            scene.step(&mut Vec::new());
            traces.after_tick(&scene);
        }
        traces.catch_up(&scene);
        assert!(traces.0.values().all(|samples| samples.len() < 13_000));

        let samples = traces.over(&scene, 0..=60_000, 100).remove(0).samples;
        assert!(samples.len() <= 402);
        assert_eq!(
            [samples[0].tick, samples[samples.len() - 1].tick],
            [1, 60_000]
        );
        let spike = samples
            .iter()
            .max_by(|a, b| a.flow_per_s.total_cmp(&b.flow_per_s))
            .unwrap();
        assert!(
            spike.flow_per_s > 150.0 && (700..730).contains(&spike.tick),
            "{spike:?}"
        );

        let recent = traces.over(&scene, 59_901..=60_000, 1000).remove(0).samples;
        assert_eq!(recent.len(), 101);
    }
}
