//! The ways in which the user changes a timeline. Each is one step of undo.
//!
//! A change before the present tick makes the timeline go back to a keyframe. It is for the caller
//! to seek forward again, since that may take long.

use std::sync::Arc;

use super::Timeline;
use super::history::Step;
use super::log::{Gesture, Mark, Origin, Rollback};
use crate::scene::{NewPane, Scene};
use crate::sim::{Edit, EditError, Event, Inverse};

impl Timeline {
    /// Makes an edit now. If it is refused, [`Self::take_skipped`] says why. Later marks stay, and
    /// will apply to what it leaves.
    pub fn edit(&mut self, gesture: Gesture, edit: Edit, pane: Option<usize>) {
        if let Some(inverse) = self.scene.apply(&edit, pane, &mut self.skipped) {
            self.record_edits(gesture, vec![edit], vec![inverse], pane);
        }
    }

    /// Makes all of the edits now, or none of them. They are tried on a copy of the scene, which is
    /// slow for a very large one.
    pub fn edit_all(
        &mut self,
        gesture: Gesture,
        edits: Vec<Edit>,
        pane: Option<usize>,
    ) -> Result<(), EditError> {
        // One edit to one pane is whole or refused by itself.
        let needs_copy = edits.len() > 1 || self.scene.panes.len() > 1;
        let mut trial = needs_copy.then(|| self.scene.clone());
        let scene = trial.as_mut().unwrap_or(&mut self.scene);
        let mut inverses = Vec::new();
        for edit in &edits {
            inverses.push(apply_or_refuse(scene, edit, pane)?);
        }
        if let Some(trial) = trial {
            self.scene = trial;
        }
        self.record_edits(gesture, edits, inverses, pane);
        Ok(())
    }

    /// Puts edits that have just been made into the log and the history, but for those that
    /// changed nothing.
    fn record_edits(
        &mut self,
        gesture: Gesture,
        edits: Vec<Edit>,
        inverses: Vec<Inverse>,
        pane: Option<usize>,
    ) {
        let made = edits.into_iter().zip(inverses);
        let (edits, inverses): (Vec<Edit>, Vec<Inverse>) = made
            .filter(|(edit, inverse)| !changed_nothing(edit, inverse))
            .unzip();
        if edits.is_empty() {
            return;
        }
        let tick = self.tick();
        if !self.history.continues(gesture) {
            self.history
                .push(Step::of_edits(gesture, self.log.checkpoint()));
        }
        if let Some(step) = self.history.undo.last_mut() {
            for inverse in inverses {
                step.add_inverse(inverse, pane);
            }
        }
        let events = edits.into_iter().map(|edit| Event { tick, edit, pane });
        self.log.add(gesture, Origin::Live, events);
        self.forget_after(tick);
    }

    /// Records a change to the log as a step of undo, and drops what it has made untrue.
    fn end_change(&mut self, rollback: Rollback, tick: u64) {
        let added = self.log.made_since(rollback.since);
        let is_only_cues = added.chain(&rollback.removed).all(Mark::is_cue);
        self.history.push(Step::of_rollback(rollback, None));
        if !is_only_cues {
            self.invalidate_from(tick);
        }
    }

    /// Adds edits at any tick, ahead or past, as one gesture.
    pub fn schedule_all(&mut self, tick: u64, edits: Vec<Edit>) {
        if edits.is_empty() {
            return;
        }
        let tick = tick.max(self.keyframes.start().tick());
        let rollback = self.log.checkpoint();
        let events = edits.into_iter().map(|edit| Event {
            tick,
            edit,
            pane: None,
        });
        self.log.add(Gesture::new(), Origin::Scheduled, events);
        self.end_change(rollback, tick);
    }

    /// Moves a gesture's marks so that the first is at the tick `to`.
    pub fn move_marks(&mut self, gesture: Gesture, to: u64) {
        let marks = self.log.remove(|mark| mark.gesture == gesture);
        let Some(from) = marks.first().map(|mark| mark.event.tick) else {
            return;
        };
        let to = to.max(self.keyframes.start().tick());
        let mut rollback = self.log.checkpoint();
        let moved = marks.iter().map(|Mark { event, .. }| Event {
            tick: (event.tick - from).saturating_add(to),
            ..event.clone()
        });
        self.log.add(gesture, Origin::Scheduled, moved);
        rollback.removed.extend(marks);
        self.end_change(rollback, from.min(to));
    }

