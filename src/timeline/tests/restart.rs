//! A restart gives the user's build with empty pipes, and a replay of the drawing gives the run as it was.

use super::{AMPLE_BYTES, BUILD, open};
use crate::format::to_text;
use crate::timeline::Timeline;

const DRAWING: [(u64, &str); 2] = [
    (70, r#"{"place": {"kind": "pipe", "at": [1, 1]}}"#),
    (130, r#"{"set": {"water.friction": 0.02}}"#),
];

/// The drawing is made at its ticks if `is_spread`, and otherwise at once. A drain is to shut at tick 90.
fn drawn(is_spread: bool) -> Timeline {
    let mut timeline = open(BUILD, AMPLE_BYTES);
    timeline.schedule_all(
        90,
        vec![timeline.parse(r#"{"change": [3, 0], "to": {"on": false}}"#)],
    );
    for (tick, edit) in DRAWING {
        timeline.seek(if is_spread { tick } else { 0 });
        timeline.make(&[edit]);
    }
    timeline
}

fn hash_at_200(mut timeline: Timeline) -> u64 {
    timeline.seek(200);
    timeline.hash()
}

#[test]
fn a_restart_moves_the_drawing_to_the_start_and_leaves_what_is_scheduled() {
    let mut late = drawn(true);
    let document = late.to_build();
    assert_eq!(
        Vec::from_iter(document.events.iter().map(|event| event.tick)),
        [40, 90, 100]
    );

    late.restart();
    assert_eq!(late.span(), (0, 0));
    let wanted = hash_at_200(drawn(false));
    assert_eq!(hash_at_200(late), wanted);
    assert_eq!(hash_at_200(open(&to_text(&document), AMPLE_BYTES)), wanted);
}

#[test]
fn the_drawing_can_be_replayed_after_a_restart() {
    let mut timeline = drawn(true);
    timeline.restart();
    timeline.replay_drawing();
    assert_eq!(timeline.sim().world().len(), 7);
    assert_eq!(hash_at_200(timeline), hash_at_200(drawn(true)));
}

#[test]
fn undo_goes_on_through_the_drawing_after_a_restart() {
    let mut timeline = drawn(true);
    timeline.restart();
    for _ in 0..3 {
        timeline.undo_soon();
    }
    assert_eq!(hash_at_200(timeline), hash_at_200(open(BUILD, AMPLE_BYTES)));
}

#[test]
fn a_scene_that_was_saved_as_it_ran_restarts_with_empty_pipes() {
    let mut timeline = open(BUILD, AMPLE_BYTES);
    timeline.seek(30);
    let mut reopened = open(&to_text(&timeline.to_scene()), AMPLE_BYTES);
    assert!(reopened.sim().amount_at(1, 0) > 0.0);

    reopened.restart();
    assert_eq!(reopened.tick(), 0);
    assert_eq!(reopened.sim().world().len(), 7);
    assert_eq!(reopened.sim().amount_at(1, 0), 0.0);

    reopened.undo_soon();
    assert_eq!(reopened.hash(), timeline.hash());
}

#[test]
fn a_caption_at_the_start_keeps_no_drawing_out_of_the_build() {
    let mut timeline = open(BUILD, AMPLE_BYTES);
    timeline.schedule_all(0, vec![timeline.parse(r#"{"caption": "First"}"#)]);
    timeline.seek(20);
    timeline.make(&[DRAWING[0].1]);
    let document = timeline.to_build();
    assert_eq!(
        (document.sim().world().len(), document.events.len()),
        (8, 3)
    );
}

#[test]
fn what_was_built_in_a_crater_and_removed_again_stays_in_its_order() {
    let mut timeline = open(BUILD, AMPLE_BYTES);
    for (tick, edit) in [
        (5, r#"{"explode": "grenade", "at": [1, 0]}"#),
        (20, r#"{"place": {"kind": "pipe", "at": [1, 0]}}"#),
        (30, r#"{"remove": [1, 0]}"#),
    ] {
        timeline.seek(tick);
        timeline.make(&[edit]);
    }
    timeline.restart();
    let stands_at = |tick| {
        timeline.seek(tick);
        timeline.sim().world().at([1, 0].into()).is_some()
    };
    assert_eq!([0, 10, 25, 35].map(stands_at), [true, false, true, false]);
}
