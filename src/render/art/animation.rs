//! Where the chevrons in pipes and the turning parts of buildings stand in each picture.
//!
//! They follow the tick and never a wall clock, so they stop when the simulation does, and a
//! recording is the same on any machine. A position is a phase, in turns: one turn moves each
//! chevron to where the next one was.

use glam::Vec3;
use rustc_hash::FxHashMap;

use crate::geometry::Tile;
use crate::render::palette::flow_share;

/// With more ticks than this between two pictures, the fastest chevrons would move by over half of
/// their spacing and seem to run backwards.
const MAX_TICKS_PER_PICTURE: f64 = 3.0;
/// A schematic shows flows and states averaged over about this long, since machines work in batches.
const SMOOTHING_TICKS: f64 = 40.0;
const MAX_TURNS_PER_TICK: f64 = 0.1;
/// Flows are rounded up to one of this many speeds, so that nearly equal flows move together.
const SPEED_CLASSES: f32 = 12.0;
/// How much faster or slower than its speed a phase may move, as a share, to fall in step.
const MAX_CATCH_UP: f64 = 0.4;
/// The clock wraps round at this, so that an `f32` holds it with precision to spare.
const CLOCK_PERIOD_TICKS: f64 = 65_536.0;

/// The phase of every entity in view, carried from one picture to the next.
#[derive(Default)]
pub(crate) struct Animation {
    last_time: Option<f64>,
    /// The ticks that have been shown, with each leap cut down to [`MAX_TICKS_PER_PICTURE`].
    clock_ticks: f64,
    /// How far the clock moved for this picture. It is negative when time goes back.
    elapsed_ticks: f64,
    /// The weight of this picture in a mean.
    weight: f32,
    previous_means: FxHashMap<Tile, Vec3>,
    means: FxHashMap<Tile, Vec3>,
    previous_phases: FxHashMap<Tile, f64>,
    phases: FxHashMap<Tile, f64>,
}

impl Animation {
    /// Starts a picture of `time`, in ticks, and forgets the entities that the last picture did not have.
    pub fn advance(&mut self, time: f64) {
        let elapsed = time - self.last_time.replace(time).unwrap_or(time);
        self.elapsed_ticks = elapsed.clamp(-MAX_TICKS_PER_PICTURE, MAX_TICKS_PER_PICTURE);
        self.clock_ticks += self.elapsed_ticks;
        self.weight = if elapsed < 0.0 {
            1.0
        } else {
            1.0 - (-elapsed / SMOOTHING_TICKS).exp() as f32
        };
        std::mem::swap(&mut self.previous_phases, &mut self.phases);
        self.phases.clear();
        std::mem::swap(&mut self.previous_means, &mut self.means);
        self.means.clear();
    }

    /// The running mean of some figures of the entity at `tile`.
    pub fn mean(&mut self, tile: Tile, now: Vec3) -> Vec3 {
        let mean = self
            .previous_means
            .get(&tile)
            .map_or(now, |previous| previous.lerp(now, self.weight));
        self.means.insert(tile, mean);
        mean
    }

    /// The time for whatever moves at a fixed speed, such as the flicker of a flame.
    pub fn clock_ticks(&self) -> f32 {
        self.clock_ticks.rem_euclid(CLOCK_PERIOD_TICKS) as f32
    }

    /// Moves on the entity at `tile` and returns its phase, from 0 to 1.
    ///
    /// Each entity carries its phase on, so a change of speed never makes it jump. It also drifts
    /// towards the phase that all entities of its speed share, so that the chevrons along a steady
    /// line are evenly spaced.
    pub fn phase(&mut self, tile: Tile, flow_per_s: f32) -> f32 {
        let speed = turns_per_tick(flow_per_s);
        let shared_phase = speed * self.clock_ticks;
        let unwrapped = match self.previous_phases.get(&tile) {
            Some(previous) => {
                let movement = speed * self.elapsed_ticks;
                let moved = previous + movement;
                let lag = shared_phase - moved;
                let max_correction = MAX_CATCH_UP * movement.abs();
                // Whole turns of lag cannot be seen, so only the rest is made up.
                moved + (lag - lag.round()).clamp(-max_correction, max_correction)
            }
            None => shared_phase,
        };
        let phase = unwrapped.rem_euclid(1.0);
        self.phases.insert(tile, phase);
        phase as f32
    }
}

/// The curve is mostly quadratic, which keeps a trickle slow although the scale is logarithmic.
fn turns_per_tick(flow_per_s: f32) -> f64 {
    let share = f64::from((flow_share(flow_per_s) * SPEED_CLASSES).ceil() / SPEED_CLASSES);
    MAX_TURNS_PER_TICK * share * (0.1 + 0.9 * share)
}

#[cfg(test)]
mod tests {
    //! Chevrons never jump or run backwards, stand still with the tick, and fall in step along a
    //! steady line.

    use super::*;

    #[test]
    fn a_change_of_speed_or_a_leap_in_time_moves_a_chevron_less_than_half_its_spacing() {
        let tile = Tile::default();
        let mut animation = Animation::default();
        let mut tick = 0.0;
        animation.advance(tick);
        let mut last_phase = animation.phase(tile, 1.0);
        for picture in 0..500 {
            tick += [1.0, 600.0, 0.25][picture % 3];
            let flow_per_s = [3.0, 50_000.0, 400.0, 90.0][picture / 7 % 4];
            animation.advance(tick);
            let phase = animation.phase(tile, flow_per_s);
            let moved = (phase - last_phase).rem_euclid(1.0);
            assert!(
                moved > 0.0 && moved < 0.5,
                "picture {picture} moved by {moved}"
            );

            animation.advance(tick);
            assert_eq!(animation.phase(tile, 77.0), phase);
            last_phase = phase;
        }
    }

    #[test]
    fn entities_with_different_pasts_fall_in_step() {
        let mut animation = Animation::default();
        let mut gaps = Vec::new();
        for tick in 0..200 {
            animation.advance(tick.into());
            let late_flow_per_s = if tick < 30 { 2.0 } else { 600.0 };
            let steady = animation.phase(Tile::new(0, 0), 600.0);
            let late = animation.phase(Tile::new(1, 0), late_flow_per_s);
            gaps.push((steady - late).abs());
        }
        assert!(gaps[29] > 0.1, "they start {} apart", gaps[29]);
        assert!(gaps[199] < 1e-5, "they end {} apart", gaps[199]);
    }
}
