//! The command line: one module for each subcommand, and the window when none is given.
//!
//! Results go to standard output, and progress, warnings and errors to standard error. The exit
//! code is 0 for success, 1 for a refused input and 2 for a wrong call.

mod bench;
mod console;
mod counts;
mod explain;
mod export;
mod files;
mod hand_over;
mod import;
mod options;
mod output;
#[cfg(feature = "gui")]
mod record;
mod run;
mod sweep;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

#[cfg(feature = "gui")]
use crate::app::run as open_window;

use crate::{phrases, storage};

/// A sandbox for Factorio-style fluids.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
struct Cli {
    /// A scene or blueprint string to open in the window
    file: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Say what a build makes, what holds it back, and what fixes that
    Explain(explain::Args),
    /// Step a scene as fast as it will go, and report
    Run(run::Args),
    /// Record a scene as video or pictures, with no display
    #[cfg(feature = "gui")]
    Record(record::Args),
    /// Tabulate throughput over lengths and constants
    Sweep(sweep::Args),
    /// Write constants, a rule and their report card as a page, as data and as a mod
    HandOver(hand_over::Args),
    /// Make a scene from a Factorio blueprint string or a shared line
    Import(import::Args),
    /// Print a scene as a Factorio blueprint string or a shared line
    Export(export::Args),
    /// Time the hot loops
    Bench(bench::Args),
}

pub(crate) fn main() -> ExitCode {
    let Cli { file, command } = Cli::parse();
    // This fails where Ctrl+C is being ignored, as in a background job, and it should then stay so.
    _ = ctrlc::try_set_handler(|| storage::unfinished::discard_all_and(die_of_ctrl_c));
    let outcome = match command {
        None => open_window(file),
        Some(Command::Explain(args)) => explain::run(&args),
        Some(Command::Run(args)) => run::run(&args),
        #[cfg(feature = "gui")]
        Some(Command::Record(args)) => record::run(&args),
        Some(Command::Sweep(args)) => sweep::run(&args),
        Some(Command::HandOver(args)) => hand_over::run(&args),
        Some(Command::Import(args)) => import::run(&args),
        Some(Command::Export(args)) => export::run(&args),
        Some(Command::Bench(args)) => bench::run(&args),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            console::note(format_args!("error: {}", phrases::with_causes(&*error)));
            ExitCode::FAILURE
        }
    }
}

fn die_of_ctrl_c() -> ! {
    const INTERRUPTED: i32 = 130;
    // A shell stops its script only if the program has died of the signal itself.
    #[cfg(unix)]
    let _ = signal_hook::low_level::emulate_default_handler(signal_hook::consts::SIGINT);
    std::process::exit(INTERRUPTED)
}

#[cfg(not(feature = "gui"))]
fn open_window(_: Option<PathBuf>) -> anyhow::Result<()> {
    anyhow::bail!("this build has no window. Use a subcommand, or build with `--features gui`")
}
