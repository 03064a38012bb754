//! `fluidbox import`: makes a scene from a blueprint string, and reports what became of it.

use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use super::counts::CountsReport;
use super::output::{self, Output};
use super::{console, files};
use crate::blueprint::{self, BookIndex, Feed, NameCounts, Shared, Summary};
use crate::format;
use crate::phrases::count;
use crate::scene::Scene;
use crate::tuning::Choice;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A file with a blueprint string, its JSON or a shared line; - is standard input
    file: PathBuf,
    /// The scene file to write; - is standard output
    #[arg(short, long, value_name = "SCENE")]
    output: PathBuf,
    /// The page of a book: its positions from 0, such as 2/0, or its label
    #[arg(long, value_name = "P", allow_hyphen_values = true)]
    page: Option<String>,
    /// Add the sources and drains that set the build going
    #[arg(long)]
    feed: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: &Args) -> Result<()> {
    files::ensure_distinct("-o", &args.output, "blueprint", &args.file)?;
    let text = files::read_input(&args.file)?;
    let cannot_import = || format!("cannot import {}", args.file.display());
    if let Some(shared) = blueprint::read_shared(&text) {
        return import_shared(shared.with_context(cannot_import)?, args);
    }
    let (scene, report) = import(&text, args).with_context(cannot_import)?;
    save(&scene, &args.output)?;
    output::report(&report, args.json, &[Some(&args.output)])
}

fn save(scene: &Scene, path: &Path) -> Result<()> {
    let mut file = Output::create(path)?;
    format::write_scene(scene, &mut file, |_| {})?;
    file.commit()
}

fn import_shared(Shared { opened, .. }: Shared, args: &Args) -> Result<()> {
    ensure!(
        args.page.is_none(),
        "this is a shared line, which has no pages; leave --page out"
    );
    for warning in &opened.warnings {
        console::warn(warning);
    }
    let mut scene = opened.scene;
    if args.feed {
        let feed = blueprint::feed(scene.sim(), None);
        let mut skipped = Vec::new();
        for edit in feed.edits() {
            scene.apply(&edit, None, &mut skipped);
        }
        skipped.into_iter().for_each(console::warn);
        feed.lines(scene.sim().fluids())
            .into_iter()
            .for_each(console::note);
    }
    save(&scene, &args.output)?;
    let sim = scene.sim();
    let report = SharedReport {
        label: scene.title.clone(),
        solver: sim.solver().name(),
        game: sim.game().name(),
        counts: CountsReport::of(sim),
        entities: sim.world().len(),
    };
    output::report(&report, args.json, &[Some(&args.output)])
}

/// Those fields of a [`Report`] that a shared line has.
#[derive(Serialize)]
struct SharedReport {
    label: Option<String>,
    solver: &'static str,
    game: &'static str,
    counts: CountsReport,
    #[serde(skip)]
    entities: usize,
}

impl fmt::Display for SharedReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Imported a shared scene of {}; its solver is {}.",
            count(self.entities, "entity"),
            self.solver
        )
    }
}

fn import(text: &str, args: &Args) -> Result<(Scene, Report), blueprint::Error> {
    let book = BookIndex::read(text)?;
    let import = book.import(book.choose(args.page.as_deref())?)?;
    let (scene, feed) = if args.feed {
        let (scene, feed) = import.fed_scene()?;
        (scene, Some(feed))
    } else {
        (import.dry_scene()?, None)
    };
    let report = Report::new(import.summary, &scene, feed.as_ref());
    Ok((scene, report))
}

/// The fields are the keys of `--json`, which scripts rely on.
#[derive(Serialize)]
struct Report {
    label: Option<String>,
    version: String,
    solver: &'static str,
    game: &'static str,
    counts: CountsReport,
    kept: NameCounts,
    skipped: NameCounts,
    modded: BTreeSet<String>,
    #[serde(rename = "notes")]
    sentences: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    feeds: Option<FeedCounts>,
}

#[derive(Serialize)]
struct FeedCounts {
    sources: usize,
    drains: usize,
    wagons: usize,
    primed: usize,
}

impl Report {
    fn new(summary: Summary, scene: &Scene, feed: Option<&Feed>) -> Self {
        let fluids = scene.sim().fluids();
        let mut sentences = summary.lines();
        for mix in &summary.mixes {
            sentences.push(format!(
                "The {}, so mixing is allowed.",
                mix.describe(fluids)
            ));
        }
        if let Some(feed) = feed {
            sentences.extend(feed.lines(fluids));
        }
        sentences.extend(
            scene
                .sim()
                .caveats()
                .iter()
                .map(|caveat| format!("Caveat: {caveat}")),
        );
        Self {
            label: scene.title.clone(),
            version: summary.version.to_string(),
            solver: summary.solver().name(),
            game: summary.version.game().name(),
            counts: CountsReport::of(scene.sim()),
            kept: summary.kept,
            skipped: summary.skipped,
            modded: summary.modded,
            sentences,
            feeds: feed.map(|feed| FeedCounts {
                sources: feed.sources().len(),
                drains: feed.drains().len(),
                wagons: feed.wagons().len(),
                primed: feed.primes.len(),
            }),
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Imported ")?;
        if let Some(label) = &self.label {
            write!(f, "\"{label}\", ")?;
        }
        write!(
            f,
            "from Factorio {}; its solver is {}.",
            self.version, self.solver
        )?;
        for sentence in &self.sentences {
            write!(f, "\n{sentence}")?;
        }
        if self.feeds.is_none() && !self.kept.is_empty() {
            write!(f, "\nIt is dry; --feed supplies it.")?;
        }
        Ok(())
    }
}
