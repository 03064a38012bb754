//! A player's whole jobs can be done on a small screen, by the controls that are in sight.

use egui::Key;

use super::harness::{CTRL, SMALL_SCREENS, TestWindow};
use crate::blueprint;
use crate::format::read_scene;
use crate::tuning::pipes::Game;

const EMPTY: &str = r#"{"format": 1}"#;

/// The refinery example as a string from the game, whose refineries make more gas than is used.
fn starved_blueprint() -> String {
    let scene = read_scene(include_str!("../../../saves/refinery.json").to_owned(), &[])
        .unwrap()
        .scene;
    blueprint::export(scene.sim(), None, Game::V2_0, None)
        .unwrap()
        .string
}

#[test]
fn a_pasted_block_is_run_fixed_and_copied_back() {
    for screen in SMALL_SCREENS {
        let mut window = TestWindow::on_screen(screen, EMPTY);
        window.clipboard = Some(starved_blueprint());
        window.press_with(CTRL, Key::V);
        window.click("Run it");
        window.go_to_tick(60);
        window.assert_shows("6 machines work 91% of the time");
        window.click("Apply fix");
        window.assert_shows("Every machine works");

        let pipes = window.tiles_of("pipe").len();
        window.click("Blueprint");
        window.click("Copy out");
        window.click("Copy for 2.0");
        let copied = window.clipboard.take();
        let mut other = TestWindow::on_screen(screen, EMPTY);
        other.clipboard = copied;
        other.press_with(CTRL, Key::V);
        other.click("Open it dry");
        assert_eq!(other.tiles_of("pipe").len(), pipes);
        assert!(other.tiles_of("source").is_empty());
    }
}

#[test]
fn a_cracking_circuit_is_drawn_by_hand_and_works() {
    for screen in SMALL_SCREENS {
        let mut window = TestWindow::on_screen(screen, EMPTY);
        window.press(Key::Slash);
        window.type_and_enter("heavy oil cracking");
        window.click_tile([4, 4]);
        assert_eq!(window.tiles_of("chemical-plant"), [[3, 3]]);
        window.click("Pipe");
        for (from, to) in [([3, 2], [0, 0]), ([5, 2], [8, 0]), ([3, 6], [0, 8])] {
            window.drag(from, to);
        }
        assert_eq!(window.tiles_of("pipe").len(), 18);

        window.choose_in_menu("Edit", "Feed");
        window.go_to_tick(600);
        assert!(window.shows("Every machine works"));
        assert!(window.shows("1 × heavy oil cracking"));
    }
}

#[test]
fn a_restart_keeps_the_drawing_and_empties_its_pipes() {
    let mut window = TestWindow::with_entities(r#"{"kind": "source", "at": [0, 0]}"#);
    window.go_to_tick(30);
    window.click("Pipe");
    window.drag([1, 0], [3, 0]);
    window.go_to_tick(60);
    assert!(window.entity([3, 0]).amount > 0.0);

    window.press(Key::T);
    assert_eq!(
        (window.snapshot().tick, window.entity([3, 0]).amount),
        (0, 0.0)
    );
}
