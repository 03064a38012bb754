//! Going back to the start, with the user's drawing in place or to be replayed.
//!
//! A restart only moves the marks of the drawing to the first tick. They stay marks, so it is no step of undo, and
//! undo goes on taking back one gesture after another.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Timeline;
use super::history::Step;
use super::log::Mark;
use crate::geometry::{Area, Tile};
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
        // What does not fit the start, such as a pipe built in a crater, stays at its tick. So must all that is done to its
        // tiles afterwards.
        let mut late_tiles = FxHashSet::default();
        self.log.retime(|mark| {
            let is_late = tiles_of(&mark.event.edit).any(|tile| late_tiles.contains(&tile));
            let mut fits = |event: &Event| {
                trial
                    .apply(&event.edit, event.pane, &mut Vec::new())
                    .is_some()
            };
            if mark.event.tick == 0 {
                fits(&mark.event);
                return false;
            }
            let is_moved = !is_late && move_to_start_if(mark, fits);
            if !is_moved && mark.is_drawing() {
                late_tiles.extend(tiles_of(&mark.event.edit));
            }
            is_moved
        });
        let has_blast = self
            .marks()
            .iter()
            .any(|mark| matches!(mark.event.edit, Edit::Explode(..)));
        let is_in_crater = |event: &Event| {
            has_blast
                && matches!(&event.edit, Edit::Place(def) if trial.sim().world().blocker(def.entity.footprint()).is_some())
        };
        self.retime_history(|mark| move_to_start_if(mark, |event| !is_in_crater(event)));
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
        let mut direction = Vec::new();
        while let Some(event) = scene.events.pop_front_if(|event| {
            is_of_build(event) || (event.tick == 0 && event.edit.is_direction())
        }) {
            if event.edit.is_direction() {
                direction.push(event);
            } else {
                scene.apply(&event.edit, event.pane, &mut Vec::new());
            }
        }
        for event in direction.into_iter().rev() {
            scene.events.push_front(event);
        }
        scene
    }

    /// A scene that was saved as it ran starts with fluid all over it. Nothing else holds that moment, so this is a step
    /// of undo.
    fn empty_the_start(&mut self) {
        let saved = self
            .keyframes
            .replace_start(Arc::new(self.keyframes.start().emptied()));
        self.history
            .push(Step::of_rollback(self.log.checkpoint(), Some(saved)));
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

/// The tiles that an edit builds on, or by which it names an entity.
fn tiles_of(edit: &Edit) -> impl Iterator<Item = Tile> + use<> {
    let area = if let Edit::Remove(tile) = edit {
        Some(Area::from(*tile))
    } else {
        edit.place()
    };
    area.into_iter().flat_map(|Area { min, max }| {
        (min.y..=max.y).flat_map(move |y| (min.x..=max.x).map(move |x| Tile::new(x, y)))
    })
}
