//! A run that can be rewound and edited at any tick.
//!
//! A timeline is a start and a log of edits. The scene at any tick follows from those two, since a
//! simulation always gives the same bits. Keyframes only make getting there quicker.

mod editing;
mod history;
mod keyframes;
mod log;
mod restart;
#[cfg(test)]
pub(crate) mod tests;
mod undo;

use std::ops::RangeInclusive;
use std::sync::Arc;

pub(crate) use crate::scene::NewPane;
pub(crate) use log::{Gesture, Mark};

use crate::scene::{Scene, SkippedEvent};
use crate::traces::{Trace, Traces};
use crate::tuning::Setting;
use history::History;
use keyframes::Keyframes;
use log::{Log, Origin};

/// A replay did not give what the first run gave, so the log or the simulation is at fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the replay differs from the run at tick {0}; it goes on from the replay")]
pub(crate) struct Diverged(pub u64);

#[derive(Clone)]
pub(crate) struct Timeline {
    /// The scene now, with this tick's marks applied. Its own list of events is always empty.
    scene: Scene,
    log: Log,
    keyframes: Keyframes,
    /// The furthest tick that has been reached.
    end: u64,
    history: History,
    /// The ticks at which an undo changed the running scene without a replay. What follows one is not quite what
    /// the log gives, so it is forgotten once the run is replayed from before it.
    shortcuts: Vec<u64>,
    traces: Traces,
    /// How often [`Self::relabel`] has been called.
    relabels: u64,
    skipped: Vec<SkippedEvent>,
}

impl Timeline {
    /// Starts from a scene, whose events become the first marks.
    pub fn new(scene: Scene, budget_bytes: usize) -> Self {
        let mut timeline = Self::unstarted(scene, budget_bytes);
        timeline.start();
        timeline
    }

    /// The first half of [`Self::new`], which makes no edit. [`Self::start`] must follow. A caller
    /// that survives panics keeps the timeline in between, and so has its replay if an edit panics.
    pub fn unstarted(mut scene: Scene, budget_bytes: usize) -> Self {
        let mut log = Log::default();
        for mut event in std::mem::take(&mut scene.events) {
            event.tick = event.tick.max(scene.tick());
            log.add(Gesture::new(), Origin::Scheduled, [event]);
        }
        Self {
            keyframes: Keyframes::new(Arc::new(scene.clone()), budget_bytes),
            end: scene.tick(),
            scene,
            log,
            history: History::default(),
            shortcuts: Vec::new(),
            traces: Traces::default(),
            relabels: 0,
            skipped: Vec::new(),
        }
    }

    /// Applies the marks of the first tick to an [unstarted](Self::unstarted) timeline.
    pub fn start(&mut self) {
        self.apply_due_marks();
    }

