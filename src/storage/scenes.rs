//! Opens and saves scene files, and opens rules.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::atomic::AtomicFile;
use crate::format::{self, OpenedScene, ReadError};
use crate::scene::Scene;
use crate::sim::Progress;
use crate::tuning::FlowRule;

const MAX_BYTES: u64 = 2 << 30;

#[derive(Debug, thiserror::Error)]
#[error("cannot open {}: {cause}", path.display())]
pub(crate) struct OpenError {
    path: PathBuf,
    cause: String,
}

impl OpenError {
    fn new(path: &Path, cause: String) -> Self {
        Self {
            path: path.to_owned(),
            cause,
        }
    }
}

/// Reads a text file of up to 2 GiB, in any encoding that [`format::decode`] takes.
pub(crate) fn read_text(path: &Path) -> Result<String, OpenError> {
    let bytes = read_bytes(path).map_err(|error| OpenError::new(path, describe(&error)))?;
    format::decode(bytes).map_err(|cause| OpenError::new(path, cause))
}

fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    let too_large = || io::Error::other("it is larger than the limit of 2 GiB");
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    if size > MAX_BYTES {
        return Err(too_large());
    }
    let mut bytes = Vec::new();
    // The spare byte lets the read find the end of the file without growing the buffer.
    bytes.try_reserve_exact(size as usize + 1)?;
    // A pipe or a device has no size to go by, so the limit is checked again.
    file.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(too_large());
    }
    Ok(bytes)
}

fn describe(error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => "there is no such file; check the path".to_owned(),
        io::ErrorKind::IsADirectory => "it is a folder; give a file in it".to_owned(),
        _ => error.to_string(),
    }
}

/// `overrides` are the keys and values of `--set`, which replace the file's starting constants.
pub(crate) fn open_scene(
    path: &Path,
    overrides: &[(String, String)],
    progress: Progress<'_>,
) -> Result<OpenedScene, OpenError> {
    open_scene_text(path, read_text(path)?, overrides, progress)
}

/// As [`open_scene`], where the text at `path` has been read already.
pub(crate) fn open_scene_text(
    path: &Path,
    text: String,
    overrides: &[(String, String)],
    progress: Progress<'_>,
) -> Result<OpenedScene, OpenError> {
    format::read_scene_with_progress(text, overrides, progress).map_err(|error| {
        let cause = match error {
            ReadError::Setting(_) => format!("--set: {error}"),
            ReadError::At { .. } | ReadError::Whole(_) => error.to_string(),
        };
        OpenError::new(path, cause)
    })
}

pub(crate) fn open_rule(path: &Path) -> Result<FlowRule, OpenError> {
    FlowRule::parse(&read_text(path)?).map_err(|error| OpenError::new(path, error.to_string()))
}

/// Replaces the file only once all of it is written. `progress` is told the count of entities.
pub(crate) fn save_scene(
    scene: &Scene,
    path: &Path,
    progress: impl FnMut(usize),
) -> io::Result<()> {
    let mut file = AtomicFile::create(path).map_err(io::Error::other)?;
    format::write_scene(scene, &mut file, progress)?;
    file.commit().map_err(io::Error::other)
}
