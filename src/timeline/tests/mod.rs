//! What a timeline promises, one promise a file, and the helpers that they share.

mod model;
mod plant;
mod random_sessions;
mod replay;
mod restart;
mod undo;

use super::{Gesture, Timeline};
use crate::format::{read_edit, read_scene};
use crate::sim::{Edit, Simulation};

/// A source that feeds two drains through a tee, and a basin. Two explosions are scheduled.
const BUILD: &str = r#"{"format": 1, "entities": [
    {"kind": "source", "at": [0, 0], "rate": 900}, {"kind": "pipe", "at": [1, 0]},
    {"kind": "pipe", "at": [2, 0]}, {"kind": "pipe", "at": [2, 1]},
    {"kind": "drain", "at": [3, 0], "label": "a"}, {"kind": "drain", "at": [2, 2], "label": "b"},
    {"kind": "basin", "at": [8, 0], "size": [2, 2], "cells": 4, "amount": 60}],
  "events": [
    {"tick": 40, "explode": "biter", "at": [4, 4]},
    {"tick": 100, "explode": "grenade", "at": [2, 7]}]}"#;

const AMPLE_BYTES: usize = 512 << 20;

/// Stands in for an edit with a bug in it: a timeline panics on reaching its mark.
pub(crate) fn panicking_edit() -> Edit {
    Edit::Caption("panic".into(), 0)
}

fn open(text: &str, budget_bytes: usize) -> Timeline {
    Timeline::new(
        read_scene(text.to_owned(), &[]).unwrap().scene,
        budget_bytes,
    )
}

impl Timeline {
    /// Goes all the way to a tick. No replay on the way may diverge.
    #[track_caller]
    fn seek(&mut self, tick: u64) {
        self.approach(tick);
        while self.tick() < tick {
            self.advance().unwrap();
        }
    }

    /// Changes the timeline and comes back to the present tick, as the window does.
    #[track_caller]
    fn in_place(&mut self, change: impl FnOnce(&mut Self)) {
        let now = self.tick();
        change(self);
        self.seek(now);
    }

    /// Undoes by the shortcut if there is one.
    fn undo_soon(&mut self) {
        self.undo(0);
    }

    fn redo_soon(&mut self) {
        self.redo(0);
    }

    fn sim(&self) -> &Simulation {
        self.scene.sim()
    }

    fn hash(&self) -> u64 {
        self.sim().hash()
    }

    /// Reads an edit that is written as in a scene file.
    fn parse(&self, text: &str) -> Edit {
        read_edit(text, self.sim().fluids()).unwrap()
    }

    /// Makes edits, written as in a scene file, as one gesture that must be accepted.
    #[track_caller]
    fn make(&mut self, edits: &[&str]) -> Gesture {
        let gesture = Gesture::new();
        let edits = edits.iter().map(|text| self.parse(text)).collect();
        self.edit_all(gesture, edits, None).unwrap();
        gesture
    }
}
