//! Whatever the user does, in whatever order, the build is what a stack of copies says it is.
//!
//! The build that is compared is the final one: the one that stands once every mark has applied.

use std::cell::RefCell;
use std::collections::HashSet;

use glam::Vec2;
use proptest::prelude::{Just, Strategy, any};
use proptest::prop_oneof;
use proptest::sample::select;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use strum::VariantArray;

use super::model::{Build, Model};
use super::open;
use crate::catalogue::{BiterSize, FluidId, Fluids, ModelId};
use crate::cue::Cue;
use crate::format::{read_scene, to_text};
use crate::geometry::{Area, Direction, Tile};
use crate::pipes::Solver;
use crate::scene::Scene;
use crate::sim::tests::random::{Dice, seeds};
use crate::sim::{BasinEdit, Edit, EditKind, Event, Explosion};
use crate::timeline::{Gesture, Timeline};
use crate::tuning::{Choice, Setting, pipes};
use crate::world::{Connector, Entity, EntityDef, Field, Wire, WireColour};

/// Explosions throw few particles here, to keep the test quick.
const START: &str = r#"{"format": 1,
  "set": {"biter.count": 1, "spawner.count": 1, "grenade.count": 1, "nuke.count": 1,
          "debris.count": 1, "spray.count": 1},
  "entities": [
    {"kind": "source", "at": [0, 0], "fluid": "water"}, {"kind": "pipe", "at": [1, 0]},
    {"kind": "pipe", "at": [2, 0]}, {"kind": "tank", "at": [3, 0], "amount": 900},
    {"kind": "source", "at": [0, 4], "fluid": "water", "rate": 0}, {"kind": "pipe", "at": [1, 4]},
    {"kind": "basin", "at": [7, 4], "size": [2, 2], "cells": 2, "fluid": "water", "amount": 8}],
  "wires": [{"colour": "red", "from": [2, 0], "to": [3, 0]}],
  "notes": [{"at": [2, 2], "text": "first"}], "scenery": [[1, 1, 2, 2]]}"#;
const BASIN: Tile = Tile::new(7, 4);
/// Room for a few keyframes, so that long sessions thin them out.
const BUDGET_BYTES: usize = 200_000;

#[derive(Clone, Debug)]
enum Action {
    /// A gesture after all that has happened so far. Each seed makes one edit.
    EditAtEnd(Vec<u64>),
    /// A gesture at whatever tick is shown, perhaps before other marks.
    EditHere(Vec<u64>),
    Schedule {
        seed: u64,
        tick: u64,
    },
    MoveMark {
        index: usize,
        tick: u64,
    },
    DeleteMark {
        index: usize,
    },
    DiscardFuture,
    Run {
        ticks: u64,
    },
    /// Goes to so many percent of the furthest tick reached.
    Seek {
        percent: u64,
    },
    /// With 0 it takes the shortcut if there is one.
    Undo {
        max_replay_ticks: u64,
    },
    Redo {
        max_replay_ticks: u64,
    },
}

struct Session<'a> {
    timeline: Timeline,
    model: Model,
    fluids: Vec<FluidId>,
    /// Every kind of edit that was accepted, over all sessions.
    kinds_made: &'a RefCell<HashSet<EditKind>>,
}

fn random_tile(dice: &mut Dice) -> Tile {
    Tile::new(dice.below(10) as i32, dice.below(7) as i32)
}

/// Runs on until every mark has applied and every blast has spread.
fn run_to_end(timeline: &mut Timeline) {
    let last_mark = timeline.marks().last().map_or(0, |mark| mark.event.tick);
    timeline.seek(timeline.tick().max(last_mark));
    while timeline.sim().combat().is_blast_spreading() {
        timeline.seek(timeline.tick() + 1);
    }
}

