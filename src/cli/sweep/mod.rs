//! `fluidbox sweep`: measures the throughput of a straight line, for every combination of the
//! fluids, solvers, constants and lengths that are listed.

mod args;
mod lists;
mod plan;
mod results;
#[cfg(test)]
mod tests;

use anyhow::Result;

pub(super) use args::Args;

use super::output::Output;
use super::{console, files};
use crate::lab::{self, Line, Measured};
use plan::Plan;
use results::Results;

pub(super) fn run(args: &Args) -> Result<()> {
    if let Some(csv) = &args.csv
        && let Some(scene) = &args.scene
    {
        files::ensure_distinct("--csv", csv, "scene", scene)?;
    }
    let plan = Plan::new(args)?;
    // The file is created first, so that a path that cannot be written does not waste the runs.
    let csv_file = args.csv.as_deref().map(Output::create).transpose()?;
    let measured = args.threads.pool()?.install(|| measure(&plan.lines))?;

    let results = Results::new(&plan, &measured);
    match csv_file {
        Some(file) => results.write_csv(file)?.commit(),
        None => console::print(results.aligned_text()),
    }
}

/// Runs the lines behind a progress bar, and warns if any did not become steady.
fn measure(lines: &[Line]) -> Result<Vec<Measured>> {
    let bar = console::progress_bar(lines.len() as u64, "lines");
    let monitor = |share_done: f32| {
        let finished = (share_done * lines.len() as f32).round() as u64;
        // This is called on every tick of every line, and moving the bar is not free.
        if finished > bar.position() {
            bar.set_position(finished);
        }
        true
    };
    let measured = lab::measure_all(lines, &monitor)?;
    drop(bar);
    let unsteady = measured.iter().filter(|run| !run.steady).count();
    if unsteady > 0 {
        console::warn(format!(
            "{unsteady} of the lines were given up before they were steady"
        ));
    }
    Ok(measured)
}
