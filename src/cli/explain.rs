//! `fluidbox explain`: runs a build until it is steady, and reports what it makes and what holds it back.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use serde_json::value::RawValue;
use strum::VariantArray;

use super::console::{self, as_object};
use super::files;
use super::options::{Overrides, Threads};
use crate::blueprint::{self, BookIndex};
use crate::catalogue::Fluids;
use crate::explain::{Finding, SteadyRun};
use crate::format::{self, OpenedScene};
use crate::lab;
use crate::pipes::Solver;
use crate::scene::Scene;
use crate::sim::{FluidRates, Movement};
use crate::tuning::Choice;

/// The text lists no more findings than this. The JSON has them all.
const MAX_LISTED: usize = 12;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A scene, a shared line, or a blueprint string, which is fed first; - is standard input
    file: PathBuf,
    /// The page of a blueprint book: its positions from 0, such as 2/0, or its label
    #[arg(long, value_name = "P", allow_hyphen_values = true)]
    page: Option<String>,
    /// Replace the starting solver
    #[arg(long, ignore_case = true)]
    solver: Option<Solver>,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    threads: Threads,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: &Args) -> Result<()> {
    let (run, findings) = args.threads.pool()?.install(|| explain(args))?;
    if args.json {
        console::print_json(&Report::new(&run, &findings)?)
    } else {
        console::print(Text {
            run: &run,
            findings: &findings,
        })
    }
}

fn explain(args: &Args) -> Result<(SteadyRun, Vec<Finding>)> {
    let text = files::read_input(&args.file)?;
    let mut scene =
        open(text, args).with_context(|| format!("cannot open {}", args.file.display()))?;
    let bar = console::progress_bar(100, "percent of this step");
    let monitor = console::monitor_of(&bar);
    let mut skipped = Vec::new();
    let max_ticks = lab::tick_limit(scene.sim());
    lab::run_past_events(&mut scene, max_ticks, &mut skipped, &monitor)?;
    console::warn_above(&bar, skipped);
    if let Some(next) = scene.events.front() {
        console::warn_above(
            &bar,
            [format!(
                "the events from tick {} on are too far off, and are left out",
                next.tick
            )],
        );
    }
    let run = SteadyRun::of(scene.panes.swap_remove(0).sim, &monitor)?;
    let findings = run.findings(&monitor)?;
    Ok((run, findings))
}

fn open(mut text: String, args: &Args) -> Result<Scene> {
    // A scene's captions may quote a shared line.
    let is_json = text.trim_start().starts_with('{');
    if !is_json && let Some(shared) = blueprint::read_shared(&text) {
        ensure!(
            args.page.is_none(),
            "it is a shared line, and only a blueprint book has a --page"
        );
        let opened = shared?.opened;
        opened.warnings.iter().for_each(console::warn);
        text = format::to_text(&opened.scene);
    } else if blueprint::looks_like_blueprint(&text) {
        let book = BookIndex::read(&text)?;
        let (scene, feed) = book
            .import(book.choose(args.page.as_deref())?)?
            .fed_scene()?;
        for line in feed.lines(scene.sim().fluids()) {
            console::note(line);
        }
        // It goes through its file's text, so that `--set` acts on it as on any scene.
        text = format::to_text(&scene);
    } else {
        ensure!(
            text.contains('{'),
            "it is neither a scene nor a blueprint string"
        );
        ensure!(
            args.page.is_none(),
            "it is a scene, and only a blueprint book has a --page"
        );
    }
    let OpenedScene { scene, warnings } =
        format::read_scene(text, &args.overrides.with_only_solver(args.solver)?)?;
    warnings.iter().for_each(console::warn);
    Ok(scene)
}

struct Text<'a> {
    run: &'a SteadyRun,
    findings: &'a [Finding],
}

impl fmt::Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let SteadyRun {
            sim,
            settled,
            production,
        } = self.run;
        let solver = sim.solver().name();
        match settled.verdict.reason() {
            None => write!(f, "Steady under {solver}.")?,
            Some(reason) => write!(
                f,
                "Not steady under {solver} by tick {}: {reason}.",
                sim.tick()
            )?,
        }
        for line in production.lines(sim.fluids(), str::to_owned) {
            write!(f, "\n  {line}")?;
        }
        for caveat in sim.caveats() {
            write!(f, "\nCaveat: {caveat}")?;
        }
        if let Some(summary) = self.run.summary(self.findings) {
            write!(
                f,
                "
{summary}"
            )?;
        }
        for (number, finding) in (1..).zip(self.findings.iter().take(MAX_LISTED)) {
            write!(f, "\n{number}. {}", finding.sentence())?;
            if let Some(fix) = finding.fix_sentence() {
                let label = if finding.fix().is_some() { "Fix: " } else { "" };
                write!(f, "\n   {label}{fix}")?;
            }
        }
        if self.findings.len() > MAX_LISTED {
            write!(f, "\n--json has {} more.", self.findings.len() - MAX_LISTED)?;
        }
        Ok(())
    }
}

