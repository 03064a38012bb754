//! `fluidbox bench`: times the hot loops on fixed workloads.
//!
//! Timings are compared between releases, so a case must go on doing exactly the same work.

mod basin;
mod explosions;
mod pipes;
mod plain;
mod timing;
mod workloads;

use std::fmt;

use anyhow::Result;
use clap::builder::{PossibleValue, PossibleValuesParser};
use serde::Serialize;

use super::console::{self, as_object};
use super::options::Threads;
use timing::Case;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The cases to run [default: all]
    #[arg(value_name = "CASE", value_parser = case_names())]
    cases: Vec<String>,
    #[command(flatten)]
    threads: Threads,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

fn all_cases() -> impl Iterator<Item = &'static Case> {
    [plain::CASES, pipes::CASES, explosions::CASES, basin::CASES]
        .into_iter()
        .flatten()
}

fn case_names() -> PossibleValuesParser {
    PossibleValuesParser::new(
        all_cases().map(|case| PossibleValue::new(case.name).help(case.about)),
    )
}

pub(super) fn run(args: &Args) -> Result<()> {
    let pool = args.threads.pool()?;
    let cases: Vec<&Case> = if args.cases.is_empty() {
        all_cases().collect()
    } else {
        let find = |name| all_cases().find(|case| case.name == name);
        args.cases.iter().filter_map(find).collect()
    };
    let mut rows = Vec::new();
    for case in cases {
        for timing in pool.install(case.run) {
            let row = Row {
                case: case.name,
                items: timing.items,
                threads: pool.current_num_threads(),
                ms: timing.ms,
                extras: timing.extras,
            };
            // Text is printed as it comes, since all the cases together take minutes.
            if !args.json {
                console::print(&row)?;
            }
            rows.push(row);
        }
    }
    if args.json {
        console::print_json(&rows)?;
    }
    Ok(())
}

/// One line of results. The fields are the keys of `--json`, which scripts rely on.
#[derive(Serialize)]
struct Row {
    case: &'static str,
    items: usize,
    threads: usize,
    ms: f64,
    #[serde(flatten, serialize_with = "as_object")]
    extras: Vec<(&'static str, f64)>,
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{:<20} {:>9} items {:>3} threads {:>10.4} ms",
            self.case, self.items, self.threads, self.ms
        )?;
        for (key, value) in &self.extras {
            write!(f, "  {key} {}", (value * 1e3).round() / 1e3)?;
        }
        Ok(())
    }
}
