//! Where a subcommand writes a file. To every flag, `-` is standard output.

use std::fmt::Display;
use std::io::{self, BufWriter, Stdout, Write};
use std::path::Path;

use anyhow::{Result, ensure};
use serde::Serialize;

use super::console;
use crate::storage::atomic::AtomicFile;

pub(super) enum Output {
    File(AtomicFile),
    Standard(BufWriter<Stdout>),
}

/// Whether a path stands for standard input or output.
pub(super) fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

/// For what is written in many files, or not in order.
pub(super) fn ensure_not_standard(path: &Path) -> Result<()> {
    ensure!(
        !is_standard(path),
        "this cannot go to standard output; give -o a name"
    );
    Ok(())
}

/// Prints a report as text or as JSON. It goes to standard error if one of the `outputs` has standard output.
pub(super) fn report(
    report: &(impl Display + Serialize),
    is_json: bool,
    outputs: &[Option<&Path>],
) -> Result<()> {
    let text = if is_json {
        serde_json::to_string_pretty(report)?
    } else {
        report.to_string()
    };
    if outputs.iter().flatten().any(|path| is_standard(path)) {
        console::note(text);
        return Ok(());
    }
    console::print(text)
}

impl Output {
    pub fn create(path: &Path) -> Result<Self> {
        Ok(if is_standard(path) {
            Self::Standard(BufWriter::new(io::stdout()))
        } else {
            Self::File(AtomicFile::create(path)?)
        })
    }

    /// Puts a finished file in its place.
    pub fn commit(mut self) -> Result<()> {
        self.flush()?;
        if let Self::File(file) = self {
            file.commit()?;
        }
        Ok(())
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::File(file) => file.write(bytes),
            Self::Standard(out) => unless_reader_has_gone(out.write(bytes), bytes.len()),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        match self {
            Self::File(file) => file.flush(),
            Self::Standard(out) => unless_reader_has_gone(out.flush(), ()),
        }
    }
}

/// A reader such as `head` may stop early, and the run's other files must still be written.
fn unless_reader_has_gone<T>(outcome: io::Result<T>, instead: T) -> io::Result<T> {
    match outcome {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(instead),
        Err(error) => Err(io::Error::other(format!(
            "cannot write to standard output: {error}"
        ))),
        written => written,
    }
}
