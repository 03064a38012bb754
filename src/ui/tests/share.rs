//! A shared line gives the same run in another window.

use egui::Key;

use super::harness::{CTRL, TestWindow};

const TEE: &str = include_str!("../../../saves/unfair-tee.json");

fn window_that_has_pasted(line: &str) -> TestWindow {
    let mut window = TestWindow::empty();
    window.clipboard = Some(format!("Have a look at this: {line}. Odd, isn't it?"));
    window.press_with(CTRL, Key::V);
    window
}

#[test]
fn the_unfair_tee_is_a_short_line_that_gives_the_same_hash() {
    let mut window = TestWindow::with_scene(TEE);
    window.go_to_tick(200);
    window.click("Share");
    let line = window.clipboard.clone().unwrap();
    assert!(line.len() < 1000, "{}", line.len());

    let mut other = window_that_has_pasted(&line);
    other.go_to_tick(200);
    assert_eq!(other.scene().sim().hash(), window.scene().sim().hash());
}

#[test]
fn a_copied_selection_is_built_in_another_window_with_its_rates_and_build_order() {
    let mut window = TestWindow::with_scene(TEE);
    window.drag([5, 0], [7, 4]);
    window.press_with(CTRL, Key::C);

    let mut other = window_that_has_pasted(&window.clipboard.clone().unwrap());
    other.click_tile([6, 2]);
    assert_eq!(
        other.tiles_of("pipe"),
        [[6, 3], [6, 2], [6, 1], [6, 0], [5, 0], [7, 0]]
    );
    assert_eq!(other.entity([6, 4]).entity, window.entity([6, 4]).entity);
}

#[test]
fn a_line_that_is_cut_short_says_so_and_changes_nothing() {
    let mut window = TestWindow::with_scene(TEE);
    window.click("Share");
    let mut other = TestWindow::empty();
    other.clipboard = window.clipboard.map(|line| line[..200].to_owned());
    other.press_with(CTRL, Key::V);
    other.assert_toast("cut short");
    assert_eq!(other.snapshot().world.len(), 0);
}
