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
        for sprite in &mut self.particles {
            sprite.draw_back(lag_ticks);
        }
        for puddle in &mut self.puddles {
            puddle.age_ticks = (puddle.age_ticks - lag_ticks).max(0.0);
        }
        for basin in &mut self.basins {
            basin.inside.draw_back(lag_ticks);
        }
        self.combat.draw_back(lag_ticks);
        for (probe, before) in self.probes.iter_mut().zip(&earlier.probes) {
            if probe.label == before.label {
                probe.meter_per_s +=
                    (before.meter_per_s - probe.meter_per_s) * f64::from(lag_ticks);
                probe.amount += (before.amount - probe.amount) * f64::from(lag_ticks);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec2;

    use crate::format::read_scene;
    use crate::geometry::{Area, Tile};
    use crate::sim::frame::{BasinShading, Frame, Shading, View};

    #[test]
    fn a_frame_drawn_back_by_a_whole_tick_has_everything_where_it_was() {
        let text = r#"{"format": 1, "biters": [{"at": [0, 9]}], "entities": [
            {"kind": "source", "at": [0, 0]}, {"kind": "pipe", "at": [1, 0]}, {"kind": "tank", "at": [2, 0]},
            {"kind": "goal", "at": [20, 9]}, {"kind": "basin", "at": [10, 0], "size": [4, 4], "fluid": "water"}],
            "events": [{"tick": 0, "explode": "spawner", "at": [5, 20]}, {"tick": 0, "pour": [10, 0], "cells": [3, 0, 3, 3]}]}"#;
        let mut scene = read_scene(text.to_owned(), &[]).unwrap().scene;
        let view = View {
            area: Area::between(Tile::new(-30, -30), Tile::new(40, 40)),
            pixels_per_tile: 32.0,
            shading: Shading::default(),
            basin_shading: BasinShading::default(),
            wants_production: false,
        };
        let mut frame_after = |ticks| {
            (0..ticks).for_each(|_| scene.step(&mut Vec::new()));
            scene.sim().frame(view)
        };
        let (earlier, later) = (frame_after(16), frame_after(1));
        let mut drawn_back = later.clone();
        drawn_back.draw_back(&earlier, 1.0);

        let places: [fn(&Frame) -> f32; _] = [
            |frame| frame.entities.iter().map(|entity| entity.amount).sum(),
            |frame| frame.combat.biters[0].position.x,
            |frame| frame.particles.iter().map(|sprite| sprite.height).sum(),
            |frame| frame.puddles[0].radius(),
            |frame| {
                frame.basins[0]
                    .inside
                    .drops
                    .iter()
                    .map(|drop| Vec2::from(drop.position).y)
                    .sum()
            },
        ];
        for (index, place) in places.into_iter().enumerate() {
            let moved = (place(&later) - place(&earlier)).abs();
            assert!(
                (place(&drawn_back) - place(&earlier)).abs() < 0.25 * moved,
                "{index}"
            );
        }
    }
}
