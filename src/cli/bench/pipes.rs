//! Cases for the pipes. Each steps a whole [`Simulation`], built as a scene file would build it.

use glam::DVec2;

use super::timing::{Case, Timing, median, median_ms, time_ms};
use super::workloads::{
    MILLION, burst_positions, empty_pipe, factory, lines, mesh, pipeline, plant,
};
use crate::format;
use crate::geometry::Tile;
use crate::pipes::Solver::{self, Legacy, Segment, ThreePass, TwoPhase, Wave};
use crate::scene::Scene;
use crate::sim::{Edit, Explosion, Simulation, SimulationBuilder};
use crate::tuning::explosions::BITER_LIFE;
use crate::tuning::{Choice, FlowRule, Setting, Tuning};
use crate::world::EntityDef;

pub(super) const CASES: &[Case] = &[
    Case {
        name: "pipeline",
        about: "A million pipes in runs of 512, under wave",
        run: || step(Wave, pipeline(MILLION)),
    },
    Case {
        name: "pipeline-legacy",
        about: "The same under legacy",
        run: || step(Legacy, pipeline(MILLION)),
    },
    Case {
        name: "pipeline-two-phase",
        about: "The same under two-phase",
        run: || step(TwoPhase, pipeline(MILLION)),
    },
    Case {
        name: "pipeline-three-pass",
        about: "The same under three-pass",
        run: || step(ThreePass, pipeline(MILLION)),
    },
    Case {
        name: "pipeline-segment",
        about: "The same under segment",
        run: || step(Segment, pipeline(MILLION)),
    },
    Case {
        name: "pipeline-rule",
        about: "The same under a rule of quadratic drag",
        run: || step_with(drag_rule(), pipeline(MILLION)),
    },
    Case {
        name: "pipeline-small",
        about: "A tenth of pipeline",
        run: || step(Wave, pipeline(MILLION / 10)),
    },
    Case {
        name: "mesh",
        about: "A million pipes in one square network, under wave",
        run: || step(Wave, mesh()),
    },
    Case {
        name: "factory",
        about: "A million boxes in short runs, junctions, undergrounds, pumps, tanks and machines, \
                under wave",
        run: || step(Wave, factory()),
    },
    Case {
        name: "plant",
        about: "A power plant of 9,152 boxes, with the proportions of a real one, under wave",
        run: || steady_plant(Wave),
    },
    Case {
        name: "plant-legacy",
        about: "The same under legacy",
        run: || steady_plant(Legacy),
    },
    Case {
        name: "plant-two-phase",
        about: "The same under two-phase",
        run: || steady_plant(TwoPhase),
    },
    Case {
        name: "plant-three-pass",
        about: "The same under three-pass",
        run: || steady_plant(ThreePass),
    },
    Case {
        name: "plant-segment",
        about: "The same under segment",
        run: || steady_plant(Segment),
    },
    Case {
        name: "lines",
        about: "2,048 lines of a source, 510 pipes and a drain, built in random order, under wave",
        run: || step(Wave, lines()),
    },
    Case {
        name: "ten-million",
        about: "Ten times pipeline, among a million particles",
        run: ten_million,
    },
    Case {
        name: "edit",
        about: "Building or removing a pipe among a million boxes, under wave",
        run: || edit(Wave),
    },
    Case {
        name: "edit-legacy",
        about: "The same under legacy",
        run: || edit(Legacy),
    },
    Case {
        name: "edit-two-phase",
        about: "The same under two-phase",
        run: || edit(TwoPhase),
    },
    Case {
        name: "edit-three-pass",
        about: "The same under three-pass",
        run: || edit(ThreePass),
    },
    Case {
        name: "edit-segment",
        about: "The same under segment",
        run: || edit(Segment),
    },
    Case {
        name: "scene-file",
        about: "Opening and saving pipeline in mid-run, in memory",
        run: scene_file,
    },
];

/// A case reports the median of this many ticks.
const TIMED_TICKS: usize = 101;

fn drag_rule() -> Tuning {
    let text = "param k = 0.002
                push = (level_a - level_b) * c2
                flow = (flow + push) / (1 + k * abs(flow))";
    let rule = FlowRule::parse(text).expect("the rule is valid");
    Tuning::default().with_all(&[Solver::Rule.setting(), Setting::of_rule(rule)])
}

fn build(solver: Solver, entity_defs: Vec<EntityDef>) -> Simulation {
    build_with(Tuning::default().with_choice(solver), entity_defs)
}

