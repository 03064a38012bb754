//! `fluidbox hand-over`: writes a scene's constants and rule as a page, as data and as a mod.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::options::{Overrides, Threads, value_enum};
use super::{console, files};
use crate::handover::{Design, GameMod};
use crate::lab::{self, FlowGoal, Monitor};
use crate::pipes::Solver;
use crate::tuning::Choice;
use crate::tuning::pipes::Game;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A scene or a preset, of which the first pane's starting constants are taken
    scene: PathBuf,
    /// The folder to write, which must be new or empty
    #[arg(short, long, value_name = "FOLDER")]
    output: PathBuf,
    /// The version to make a mod for, which the runs follow too [default: the scene's game]
    #[arg(long, value_name = "VERSION")]
    game: Option<Game>,
    /// First solve for the constants of each fluid that has a goal
    #[arg(long)]
    solve: bool,
    /// Replace the solver
    #[arg(long, ignore_case = true)]
    solver: Option<Solver>,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    threads: Threads,
}

value_enum!(Game);

pub(super) fn run(args: &Args) -> Result<()> {
    super::output::ensure_not_standard(&args.output)?;
    let scene = files::open_scene(&args.scene, &args.overrides.with_only_solver(args.solver)?)?;
    let sim = scene.sim();
    let stem = args.scene.file_stem().unwrap_or_default().to_string_lossy();
    let mut design = Design {
        title: scene.title.clone().unwrap_or(stem.into_owned()),
        tuning: sim
            .tuning()
            .clone()
            .with_choice(args.game.unwrap_or(sim.game())),
        fluids: sim.fluids().clone(),
    };
    let bar = console::progress_bar(100, "percent of this step");
    let monitor = console::monitor_of(&bar);
    args.threads.pool()?.install(|| -> Result<_> {
        if args.solve {
            let shortfalls = solve_goals(&mut design, &monitor)?;
            console::warn_above(&bar, shortfalls);
        }
        Ok(design.hand_over(&args.output, &monitor)?)
    })?;
    bar.finish_and_clear();
    match design.game_mod() {
        None => {
            console::note("There is no mod, because the scene has no game. --game chooses one.")
        }
        Some(game_mod) if game_mod.changes.is_empty() => console::note(
            "There is no mod, because nothing is tuned that this version lets one set.",
        ),
        Some(game_mod) if game_mod.left_out.is_empty() => {}
        Some(GameMod { game, left_out, .. }) => console::note(format!(
            "A mod for {} cannot carry: {}.",
            game.name(),
            left_out.join("; ")
        )),
    }
    console::print(format!("wrote {}", args.output.display()))
}

/// Returns a message for each part of a goal that could not be met.
fn solve_goals(design: &mut Design, monitor: Monitor<'_>) -> Result<Vec<String>> {
    let has_goal = |(_, fluid)| FlowGoal::is_set(&design.tuning, fluid);
    ensure!(
        design.fluids.iter().any(has_goal),
        "--solve: no fluid has a goal; give one, as with --set crude-oil.goal_pipes=30"
    );
    let mut messages = Vec::new();
    for (_, fluid) in design.fluids.iter() {
        if FlowGoal::is_set(&design.tuning, fluid) {
            let solution = lab::solve_goal(&design.tuning, fluid, monitor)?;
            design.tuning = design.tuning.clone().with_all(&solution.settings);
            let shortfalls = solution.check.shortfalls().into_iter();
            messages.extend(
                shortfalls.map(|shortfall| {
                    format!("the goal for {} is not met: {shortfall}", fluid.label)
                }),
            );
        }
    }
    Ok(messages)
}
