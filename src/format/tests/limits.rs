//! Input at a limit opens. Input past it is refused by the limit's name, before it costs memory or
//! time.

use strum::VariantArray;

use super::{error_of, open, run, save_and_reopen};
use crate::catalogue::ModelId;
use crate::format::json::Json;
use crate::geometry::{Direction, Tile};
use crate::sim::{EditError, SimulationBuilder};
use crate::world::{BasinPortDef, Entity, EntityDef, Field, MAX_BOXES};

fn scene_of(entities: &str) -> String {
    format!(r#"{{"format": 1, "entities": [{entities}]}}"#)
}

#[test]
fn each_limit_on_an_entity() {
    // The @ in each line stands for a value just within the limit, and then for one past it.
    for (line, within, past, words) in [
        (
            r#"{"kind": "pipe", "at": [@, 0]}"#,
            "-1000000",
            "-1000001",
            "±1,000,000",
        ),
        (
            r#"{"kind": "tank", "at": [0, @]}"#,
            "999998",
            "999999",
            "±1,000,000",
        ),
        (
            r#"{"kind": "pipe", "at": [0, 0], "volume": @}"#,
            "1",
            "0.99",
            "from 1 to 1000000",
        ),
        (
            r#"{"kind": "pipe", "at": [0, 0], "volume": @}"#,
            "1e6",
            "1000001",
            "from 1 to 1000000",
        ),
        (
            r#"{"kind": "pipe", "at": [0, 0], "amount": @}"#,
            "400",
            "400.01",
            "four times its volume",
        ),
        (
            r#"{"kind": "pipe", "at": [0, 0], "volume": 1e6, "amount": @}"#,
            "4e6",
            "1e300",
            "to 4000000",
        ),
        (
            r#"{"kind": "basin", "at": [0, 0], "size": [@, 64]}"#,
            "64",
            "65",
            "512×512",
        ),
        (
            r#"{"kind": "basin", "at": [0, 0], "amount": @}"#,
            "15360",
            "15361",
            "15360",
        ),
    ] {
        let mut scene = open(&scene_of(&line.replace('@', within)));
        assert_eq!(
            save_and_reopen(&scene).sim().hash(),
            scene.sim().hash(),
            "{line}"
        );
        if !line.contains("basin") {
            run(&mut scene, 1);
        }
        let message = error_of(&scene_of(&line.replace('@', past)));
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn memory_follows_the_entities_and_not_the_area() {
    let scene = open(&scene_of(
        r#"{"kind": "pipe", "at": [-1000000, -1000000]}, {"kind": "pipe", "at": [1000000, 1000000]}"#,
    ));
    assert_eq!(scene.sim().world().all().count(), 2);
    assert_eq!(scene.sim().counts().systems, 2);
}

#[test]
fn more_than_16_million_boxes() {
    let mut basin = EntityDef::empty(Entity::new(
        ModelId::named("basin"),
        Tile::default(),
        Direction::North,
    ));
    let ports: Vec<BasinPortDef> = Direction::VARIANTS
        .iter()
        .flat_map(|&side| (0..250).map(move |along| BasinPortDef { side, along }))
        .collect();
    let count = MAX_BOXES / ports.len() + 1;
    basin.set(Field::Ports(Some(ports))).unwrap();
    let error = SimulationBuilder {
        entity_defs: vec![basin; count],
        ..SimulationBuilder::default()
    }
    .build()
    .err()
    .unwrap();
    assert_eq!(error.refusal, EditError::TooManyBoxes);
}

#[test]
fn a_list_is_not_read_past_its_limit() {
    let list = Json::checked("[1, 2, 3, not even JSON");
    assert!(
        list.list_of_at_most(2, "too many")
            .err()
            .unwrap()
            .message
            .contains("too many")
    );
}

#[test]
fn panes_fluids_and_nesting() {
    assert!(
        error_of(r#"{"format": 1, "panes": [{}, {}, {}, {}, {}]}"#).contains("at most 4 panes")
    );
    let fluids: Vec<String> = (0..255)
        .map(|index| format!(r#"{{"name": "f{index}"}}"#))
        .collect();
    assert!(
        error_of(&format!(
            r#"{{"format": 1, "fluids": [{}]}}"#,
            fluids.join(",")
        ))
        .contains("at most 255 fluids")
    );
    assert!(
        error_of(&scene_of(&("[".repeat(100_000) + &"]".repeat(100_000))))
            .contains("expected an object")
    );
}

#[test]
fn basins_and_probes_are_limited_in_all_and_a_removal_makes_room() {
    let basin = |index: i32| {
        format!(
            r#"{{"kind": "basin", "at": [{}, 0], "size": [16, 16], "cells": 32}}"#,
            20 * index
        )
    };
    let probe = |x: i32| format!(r#"{{"kind": "pipe", "at": [{x}, 0], "label": "{x}"}}"#);
    let rows = |count, row: &dyn Fn(i32) -> String| {
        scene_of(&Vec::from_iter((0..count).map(row)).join(","))
    };
    assert!(error_of(&rows(17, &basin)).contains("4,194,304 cells in all"));
    assert!(error_of(&rows(10_001, &probe)).contains("at most 10,000 probes"));

    let mut sim = open(&rows(16, &basin)).sim().clone();
    let mut apply = |text: &str| {
        sim.apply(&crate::format::read_edit(text, sim.fluids()).unwrap())
            .is_ok()
    };
    let one_more = format!(r#"{{"place": {}}}"#, basin(16));
    assert_eq!(
        [&one_more, r#"{"remove": [0, 0]}"#, &one_more].map(&mut apply),
        [false, true, true]
    );
}

#[test]
fn a_run_past_the_latest_tick_that_can_be_typed_is_saved_and_opens() {
    assert!(error_of(r#"{"format": 1, "tick": 9007199254740992}"#).contains("at the latest"));
    let mut scene = open(r#"{"format": 1, "tick": 9007199254740990}"#);
    run(&mut scene, 11);
    assert_eq!(save_and_reopen(&scene).tick(), 9_007_199_254_741_001);
}
