//! What the subcommands write to the terminal: results, warnings and progress.

use std::fmt::Display;
use std::io::{self, Write};

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::{Serialize, Serializer};

/// Writes results to standard output, and ends the line. It is no error if the reader has gone
/// away, as `head` does.
pub(super) fn print(results: impl Display) -> Result<()> {
    match writeln!(io::stdout(), "{results}") {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome.context("cannot write to standard output"),
    }
}

pub(super) fn print_json(report: &impl Serialize) -> Result<()> {
    print(serde_json::to_string_pretty(report)?)
}

/// For `serialize_with`: writes pairs as a JSON object that keeps their order.
pub(super) fn as_object<K: Serialize, V: Serialize, S: Serializer>(
    pairs: &[(K, V)],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(key, value)| (key, value)))
}

/// Says on standard error what was done on the way to the results. If that is closed or full there is nobody to tell,
/// and the work goes on.
pub(super) fn note(message: impl Display) {
    _ = writeln!(io::stderr(), "{message}");
}

pub(super) fn warn(message: impl Display) {
    note(format_args!("warning: {message}"));
}

/// Warns of each message without tearing a progress bar that is on the screen.
pub(super) fn warn_above(bar: &ProgressBar, messages: impl IntoIterator<Item = impl Display>) {
    for message in messages {
        bar.suspend(|| warn(message));
    }
}

/// A bar on standard error, which is drawn only if that is a terminal and is cleared when dropped.
pub(super) fn progress_bar(total: u64, unit: &str) -> ProgressBar {
    let template = format!("{{wide_bar}} {{human_pos}}/{{human_len}} {unit}, {{eta}} left");
    let style = ProgressStyle::with_template(&template).expect("the template is valid");
    ProgressBar::new(total)
        .with_style(style)
        .with_finish(ProgressFinish::AndClear)
}

/// Shows a job's progress on a bar of 100.
pub(super) fn monitor_of(bar: &ProgressBar) -> impl Fn(f32) -> bool + Sync {
    |share| {
        // This is called on every tick, and moving the bar is not free.
        let percent = (share * 100.0) as u64;
        if percent != bar.position() {
            bar.set_position(percent);
        }
        true
    }
}
