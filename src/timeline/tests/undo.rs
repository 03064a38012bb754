//! Undo takes back the last gesture, the whole of it and nothing else, wherever in time the user is.

use super::model::Build;
use super::{AMPLE_BYTES, BUILD, open};
use crate::format::to_text;
use crate::geometry::{Area, Tile};
use crate::pipes::Solver;
use crate::sim::{Edit, EditError};
use crate::timeline::{Gesture, NewPane, Timeline};
use crate::tuning::Choice;

const PIPE_AT_20: &str = r#"{"place": {"kind": "pipe", "at": [20, 0]}}"#;
const TANK_AT_20: &str = r#"{"place": {"kind": "tank", "at": [20, 0]}}"#;
const PIPE_AT_22: &str = r#"{"place": {"kind": "pipe", "at": [22, 0]}}"#;

fn at_tick(tick: u64) -> Timeline {
    let mut timeline = open(BUILD, AMPLE_BYTES);
    timeline.seek(tick);
    timeline
}

fn build(timeline: &Timeline) -> Build {
    Build::of(timeline.sim())
}

fn kind_at(timeline: &Timeline, x: i32, y: i32) -> Option<&'static str> {
    let standing = timeline.sim().world().at(Tile::new(x, y))?;
    Some(&standing.entity.kind().name)
}

