//! Opens the files that a subcommand is given, and keeps it from overwriting them.

use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};

use super::console;
use super::output::is_standard;
use crate::scene::Scene;
use crate::{format, storage};

/// How much of standard input is read. This is more than any string within the limits takes.
const MAX_STDIN_BYTES: u64 = 1 << 30;

/// Reads a file, or standard input if the path is `-`.
pub(super) fn read_input(path: &Path) -> Result<String> {
    if !is_standard(path) {
        return Ok(storage::read_text(path)?);
    }
    let mut bytes = Vec::new();
    io::stdin()
        .take(MAX_STDIN_BYTES)
        .read_to_end(&mut bytes)
        .context("cannot read standard input")?;
    format::decode(bytes).map_err(|cause| anyhow!("cannot read standard input: {cause}"))
}

/// Opens a scene, from standard input if the path is `-`, with some starting constants replaced, and warns of whatever had to be repaired.
pub(super) fn open_scene(path: &Path, overrides: &[(String, String)]) -> Result<Scene> {
    let bar = console::progress_bar(100, "percent opened");
    let opened = storage::open_scene_text(path, read_input(path)?, overrides, &|share| {
        bar.set_position((share * 100.0) as u64);
    })?;
    drop(bar);
    for warning in &opened.warnings {
        console::warn(warning);
    }
    Ok(opened.scene)
}

/// Opens a scene with no progress bar and no warnings.
pub(super) fn open_scene_quietly(path: &Path, overrides: &[(String, String)]) -> Result<Scene> {
    Ok(storage::open_scene(path, overrides, &|_| {})?.scene)
}

/// Refuses the output that a flag names if it is another of the command's files. `other_noun` says
/// what that file is, for the message.
pub(super) fn ensure_distinct(
    flag: &str,
    output: &Path,
    other_noun: &str,
    other: &Path,
) -> Result<()> {
    if is_standard(output) {
        return Ok(());
    }
    // Standard input may have been redirected from the very file.
    let other = if is_standard(other) {
        Path::new("/dev/stdin")
    } else {
        other
    };
    // A file that does not exist yet has no canonical path.
    let resolve = |path: &Path| {
        path.canonicalize()
            .or_else(|_| std::path::absolute(path))
            .ok()
    };
    ensure!(
        resolve(output) != resolve(other),
        "{flag} would replace the {other_noun} {}; give it another file",
        other.display()
    );
    Ok(())
}
