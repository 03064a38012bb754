//! Every example opens cleanly and shows what it says it shows.

use super::EXAMPLES;
use crate::explain::{Cause, SteadyRun};
use crate::format::{read_edit, read_scene};
use crate::geometry::Tile;
use crate::scene::Scene;
use crate::sim::frame::ProbeView;

fn open(name: &str) -> Scene {
    EXAMPLES
        .iter()
        .find(|example| example.name == name)
        .unwrap()
        .open()
}

impl Scene {
    /// Runs on to a tick. No event may be refused on the way, and the ledger has to close.
    fn run_to(&mut self, tick: u64) -> &mut Self {
        let mut skipped = Vec::new();
        while self.tick() < tick {
            self.step(&mut skipped);
        }
        assert_eq!(skipped, []);
        for pane in &self.panes {
            assert!(pane.sim.balance().error() < 1e-9);
        }
        self
    }

    fn edit(&mut self, event: &str) -> &mut Self {
        let edit = read_edit(event, self.sim().fluids()).unwrap();
        self.apply(&edit, None, &mut Vec::new()).unwrap();
        self
    }

    fn probe_in(&self, pane: usize, label: &str) -> ProbeView {
        self.panes[pane]
            .sim
            .probe_views()
            .find(|probe| &*probe.label == label)
            .unwrap()
    }

    #[track_caller]
    fn assert_flows(&self, pane: usize, expected: &[(&str, f64)]) {
        for &(label, per_s) in expected {
            let flow = self.probe_in(pane, label).flow_per_s;
            assert!(
                (flow - per_s).abs() <= 0.002 * per_s,
                "{label} in pane {pane}: {flow}/s, not {per_s}/s"
            );
        }
    }

    /// Pane by pane, the share of the fluid that lies east of a column of the basin at the origin.
    fn shares_east_of(&self, column: u32) -> Vec<f64> {
        let mut copy = self.clone();
        copy.edit(&format!(
            r#"{{"scoop": [0, 0], "cells": [{column}, 0, 512, 512]}}"#
        ));
        copy.panes
            .iter()
            .map(|pane| pane.sim.balance())
            .map(|balance| balance.lost / balance.produced)
            .collect()
    }
}

#[test]
fn every_file_is_listed_and_opens_with_no_repair() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/saves")).unwrap();
    for path in files.map(|file| file.unwrap().path()) {
        assert!(
            EXAMPLES
                .iter()
                .any(|example| path.file_stem().unwrap() == example.name),
            "{path:?} is not listed"
        );
    }
    for example in EXAMPLES {
        let opened = read_scene(example.text.to_owned(), &[]).unwrap();
        assert_eq!(opened.warnings, [""; 0], "{}", example.name);
        assert_eq!(
            opened.scene.title.zip(opened.scene.about),
            Some(example.heading())
        );
        assert!(
            opened
                .scene
                .view
                .unwrap()
                .overlaps(opened.scene.panes[0].sim.world().bounds().unwrap())
        );
    }
}