#[test]
fn a_whole_drag_is_taken_back_in_its_build_order_without_a_replay() {
    let mut timeline = at_tick(30);
    let before = build(&timeline);
    let drag = Gesture::new();
    timeline.edit(drag, timeline.parse(r#"{"remove": [1, 0]}"#), None);
    timeline.seek(35);
    timeline.edit(drag, timeline.parse(r#"{"remove": [2, 0]}"#), None);
    timeline.undo_soon();
    assert_eq!(build(&timeline), before);
    assert_eq!(timeline.tick(), 35);
    timeline.redo_soon();
    assert_eq!(timeline.sim().world().len(), before.entities.len() - 2);
    assert_eq!(timeline.tick(), 35);
}

#[test]
fn what_a_blast_broke_comes_back() {
    let mut timeline = at_tick(0);
    timeline.make(&[r#"{"explode": "grenade", "at": [1, 0]}"#]);
    timeline.seek(5);
    assert_eq!(kind_at(&timeline, 1, 0), None);
    timeline.in_place(Timeline::undo_soon);
    assert_eq!(timeline.sim().world().len(), 7);
    assert_eq!(timeline.take_skipped(), []);
}

#[test]
fn undoing_what_has_no_inverse_is_as_if_it_had_never_happened() {
    let untouched = at_tick(30);
    for edit in [
        r#"{"explode": "nuke", "at": [4, 0]}"#,
        r#"{"pour": [8, 0], "cells": [0, 0, 2, 2]}"#,
        r#"{"flush": [1, 0]}"#,
        r#"{"remove": [8, 0]}"#,
    ] {
        let mut timeline = at_tick(10);
        timeline.make(&[edit]);
        timeline.seek(30);
        let edited = timeline.hash();
        assert_ne!(edited, untouched.hash(), "{edit}");
        timeline.in_place(Timeline::undo_soon);
        assert_eq!(timeline.hash(), untouched.hash(), "{edit}");
        timeline.in_place(Timeline::redo_soon);
        assert_eq!(timeline.hash(), edited, "{edit}");
    }
}

#[test]
fn stepping_back_and_forward_does_not_make_undo_skip_a_gesture() {
    for back_to in [19, 0] {
        let mut timeline = at_tick(10);
        timeline.make(&[PIPE_AT_20]);
        timeline.seek(20);
        timeline.make(&[PIPE_AT_22]);
        timeline.seek(back_to);
        timeline.seek(20);
        timeline.in_place(Timeline::undo_soon);
        assert_eq!(
            [kind_at(&timeline, 20, 0), kind_at(&timeline, 22, 0)],
            [Some("pipe"), None]
        );
    }
}

#[test]
fn a_gesture_that_is_still_ahead_can_be_undone_and_redone() {
    let mut timeline = at_tick(20);
    timeline.make(&[PIPE_AT_20]);
    timeline.seek(0);
    timeline.undo_soon();
    timeline.seek(25);
    assert_eq!(kind_at(&timeline, 20, 0), None);
    timeline.seek(0);
    timeline.redo_soon();
    timeline.seek(25);
    assert_eq!(kind_at(&timeline, 20, 0), Some("pipe"));
}

#[test]
fn a_change_of_a_sources_fluid_is_undone_after_it_has_flowed() {
    let mut timeline = at_tick(0);
    timeline.make(&[r#"{"change": [0, 0], "to": {"fluid": "steam"}}"#]);
    timeline.seek(30);
    assert_eq!(timeline.sim().fluid_at(1, 0), "steam");
    timeline.in_place(Timeline::undo_soon);
    assert_eq!(timeline.hash(), at_tick(30).hash());
    assert_eq!(timeline.take_skipped(), []);
}

#[test]
fn undoing_a_paste_leaves_the_notes_biters_and_scenery_that_were_there() {
    let mut timeline = at_tick(0);
    timeline.make(&[
        r#"{"note": "mine", "at": [22, 2]}"#,
        r#"{"spawn": "big", "at": [23, 3]}"#,
        r#"{"scenery": [[21, 1, 2, 2]]}"#,
    ]);
    timeline.seek(5);
    let before = build(&timeline);
    timeline.make(&[PIPE_AT_20, r#"{"scenery": [[20, 1, 2, 1], [25, 5, 1, 1]]}"#]);
    timeline.seek(10);
    timeline.in_place(Timeline::undo_soon);
    assert_eq!(build(&timeline), before);
    assert_eq!(timeline.sim().counts().biters, 1);
}

#[test]
fn undoing_a_biter_takes_that_biter_and_leaves_its_birthplace_alone() {
    let mut timeline = at_tick(0);
    timeline.make(&[
        r#"{"place": {"kind": "goal", "at": [60, 0]}}"#,
        r#"{"note": "mine", "at": [20, 0]}"#,
    ]);
    timeline.make(&[r#"{"spawn": "small", "at": [20, 0]}"#]);
    timeline.seek(30);
    assert!(timeline.sim().combat().biters().all(|(at, _)| at.x > 22.0));
    timeline.in_place(Timeline::undo_soon);
    assert_eq!(timeline.sim().counts().biters, 0);
    assert_eq!(timeline.sim().world().notes.len(), 1);
}

#[test]
fn a_gesture_with_one_refused_edit_does_nothing() {
    let mut timeline = at_tick(10);
    let edits = [
        r#"{"remove": [1, 0]}"#,
        r#"{"place": {"kind": "pipe", "at": [2, 0]}}"#,
    ];
    let outcome = timeline.edit_all(
        Gesture::new(),
        edits.map(|text| timeline.parse(text)).to_vec(),
        None,
    );
    assert!(matches!(outcome, Err(EditError::Overlap { .. })));
    assert_eq!(timeline.hash(), at_tick(10).hash());
    assert!(!timeline.can_undo());
    assert_eq!(timeline.marks().len(), 2);
}

#[test]
fn scheduling_several_edits_is_one_gesture_and_one_step_of_undo() {
    let mut timeline = at_tick(10);
    let shut =
        |x: i32| timeline.parse(&format!(r#"{{"change": [{x}, 0], "to": {{"on": false}}}}"#));
    timeline.schedule_all(200, vec![shut(0), shut(1), shut(2)]);
    let scheduled = &timeline.marks()[2..];
    assert_eq!(scheduled.len(), 3);
    assert!(
        scheduled
            .iter()
            .all(|mark| mark.gesture == scheduled[0].gesture)
    );
    timeline.undo_soon();
    assert_eq!(timeline.marks().len(), 2);
    assert!(!timeline.can_undo());
}

#[test]
fn a_gesture_that_was_undone_does_not_harm_what_is_built_before_it() {
    let mut timeline = at_tick(10);
    timeline.make(&[PIPE_AT_20]);
    timeline.seek(20);
    timeline.undo_soon();
    timeline.seek(5);
    timeline.make(&[TANK_AT_20]);
    timeline.seek(30);
    assert_eq!(kind_at(&timeline, 20, 0), Some("tank"));
    assert_eq!(timeline.take_skipped(), []);
}

#[test]
fn what_was_undone_is_neither_saved_nor_replayed() {
    let untouched = at_tick(30);
    for edit in [
        r#"{"explode": "nuke", "at": [4, 0]}"#,
        r#"{"remove": [1, 0]}"#,
        PIPE_AT_20,
    ] {
        for max_replay_ticks in [0, u64::MAX] {
            let mut timeline = at_tick(10);
            timeline.make(&[edit]);
            timeline.seek(30);
            timeline.in_place(|timeline| timeline.undo(max_replay_ticks));
            timeline.seek(0);
            assert_eq!(
                to_text(&timeline.to_scene()),
                to_text(&at_tick(0).to_scene()),
                "{edit}"
            );
            timeline.seek(30);
            assert_eq!(timeline.hash(), untouched.hash(), "{edit}");
        }
    }
}

#[test]
fn each_pane_gets_its_own_amount_back() {
    let mut timeline = at_tick(0);
    let panes = [Solver::Legacy, Solver::Wave].map(|solver| NewPane {
        title: None,
        has_own_tuning: false,
        was: None,
        settings: vec![Choice::setting(solver)],
    });
    timeline.split(&panes);
    timeline.seek(30);
    let amounts =
        |timeline: &Timeline| [0, 1].map(|pane| timeline.scene().panes[pane].sim.amount_at(1, 0));
    let before = amounts(&timeline);
    assert_ne!(before[0], before[1]);
    timeline.make(&[r#"{"remove": [1, 0]}"#]);
    timeline.in_place(Timeline::undo_soon);
    assert_eq!(amounts(&timeline), before);
}

#[test]
fn an_edit_that_changes_nothing_leaves_no_mark_and_no_step_and_keeps_redo() {
    let mut timeline = at_tick(10);
    timeline.make(&[PIPE_AT_20]);
    timeline.undo_soon();
    let marks = timeline.marks().len();
    for edit in [
        Edit::Clear(Area::between(Tile::new(30, 0), Tile::new(35, 5))),
        Edit::Note(Tile::new(30, 0), "".into()),
        timeline.parse(r#"{"set": {"water.friction": "default"}}"#),
    ] {
        timeline.edit(Gesture::new(), edit.clone(), None);
        timeline.edit_all(Gesture::new(), vec![edit], None).unwrap();
    }
    assert_eq!(timeline.marks().len(), marks);
    assert!(!timeline.can_undo());
    assert!(timeline.can_redo());
}