    /// The scene now, without the events to come.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    pub fn tick(&self) -> u64 {
        self.scene.tick()
    }

    /// The tick of the start, and the furthest one reached.
    pub fn span(&self) -> (u64, u64) {
        (self.keyframes.start().tick(), self.end)
    }

    /// Every mark, in the order they apply.
    pub fn marks(&self) -> &[Mark] {
        self.log.marks()
    }

    pub fn marks_played(&self) -> usize {
        self.log.count_up_to(self.tick())
    }

    /// A number that goes up whenever the marks, the start or a label change.
    pub fn revision(&self) -> u64 {
        self.log.revision() + self.relabels
    }

    /// What the probes have read over some ticks of the run, thinned to so many stretches.
    pub fn traces(&mut self, ticks: RangeInclusive<u64>, stretches: usize) -> Vec<Trace> {
        self.traces.catch_up(&self.scene);
        self.traces.over(&self.scene, ticks, stretches)
    }

    pub fn keyframe_bytes(&self) -> usize {
        self.keyframes.bytes()
    }

    /// Sets the memory that keyframes may take.
    pub fn set_budget(&mut self, bytes: usize) {
        self.keyframes.set_budget(bytes);
    }

    /// The edits that were refused since the last call.
    pub fn take_skipped(&mut self) -> Vec<SkippedEvent> {
        std::mem::take(&mut self.skipped)
    }

    /// The starting values of the constants that set each pane apart.
    pub fn pane_settings(&self) -> Vec<Vec<Setting>> {
        let panes = &self.keyframes.start().panes;
        panes
            .iter()
            .map(|pane| pane.differing_settings().collect())
            .collect()
    }

    /// A scene that goes on from now, with the events still to come.
    pub fn to_scene(&self) -> Scene {
        let ahead = &self.marks()[self.marks_played()..];
        Scene {
            events: ahead.iter().map(|mark| mark.event.clone()).collect(),
            ..self.scene.clone()
        }
    }

    /// A scene that plays the whole run again: the start, with every event.
    pub fn to_replay(&self) -> Scene {
        Scene {
            events: self.marks().iter().map(|mark| mark.event.clone()).collect(),
            ..Scene::clone(self.keyframes.start())
        }
    }

    /// Runs one tick. The tick has run even if a divergence is reported.
    pub fn advance(&mut self) -> Result<(), Diverged> {
        self.scene.step(&mut self.skipped);
        let tick = self.tick();
        let has_diverged = self.differs_from_keyframe();
        if has_diverged {
            self.forget_after(tick - 1);
        }
        self.keyframes.offer(&self.scene);
        self.traces.after_tick(&self.scene);
        self.end = self.end.max(tick);
        self.apply_due_marks();
        if has_diverged {
            Err(Diverged(tick))
        } else {
            Ok(())
        }
    }

    /// Whether an earlier run left a keyframe at this very tick, and the scene is not the same.
    fn differs_from_keyframe(&self) -> bool {
        let keyframe = self.keyframes.before(self.tick());
        let mut panes = keyframe.panes.iter().zip(&self.scene.panes);
        keyframe.tick() == self.tick() && panes.any(|(then, now)| then.sim.hash() != now.sim.hash())
    }

    /// Gets as near to a tick as it can without running: to the last keyframe at or before it,
    /// unless the present is nearer. [`Self::advance`] does the rest.
    pub fn approach(&mut self, tick: u64) {
        self.traces.catch_up(&self.scene);
        if tick < self.tick() || self.keyframes.before(tick).tick() > self.tick() {
            self.restore_keyframe(tick);
        }
    }

    /// Makes a change that no result depends on, such as a title, at every tick at once. It is also
    /// made to the starts that undo could bring back, which may have other panes.
    pub fn relabel(&mut self, mut change: impl FnMut(&mut Scene)) {
        self.relabels += 1;
        change(&mut self.scene);
        self.keyframes.scenes_mut().for_each(&mut change);
        self.history.relabel_starts(change);
    }

    fn restore_keyframe(&mut self, tick: u64) {
        self.scene = self.keyframes.before(tick).clone();
        let restored = self.tick();
        if self.shortcuts.iter().any(|&shortcut| shortcut >= restored) {
            self.shortcuts.retain(|&shortcut| shortcut < restored);
            self.forget_after(restored);
        }
        self.apply_due_marks();
    }

    /// Applies the marks of the tick that has just been reached.
    fn apply_due_marks(&mut self) {
        let now = self.tick();
        let due = self.log.count_before(now)..self.log.count_up_to(now);
        for Mark { event, .. } in &self.log.marks()[due] {
            #[cfg(test)]
            assert!(event.edit != tests::panicking_edit(), "on purpose");
            self.scene.apply(&event.edit, event.pane, &mut self.skipped);
        }
    }

    /// Drops the keyframes and the probes' readings that lie after a tick.
    fn forget_after(&mut self, tick: u64) {
        self.keyframes.drop_after(tick);
        self.traces.drop_after(tick);
    }

    /// Forgets all that was worked out from the marks at `tick` and later, which have changed.
    fn invalidate_from(&mut self, tick: u64) {
        self.forget_after(tick);
        if tick <= self.tick() {
            self.restore_keyframe(tick);
        }
    }
}