fn build_with(tuning: Tuning, entity_defs: Vec<EntityDef>) -> Simulation {
    let builder = SimulationBuilder {
        tuning,
        entity_defs,
        ..SimulationBuilder::default()
    };
    let (sim, warnings) = builder.build().expect("the benchmark scenes are valid");
    assert!(warnings.is_empty(), "the benchmark scenes mix no fluids");
    sim
}

fn step(solver: Solver, entity_defs: Vec<EntityDef>) -> Vec<Timing> {
    step_with(Tuning::default().with_choice(solver), entity_defs)
}

fn step_with(tuning: Tuning, entity_defs: Vec<EntityDef>) -> Vec<Timing> {
    let mut sim = build_with(tuning, entity_defs);
    let ms = median_ms(TIMED_TICKS, || sim.step());
    vec![Timing::new(sim.pipes().box_count(), ms)]
}

/// A tick is too short to time alone, and its machines work in cycles of several.
fn steady_plant(solver: Solver) -> Vec<Timing> {
    const WARM_UP_TICKS: usize = 3600;
    const TICKS_PER_RUN: usize = 60;
    let mut sim = build(solver, plant());
    let mut run = |ticks| (0..ticks).for_each(|_| sim.step());
    run(WARM_UP_TICKS);
    let ms = median_ms(TIMED_TICKS, || run(TICKS_PER_RUN)) / TICKS_PER_RUN as f64;
    vec![Timing::new(sim.pipes().box_count(), ms)]
}

fn ten_million() -> Vec<Timing> {
    const FIELD_TILES: DVec2 = DVec2::splat(512.0);
    let mut sim = build(Wave, pipeline(10 * MILLION));
    let mut tick = || {
        for at in burst_positions(sim.tick(), FIELD_TILES) {
            sim.apply(&Edit::Explode(Explosion::Biter, at))
                .expect("the burst is on the map");
        }
        sim.step();
    };
    // After one lifetime, particles expire as fast as they are thrown.
    for _ in 0..BITER_LIFE.default as usize {
        tick();
    }
    let ms = median_ms(TIMED_TICKS, tick);
    let particles = sim.particles().stats().live;
    vec![Timing::new(sim.pipes().box_count(), ms).with("particles", particles as f64)]
}

/// The main time is for `pipeline`, and those for the other two builds are extras.
fn edit(solver: Solver) -> Vec<Timing> {
    let timing = Timing::new(MILLION, edit_ms(solver, pipeline(MILLION)))
        .with("mesh_ms", edit_ms(solver, mesh()))
        .with("factory_ms", edit_ms(solver, factory()));
    vec![timing]
}

/// The cost of removing a pipe or of building it again, whichever is greater, as the median over
/// pipes from all across a build.
fn edit_ms(solver: Solver, entity_defs: Vec<EntityDef>) -> f64 {
    const EDITS: usize = 15;
    let tiles: Vec<Tile> = entity_defs
        .iter()
        .filter(|def| def.entity.kind().name == "pipe")
        .step_by(MILLION / (2 * EDITS) + 1)
        .take(EDITS)
        .map(|pipe| pipe.entity.at)
        .collect();
    let mut sim = build(solver, entity_defs);
    let mut remove_ms = Vec::new();
    let mut place_ms = Vec::new();
    for at in tiles {
        remove_ms.push(added_ms(&mut sim, &Edit::Remove(at)));
        place_ms.push(added_ms(&mut sim, &Edit::Place(empty_pipe(at))));
    }
    // Noise can make a difference of two times negative.
    median(remove_ms).max(median(place_ms)).max(0.0)
}

/// How much longer a tick takes with an edit before it. The tick is timed too, because it repairs
/// the layout that the edit disturbed.
fn added_ms(sim: &mut Simulation, edit: &Edit) -> f64 {
    let plain_ms = time_ms(|| sim.step());
    let edited_ms = time_ms(|| {
        sim.apply(edit)
            .expect("a pipe can be removed and built again");
        sim.step();
    });
    edited_ms - plain_ms
}

/// The main time is for opening the file, and that for saving it is an extra.
fn scene_file() -> Vec<Timing> {
    const TICKS_BEFORE_SAVING: usize = 10;
    let mut scene = Scene::of(build(Wave, pipeline(MILLION)));
    for _ in 0..TICKS_BEFORE_SAVING {
        scene.step(&mut Vec::new());
    }
    let mut text = String::new();
    let save_ms = time_ms(|| text = format::to_text(&scene));
    let bytes = text.len();
    let open_ms = time_ms(|| {
        let opened = format::read_scene(text, &[]).expect("what is saved can be opened");
        scene = opened.scene;
    });
    let timing = Timing::new(MILLION, open_ms)
        .with("save_ms", save_ms)
        .with("file_bytes_per_pipe", bytes as f64 / MILLION as f64);
    vec![timing]
}
