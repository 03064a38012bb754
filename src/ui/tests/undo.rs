//! One gesture is one step of undo, and undoing leaves the user at the tick that was shown.

use egui::Key;

use super::harness::{CTRL, TestWindow};

const THREE_PUMPS: &str = r#"
    {"kind": "pump", "at": [10, 8]},
    {"kind": "pump", "at": [12, 8]},
    {"kind": "pump", "at": [14, 8]}"#;

#[test]
fn undo_takes_back_a_whole_drag_and_redo_makes_it_again() {
    let mut window = TestWindow::empty();
    window.click("Pipe");
    window.drag([0, 0], [4, 0]);
    window.drag([0, 2], [1, 2]);
    window.choose_in_menu("Edit", "Undo");
    assert_eq!(window.tiles_of("pipe").len(), 5);
    window.undo();
    assert_eq!(window.tiles_of("pipe").len(), 0);
    window.press_with(CTRL, Key::Y);
    assert_eq!(window.tiles_of("pipe").len(), 5);
}

#[test]
fn undo_takes_back_a_turn_in_one_step() {
    let mut window = TestWindow::with_entities(THREE_PUMPS);
    let before = window.tiles_of("pump");
    window.drag([10, 8], [14, 9]);
    window.click("Rotate");
    assert_ne!(window.tiles_of("pump"), before);
    window.undo();
    assert_eq!(window.tiles_of("pump"), before);
}

#[test]
fn scheduling_shut_on_several_entities_is_one_mark_and_one_step_of_undo() {
    let mut window = TestWindow::with_entities(THREE_PUMPS);
    window.drag([10, 8], [14, 9]);
    window.click("Marks");
    window.click("Shut");
    assert_eq!(window.snapshot().time.marks.len(), 1);
    assert_eq!(window.scene().events.len(), 3);
    window.undo();
    assert_eq!(window.snapshot().time.marks.len(), 0);
}

#[test]
fn quick_undos_that_each_need_a_replay_all_work() {
    let mut window = TestWindow::empty();
    window.click("Burst");
    for tick in [10, 20, 30] {
        window.go_to_tick(tick);
        window.click_tile([0, 0]);
    }
    window.go_to_tick(40);
    window.press_quickly(CTRL, &[Key::Z; 3]);
    assert_eq!(window.snapshot().tick, 40);
    assert_eq!(window.snapshot().time.marks.len(), 0);
    assert_eq!(window.snapshot().load.particles.live, 0);
}

#[test]
fn deleting_a_mark_replays_to_the_tick_that_was_shown() {
    let mut window = TestWindow::empty();
    window.click("Pipe");
    window.drag([0, 0], [4, 0]);
    window.go_to_tick(90);
    window.click("Marks");
    window.click("🗑");
    assert_eq!(window.snapshot().tick, 90);
    assert_eq!(window.snapshot().world.len(), 0);
}

#[test]
fn one_drag_of_a_marks_tick_is_one_step_of_undo() {
    let mut window =
        TestWindow::with_scene(r#"{"format": 1, "events": [{"tick": 50, "remove": [0, 0]}]}"#);
    window.press(Key::M);
    window.drag_number("Remove [0, 0]", &[20.0, 40.0, 60.0]);
    assert!(window.snapshot().time.marks[0].tick > 50);
    window.undo();
    assert_eq!(window.snapshot().time.marks[0].tick, 50);
    assert!(!window.snapshot().time.can_undo);
}
