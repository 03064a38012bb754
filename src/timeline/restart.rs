//! Going back to the start, with the user's drawing in place or to be replayed.
//!
//! A restart only moves the marks of the drawing to the first tick. They stay marks, so it is no step of undo, and
//! undo goes on taking back one gesture after another.

use std::sync::Arc;

use super::Timeline;
use super::log::Mark;
use crate::scene::Scene;
use crate::sim::{Edit, Event};

impl Timeline {
    /// Goes back to the start, with all that the user has built and tuned in place and its pipes empty. Other marks
    /// keep their ticks.
    pub fn restart(&mut self) {
        let revision = self.revision();
        if self.keyframes.start().tick() > 0 {
            self.empty_the_start();
        }
        let mut trial = Scene::clone(self.keyframes.start());
        let mut fits = |event: &Event| {
            trial
                .apply(&event.edit, event.pane, &mut Vec::new())
                .is_some()
        };
        self.log.retime(|mark| {
            if mark.event.tick == 0 {
                fits(&mark.event);
                return false;
            }
            // What does not fit the start, such as a pipe built in a crater, stays at its tick.
            move_to_start_if(mark, &mut fits)
        });
        self.retime_history(|mark| move_to_start_if(mark, |_| true));
        self.go_to_start(revision);
    }

    /// Goes back to the start, with each gesture of the drawing at the tick that it was made.
    pub fn replay_drawing(&mut self) {
        let revision = self.revision();
        self.log.retime(move_back);
        self.retime_history(move_back);
        self.go_to_start(revision);
    }

    /// The document: the build as a restart gives it, with the marks that happen at set times as its events.
    pub fn to_build(&self) -> Scene {
        let mut restarted = self.clone();
        restarted.restart();
        let mut scene = restarted.to_replay();
        // A file lists one build for all panes, so an edit to one pane's build has to stay an event.
        let is_of_build = |event: &mut Event| {
            let is_for_all = event.pane.is_none() || matches!(event.edit, Edit::Set(_));
            event.tick == 0 && event.edit.is_setup() && is_for_all
        };
        while let Some(event) = scene.events.pop_front_if(is_of_build) {
            scene.apply(&event.edit, event.pane, &mut Vec::new());
        }
        scene
    }

    /// A scene that was saved as it ran starts with fluid all over it.
    fn empty_the_start(&mut self) {
        self.keyframes
            .replace_start(Arc::new(self.keyframes.start().emptied()));
        for start in self
            .history
            .steps_mut()
            .filter_map(|step| step.old_start.as_mut())
        {
            *start = Arc::new(start.emptied());
        }
        self.relabels += 1;
    }

    /// Moves the marks that undo or redo could bring back. No inverse can be trusted once marks have moved.
    fn retime_history(&mut self, mut change: impl FnMut(&mut Mark) -> bool) {
        for step in self.history.steps_mut() {
            step.inverses = None;
            for mark in &mut step.rollback.removed {
                change(mark);
            }
        }
    }

    /// The run so far is kept unless the timeline has changed since it had this revision.
    fn go_to_start(&mut self, revision: u64) {
        if self.revision() == revision {
            self.approach(0);
        } else {
            self.end = self.keyframes.start().tick();
            self.invalidate_from(0);
        }
    }
}

/// Returns whether the mark was moved, which it is if it is part of the drawing and `fits` there.
fn move_to_start_if(mark: &mut Mark, mut fits: impl FnMut(&Event) -> bool) -> bool {
    if !mark.is_drawing() || mark.event.tick == 0 {
        return false;
    }
    let mut event = Event {
        tick: 0,
        ..mark.event.clone()
    };
    // A selection that was turned was built again with all that had flowed into it.
    if let Edit::Place(def) = &mut event.edit
        && !def.entity.kind().look.stores()
    {
        def.amount = 0.0;
    }
    if !fits(&event) {
        return false;
    }
    mark.as_drawn = Some(Box::new(std::mem::replace(&mut mark.event, event)));
    true
}

/// Returns whether the mark was moved. It stays with its pane, which a split may have renumbered.
fn move_back(mark: &mut Mark) -> bool {
    let Some(drawn) = mark.as_drawn.take() else {
        return false;
    };
    mark.event = Event {
        pane: mark.event.pane,
        ..*drawn
    };
    true
}
