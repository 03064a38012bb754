//! `fluidbox run`: steps a scene as fast as it will go, and reports on it.

mod probe_log;
mod report;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::options::{Overrides, Threads};
use super::output::{self, Output, is_standard};
use super::{console, files};
use crate::format;
use crate::pipes::Solver;
use crate::scene::Scene;
use crate::sim::Edit;

use probe_log::ProbeLog;
use report::Report;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The scene file; of several panes, the first is reported
    scene: PathBuf,
    /// How many more ticks to run, 60 to a second
    #[arg(long, value_name = "N")]
    ticks: u64,
    /// Replace the starting solver
    #[arg(long, ignore_case = true)]
    solver: Option<Solver>,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    threads: Threads,
    /// Save the scene as it is at the end; - is standard output
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Write every probe's amount and flow at every tick; - is standard output
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: &Args) -> Result<()> {
    if let Some(csv) = &args.csv {
        if let Some(save) = &args.save {
            ensure!(
                !(is_standard(csv) && is_standard(save)),
                "--csv and --save cannot both go to standard output"
            );
            files::ensure_distinct("--csv", csv, "scene", save)?;
        }
        files::ensure_distinct("--csv", csv, "scene", &args.scene)?;
    }
    let report = args.threads.pool()?.install(|| simulate(args))?;
    output::report(
        &report,
        args.json,
        &[args.save.as_deref(), args.csv.as_deref()],
    )
}

/// Opens the scene, steps it, and writes the files that were asked for.
fn simulate(args: &Args) -> Result<Report> {
    let mut scene = files::open_scene(&args.scene, &args.overrides.with_only_solver(args.solver)?)?;
    // The files are created first, so that a path that cannot be written does not waste the run.
    let save_file = args.save.as_deref().map(Output::create).transpose()?;
    let mut log = match &args.csv {
        Some(path) => Some(ProbeLog::create(path, &scene)?),
        None => None,
    };

    let last_tick = scene.tick().saturating_add(args.ticks);
    if save_file.is_some()
        && scene
            .events
            .iter()
            .any(|event| event.tick < last_tick && matches!(event.edit, Edit::Cue(_)))
    {
        console::warn(
            "the save leaves out the cues that will have played; record the clip from the scene's own file",
        );
    }
    let start = scene.sim().read_meters();
    let bar = console::progress_bar(args.ticks, "ticks");
    let mut time_stepping = Duration::ZERO;
    let mut skipped = Vec::new();
    for _ in 0..args.ticks {
        let started = Instant::now();
        scene.step(&mut skipped);
        time_stepping += started.elapsed();
        console::warn_above(&bar, skipped.drain(..));
        if let Some(log) = &mut log {
            log.add_row(scene.sim())?;
        }
        bar.inc(1);
    }
    drop(bar);

    if let Some(file) = save_file {
        save(&scene, file)?;
    }
    if let Some(log) = log {
        log.commit()?;
    }
    let ms_per_tick = time_stepping.as_secs_f64() * 1e3 / args.ticks.max(1) as f64;
    Ok(Report::new(scene.sim(), &start, ms_per_tick))
}

fn save(scene: &Scene, mut file: Output) -> Result<()> {
    /// Moving the bar for every entity would slow the writing down.
    const ENTITIES_PER_UPDATE: usize = 4096;
    let bar = console::progress_bar(scene.sim().world().len() as u64, "entities");
    format::write_scene(scene, &mut file, |written: usize| {
        if written.is_multiple_of(ENTITIES_PER_UPDATE) {
            bar.set_position(written as u64);
        }
    })?;
    file.commit()
}
