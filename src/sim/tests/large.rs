//! A large scene behaves as a small one does, though some things are done differently in it.

use crate::catalogue::ModelId;
use crate::format::{read_edit, read_scene, to_text};
use crate::geometry::Direction;
use crate::scene::Scene;
use crate::sim::{EditError, Simulation, SimulationBuilder};
use crate::world::{Entity, EntityDef, Field};

fn open(entities: impl Iterator<Item = String>, more: &str) -> Simulation {
    let text = format!(
        r#"{{"format": 1, {more} "entities": [{}]}}"#,
        Vec::from_iter(entities).join(",")
    );
    read_scene(text, &[]).unwrap().scene.sim().clone()
}

fn apply(sim: &mut Simulation, edit: &str) -> Result<(), EditError> {
    sim.apply(&read_edit(edit, sim.fluids()).unwrap()).map(drop)
}

fn pipe(x: i32, y: i32) -> String {
    format!(r#"{{"kind": "pipe", "at": [{x}, {y}]}}"#)
}

#[test]
fn a_far_lock_refuses_another_fluid_until_it_is_drained_or_cut_off() {
    const STEAM: &str = r#"{"place": {"kind": "source", "at": [1000, 0], "fluid": "steam"}}"#;
    for release in [
        r#"{"change": [0, 0], "to": {"amount": 0}}"#,
        r#"{"remove": [400, 0]}"#,
    ] {
        let wet = r#"{"kind": "pipe", "at": [0, 0], "amount": 50}"#.to_owned();
        let mut sim = open((1..1000).map(|x| pipe(x, 0)).chain([wet]), "");
        let refusal = apply(&mut sim, STEAM);
        assert!(matches!(refusal, Err(EditError::Mixing { .. })));
        assert_eq!(apply(&mut sim, STEAM), refusal);

        apply(&mut sim, release).unwrap();
        assert_eq!(apply(&mut sim, STEAM), Ok(()), "{release}");
    }
}

#[test]
fn a_clear_takes_the_notes_in_its_area_and_no_others() {
    let notes =
        (0..100).map(|index| format!(r#"{{"at": [{}, {}], "text": "a"}}"#, index % 10, index / 10));
    let mut sim = open(
        [].into_iter(),
        &format!(r#""notes": [{}],"#, Vec::from_iter(notes).join(",")),
    );
    apply(&mut sim, r#"{"clear": [2, 3, 4, 5]}"#).unwrap();
    let notes = &sim.world().notes;
    assert_eq!(notes.len(), 80);
    assert!(
        !notes
            .keys()
            .any(|tile| (2..6).contains(&tile.x) && (3..8).contains(&tile.y))
    );
}

#[test]
fn a_grenade_shakes_a_basin_alike_among_few_and_among_many() {
    let shaken = |count: i32, is_thrown: bool| {
        let basin = |index| {
            format!(
                r#"{{"kind": "basin", "at": [{}, 0], "size": [2, 2], "cells": 4, "amount": 60}}"#,
                40 * index
            )
        };
        let mut sim = open((0..count).map(basin), "");
        if is_thrown {
            apply(&mut sim, r#"{"explode": "grenade", "at": [-12, 1]}"#).unwrap();
        }
        (0..3).for_each(|_| sim.step());
        let drops = sim.basins.values().next().unwrap().basin.picture().drops;
        Vec::from_iter(drops.iter().map(|drop| drop.position))
    };
    assert_eq!(shaken(70, true), shaken(1, true));
    assert_ne!(shaken(70, true), shaken(70, false));
}

#[test]
fn edits_to_a_mesh_leave_each_solver_equal_to_its_twin() {
    for solver in ["segment", "legacy"] {
        let mesh = (0..900).map(|index| {
            format!(
                r#"{{"kind": "pipe", "at": [{}, {}], "amount": {}}}"#,
                index % 30,
                index / 30,
                index % 97
            )
        });
        let mut tuned = open(
            mesh,
            &format!(r#""solver": "{solver}", "set": {{"segment.extent": 30}},"#),
        );
        let mut plain = tuned.clone();
        plain.pipes.use_plain_twins();
        for key in (0..400).map(crate::keyed::Key::new) {
            let [x, y, choice, ..] = key.bits().to_le_bytes().map(i32::from);
            let (x, y) = (x % 31, y % 8);
            let edit = match choice % 5 {
                0 | 1 => format!(r#"{{"remove": [{x}, {y}]}}"#),
                2 => format!(r#"{{"place": {}}}"#, pipe(x, y)),
                3 => format!(r#"{{"place": {{"kind": "drain", "at": [{x}, {y}], "rate": 5}}}}"#),
                _ => format!(r#"{{"change": [{x}, {y}], "to": {{"volume": 300}}}}"#),
            };
            for sim in [&mut tuned, &mut plain] {
                _ = apply(sim, &edit);
                sim.step();
            }
            assert_eq!(tuned.hash(), plain.hash(), "{solver}: {edit}");
        }
    }
}

#[test]
fn a_save_from_before_the_limit_on_probes_opens_whole_and_can_be_edited() {
    let probe = |x: i32| {
        let mut def = EntityDef::empty(Entity::new(
            ModelId::named("pipe"),
            [x, 0].into(),
            Direction::North,
        ));
        def.set(Field::Label(Some(x.to_string().into()))).unwrap();
        def
    };
    let builder = SimulationBuilder {
        entity_defs: (0..10_001).map(probe).collect(),
        ..SimulationBuilder::default()
    };
    let (mut old, _) = builder.build_whatever_its_load(&|_| {}).unwrap();
    old.step();

    let mut sim = read_scene(to_text(&Scene::of(old)), &[])
        .unwrap()
        .scene
        .sim()
        .clone();
    assert_eq!(sim.rebuilt(None).probes().count(), 10_001);
    assert_eq!(
        apply(&mut sim, &format!(r#"{{"place": {}}}"#, pipe(0, 1))),
        Ok(())
    );
    assert!(
        apply(
            &mut sim,
            r#"{"change": [0, 1], "to": {"label": "one more"}}"#
        )
        .is_err()
    );
}