impl Session<'_> {
    fn final_build(&self) -> Build {
        let mut timeline = self.timeline.clone();
        run_to_end(&mut timeline);
        timeline.sim().assert_sound("at the end");
        Build::of(timeline.sim())
    }

    fn random_entity(&self, dice: &mut Dice) -> EntityDef {
        let mut kinds = vec![
            "pipe",
            "pipe",
            "pipe",
            "underground",
            "pump",
            "tank",
            "source",
            "drain",
        ];
        // A boiler makes steam, so it has no place in a session with only water.
        if self.fluids.len() > 1 {
            kinds.push("boiler");
        }
        let model = ModelId::named(dice.pick(&kinds));
        let mut def = EntityDef::empty(Entity::new(
            model,
            random_tile(dice),
            dice.pick(Direction::VARIANTS),
        ));
        if def.entity.lacks_its_fluid() {
            def.set(Field::Fluid(Some(dice.pick(&self.fluids))))
                .unwrap();
        }
        def
    }

    fn random_field(&self, dice: &mut Dice) -> Field {
        match dice.below(7) {
            0 => Field::On(dice.below(2) == 0),
            1 | 2 => Field::Fluid(Some(dice.pick(&self.fluids))),
            3 => Field::Facing(dice.pick(Direction::VARIANTS)),
            4 => Field::Amount(dice.pick(&[0.0, 12.0])),
            5 => Field::Volume(dice.pick(&[None, Some(5.0), Some(300.0)])),
            _ => Field::Label(dice.pick(&[None, Some("a".into()), Some("b".into())])),
        }
    }

    fn random_edit(&self, seed: u64) -> Edit {
        let dice = &mut Dice::new(seed);
        let build = &self.model.build;
        let any_entity = |dice: &mut Dice| {
            if build.entities.is_empty() {
                random_tile(dice)
            } else {
                dice.pick(&build.entities).at
            }
        };
        let target = any_entity(dice);
        let area = Area::between(random_tile(dice), random_tile(dice));
        // Building and changing come up most often, as they do in use.
        let common = [EditKind::Place, EditKind::Change].repeat(4);
        match dice.pick(&[EditKind::VARIANTS, &common].concat()) {
            EditKind::Place => Edit::Place(self.random_entity(dice)),
            EditKind::Remove => Edit::Remove(target),
            EditKind::Change => Edit::Change(target, vec![self.random_field(dice)]),
            EditKind::Reorder => Edit::Reorder(vec![(target, None)]),
            EditKind::Flush => Edit::Flush(target),
            EditKind::Set if dice.below(2) == 0 => {
                Edit::Set(vec![Choice::setting(dice.pick(Solver::VARIANTS))])
            }
            EditKind::Set => Edit::Set(vec![Setting::new(
                &pipes::PIPE_VOLUME,
                dice.pick(&[10.0, 200.0]),
            )]),
            EditKind::Explode => Edit::Explode(
                dice.pick(Explosion::VARIANTS),
                target.offset(-5, 0).centre(),
            ),
            EditKind::Spawn => Edit::Spawn(dice.pick(BiterSize::VARIANTS), area.centre()),
            EditKind::Clear => Edit::Clear(area),
            EditKind::Basin => {
                let stir = BasinEdit::Stir {
                    centre: Vec2::splat(2.0),
                    radius: 2.0,
                    velocity: Vec2::X,
                };
                Edit::Basin(
                    BASIN,
                    dice.pick(&[
                        BasinEdit::Pour([0, 0, 1, 1]),
                        BasinEdit::Scoop([0, 3, 2, 1]),
                        stir,
                    ]),
                )
            }
            EditKind::Caption => Edit::Caption("words".into(), 30),
            EditKind::Cue => Edit::Cue(Cue::Camera { area, ticks: 30 }),
            EditKind::Note => Edit::Note(
                Tile::new(2, dice.below(3) as i32),
                dice.pick(&["", "one", "two"]).into(),
            ),
            EditKind::Scenery => Edit::Scenery(vec![area.into()]),
            EditKind::Demolish => Edit::Demolish(Vec::from_iter(build.scenery.first().cloned())),
            EditKind::Wire => Edit::Wire(vec![Wire {
                from: Connector::main(target),
                colour: dice.pick(&WireColour::CIRCUIT),
                to: Connector::main(any_entity(dice)),
            }]),
            EditKind::Unwire => Edit::Unwire(Vec::from_iter(build.wires.last().copied())),
        }
    }

    /// Each edit comes back from a file as it went.
    fn assert_can_be_saved(edits: &[Edit]) {
        let mut scene = Scene::default();
        scene.events.extend(edits.iter().map(|edit| Event {
            tick: 0,
            edit: edit.clone(),
            pane: None,
        }));
        assert_eq!(
            read_scene(to_text(&scene), &[]).unwrap().scene.events,
            scene.events
        );
    }

    /// Returns the edits if they were made and changed something.
    fn try_gesture(&mut self, seeds: &[u64]) -> Option<Vec<Edit>> {
        let edits: Vec<Edit> = seeds.iter().map(|&seed| self.random_edit(seed)).collect();
        Self::assert_can_be_saved(&edits);
        let revision = self.timeline.revision();
        self.timeline
            .edit_all(Gesture::new(), edits.clone(), None)
            .ok()?;
        self.kinds_made
            .borrow_mut()
            .extend(edits.iter().map(EditKind::from));
        (self.timeline.revision() != revision).then_some(edits)
    }

    /// Here the model works out the new build by itself.
    fn edit_at_end(&mut self, seeds: &[u64]) {
        run_to_end(&mut self.timeline);
        let Some(mut edits) = self.try_gesture(seeds) else {
            return;
        };
        // A blast does its damage in the ticks that follow, and so after the other edits.
        edits.sort_by_key(|edit| matches!(edit, Edit::Explode(..)));
        let outcome = self.final_build();
        let mut build = self.model.build.clone();
        for edit in &edits {
            assert!(
                build.apply(edit, &outcome).is_some(),
                "{edit:?} should have been refused"
            );
        }
        self.model.push(build);
    }

    /// The model cannot say what a change to the past leads to. It takes the outcome as given, and
    /// holds undo and redo to it.
    fn rewrite(&mut self, change: impl FnOnce(&mut Timeline)) {
        self.timeline.in_place(change);
        self.model.push(self.final_build());
    }

    fn gesture_of_mark(&self, index: usize) -> Option<Gesture> {
        let marks = self.timeline.marks();
        Some(marks.get(index % marks.len().max(1))?.gesture)
    }

    fn perform(&mut self, action: &Action) {
        let now = self.timeline.tick();
        match *action {
            Action::EditAtEnd(ref seeds) => self.edit_at_end(seeds),
            Action::EditHere(ref seeds) => {
                if self.try_gesture(seeds).is_some() {
                    self.model.push(self.final_build());
                }
            }
            Action::Schedule { seed, tick } => {
                let edit = self.random_edit(seed);
                self.rewrite(|timeline| timeline.schedule_all(tick, vec![edit]));
            }
            Action::MoveMark { index, tick } => {
                if let Some(gesture) = self.gesture_of_mark(index) {
                    self.rewrite(|timeline| timeline.move_marks(gesture, tick));
                }
            }
            Action::DeleteMark { index } => {
                if let Some(gesture) = self.gesture_of_mark(index) {
                    self.rewrite(|timeline| timeline.delete_marks(gesture));
                }
            }
            Action::DiscardFuture => {
                if !self.timeline.to_scene().events.is_empty() {
                    self.rewrite(Timeline::discard_future);
                }
            }

            Action::Run { ticks } => self.timeline.seek(now + ticks),
            Action::Seek { percent } => {
                let (_, end) = self.timeline.span();
                self.timeline.seek(end * percent / 100);
            }
            Action::Undo { max_replay_ticks } => {
                self.timeline
                    .in_place(|timeline| timeline.undo(max_replay_ticks));
                self.model.undo();
            }
            Action::Redo { max_replay_ticks } => {
                self.timeline
                    .in_place(|timeline| timeline.redo(max_replay_ticks));
                self.model.redo();
            }
        }
    }

    fn assert_as_the_model_says(&self, action: &Action) {
        assert_eq!(self.final_build(), self.model.build, "after {action:?}");
        assert_eq!(self.timeline.can_undo(), !self.model.undo.is_empty());
        assert_eq!(self.timeline.can_redo(), !self.model.redo.is_empty());
    }
}

