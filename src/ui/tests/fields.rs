//! The inspector offers what the table of fields says, and sets what the user gives it.

use std::collections::BTreeSet;

use super::harness::{TestWindow, tile};
use crate::world::Field;

/// Opens a scene with one entity at the origin, and selects it.
fn inspecting(row: &str) -> TestWindow {
    let mut window = TestWindow::with_entities(row);
    window.click_tile([0, 0]);
    window
}

#[test]
fn every_field_with_a_control_in_the_table_shows_one() {
    // Some fields are offered only under legacy, and some only once another is set.
    let entities = [
        r#""kind": "pump", "label": "probe", "caveat": "old", "when": {"tank": [9, 9], "above": 1}"#,
        r#""kind": "chemical-plant""#,
        r#""kind": "infinity-pipe", "fluid": "steam""#,
        r#""kind": "tank""#,
        r#""kind": "fluid-wagon""#,
        r#""kind": "constant-combinator""#,
        r#""kind": "arithmetic-combinator""#,
        r#""kind": "decider-combinator""#,
        r#""kind": "spawner""#,
        r#""kind": "basin""#,
    ];
    let mut missing: BTreeSet<&str> = Field::defaults()
        .filter_map(|field| Some(field.spec().control.as_ref()?.label))
        .collect();
    for fields in entities {
        let mut window = TestWindow::with_scene(&format!(
            r#"{{"format": 1, "solver": "legacy", "entities": [{{"at": [0, 0], {fields}}}]}}"#
        ));
        window.click_tile([0, 0]);
        missing.retain(|label| !window.has_control(label));
    }
    assert!(missing.is_empty(), "no control was shown for {missing:?}");
}

#[test]
fn a_typed_number_sets_the_field_and_may_have_a_decimal_comma() {
    let mut window = inspecting(r#"{"kind": "pipe", "at": [0, 0]}"#);
    window.enter("Volume", "250,5");
    assert_eq!(window.entity([0, 0]).entity.settings().volume, Some(250.5));
}

#[test]
fn a_label_is_set_by_typing_and_unset_by_clearing() {
    let mut window = inspecting(r#"{"kind": "pipe", "at": [0, 0]}"#);
    window.enter("Label", "outlet");
    assert_eq!(
        window.entity([0, 0]).entity.settings().label.as_deref(),
        Some("outlet")
    );
    window.enter("Label", " ");
    assert_eq!(window.entity([0, 0]).entity.settings().label, None);
}

#[test]
fn a_label_that_is_taken_is_refused_with_its_cause() {
    let mut window = inspecting(
        r#"{"kind": "pipe", "at": [0, 0]}, {"kind": "pipe", "at": [5, 0], "label": "outlet"}"#,
    );
    window.enter("Label", "outlet");
    window.assert_toast("is taken");
    assert_eq!(window.entity([0, 0]).entity.settings().label, None);
}

#[test]
fn a_source_has_no_rate_until_it_is_given_a_limit() {
    let mut window = inspecting(r#"{"kind": "source", "at": [0, 0]}"#);
    // The box that limits it goes by the name of its row.
    window.click("Rate");
    window.enter("Rate", "45");
    assert_eq!(
        window.entity([0, 0]).entity.settings().rate_per_s,
        Some(45.0)
    );
}

#[test]
fn a_source_that_has_filled_its_pipes_can_be_given_another_fluid() {
    let mut window =
        inspecting(r#"{"kind": "source", "at": [0, 0]}, {"kind": "pipe", "at": [1, 0]}"#);
    window.go_to_tick(30);
    let oil = window.snapshot().fluids.find("crude-oil").unwrap();
    let label = window.snapshot().fluids.label(oil).to_owned();
    window.choose_in_list("Fluid", &label);
    assert_eq!(window.entity([1, 0]).fluid, oil);
}

#[test]
fn a_condition_on_one_tank_can_be_turned_round() {
    let mut window = inspecting(
        r#"{"kind": "pump", "at": [0, 0], "when": {"tank": [4, 4], "above": 100}},
           {"kind": "tank", "at": [4, 4]}"#,
    );
    window.choose_in_list("When", "tank below");
    let condition = window
        .entity([0, 0])
        .entity
        .settings()
        .tank_condition
        .unwrap();
    assert_eq!(condition.tank, tile([4, 4]));
    assert!(!condition.above);
}

#[test]
fn one_choice_fills_every_slot_and_can_be_shared_with_the_machines_of_a_recipe() {
    let mut window = inspecting(
        r#"{"kind": "chemical-plant", "at": [0, 0], "recipe": "lubricant", "speed": 9},
           {"kind": "chemical-plant", "at": [4, 0], "recipe": "lubricant"},
           {"kind": "chemical-plant", "at": [8, 0], "recipe": "sulfur"}"#,
    );
    window.choose_in_list("Modules", "speed 3");
    assert_eq!(window.entity([0, 0]).entity.settings().speed, None);
    window.click("Apply to all of this recipe");
    let counts = [0, 4, 8].map(|x| window.entity([x, 0]).entity.settings().modules.len());
    assert_eq!(counts, [3, 3, 0]);
}

#[test]
fn the_links_of_a_selected_pipe_are_shown_while_paused() {
    let mut window = inspecting(
        r#"{"kind": "pipe", "at": [0, 0], "amount": 80}, {"kind": "pipe", "at": [1, 0]}"#,
    );
    window.click("Next tick");
    assert!(window.shows("last speed"));
}
