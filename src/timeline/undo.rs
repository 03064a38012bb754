//! Undo and redo.
//!
//! Both put the log back to what it was, so what has been undone is never saved or replayed. The run is then
//! replayed from before the step, and is as if the step had never been.
//!
//! Where that replay would be long there is a shortcut: the step's inverse edits are made to the running scene,
//! which goes on with whatever has flowed meanwhile. It is taken only where it is sure to give the same build:
//!
//! - every edit of the step has an exact [`Inverse`](crate::sim::Inverse);
//! - the step is the last thing to have happened, and none of it is still ahead;
//! - every pane accepts every inverse.
//!
//! So undo never fails and is never partial, wherever in time the user has gone since. Redo is the
//! undo of an undo, and works in the same way.

use super::Timeline;
use super::history::{PaneEdit, Step};
use super::log::Gesture;

impl Timeline {
    pub fn can_undo(&self) -> bool {
        !self.history.undo.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.history.redo.is_empty()
    }

    /// Takes back the last thing that the user did. This may go back to a keyframe, but by more than
    /// `max_replay_ticks` only if there is no shortcut.
    pub fn undo(&mut self, max_replay_ticks: u64) {
        if let Some(step) = self.history.undo.pop() {
            let opposite = self.take_back(step, max_replay_ticks);
            self.history.redo.push(opposite);
        }
    }

    /// Takes back the last undo, as [`Self::undo`] does.
    pub fn redo(&mut self, max_replay_ticks: u64) {
        if let Some(step) = self.history.redo.pop() {
            let opposite = self.take_back(step, max_replay_ticks);
            self.history.undo.push(opposite);
        }
    }

    /// Returns the step that takes this one back in turn.
    fn take_back(&mut self, step: Step, max_replay_ticks: u64) -> Step {
        let now = self.tick();
        let first_tick = self.log.first_tick_if_latest(&step.rollback, now);
        if let Some(first_tick) = first_tick
            && now - self.keyframes.before(first_tick).tick() >= max_replay_ticks
            && let Some(mut opposite) = self.try_inverses(&step)
        {
            (opposite.rollback, _) = self.log.roll_back(step.rollback);
            self.keyframes.drop_after(first_tick);
            self.traces.drop_after(now);
            self.shortcuts.push(now);
            return opposite;
        }
        self.roll_back(step)
    }

    /// Makes a step's inverses to the running scene, and returns a step with their inverses in turn.
    ///
    /// A refusal may leave some of them made. That does no harm: they are not in the log,
    /// and the rollback that follows goes back to a keyframe from before the step.
    fn try_inverses(&mut self, step: &Step) -> Option<Step> {
        let inverses = step
            .inverses
            .as_ref()
            .filter(|inverses| !inverses.is_empty())?;
        let mut opposite = Step::of_edits(Gesture::new(), self.log.checkpoint());
        let mut skipped = Vec::new();
        for PaneEdit { edit, pane } in inverses.iter().rev() {
            let inverse = self.scene.apply(edit, *pane, &mut skipped)?;
            if !skipped.is_empty() {
                return None;
            }
            opposite.add_inverse(inverse, *pane);
        }
        Some(opposite)
    }

    fn roll_back(&mut self, step: Step) -> Step {
        let (opposite, first_changed_tick) = self.log.roll_back(step.rollback);
        let replaced_start = step
            .old_start
            .map(|start| self.keyframes.replace_start(start));
        if replaced_start.is_some() {
            self.invalidate_from(0);
        } else if let Some(tick) = first_changed_tick {
            self.invalidate_from(tick);
        }
        Step::of_rollback(opposite, replaced_start)
    }
}
