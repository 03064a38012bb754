//! `fluidbox import` and `export`.

use anyhow::{Result, bail};

#[derive(clap::Args)]
pub(super) struct ImportArgs {}

pub(super) fn import(_: &ImportArgs) -> Result<()> {
    bail!("not wired up")
}

#[derive(clap::Args)]
pub(super) struct ExportArgs {}

pub(super) fn export(_: &ExportArgs) -> Result<()> {
    bail!("not wired up")
}
