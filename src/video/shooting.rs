//! Runs a scene from each frame of a clip to the next.

use std::ops::ControlFlow;

use super::clip::Clip;
use super::compositor::Shot;
use crate::scene::{Scene, SkippedEvent};
use crate::sim::frame::Frame;
use crate::traces::{PLOTTED_STRETCHES, Traces};

/// Whoever has asked for a recording.
pub(crate) trait Supervisor {
    /// Runs one tick of a scene that has no events due, on whatever threads it likes.
    fn step(&mut self, scene: &mut Scene) {
        scene.step(&mut Vec::new());
    }

    /// Is told the share that is done and the events that were refused since it was last told, and can cancel.
    fn report(&mut self, share: f32, skipped: Vec<SkippedEvent>) -> ControlFlow<()>;
}

pub(super) struct Shooting<'a> {
    clip: &'a Clip,
    scene: &'a mut Scene,
    start_tick: u64,
    traces: Traces,
    /// The frames of the tick before the scene's, if a picture between the two was wanted.
    earlier: Vec<Frame>,
}

impl<'a> Shooting<'a> {
    pub fn new(clip: &'a Clip, scene: &'a mut Scene) -> Self {
        Self {
            clip,
            start_tick: scene.tick(),
            scene,
            traces: Traces::default(),
            earlier: Vec::new(),
        }
    }

    /// Frames must be asked for in order. Returns `None` if the recording has been cancelled.
    pub fn shoot(&mut self, frame: u64, supervisor: &mut impl Supervisor) -> Option<Shot> {
        let time = self.clip.timing.time_of_frame(frame);
        let tick = time.ceil() as u64;
        let lag_ticks = (time.ceil() - time) as f32;
        loop {
            let mut skipped = Vec::new();
            // The picture of a tick has that tick's events in it, as the window's has.
            self.scene.apply_due_events(&mut skipped);
            supervisor
                .report(self.share_done(frame), skipped)
                .continue_value()?;
            if self.scene.tick() >= tick {
                break;
            }
            if lag_ticks > 0.0 && self.scene.tick() + 1 == tick {
                self.earlier = self.frames_at(time);
            }
            supervisor.step(self.scene);
            if self.clip.settings.plot.is_some() {
                self.traces.after_tick(self.scene);
            }
        }
        let mut frames = self.frames_at(time);
        if lag_ticks > 0.0 {
            for (frame, earlier) in frames.iter_mut().zip(&self.earlier) {
                frame.draw_back(earlier, lag_ticks);
            }
        }
        let mut traces = Vec::new();
        if self.clip.settings.plot.is_some() {
            self.traces.catch_up(self.scene);
            traces = self
                .traces
                .over(self.scene, self.clip.plotted_ticks(), PLOTTED_STRETCHES);
        }
        Some(Shot { frames, traces })
    }

    fn frames_at(&self, time: f64) -> Vec<Frame> {
        let view = self.clip.view_at(time);
        self.scene
            .panes
            .iter()
            .map(|pane| pane.sim.frame(view))
            .collect()
    }

    /// Reaching the first frame can be most of the work, so ticks count as well as frames.
    fn share_done(&self, frame: u64) -> f32 {
        /// About how many ticks take as long as a picture.
        const TICKS_PER_FRAME: f32 = 200.0;
        let work = |tick: u64, frames: u64| {
            (tick - self.start_tick) as f32 + frames as f32 * TICKS_PER_FRAME
        };
        work(self.scene.tick(), frame - 1)
            / work(
                self.clip.settings.last_tick(),
                self.clip.timing.frame_count(),
            )
    }
}