/// The fields of these structs are the keys of `--json`, which scripts rely on.
#[derive(Serialize)]
struct Report {
    tick: u64,
    steady: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    why_not_steady: Option<String>,
    power_mw: f64,
    #[serde(serialize_with = "as_object")]
    fluids: Vec<(String, FluidReport)>,
    items: BTreeMap<&'static str, f64>,
    recipes: Vec<RecipeReport>,
    findings: Vec<FindingReport>,
    caveats: Vec<String>,
}

#[derive(Serialize)]
#[serde(transparent)]
struct FluidReport(#[serde(serialize_with = "as_object")] Vec<(&'static str, f64)>);

#[derive(Serialize)]
struct RecipeReport {
    recipe: &'static str,
    machines: usize,
    working: f64,
}

#[derive(Serialize)]
struct FindingReport {
    cause: &'static str,
    fluid: Option<String>,
    at: Vec<[i32; 2]>,
    machines: usize,
    working: f64,
    intended: bool,
    text: String,
    fix: Vec<Box<RawValue>>,
    fix_text: Option<String>,
    working_after: Option<f64>,
}

/// No rate is known to more places than these.
fn rounded(value: f64) -> f64 {
    (value * 1e4).round() / 1e4 + 0.0
}

impl Report {
    fn new(
        SteadyRun {
            sim,
            settled,
            production,
        }: &SteadyRun,
        findings: &[Finding],
    ) -> Result<Self> {
        let fluids = sim.fluids();
        let fluid_report = |rates: &FluidRates| {
            FluidReport(
                Movement::VARIANTS
                    .iter()
                    .map(|&movement| (movement.name(), rounded(rates[movement])))
                    .collect(),
            )
        };
        Ok(Self {
            tick: sim.tick(),
            steady: settled.verdict.is_steady(),
            why_not_steady: settled.verdict.reason(),
            power_mw: rounded(production.power_mw),
            fluids: production
                .fluids
                .iter()
                .map(|(&id, rates)| (fluids.name(id).to_owned(), fluid_report(rates)))
                .collect(),
            items: production
                .items()
                .into_iter()
                .map(|(item, per_s)| (item, rounded(per_s)))
                .collect(),
            recipes: production
                .recipes
                .iter()
                .map(|(&recipe, rates)| RecipeReport {
                    recipe,
                    machines: rates.machines,
                    working: rounded(rates.working_share()),
                })
                .collect(),
            findings: findings
                .iter()
                .map(|finding| FindingReport::new(finding, fluids))
                .collect::<Result<_>>()?,
            caveats: sim.caveats().iter().map(ToString::to_string).collect(),
        })
    }
}

impl FindingReport {
    fn new(finding: &Finding, fluids: &Fluids) -> Result<Self> {
        let fix = finding.fix();
        let edits = fix.iter().flat_map(|fix| &fix.edits);
        Ok(Self {
            cause: finding.cause.name(),
            fluid: finding.fluid.map(|fluid| fluids.name(fluid).to_owned()),
            at: finding.at.iter().map(|tile| [tile.x, tile.y]).collect(),
            machines: finding.machines.len(),
            working: rounded(finding.working),
            intended: finding.is_intended,
            text: finding.sentence(),
            fix: edits
                .map(|edit| RawValue::from_string(format::write_edit(edit, fluids)))
                .collect::<Result<_, _>>()?,
            fix_text: fix.map(|fix| fix.text.clone()),
            working_after: fix.map(|fix| rounded(fix.working_after)),
        })
    }
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;

    #[derive(Parser)]
    struct Call {
        #[command(flatten)]
        args: Args,
    }

    #[test]
    fn a_shared_line_among_other_words_opens_as_its_scene_does() {
        let args = Call::parse_from(["explain", "-", "--solver", "segment"]).args;
        let file = include_str!("../../saves/unfair-tee.json");
        let line = blueprint::share(file, blueprint::Extent::Scene).unwrap();
        let opened = |text: String| format::to_text(&open(text, &args).unwrap());
        assert_eq!(opened(format!("Try this: {line}")), opened(file.to_owned()));
    }
}
