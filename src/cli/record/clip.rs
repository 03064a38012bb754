//! Turns the flags of `fluidbox record` into the clip that is to be recorded. Each flag overrules the scene's own clip.

use anyhow::{Context, Result, ensure};

use super::args::Args;
use crate::cli::console;
use crate::scene::{Pane, Scene};
use crate::sim::frame::Quantity;
use crate::storyboard::{ClipSettings, Shape};
use crate::video::{Clip, Format, Framing};

pub(super) fn from_args(args: &Args, scene: &Scene) -> Result<Clip> {
    let mut clip = Clip::new(scene, settings(args, scene)?, framing(args, scene))?;
    let given = args.title.len();
    let panes = scene.panes.len();
    ensure!(
        given <= panes,
        "--title was given {given} times, but the picture has {panes} pane(s)"
    );
    if !args.solver.is_empty() {
        clip.titles = scene.panes.iter().map(Pane::heading).collect();
    }
    clip.titles[..given].clone_from_slice(&args.title);
    Ok(clip)
}

fn settings(args: &Args, scene: &Scene) -> Result<ClipSettings> {
    let start = scene.tick();
    let saved = scene.clip.clone().unwrap_or_default();
    let first_tick = args.from.unwrap_or(saved.first_tick.max(start));
    ensure!(
        first_tick >= start,
        "--from {first_tick} is before tick {start}, where the scene starts"
    );
    if let Some(own) = scene.clip.as_ref().filter(|_| args.ticks.is_none()) {
        ensure!(
            first_tick < own.last_tick() || own.ticks == 0,
            "the scene's clip ends at tick {}, and this would start at {first_tick}; say how long to record with --ticks",
            own.last_tick()
        );
    }
    let to_saved_end = scene
        .clip
        .as_ref()
        .map(|saved| saved.last_tick().saturating_sub(first_tick));
    let ticks = args
        .ticks
        .or(to_saved_end)
        .context("the scene has no clip of its own, so say how long to record with --ticks")?;
    // `--plot` with no value leaves the quantity to the probes.
    let plot = args
        .plot
        .map(|chosen| chosen.unwrap_or_else(|| Quantity::most_common(scene.sim().probe_views())));
    let mut parts = saved.parts;
    parts.extend(&args.show);
    parts.retain(|part| !args.hide.contains(part));
    let mut settings = ClipSettings {
        first_tick,
        ticks,
        size: args
            .size
            .or(args.shape.map(Shape::size))
            .unwrap_or(saved.size),
        fps: args.fps.unwrap_or(saved.fps),
        speed: args.speed.unwrap_or(saved.speed),
        shading: args.shading.unwrap_or(saved.shading),
        basin_shading: args.basins.unwrap_or(saved.basin_shading),
        plot: plot.or(saved.plot).filter(|_| !args.no_plot),
        parts,
        text_scale: args.text_scale.unwrap_or(saved.text_scale),
        colour_blind: args.colour_blind || saved.colour_blind,
        shows_drawing: saved.shows_drawing,
    };
    settings.check().map_err(anyhow::Error::msg)?;
    settings.fps = Format::of(&args.output)?.fps(settings.fps);
    if let Some(wanted) = args.fps.filter(|&wanted| wanted != settings.fps) {
        console::warn(format!(
            "a GIF cannot play at {wanted} frames a second; recording {}",
            settings.fps
        ));
    }
    Ok(settings)
}

/// A scene with a clip is framed as the window previewed it, wherever its map was left.
fn framing(args: &Args, scene: &Scene) -> Framing {
    match (args.view, scene.view) {
        (Some(area), _) => Framing::Exactly(area),
        (None, Some(saved)) if !args.fit && scene.clip.is_none() => Framing::Around(saved),
        (None, _) => Framing::Build,
    }
}
