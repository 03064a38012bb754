//! A pane is the run that its solver gives alone, and the flags reach the clip.

use anyhow::Result;
use clap::Parser;

use super::{Args, clip, panes};

use crate::geometry::Tile;
use crate::scene::Scene;
use crate::sim::frame::Quantity;
use crate::storyboard::Part;
use crate::video::Clip;

const SCENE: &str = r#"{"format": 1,
 "entities": [
  {"kind": "source", "at": [0, 0], "rate": 300},
  {"kind": "pipe", "at": [1, 0], "amount": 33.3},
  {"kind": "pipe", "at": [2, 0]},
  {"kind": "drain", "at": [3, 0], "label": "out"}],
 "events": [
  {"tick": 5, "set": {"water.friction": 0.01}},
  {"tick": 9, "explode": "biter", "at": [30, 0]}]}"#;

#[derive(Parser)]
struct Call {
    #[command(flatten)]
    args: Args,
}

fn parse(path: &str, flags: &str) -> Result<Args> {
    let start = ["record", path, "-o", "unused.png"];
    Ok(Call::try_parse_from(start.into_iter().chain(flags.split(' ')))?.args)
}

/// Does all that `record` does before it draws.
fn prepare(scene_text: &str, flags: &str) -> Result<(Scene, Clip)> {
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(&file, scene_text)?;
    let args = parse(file.path().to_str().unwrap(), flags)?;
    let scene = panes::open_scene(&args)?;
    let clip = clip::from_args(&args, &scene)?;
    Ok((scene, clip))
}

fn clip_of(scene_text: &str, flags: &str) -> Clip {
    let (_, clip) = prepare(scene_text, flags).unwrap();
    clip
}

#[test]
fn each_pane_ends_on_the_hash_of_its_solver_alone() {
    let hashes = |solvers: &str| -> Vec<_> {
        let flags = format!("--ticks 20 --set water.c2=0.05 --solver {solvers}");
        let (mut scene, clip) = prepare(SCENE, &flags).unwrap();
        assert_eq!(clip.titles.join(","), solvers);
        for _ in 0..20 {
            scene.step(&mut Vec::new());
        }
        scene.panes.iter().map(|pane| pane.sim.hash()).collect()
    };
    let solvers = ["two-phase", "wave", "legacy", "segment"];
    assert_eq!(hashes(&solvers.join(",")), solvers.map(hashes).concat());
}

#[test]
fn one_solver_merges_the_panes_that_it_makes_alike_and_no_others() {
    let titles = |panes: &str| {
        let scene = format!(r#"{{"format": 1, "panes": [{panes}]}}"#);
        clip_of(&scene, "--ticks 1 --solver segment").titles
    };
    let by_solver = r#"{"solver": "legacy", "title": "Old"}, {"solver": "wave"}"#;
    assert_eq!(titles(by_solver), ["segment"]);
    let by_seed = r#"{"title": "A", "set": {"seed": 1}}, {"title": "B"}"#;
    assert_eq!(titles(by_seed), ["A", "B"]);
    assert_eq!(titles(r#"{"title": "Alone"}"#), ["Alone"]);
}

#[test]
fn the_picture_fits_the_events_that_it_will_show() {
    let shows_the_burst = |flags| {
        clip_of(SCENE, flags)
            .view_at(0.0)
            .area
            .contains(Tile::new(30, 0))
    };
    assert!(!shows_the_burst("--ticks 5"));
    assert!(shows_the_burst("--ticks 20"));
    assert!(shows_the_burst("--from 8 --ticks 5"));
}

#[test]
fn flags_reach_the_clip() {
    let flags = "--ticks 1 --plot --show totals --hide grid --title A --view -2,-2,5,5";
    let clip = clip_of(SCENE, flags);
    assert_eq!(clip.settings.plot, Some(Quantity::Flow));
    assert!(clip.settings.parts.contains(&Part::Totals));
    assert!(!clip.settings.parts.contains(&Part::Grid));
    assert_eq!(clip.titles, ["A"]);
    assert!(!clip.view_at(0.0).area.contains(Tile::new(30, 0)));
}

#[test]
fn a_scenes_own_clip_is_recorded_as_it_is_but_for_the_flags() {
    let scene =
        r#"{"format": 1, "clip": {"from": 10, "ticks": 50, "size": [1080, 1920], "plot": "flow"}}"#;
    let own = clip_of(scene, "--fps 30").settings;
    assert_eq!(
        (own.first_tick, own.ticks, own.size, own.fps),
        (10, 50, [1080, 1920], 30)
    );

    let overruled = clip_of(scene, "--from 20 --shape square --no-plot").settings;
    assert_eq!(
        (overruled.last_tick(), overruled.size, overruled.plot),
        (60, [1080, 1080], None)
    );
    assert!(
        prepare(SCENE, "--fps 30")
            .err()
            .unwrap()
            .to_string()
            .contains("--ticks")
    );
}

#[test]
fn probes_can_be_hidden_by_either_of_their_names() {
    for name in ["probes", "meters"] {
        let clip = clip_of(SCENE, &format!("--ticks 1 --hide {name}"));
        assert!(!clip.settings.parts.contains(&Part::Probes), "{name}");
    }
}

#[test]
fn a_wrong_flag_is_refused_by_name() {
    for (flags, expected) in [
        ("--size 720p", "WIDTHxHEIGHT"),
        ("--view 1,2,3", "two corner tiles"),
        ("--title A --title B", "--title was given 2 times"),
        ("--solver wave,wave,wave,wave,wave", "the most panes is 4"),
    ] {
        let error = prepare(SCENE, &format!("--ticks 1 {flags}")).err().unwrap();
        assert!(error.to_string().contains(expected), "{error}");
    }
}