#[test]
fn the_welcome_tee_is_fair_until_legacy() {
    let mut scene = open("welcome");
    scene.events.clear();
    scene
        .run_to(3000)
        .assert_flows(0, &[("left", 150.0), ("right", 150.0)]);
    scene
        .edit(r#"{"set": {"solver": "legacy"}}"#)
        .run_to(4000)
        .assert_flows(0, &[("right", 34.62)]);
}

#[test]
fn the_unfair_tee_favours_the_older_arm() {
    let mut scene = open("unfair-tee");
    scene
        .run_to(600)
        .assert_flows(0, &[("left", 265.38), ("right", 34.62)]);
    scene
        .edit(r#"{"set": {"solver": "wave"}}"#)
        .run_to(6000)
        .assert_flows(0, &[("left", 150.0), ("right", 150.0)]);
}

#[test]
fn the_meters_of_the_directed_tee_fall_with_the_flow_when_its_pump_stops() {
    let mut scene = open("directed-tee");
    scene
        .run_to(300)
        .assert_flows(0, &[("left", 270.0), ("right", 30.0)]);
    assert!(scene.probe_in(0, "left").meter_per_s > 260.0);

    let stopped = scene.run_to(306).probe_in(0, "left");
    assert!(
        stopped.meter_per_s < 10.0 && stopped.flow_per_s > 200.0,
        "{stopped:?}"
    );
}

#[test]
fn throughput_falls_with_length() {
    let expected = [
        ("1 pipe", 1200.0),
        ("10 pipes", 1132.01),
        ("50 pipes", 904.3),
        ("200 pipes", 515.5),
    ];
    open("throughput-by-length")
        .run_to(7200)
        .assert_flows(0, &expected);
}

#[test]
fn undergrounds_help_under_legacy_alone() {
    let mut scene = open("undergrounds");
    scene.run_to(4000);
    let surface = |pane| scene.probe_in(pane, "surface").flow_per_s;
    assert!(scene.probe_in(0, "underground").flow_per_s > 1.2 * surface(0));
    scene.assert_flows(1, &[("underground", surface(1))]);
}

#[test]
fn tanks_balance_each_solver_in_its_own_way() {
    let mut scene = open("tank-balancing");
    let lead = |scene: &Scene, pane| {
        scene.probe_in(pane, "was empty").amount - scene.probe_in(pane, "was full").amount
    };
    assert_eq!(lead(scene.run_to(1), 3), 0.0);
    let mut max_leads = [f64::MIN; 3];
    for tick in (60..=3000).step_by(60) {
        scene.run_to(tick);
        for (pane, max_lead) in max_leads.iter_mut().enumerate() {
            *max_lead = max_lead.max(lead(&scene, pane));
        }
    }
    let [wave, legacy, two_phase] = max_leads;
    assert!(
        wave > 1000.0 && (-100.0..100.0).contains(&legacy) && (-3000.0..0.0).contains(&two_phase),
        "{max_leads:?}"
    );
}

#[test]
fn the_older_pump_takes_all_under_legacy() {
    let mut scene = open("two-pumps");
    scene
        .run_to(2000)
        .assert_flows(0, &[("older", 600.0), ("newer", 0.0)]);
    scene.assert_flows(1, &[("older", 300.0), ("newer", 300.0)]);
}

#[test]
fn the_hammer_strikes_at_the_drain_first_and_rebounds() {
    let mut scene = open("water-hammer");
    let at_drain = |scene: &Scene| scene.probe_in(0, "at the drain").amount;
    let halfway = |scene: &Scene| scene.probe_in(0, "halfway").amount;
    assert!(at_drain(scene.run_to(480)) < 50.0, "still flowing");
    assert!(at_drain(scene.run_to(520)) > 80.0, "struck");
    assert!(halfway(&scene) < 50.0, "not yet reached");
    assert!(halfway(scene.run_to(650)) > 80.0, "passed");
    assert!(at_drain(scene.run_to(900)) < 40.0, "rebounded");
}

#[test]
fn steam_arrives_first_and_crude_delivers_a_quarter_as_much() {
    let mut scene = open("crude-against-steam");
    assert!(
        scene.run_to(120).probe_in(0, "steam").total > 0.0
            && scene.probe_in(0, "crude oil").total == 0.0
    );
    scene
        .run_to(4000)
        .assert_flows(0, &[("steam", 1182.8), ("crude oil", 306.6)]);
}

#[test]
fn the_forum_examples_show_the_numbers_in_their_captions() {
    let mut scene = open("forum-examples");
    let mut amounts = |tick| {
        ["a", "b", "c", "A", "B", "C"].map(|label| scene.run_to(tick).probe_in(0, label).amount)
    };
    assert_eq!(amounts(180), [100.0, 0.0, 100.0, 1000.0, 0.0, 1000.0]);
    assert_eq!(amounts(360), [50.0, 100.0, 50.0, 909.0, 182.0, 909.0]);
    assert_eq!(amounts(600), [67.0, 66.0, 67.0, 952.0, 96.0, 952.0]);
}

#[test]
fn the_drop_blocks_wave_and_not_two_phase() {
    let mut scene = open("stuck-drop");
    assert!(scene.run_to(3000).probe_in(0, "out").total <= 1.0);
    scene.assert_flows(1, &[("out", 3000.0 / 13.0)]);
}

#[test]
fn one_tile_past_the_extent_stops_a_segment() {
    let expected = [
        ("320 tiles", 3000.0),
        ("321 tiles", 0.0),
        ("321, pumped", 1200.0),
    ];
    open("extent").run_to(2000).assert_flows(0, &expected);
}

#[test]
fn biters_get_through_only_where_the_turret_is_starved() {
    let mut scene = open("starved-turret");
    scene.run_to(1800);
    let fed_goal = Tile::new(-21, 8);
    let starved_goal = Tile::new(21, 8);
    let through = |pane: usize, goal| scene.panes[pane].sim.combat().through(goal);
    assert_eq!(through(0, fed_goal), 0);
    assert!(through(0, starved_goal) > 10);
    assert_eq!(through(1, fed_goal), 0);
    assert_eq!(through(1, starved_goal), 0);
}

#[test]
fn the_nuke_kills_the_base_and_spills_the_tanks_in_reach() {
    let mut scene = open("nuked-base");
    let before = scene.sim().combat().stats();
    assert_eq!((before.spawners, before.biters), (48, 432));
    let sim = scene.run_to(220).sim();
    assert_eq!(
        (sim.combat().stats().spawners, sim.combat().stats().biters),
        (0, 0)
    );
    assert!(sim.counts().particles > 432 * 427 && sim.balance().lost > 70_000.0);
    assert!(scene.probe_in(0, "far tank").amount > 24_000.0);
}

#[test]
fn the_wall_holds_for_as_long_as_it_has_oil() {
    let mut scene = open("flamethrower-wall");
    let held = scene.run_to(1200).sim().combat().stats();
    assert!(held.killed > 120 && held.through == 0, "{held:?}");
    assert!(
        (60.0..=120.0).contains(&scene.probe_in(0, "pumped").flow_per_s),
        "ten turrets burn at most 120/s"
    );
    let dry = scene
        .edit(r#"{"change": [-30, 2], "to": {"on": false}}"#)
        .run_to(4800)
        .sim()
        .combat()
        .stats();
    assert!(dry.through > 10, "{dry:?}");
}

#[test]
fn the_dam_holds_and_then_the_water_runs_out() {
    let mut scene = open("dam-break");
    assert_eq!(scene.run_to(60).shares_east_of(26), [0.0]);
    assert!(scene.run_to(120).shares_east_of(26)[0] > 0.25);
}

#[test]
fn grid_and_particles_break_the_dam_alike() {
    let shares = open("grid-against-particles")
        .run_to(110)
        .shares_east_of(16);
    assert!(
        shares[0] > 0.25 && shares[0] != shares[1] && (shares[0] - shares[1]).abs() < 0.05,
        "{shares:?}"
    );
}

#[test]
fn the_slosh_shows_in_the_pipes() {
    let mut scene = open("sloshing");
    let mut tilt =
        |tick| scene.run_to(tick).probe_in(0, "west").amount - scene.probe_in(0, "east").amount;
    let tilts: Vec<f64> = (1..=30)
        .map(|step| tilt(step * 10))
        .filter(|tilt| tilt.abs() > 5.0)
        .collect();
    assert_eq!(
        tilts.chunk_by(|a, b| a * b > 0.0).count(),
        3,
        "west, east and west again: {tilts:?}"
    );
}

#[test]
fn nothing_passes_the_weir_until_it_is_topped() {
    let mut scene = open("weir");
    assert!(
        scene.run_to(300).probe_in(0, "in").total > 800.0 && scene.probe_in(0, "out").total == 0.0
    );
    assert!(scene.run_to(720).probe_in(0, "out").total > 10.0);
}

#[test]
fn the_starved_refinery_lacks_one_pipe_and_then_crude_oil() {
    let mut sim = open("refinery").sim().clone();
    let mut told = Vec::new();
    for _ in 0..3 {
        let run = SteadyRun::of(sim.clone(), &|_| true).unwrap();
        for finding in run.findings(&|_| true).unwrap() {
            told.push((finding.cause, finding.at[0], finding.machines.len()));
            for edit in &finding.fix().unwrap().edits {
                sim.apply(edit).unwrap();
            }
        }
    }
    assert_eq!(
        told,
        [
            (Cause::Cut, Tile::new(28, 12), 8),
            (Cause::Supply, Tile::new(-1, 16), 6)
        ]
    );
}

#[test]
fn the_refinery_built_last_starves_under_legacy_and_not_under_wave() {
    let mut scene = open("unfair-refineries");
    scene.run_to(7200);
    let crude_used =
        |pane| ["west refinery", "east refinery"].map(|label| scene.probe_in(pane, label).total);
    let [served, starved] = crude_used(0);
    assert!(starved < served / 4.0, "{served} and {starved}");
    let [west, east] = crude_used(1);
    assert_eq!(west, east);
    assert!(east > 3.0 * starved, "{east} and {starved}");
}

#[test]
fn under_drag_four_times_the_length_carries_about_half() {
    // The roots of 2q + (N - 1) · k · q² / c2 = 100 are 12.65 and 6.49 a tick.
    open("own-rule")
        .run_to(3600)
        .assert_flows(0, &[("8 pipes", 759.2), ("32 pipes", 389.3)]);
}