fn gesture_seeds() -> impl Strategy<Value = Vec<u64>> {
    proptest::collection::vec(any::<u64>(), 1..=3)
}

fn moving_and_undoing(patience: &'static [u64]) -> impl Strategy<Value = Action> {
    prop_oneof![
            2 => (1..40_u64).prop_map(|ticks| Action::Run { ticks }),
            2 => (0..=100_u64).prop_map(|percent| Action::Seek { percent }),
            4 => select(patience).prop_map(|max_replay_ticks| Action::Undo { max_replay_ticks }),
    3 => select(patience).prop_map(|max_replay_ticks| Action::Redo { max_replay_ticks }),
        ]
}

/// Plays sessions of random actions, and then undoes all of each.
fn check_sessions(action: impl Strategy<Value = Action>, fluid_names: &[&str]) {
    let config = Config {
        cases: seeds(60).end as u32,
        failure_persistence: None,
        ..Config::default()
    };
    let mut runner =
        TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let kinds_made = RefCell::default();
    let outcome = runner.run(&proptest::collection::vec(action, 1..60), |actions| {
        let timeline = open(START, BUDGET_BYTES);
        let mut session = Session {
            model: Model::new(Build::of(timeline.sim())),
            timeline,
            fluids: fluid_names
                .iter()
                .filter_map(|name| Fluids::default().find(name))
                .collect(),
            kinds_made: &kinds_made,
        };
        for action in &actions {
            session.perform(action);
            session.assert_as_the_model_says(action);
        }
        while session.timeline.can_undo() {
            let undo = Action::Undo {
                max_replay_ticks: u64::MAX,
            };
            session.perform(&undo);
            session.assert_as_the_model_says(&undo);
        }
        Ok(())
    });
    outcome.unwrap();
    assert_eq!(kinds_made.borrow().len(), EditKind::VARIANTS.len());
}

#[test]
fn every_edit_with_ticks_seeks_undos_and_redos_between_them() {
    let action = prop_oneof![2 => gesture_seeds().prop_map(Action::EditAtEnd), 3 => moving_and_undoing(&[u64::MAX])];
    check_sessions(action, &["water", "steam"]);
}

/// Only water is used. With two fluids, whether a later mark is refused as mixing depends on what
/// has flowed by then, and undo by an inverse lets the run go on.
#[test]
fn changes_to_the_past_and_to_the_marks_themselves() {
    let action = prop_oneof![
        2 => gesture_seeds().prop_map(Action::EditAtEnd),
        8 => gesture_seeds().prop_map(Action::EditHere),
        2 => (any::<u64>(), 0..150_u64).prop_map(|(seed, tick)| Action::Schedule { seed, tick }),
        1 => (0..50_usize, 0..150_u64).prop_map(|(index, tick)| Action::MoveMark { index, tick }),
        1 => (0..50_usize).prop_map(|index| Action::DeleteMark { index }),
        1 => Just(Action::DiscardFuture),

        20 => moving_and_undoing(&[0, u64::MAX]),
    ];
    check_sessions(action, &["water"]);
}
