//! `fluidbox record`: records a scene as video or pictures, with no display.

mod args;
mod clip;
mod panes;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use anyhow::Result;

pub(super) use args::Args;

use super::console;
use crate::scene::{Scene, SkippedEvent};
use crate::video::{self, Format, Outcome, Supervisor};

/// Steps on the threads that were asked for, and shows progress and warnings.
struct Terminal {
    pool: rayon::ThreadPool,
    bar: indicatif::ProgressBar,
}

impl Supervisor for Terminal {
    fn step(&mut self, scene: &mut Scene) {
        self.pool.install(|| scene.step(&mut Vec::new()));
    }

    fn report(&mut self, share: f32, skipped: Vec<SkippedEvent>) -> ControlFlow<()> {
        console::warn_above(&self.bar, skipped);
        console::monitor_of(&self.bar)(share);
        ControlFlow::Continue(())
    }
}

pub(super) fn run(args: &Args) -> Result<()> {
    // Only the simulation runs on the pool, and drawing stays on this thread. A worker that had
    // drawn could still be exiting while the graphics driver shuts down.
    let pool = args.threads.pool()?;
    super::output::ensure_not_standard(&args.output)?;
    Format::of(&args.output)?;
    let mut scene = pool.install(|| panes::open_scene(args))?;
    let clip = clip::from_args(args, &scene)?;
    let bar = console::progress_bar(100, "percent recorded");
    let outcome = video::record(&clip, &mut scene, &args.output, &mut Terminal { pool, bar })?;
    // Panes that differ only in their constants have the same caveats, which are told once.
    let caveats = scene.panes.iter().flat_map(|pane| pane.sim.caveats());
    for caveat in BTreeSet::from_iter(caveats.map(|caveat| caveat.to_string())) {
        console::warn(caveat);
    }
    match outcome {
        Outcome::Written { frames, warnings } => {
            warnings.into_iter().for_each(console::warn);
            let last_tick = scene.tick();
            let path = args.output.display();
            let unit = if frames == 1 { "frame" } else { "frames" };
            console::print(format!(
                "wrote {path}: {frames} {unit}, up to tick {last_tick}"
            ))
        }
        Outcome::Cancelled => Ok(()),
    }
}
