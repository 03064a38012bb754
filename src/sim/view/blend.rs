//! Draws a frame back towards the tick before it, for slow motion.
//!
//! Levels and flows are mixed with those of the earlier frame. What moves freely has no name to be found by there,
//! so it goes back along its own velocity.

use rustc_hash::FxHashMap;

use super::frame::Frame;

impl Frame {
    /// `earlier` is of the tick before, and need not have the same view. `lag_ticks` is from 0 to 1.
    pub fn draw_back(&mut self, earlier: &Self, lag_ticks: f32) {
        self.lag_ticks = lag_ticks;
        let mix = |now: &mut f32, before: f32| *now += (before - *now) * lag_ticks;
        let before =
            FxHashMap::from_iter(earlier.entities.iter().map(|entity| (entity.at, entity)));
        for entity in &mut self.entities {
            let Some(before) = before
                .get(&entity.at)
                .filter(|before| before.look == entity.look)
            else {
                continue;
            };
            mix(&mut entity.fill, before.fill);
            mix(&mut entity.amount, before.amount);
            mix(&mut entity.flow_per_s, before.flow_per_s);
            // A cycle that has just begun again does not run backwards.
            if before.progress < entity.progress {
                mix(&mut entity.progress, before.progress);
            }
            entity.aim = entity.aim.lerp(before.aim, lag_ticks);
            let ports = &mut self.ports[entity.ports.start as usize..entity.ports.end as usize];
            for (port, before) in ports.iter_mut().zip(earlier.ports_of(before)) {
                mix(&mut port.outflow_per_s, before.outflow_per_s);
            }
        }
        for (probe, before) in self.probes.iter_mut().zip(&earlier.probes) {
            if probe.label == before.label {
                probe.meter_per_s +=
                    (before.meter_per_s - probe.meter_per_s) * f64::from(lag_ticks);
                probe.amount += (before.amount - probe.amount) * f64::from(lag_ticks);
            }
        }
    }
}
