//! `fluidbox export`: prints a scene as a blueprint string, or as a shared line.

use std::path::PathBuf;

use anyhow::Result;

use super::{console, files};
use crate::blueprint::{self, EXPORT_GAMES, Extent};
use crate::format;
use crate::tuning::Choice;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The scene file
    scene: PathBuf,
    /// The version of Factorio to write for; by default the scene's own, or else 2.0
    #[arg(long, value_parser = EXPORT_GAMES.map(Choice::name))]
    game: Option<String>,
    /// Print one line that holds the whole scene, for Fluidbox and not for the game
    #[arg(long, conflicts_with = "game")]
    share: bool,
}

pub(super) fn run(args: &Args) -> Result<()> {
    let scene = files::open_scene(&args.scene, &[])?;
    if args.share {
        return console::print(blueprint::share(&format::to_text(&scene), Extent::Scene)?);
    }
    let named = EXPORT_GAMES
        .into_iter()
        .find(|game| Some(game.name()) == args.game.as_deref());
    let game = named.unwrap_or(blueprint::default_game(scene.sim().game()));
    let export = blueprint::export(scene.sim(), None, game, scene.title.as_deref())?;
    for warning in &export.notes {
        console::warn(warning);
    }
    console::print(&export.string)
}
