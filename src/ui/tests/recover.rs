//! Unsaved work outlasts a crash of the window or of the simulation.

use std::path::Path;

use egui::Key;

use super::harness::{CTRL, TestWindow, tile};
use crate::sim::Edit;
use crate::storage::open_scene;

const QUESTION: &str = "Recover unsaved work?";

fn with_autosaved_pipes() -> TestWindow {
    let mut window = TestWindow::empty();
    window.click("Pipe");
    window.drag([0, 0], [2, 0]);
    window.let_time_pass(30.0);
    window
}

#[test]
fn the_next_window_recovers_an_autosave_as_unsaved_work() {
    let mut window = with_autosaved_pipes().restart();
    window.click("Recover");
    assert_eq!(window.tiles_of("pipe").len(), 3);
    assert_eq!(window.shell().title(), "scene.json * - Fluidbox");
    // It is still not saved, so a second crash must not lose it either.
    assert!(window.restart().shows(QUESTION));
}

#[test]
fn an_autosave_is_offered_again_after_later_but_not_after_delete() {
    let mut window = with_autosaved_pipes().restart();
    window.click("Later");
    let mut window = window.restart();
    window.click("Delete");
    assert!(!window.restart().shows(QUESTION));
}

#[test]
fn saved_work_leaves_nothing_to_recover() {
    let mut window = with_autosaved_pipes();
    window.press_with(CTRL, Key::S);
    assert!(!window.restart().shows(QUESTION));
}

#[test]
fn a_panic_in_the_simulation_saves_the_replay_and_the_window_goes_on() {
    const SAVED_AS: &str = "The scene is saved as ";
    let mut window = with_autosaved_pipes();
    window.shell_mut().client.crash();
    window.run_until("the rescue", |window| window.shows(SAVED_AS));
    let toasts = window.toasts();
    let (_, path) = toasts
        .iter()
        .find_map(|text| text.split_once(SAVED_AS))
        .unwrap();
    let rescued = open_scene(Path::new(path), &[], &|_| {}).unwrap().scene;
    assert_eq!(rescued.events.len(), 3);

    window.drag([0, 2], [1, 2]);
    assert_eq!(window.tiles_of("pipe").len(), 5);
}

#[test]
fn recovered_work_keeps_its_title() {
    for (text, title) in [
        (r#"{"format": 1, "title": "Refinery"}"#, Some("Refinery")),
        (r#"{"format": 1}"#, None),
    ] {
        let mut window = TestWindow::with_scene(text);
        window.click("legacy");
        window.let_time_pass(30.0);
        let mut window = window.restart();
        window.click("Recover");
        assert_eq!(window.scene().title.as_deref(), title);
    }
}

#[test]
fn an_autosave_whose_recovery_is_cancelled_is_offered_again() {
    let mut window = with_autosaved_pipes().restart();
    // This stands for an edit that is made while a large autosave is being read.
    let note = Edit::Note(tile([0, 0]), "new".into());
    window.shell_mut().client.edit(vec![note]);
    window.click("Recover");
    window.click("Cancel");
    window.press_with(CTRL, Key::S);
    let mut window = window.restart();
    window.click("Recover");
    assert_eq!(window.tiles_of("pipe").len(), 3);
}

#[test]
fn work_that_was_given_up_leaves_nothing_to_recover() {
    for key in [Key::N, Key::Q] {
        let mut window = with_autosaved_pipes();
        window.press_with(CTRL, key);
        window.click("Don't save");
        assert!(!window.restart().shows(QUESTION), "{key:?}");
    }
}
