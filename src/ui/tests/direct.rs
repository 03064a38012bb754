//! A clip is directed in the Clip tab, and saved with its scene.

use egui::Key;

use super::harness::{CTRL, TestWindow};
use crate::cue::{Cue, Sign};
use crate::sim::Edit;
use crate::storyboard::Shape;

fn directing_the_tee() -> TestWindow {
    let mut window = TestWindow::with_scene(include_str!("../../../saves/unfair-tee.json"));
    window.click("Clip");
    window
}

#[test]
fn cues_are_added_at_the_playhead_and_saved_with_the_clip_and_change_no_hash() {
    let mut window = directing_the_tee();
    window.go_to_tick(40);
    window.press(Key::K);
    window.click("Slow motion");
    window.enter("A caption", "The junction");
    window.click("Arrow");
    window.drag([9, 3], [7, 1]);
    window.click("Upright");
    window.press_with(CTRL, Key::S);

    let saved = window.read_scene("scene.json");
    assert_eq!(saved.clip.unwrap().size, Shape::Upright.size());
    let edits = Vec::from_iter(
        saved
            .events
            .iter()
            .filter(|event| event.tick <= 40)
            .map(|event| &event.edit),
    );
    assert!(
        matches!(
            edits[..],
            [
                Edit::Cue(Cue::Camera { ticks: 40, .. }),
                Edit::Cue(Cue::Pace { pace: 0.25, .. }),
                Edit::Caption(..),
                Edit::Cue(Cue::Sign {
                    sign: Sign::Arrow { .. },
                    ..
                })
            ]
        ),
        "{edits:?}"
    );

    let mut plain = directing_the_tee();
    for window in [&mut window, &mut plain] {
        window.go_to_tick(300);
    }
    assert_eq!(window.scene().sim().hash(), plain.scene().sim().hash());
}

#[test]
fn a_cue_is_edited_in_its_row_and_each_change_is_a_step_of_undo() {
    let mut window = directing_the_tee();
    window.enter("A caption", "First words");
    window.enter("Its words", "Better words");
    window.enter("for", "90");
    let caption = |window: &TestWindow| window.snapshot().time.marks[0].direction.clone();
    assert_eq!(
        caption(&window),
        Some(Edit::Caption("Better words".into(), 90))
    );

    window.undo();
    window.undo();
    assert_eq!(
        caption(&window),
        Some(Edit::Caption("First words".into(), 180))
    );
}

#[test]
fn a_caption_alone_is_saved_though_it_has_played() {
    let mut window = directing_the_tee();
    window.enter("A caption", "Only words");
    window.go_to_tick(300);
    window.press_with(CTRL, Key::S);
    let saved = window.read_scene("scene.json");
    assert!(saved.clip.is_some() && saved.events.len() == 1);
}
