//! The edit log: every event of a run, past and future, in the order they apply.

use std::sync::atomic::{AtomicU64, Ordering};

use rustc_hash::FxHashSet;

use crate::sim::{Edit, Event};

/// Names edits that belong together, such as one drag. They are undone, moved and deleted as one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Gesture(u64);

impl Gesture {
    pub fn new() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// Numbers the marks in the order they were added to the log, whatever their ticks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Serial(u64);

/// An event on the timeline.
#[derive(Clone, Debug)]
pub(crate) struct Mark {
    pub gesture: Gesture,
    pub event: Event,
    pub(super) origin: Origin,
    /// The event as the user made it, if a restart has moved it to the start.
    pub(super) as_drawn: Option<Box<Event>>,
    serial: Serial,
}

/// How a mark came to be on the timeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Origin {
    /// It was read from the scene's file, scheduled, or moved to its tick.
    Scheduled,
    /// The user made it as the scene ran.
    Live,
}

impl Mark {
    fn sort_key(&self) -> (u64, Serial) {
        (self.event.tick, self.serial)
    }

    /// A cue changes nothing in the run, so no change to one calls for a replay.
    pub(super) fn is_cue(&self) -> bool {
        matches!(self.event.edit, Edit::Cue(_))
    }

    /// Whether it is part of the drawing: what the user built or tuned, as opposed to what happens at a set time.
    pub fn is_drawing(&self) -> bool {
        self.origin == Origin::Live && self.event.edit.is_setup()
    }
}

/// The way from the log as it is back to the log as it was.
#[derive(Clone, Debug)]
pub(super) struct Rollback {
    /// Every mark from this serial on is to go.
    pub since: Serial,
    /// Older marks that are to go as well, because a rollback brought them back or a split
    /// renumbered their pane.
    revived: Vec<Serial>,
    /// The marks that have been taken out since, and are to come back.
    pub removed: Vec<Mark>,
}

#[derive(Clone, Default)]
pub(super) struct Log {
    /// Sorted by tick, and within a tick by serial.
    marks: Vec<Mark>,
    next_serial: Serial,
    /// Goes up whenever the marks change.
    revision: u64,
}

impl Log {
    pub fn marks(&self) -> &[Mark] {
        &self.marks
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn made_since(&self, serial: Serial) -> impl Iterator<Item = &Mark> {
        self.marks.iter().filter(move |mark| mark.serial >= serial)
    }

    /// How many marks lie before a tick.
    pub fn count_before(&self, tick: u64) -> usize {
        self.marks.partition_point(|mark| mark.event.tick < tick)
    }

    /// How many marks lie at or before a tick.
    pub fn count_up_to(&self, tick: u64) -> usize {
        self.marks.partition_point(|mark| mark.event.tick <= tick)
    }

    /// Adds events, each after the marks that its tick already has.
    pub fn add(
        &mut self,
        gesture: Gesture,
        origin: Origin,
        events: impl IntoIterator<Item = Event>,
    ) {
        let old_len = self.marks.len();
        for event in events {
            self.marks.push(Mark {
                gesture,
                event,
                origin,
                as_drawn: None,
                serial: self.next_serial,
            });
            self.next_serial.0 += 1;
        }
        self.sort_from(old_len);
    }

    /// Merges in the marks that were appended from an index on.
    fn sort_from(&mut self, index: usize) {
        // Nearly always they belong at the end, and the rest of the log need not be looked at.
        if !self.marks[index.saturating_sub(1)..].is_sorted_by_key(Mark::sort_key) {
            self.marks.sort_by_key(Mark::sort_key);
        }
        self.revision += 1;
    }

    /// Takes out the marks that `is_unwanted` picks, and returns them.
    pub fn remove(&mut self, mut is_unwanted: impl FnMut(&Mark) -> bool) -> Vec<Mark> {
        let removed: Vec<Mark> = self
            .marks
            .extract_if(.., |mark| is_unwanted(mark))
            .collect();
        if !removed.is_empty() {
            self.revision += 1;
        }
        removed
    }

    /// Lets `change` move each mark, in the order that they were made. It returns whether it did.
    pub fn retime(&mut self, mut change: impl FnMut(&mut Mark) -> bool) {
        self.marks.sort_by_key(|mark| mark.serial);
        let mut any_moved = false;
        for mark in &mut self.marks {
            any_moved |= change(mark);
        }
        self.marks.sort_by_key(Mark::sort_key);
        self.revision += u64::from(any_moved);
    }

    /// Gives each mark that is for one pane the index that `new_index` returns, and drops it if there
    /// is none. Returns the way back.
    pub fn renumber_panes(&mut self, new_index: impl Fn(usize) -> Option<usize>) -> Rollback {
        let mut rollback = self.checkpoint();
        self.revision += 1;
        self.marks.retain_mut(|mark| {
            let Some(old_index) = mark.event.pane else {
                return true;
            };
            rollback.removed.push(mark.clone());
            mark.event.pane = new_index(old_index);
            let is_kept = mark.event.pane.is_some();
            if is_kept {
                rollback.revived.push(mark.serial);
            }
            is_kept
        });
        rollback
    }

    /// If all that a rollback would take out or bring back lies by the tick `now`, and after every other mark
    /// that has played, returns the tick of the first.
    pub fn first_tick_if_latest(&self, rollback: &Rollback, now: u64) -> Option<u64> {
        let revived: FxHashSet<Serial> = rollback.revived.iter().copied().collect();
        let goes = |mark: &&Mark| mark.serial >= rollback.since || revived.contains(&mark.serial);
        let changed = self
            .marks
            .iter()
            .filter(goes)
            .chain(&rollback.removed)
            .map(Mark::sort_key);
        let first = changed.clone().min()?;
        let (last_tick, _) = changed.max()?;
        let last_other = self.marks[..self.count_up_to(now)]
            .iter()
            .rfind(|mark| !goes(mark));
        (last_tick <= now && last_other.is_none_or(|other| other.sort_key() < first))
            .then_some(first.0)
    }

    /// A rollback to the log as it is now. Marks that are then removed must be handed to it.
    pub fn checkpoint(&self) -> Rollback {
        Rollback {
            since: self.next_serial,
            revived: Vec::new(),
            removed: Vec::new(),
        }
    }

    /// Puts the log back as it was. Returns the rollback that undoes this one, and the first tick
    /// from which the run changes, if it does.
    pub fn roll_back(&mut self, rollback: Rollback) -> (Rollback, Option<u64>) {
        let revived: FxHashSet<Serial> = rollback.revived.into_iter().collect();
        let opposite = Rollback {
            since: self.next_serial,
            revived: rollback.removed.iter().map(|mark| mark.serial).collect(),
            removed: self
                .remove(|mark| mark.serial >= rollback.since || revived.contains(&mark.serial)),
        };
        let changed = opposite.removed.iter().chain(&rollback.removed);
        let first_changed_tick = changed
            .filter(|mark| !mark.is_cue())
            .map(|mark| mark.event.tick)
            .min();
        let old_len = self.marks.len();
        self.marks.extend(rollback.removed);
        self.sort_from(old_len);
        (opposite, first_changed_tick)
    }

    /// Lets a test corrupt the log.
    #[cfg(test)]
    pub fn marks_mut(&mut self) -> &mut [Mark] {
        &mut self.marks
    }
}
