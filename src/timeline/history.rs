//! The undo and redo stacks. `Timeline::undo` explains how their steps are used.

use std::sync::Arc;

use super::log::{Gesture, Rollback};
use crate::scene::Scene;
use crate::sim::{Edit, Inverse};

const MAX_STEPS: usize = 1000;

#[derive(Clone, Default)]
pub(super) struct History {
    pub undo: Vec<Step>,
    pub redo: Vec<Step>,
}

/// What takes back one gesture, or one undo or redo.
#[derive(Clone)]
pub(super) struct Step {
    /// Further edits of this gesture join the step.
    pub gesture: Gesture,
    /// Restores the log. That always works, but the run has to be replayed.
    pub rollback: Rollback,
    /// The start to go back to, if the step changed the panes.
    pub old_start: Option<Arc<Scene>>,
    /// The inverses of the step's edits, in the order those were made. It is `None` once any edit
    /// has had no inverse.
    pub inverses: Option<Vec<PaneEdit>>,
}

/// An edit for one pane, or for all.
#[derive(Clone)]
pub(super) struct PaneEdit {
    pub edit: Edit,
    pub pane: Option<usize>,
}

impl PaneEdit {
    fn sets_the_same_constants(&self, other: &Self) -> bool {
        let (Edit::Set(settings), Edit::Set(others)) = (&self.edit, &other.edit) else {
            return false;
        };
        let keys = settings.iter().map(|setting| &setting.key);
        self.pane == other.pane && keys.eq(others.iter().map(|setting| &setting.key))
    }
}

impl Step {
    /// A step for edits that are about to be made.
    pub fn of_edits(gesture: Gesture, rollback: Rollback) -> Self {
        Self {
            gesture,
            rollback,
            old_start: None,
            inverses: Some(Vec::new()),
        }
    }

    /// A step that can only be taken back by restoring the log.
    pub fn of_rollback(rollback: Rollback, old_start: Option<Arc<Scene>>) -> Self {
        Self {
            gesture: Gesture::new(),
            rollback,
            old_start,
            inverses: None,
        }
    }

    /// Records how to take back one more of its edits.
    pub fn add_inverse(&mut self, inverse: Inverse, pane: Option<usize>) {
        let (Some(inverses), Inverse::Exact(edits)) = (&mut self.inverses, inverse) else {
            self.inverses = None;
            return;
        };
        for edit in edits {
            let inverse = PaneEdit { edit, pane };
            // A slider sets its constants on every frame, in one pane and in all at most. Only the
            // values that it started from matter.
            let mut latest = inverses.iter().rev().take(2);
            if !latest.any(|earlier| earlier.sets_the_same_constants(&inverse)) {
                inverses.push(inverse);
            }
        }
    }
}

impl History {
    /// Records something new that the user did, after which nothing can be redone.
    pub fn push(&mut self, step: Step) {
        self.redo.clear();
        if self.undo.len() == MAX_STEPS {
            self.undo.remove(0);
        }
        self.undo.push(step);
    }

    /// Whether more edits of a gesture would join the latest step.
    pub fn continues(&self, gesture: Gesture) -> bool {
        self.redo.is_empty() && self.undo.last().is_some_and(|step| step.gesture == gesture)
    }

    pub fn steps_mut(&mut self) -> impl Iterator<Item = &mut Step> {
        self.undo.iter_mut().chain(&mut self.redo)
    }

    /// Changes the starts that undo or redo could bring back. An index means another pane in those, so their panes
    /// keep their titles.
    pub fn relabel_starts(&mut self, mut change: impl FnMut(&mut Scene)) {
        for start in self
            .steps_mut()
            .filter_map(|step| step.old_start.as_mut().map(Arc::make_mut))
        {
            let titles: Vec<_> = start.panes.iter().map(|pane| pane.title.clone()).collect();
            change(start);
            for (pane, title) in start.panes.iter_mut().zip(titles) {
                pane.title = title;
            }
        }
    }
}
