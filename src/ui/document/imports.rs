//! Reading the files that add to the open scene's tuning: rules and presets.

use std::path::PathBuf;

use anyhow::{Result, anyhow};

use crate::format::Preset;
use crate::storage;
use crate::tuning::{FlowRule, flow_rule};
use crate::ui::commands::request::{Request, Requests};
use crate::ui::state::jobs::{Jobs, Listing, Tasks};
use crate::ui::state::preferences::PreferenceStore;
use crate::ui::state::presets;
use crate::ui::state::toasts::Toasts;

/// The reads that are under way.
#[derive(Default)]
pub(super) struct Imports {
    tasks: Tasks<Result<Imported>>,
}

enum Imported {
    /// It may have faults, which the editor then shows.
    Rule(String),
    Preset(Preset),
}

impl Imports {
    pub fn open_rule(&mut self, path: PathBuf, jobs: &mut Jobs) {
        self.tasks
            .add(jobs.spawn(Listing::Shown("Opening"), move |_| {
                let text = storage::read_text(&path)?;
                // A fault is shown in the editor, but a text that is past the limit is kept out of it.
                if text.len() > flow_rule::MAX_BYTES {
                    FlowRule::parse(&text)
                        .map_err(|error| anyhow!("cannot open {}: {error}", path.display()))?;
                }
                Ok(Imported::Rule(text.replace("\r\n", "\n")))
            }));
    }

    pub fn open_preset(&mut self, path: PathBuf, jobs: &mut Jobs) {
        self.tasks
            .add(jobs.spawn(Listing::Shown("Opening"), move |_| {
                let scene = storage::open_scene(&path, &[], &|_| {})?.scene;
                let stem = path.file_stem().unwrap_or_default().to_string_lossy();
                Ok(Imported::Preset(Preset::of_scene(&scene, &stem)))
            }));
    }

    pub fn poll(
        &mut self,
        preferences: &mut PreferenceStore,
        toasts: &mut Toasts,
        requests: &mut Requests,
    ) {
        for result in self.tasks.take_results() {
            match result {
                Ok(Imported::Rule(text)) => requests.push(Request::EditRule(text)),
                Ok(Imported::Preset(mut preset)) => {
                    // One of the user's own is never replaced.
                    while preferences.get().presets.contains_key(&preset.name) {
                        preset.name += " again";
                    }
                    preferences.update(|preferences| presets::keep(&preset, preferences));
                    toasts.info(format!(
                        "Added the preset \"{}\". Click it to apply it",
                        preset.name
                    ));
                }
                Err(error) => toasts.error(error.to_string()),
            }
        }
    }
}
