//! Which moment of the run each frame of a clip shows.

use super::Storyboard;
use super::settings::ClipSettings;
use crate::catalogue::TICKS_PER_S;
use crate::cue::Cue;

/// A ramp is played as so many stretches of even pace.
const STRETCHES_PER_RAMP: u32 = 48;
/// Sums of floats fall a hair short of whole ticks and frames, as 90 × 0.7 does of 63.
const ROUNDING_SLACK: f64 = 1e-6;

/// A clip as stretches of even pace, one after another. A hold is a stretch of no ticks.
#[derive(Clone, Debug)]
pub(crate) struct Timing {
    first_tick: u64,
    fps: f64,
    /// Where each stretch ends. The first is the start of the clip.
    ends: Vec<Point>,
}

/// Both are counted from the start of the clip.
#[derive(Clone, Copy, Debug, Default)]
struct Point {
    ticks: f64,
    seconds: f64,
}

/// A change of pace. It is geometric, so that going from 1 to a quarter feels like going from 4 to 1.
#[derive(Clone, Copy)]
struct Ramp {
    first_tick: f64,
    ticks: f64,
    from: f64,
    to: f64,
}

impl Ramp {
    fn pace_at(self, tick: f64) -> f64 {
        if tick >= self.first_tick + self.ticks {
            return self.to;
        }
        self.from * (self.to / self.from).powf((tick - self.first_tick) / self.ticks)
    }
}

impl Timing {
    pub fn new(settings: &ClipSettings, storyboard: &Storyboard) -> Self {
        let mut timing = Self {
            first_tick: settings.first_tick,
            fps: settings.fps.into(),
            ends: vec![Point::default()],
        };
        let mut ramp = Ramp {
            first_tick: 0.0,
            ticks: 0.0,
            from: 1.0,
            to: 1.0,
        };
        for (tick, cue) in storyboard
            .cues
            .iter()
            .take_while(|(tick, _)| *tick <= settings.last_tick())
        {
            match *cue {
                Cue::Pace { pace, ticks } => {
                    timing.play_to(*tick, ramp, settings.speed);
                    let first_tick = *tick as f64;
                    ramp = Ramp {
                        first_tick,
                        ticks: ticks.into(),
                        from: ramp.pace_at(first_tick),
                        to: pace,
                    };
                }
                Cue::Hold { seconds } if *tick >= settings.first_tick => {
                    timing.play_to(*tick, ramp, settings.speed);
                    timing.add(0.0, seconds);
                }
                Cue::Hold { .. } | Cue::Camera { .. } | Cue::Sign { .. } => {}
            }
        }
        timing.play_to(settings.last_tick(), ramp, settings.speed);
        timing
    }

    fn end(&self) -> Point {
        self.ends[self.ends.len() - 1]
    }

    fn add(&mut self, ticks: f64, seconds: f64) {
        let end = self.end();
        self.ends.push(Point {
            ticks: end.ticks + ticks,
            seconds: end.seconds + seconds,
        });
    }

    fn play_to(&mut self, last_tick: u64, ramp: Ramp, speed: f64) {
        let step_ends = (1..=STRETCHES_PER_RAMP).map(|step| {
            ramp.first_tick + ramp.ticks * f64::from(step) / f64::from(STRETCHES_PER_RAMP)
        });
        for stretch_end in step_ends.chain([f64::INFINITY]) {
            let start = self.first_tick as f64 + self.end().ticks;
            let ticks = stretch_end.min(last_tick as f64) - start;
            if ticks > 0.0 {
                self.add(
                    ticks,
                    ticks / (TICKS_PER_S * speed * ramp.pace_at(start + ticks / 2.0)),
                );
            }
        }
    }

    pub fn seconds(&self) -> f64 {
        self.end().seconds
    }

    /// The number of frames that fit, and at least one.
    pub fn frame_count(&self) -> u64 {
        ((self.seconds() * self.fps + ROUNDING_SLACK) as u64).max(1)
    }

    /// The time that a frame shows. Frames are numbered from 1.
    pub fn time_of_frame(&self, frame: u64) -> f64 {
        self.time_at(frame as f64 / self.fps)
    }

