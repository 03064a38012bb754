//! Any tick that is sought is the tick that the straight run had, however the log came about.

use super::{AMPLE_BYTES, BUILD, open};
use crate::format::{read_scene, to_text};
use crate::pipes::Solver;
use crate::scene::Pane;
use crate::timeline::{Diverged, Gesture, NewPane, Timeline};
use crate::tuning::Choice;

const PLACE_PIPE: &str = r#"{"place": {"kind": "pipe", "at": [1, 1]}}"#;
const SET_FRICTION: &str = r#"{"set": {"water.friction": 0.02}}"#;
const SHUT_DRAIN: &str = r#"{"change": [3, 0], "to": {"on": false}}"#;

/// Returns the timeline, and the hash that it had at every tick.
fn run_with_edits(budget_bytes: usize) -> (Timeline, Vec<u64>) {
    let mut timeline = open(BUILD, budget_bytes);
    let mut hashes = Vec::new();
    for tick in 0..=300 {
        timeline.seek(tick);
        match tick {
            0 => _ = timeline.make(&[PLACE_PIPE]),
            60 => _ = timeline.make(&[SET_FRICTION]),
            125 => _ = timeline.make(&[SHUT_DRAIN]),
            170 => _ = timeline.make(&[r#"{"flush": [1, 0]}"#]),
            210 => _ = timeline.make(&[r#"{"set": {"solver": "legacy"}}"#]),
            _ => {}
        }
        hashes.push(timeline.hash());
    }
    (timeline, hashes)
}

fn new_pane(was: Option<usize>, solver: Solver) -> NewPane {
    NewPane {
        title: None,
        has_own_tuning: false,
        was,
        settings: vec![Choice::setting(solver)],
    }
}

fn rename(timeline: &mut Timeline, pane: usize, title: &str) {
    timeline.relabel(|scene| {
        if let Some(pane) = scene.panes.get_mut(pane) {
            pane.title = Some(title.to_owned());
        }
    });
}

#[test]
fn seeking_back_under_a_tiny_budget_gives_the_straight_run() {
    const BUDGET: usize = 150_000;
    let (mut timeline, hashes) = run_with_edits(BUDGET);
    let used = timeline.keyframe_bytes();
    assert!((1..=BUDGET).contains(&used), "{used}");
    for (tick, straight) in hashes.iter().enumerate().rev() {
        timeline.seek(tick as u64);
        assert_eq!(timeline.hash(), *straight, "tick {tick}");
    }
}

#[test]
fn an_altered_log_is_caught_at_the_next_keyframe() {
    let (mut timeline, _) = run_with_edits(AMPLE_BYTES);
    let marks = timeline.log.marks_mut();
    let mark = marks
        .iter_mut()
        .find(|mark| mark.event.tick == 125)
        .unwrap();
    mark.event.tick = 126;
    timeline.seek(0);
    assert_eq!(
        (0..300).find_map(|_| timeline.advance().err()),
        Some(Diverged(180))
    );
}

#[test]
fn a_saved_replay_plays_the_run_again() {
    let (timeline, hashes) = run_with_edits(AMPLE_BYTES);
    let mut replay = open(&to_text(&timeline.to_replay()), 0);
    replay.seek(300);
    assert_eq!(replay.hash(), hashes[300]);
}

#[test]
fn each_pane_is_the_scene_run_alone() {
    let mut timeline = open(BUILD, AMPLE_BYTES);
    timeline.seek(50);
    let solvers = [
        Solver::Legacy,
        Solver::Wave,
        Solver::Segment,
        Solver::TwoPhase,
    ];
    timeline.split(&solvers.map(|solver| new_pane(None, solver)));
    timeline.seek(150);
    for (pane, solver) in timeline.scene().panes.iter().zip(solvers) {
        let overrides = [("solver".into(), solver.name().into())];
        let mut alone = read_scene(BUILD.to_owned(), &overrides).unwrap().scene;
        for _ in 0..150 {
            alone.step(&mut Vec::new());
        }
        assert_eq!(pane.sim.hash(), alone.sim().hash(), "{solver:?}");
    }
}

#[test]
fn a_moved_mark_is_as_if_it_had_been_made_then() {
    let shut_at = |tick: u64| {
        let mut timeline = open(BUILD, AMPLE_BYTES);
        timeline.seek(tick);
        let gesture = timeline.make(&[r#"{"change": [0, 0], "to": {"on": false}}"#]);
        timeline.seek(200);
        (timeline, gesture)
    };
    let (mut moved, gesture) = shut_at(130);
    moved.in_place(|timeline| timeline.move_marks(gesture, 70));
    let (made_then, _) = shut_at(70);
    assert_eq!(moved.hash(), made_then.hash());

    moved.in_place(|timeline| timeline.delete_marks(gesture));
    let mut untouched = open(BUILD, 0);
    untouched.seek(200);
    assert_eq!(moved.hash(), untouched.hash());
}

#[test]
fn a_pane_keeps_its_title_its_tuning_and_its_undo_when_another_is_closed() {
    let mut timeline = open(BUILD, AMPLE_BYTES);
    timeline.split(
        &[Solver::Legacy, Solver::Wave, Solver::ThreePass].map(|solver| new_pane(None, solver)),
    );
    rename(&mut timeline, 2, "Last");
    let drag = Gesture::new();
    for (text, pane) in [
        (SET_FRICTION, Some(2)),
        (r#"{"set": {"water.c2": 0.02}}"#, None),
        (r#"{"set": {"water.damping": 2}}"#, Some(0)),
    ] {
        timeline.edit(drag, timeline.parse(text), pane);
    }
    timeline.split(&[
        new_pane(Some(1), Solver::Wave),
        new_pane(Some(2), Solver::ThreePass),
    ]);
    assert_eq!(Pane::heading(&timeline.scene().panes[1]), "Last");

    let values_by_pane = |timeline: &Timeline| {
        ["water.friction", "water.c2", "water.damping"].map(|key| {
            let panes = timeline.scene().panes.iter();
            panes
                .map(|pane| pane.sim.tuning().changed(key))
                .collect::<Vec<_>>()
        })
    };
    assert_eq!(
        values_by_pane(&timeline),
        [[None, Some(0.02)], [Some(0.02); 2], [None; 2]]
    );
    timeline.undo_soon();
    assert_eq!(
        values_by_pane(&timeline),
        [
            [None, None, Some(0.02)],
            [Some(0.02); 3],
            [Some(2.0), None, None]
        ]
    );
    timeline.undo_soon();
    assert_eq!(values_by_pane(&timeline), [[None; 3]; 3]);
}

#[test]
fn closing_the_first_pane_of_a_saved_comparison_leaves_the_other_its_own_fluid() {
    let mut timeline = open(BUILD, AMPLE_BYTES);
    timeline.split(&[Solver::Legacy, Solver::Wave].map(|solver| new_pane(None, solver)));
    timeline.seek(5);
    let mut reopened = open(&to_text(&timeline.to_scene()), AMPLE_BYTES);
    let amounts = [0, 1].map(|pane| reopened.scene().panes[pane].sim.amount_at(1, 0));
    assert_ne!(amounts[0], amounts[1]);
    reopened.split(&[new_pane(Some(1), Solver::Wave)]);
    assert_eq!(reopened.sim().amount_at(1, 0), amounts[1]);
}

#[test]
fn undoing_a_split_brings_back_the_closed_pane_with_its_title_and_marks() {
    let mut timeline = open(BUILD, AMPLE_BYTES);
    let solvers = [Solver::Legacy, Solver::Wave, Solver::ThreePass];
    timeline.split(&solvers.map(|solver| new_pane(None, solver)));
    rename(&mut timeline, 0, "Closed");
    for pane in [0, 2] {
        timeline.edit(Gesture::new(), timeline.parse(SET_FRICTION), Some(pane));
    }
    let before = to_text(&timeline.to_replay());

    timeline.split(&[1, 2].map(|was| new_pane(Some(was), solvers[was])));
    rename(&mut timeline, 0, "Kept");
    let after = to_text(&timeline.to_replay());
    timeline.undo_soon();
    assert_eq!(to_text(&timeline.to_replay()), before);
    timeline.redo_soon();
    assert_eq!(to_text(&timeline.to_replay()), after);
}
