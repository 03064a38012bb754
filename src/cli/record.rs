//! `fluidbox record`: a scene as video or pictures.

use std::path::PathBuf;

use anyhow::{Result, bail};

#[derive(clap::Args)]
pub(super) struct Args {
    scene: PathBuf,
}

pub(super) fn run(_: &Args) -> Result<()> {
    bail!("recording is not wired up")
}