    /// The time that is shown so many seconds into the clip. It is a whole tick except in slow motion.
    pub fn time_at(&self, seconds: f64) -> f64 {
        let next = self
            .ends
            .partition_point(|end| end.seconds < seconds)
            .max(1);
        let from = self.ends[next - 1];
        let Some(to) = self.ends.get(next) else {
            return self.first_tick as f64 + from.ticks.round();
        };
        let ticks_per_s =
            (to.ticks - from.ticks) / (to.seconds - from.seconds).max(f64::MIN_POSITIVE);
        let ticks = from.ticks + (seconds - from.seconds) * ticks_per_s;
        let whole_ticks = (ticks + ROUNDING_SLACK).floor();
        // At 25 or 50 frames a second, whole ticks would make slow motion judder too.
        let is_slow = ticks_per_s < TICKS_PER_S.max(self.fps) - ROUNDING_SLACK
            && ticks - whole_ticks > ROUNDING_SLACK;
        self.first_tick as f64 + if is_slow { ticks } else { whole_ticks }
    }

    /// How many seconds into the clip a tick is first shown.
    pub fn seconds_at(&self, tick: u64) -> f64 {
        let ticks = tick.saturating_sub(self.first_tick) as f64;
        let next = self.ends.partition_point(|end| end.ticks < ticks);
        match (
            next.checked_sub(1).map(|last| self.ends[last]),
            self.ends.get(next),
        ) {
            (Some(from), Some(to)) => {
                from.seconds
                    + (to.seconds - from.seconds) * (ticks - from.ticks) / (to.ticks - from.ticks)
            }
            (Some(end), None) => end.seconds,
            (None, _) => 0.0,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn times(ticks: u64, fps: u32, speed: f64, cues: &[(u64, Cue)]) -> Vec<f64> {
        let settings = ClipSettings {
            first_tick: 100,
            ticks,
            fps,
            speed,
            ..ClipSettings::default()
        };
        let storyboard = Storyboard {
            cues: cues.to_vec(),
            ..Storyboard::default()
        };
        let timing = Timing::new(&settings, &storyboard);
        (1..=timing.frame_count())
            .map(|frame| ((timing.time_of_frame(frame) - 100.0) * 1e6).round() / 1e6)
            .collect()
    }

    #[test]
    fn each_frame_shows_the_time_that_the_manual_gives() {
        assert_eq!(times(3, 60, 1.0, &[]), [1.0, 2.0, 3.0]);
        assert_eq!(times(12, 25, 1.0, &[]), [2.0, 4.0, 7.0, 9.0, 12.0]);
        assert_eq!(times(2, 60, 0.5, &[]), [0.5, 1.0, 1.5, 2.0]);
        assert_eq!(times(9, 30, 2.0, &[]), [4.0, 8.0]);
        assert_eq!(times(0, 60, 1.0, &[]), [0.0]);
        assert_eq!(times(63, 60, 0.7, &[])[89], 63.0);
    }

    #[test]
    fn a_pace_counts_from_its_tick_even_if_that_is_before_the_clip() {
        let slow = |tick| {
            [(
                tick,
                Cue::Pace {
                    pace: 0.25,
                    ticks: 0,
                },
            )]
        };
        let from_40 = times(60, 60, 1.0, &slow(140));
        assert_eq!(
            (from_40.len(), from_40[39], from_40[40], from_40[119]),
            (120, 40.0, 40.25, 60.0)
        );
        assert_eq!(times(60, 60, 2.0, &slow(0)).len(), 120);
    }

    #[test]
    fn a_hold_repeats_its_tick_at_either_end_too() {
        let hold = |tick| {
            (
                tick,
                Cue::Hold {
                    seconds: 2.0 / 60.0,
                },
            )
        };
        assert_eq!(
            times(2, 60, 1.0, &[hold(99), hold(100), hold(102)]),
            [0.0, 0.0, 1.0, 2.0, 2.0, 2.0]
        );
    }

    #[test]
    fn a_ramp_slows_down_steadily() {
        let times = times(
            60,
            60,
            1.0,
            &[(
                100,
                Cue::Pace {
                    pace: 0.25,
                    ticks: 48,
                },
            )],
        );
        let steps = Vec::from_iter(times.windows(2).map(|pair| pair[1] - pair[0]));
        assert!(steps.windows(2).all(|pair| pair[1] <= pair[0] + 1e-5));
        assert!(steps[0] > 0.9 && steps[steps.len() - 1] == 0.25);
    }
}