    /// Makes a gesture of one mark do something else, at the same tick.
    pub fn replace_mark(&mut self, gesture: Gesture, edit: Edit) {
        let marks = self.log.remove(|mark| mark.gesture == gesture);
        let Some(first) = marks.first() else {
            return;
        };
        let event = Event {
            edit,
            ..first.event.clone()
        };
        let tick = event.tick;
        let mut rollback = self.log.checkpoint();
        self.log.add(gesture, Origin::Scheduled, [event]);
        rollback.removed.extend(marks);
        self.end_change(rollback, tick);
    }

    pub fn delete_marks(&mut self, gesture: Gesture) {
        let marks = self.log.remove(|mark| mark.gesture == gesture);
        let Some(from) = marks.first().map(|mark| mark.event.tick) else {
            return;
        };
        let mut rollback = self.log.checkpoint();
        rollback.removed.extend(marks);
        self.end_change(rollback, from);
    }

    /// Deletes every mark after the present tick, and ends the timeline here.
    pub fn discard_future(&mut self) {
        let now = self.tick();
        self.end = now;
        self.forget_after(now);
        let mut rollback = self.log.checkpoint();
        rollback.removed = self.log.remove(|mark| mark.event.tick > now);
        if !rollback.removed.is_empty() {
            self.end_change(rollback, now + 1);
        }
    }

    /// Runs again from the start in other panes. The marks that are for one pane follow it, or go
    /// with it.
    pub fn split(&mut self, panes: &[NewPane]) {
        self.replace_panes(panes);
        self.invalidate_from(0);
    }

    /// Splits a scene of one pane in two, and makes edits in the second at the present tick. It is
    /// one step of undo.
    pub fn split_before_and_after(&mut self, edits: Vec<Edit>) {
        let tick = self.tick();
        self.replace_panes(
            &[(Some(0), "Before"), (None, "After")].map(|(was, title)| NewPane {
                was,
                title: Some(title.to_owned()),
                ..NewPane::default()
            }),
        );
        // The split's rollback takes back every mark that is made after it, so these too.
        let events = edits.into_iter().map(|edit| Event {
            tick,
            edit,
            pane: Some(1),
        });
        self.log.add(Gesture::new(), Origin::Live, events);
        self.invalidate_from(0);
    }

    fn replace_panes(&mut self, panes: &[NewPane]) {
        let mut start = Scene::clone(self.keyframes.start());
        start.split(panes);
        let old_start = self.keyframes.replace_start(Arc::new(start));
        let new_index = |old_index| panes.iter().position(|new| new.was == Some(old_index));
        let rollback = self.log.renumber_panes(new_index);
        self.history
            .push(Step::of_rollback(rollback, Some(old_start)));
    }
}

/// Whether an edit that has been made left the scene as it was.
fn changed_nothing(edit: &Edit, inverse: &Inverse) -> bool {
    let Inverse::Exact(undoing) = inverse else {
        return false;
    };
    // These two only store a value. A change of fields may also refill or replan its entity.
    let only_stores = matches!(edit, Edit::Set(_) | Edit::Note(..));
    undoing.is_empty() || (only_stores && undoing == std::slice::from_ref(edit))
}

/// Makes an edit in every pane that it is for, or fails with the first refusal.
///
/// Blasts can leave panes with different entities. A pane in which the entity is already gone is no
/// reason to refuse, or the user could never remove it from the others.
fn apply_or_refuse(
    scene: &mut Scene,
    edit: &Edit,
    pane: Option<usize>,
) -> Result<Inverse, EditError> {
    let mut skipped = Vec::new();
    let inverse = scene.apply(edit, pane, &mut skipped);
    let is_forgiven =
        |error: &EditError| inverse.is_some() && matches!(error, EditError::Nothing(_));
    match skipped
        .into_iter()
        .map(|skipped| skipped.error)
        .find(|error| !is_forgiven(error))
    {
        Some(error) => Err(error),
        None => Ok(inverse.unwrap_or(Inverse::None)),
    }
}
