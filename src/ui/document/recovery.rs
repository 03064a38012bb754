//! Getting work back after a crash: autosaves, and the replay of a simulation that has panicked.
//!
//! Each window autosaves into a folder of its own, and deletes it when it closes. A folder that
//! is left behind is an *orphan*, and the next window offers to recover it.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::current::Document;
use super::saver::{usual_query, write_scene};
use crate::scene::Scene;
use crate::storage::{self, Autosave, Folders, SourceFile};
use crate::ui::state::client::Client;
use crate::ui::state::jobs::{Jobs, Listing, Tasks};
use crate::ui::state::toasts::Toasts;
use crate::ui::widgets::containers::{AnswerButton, question};

const AUTOSAVE_INTERVAL_S: f64 = 20.0;
/// A large scene takes seconds to write, so each time this many boxes adds another interval.
const BOXES_PER_INTERVAL: usize = 250_000;

/// This window's autosaves, and those that crashed windows left.
#[derive(Default)]
pub(super) struct Recovery {
    /// It is `None` if there is nowhere to write them.
    autosave: Option<Autosave>,
    /// The client's count of changes at the last autosave. It is `None` once they are cleared.
    autosaved_changes: Option<u64>,
    /// When the next autosave is due, on egui's clock.
    due_s: Option<f64>,
    /// Newest first.
    orphans: Vec<Autosave>,
    /// The orphan whose scene has been read. It stays an orphan unless that scene is opened.
    recovered_orphan: Option<Autosave>,
    tasks: Tasks<Finished>,
}

enum Finished {
    Autosave(io::Result<()>),
    /// Holds the message, which is shown whether or not the replay could be written.
    Rescue(String),
    Recovered {
        scene: Box<Scene>,
        orphan: Autosave,
    },
    NotRecovered(String),
}

#[derive(Clone, Copy)]
enum OrphanAnswer {
    Recover,
    Delete,
    Later,
}

impl Recovery {
    pub fn start(folders: &Folders, toasts: &mut Toasts) -> Self {
        match Autosave::start(folders) {
            Ok((autosave, orphans)) => Self {
                autosave: Some(autosave),
                orphans,
                ..Self::default()
            },
            Err(error) => {
                toasts.warning(format!("There will be no autosaves: {error}"));
                Self::default()
            }
        }
    }

    /// Call in every frame in which there is unsaved work.
    pub fn autosave_if_due(
        &mut self,
        ctx: &egui::Context,
        document: &Document,
        client: &mut Client,
        jobs: &mut Jobs,
    ) {
        let Some(autosave) = &mut self.autosave else {
            return;
        };
        if self
            .autosaved_changes
            .is_some_and(|changes| !client.has_changed_since(changes))
        {
            return;
        }
        let now_s = ctx.input(|input| input.time);
        let intervals = 1 + client.snapshot().load.boxes / BOXES_PER_INTERVAL;
        let due_s = *(self.due_s).get_or_insert(now_s + AUTOSAVE_INTERVAL_S * intervals as f64);
        if now_s < due_s {
            ctx.request_repaint_after(Duration::from_secs_f64(due_s - now_s));
            return;
        }
        self.autosaved_changes = Some(client.changes_sent());
        self.due_s = None;
        let path = autosave.next_path();
        autosave.set_source(document.source().as_ref());
        let scene = client.ask(usual_query(client.snapshot()));
        self.tasks.add(jobs.spawn(Listing::Hidden, move |progress| {
            Finished::Autosave(write_scene(&scene.wait(), &path, progress))
        }));
    }

    /// Call in every frame in which there is no unsaved work.
    pub fn stop_countdown(&mut self) {
        self.due_s = None;
    }

    /// Call once all work is saved or given up, when an autosave is only an older scene.
    pub fn clear_autosaves(&mut self) {
        self.autosaved_changes = None;
        if let Some(autosave) = &self.autosave {
            autosave.clear();
        }
    }

    /// Call as the recovered scene opens. This window takes over the orphan's folder, so that the
    /// work always has a copy.
    pub fn adopt_recovered_orphan(&mut self, client: &Client) {
        let Some(orphan) = self.recovered_orphan.take() else {
            return;
        };
        if let Some(unused) = self.autosave.replace(orphan) {
            unused.discard();
        }
        self.autosaved_changes = Some(client.changes_sent());
    }

    /// Call when the window closes with nothing left to lose.
    pub fn finish(&mut self) {
        if let Some(autosave) = self.autosave.take() {
            autosave.discard();
        }
    }

    /// Saves the replay of a simulation that has panicked. It goes beside the autosaves, or into
    /// `fallback_folder` if there are none.
    pub fn rescue(&mut self, cause: &str, replay: Scene, fallback_folder: &Path, jobs: &mut Jobs) {
        let path = match &self.autosave {
            Some(autosave) => autosave.rescue_path(),
            None => fallback_folder.join("rescued.json"),
        };
        let what_happened = format!(
            "The simulation stopped on a bug in Fluidbox ({cause}), and is back at its start with \
             your edits on the timeline."
        );
        self.tasks
            .add(jobs.spawn(Listing::Shown("Saving"), move |progress| {
                Finished::Rescue(match write_scene(&replay, &path, progress) {
                    Ok(()) => format!("{what_happened} The scene is saved as {}", path.display()),
                    Err(error) => format!("{what_happened} Saving it failed too: {error}"),
                })
            }));
    }

    /// Asks what to do with the newest orphan, if there is one.
    pub fn offer_orphan(&mut self, ctx: &egui::Context, jobs: &mut Jobs) {
        let Some(path) = self.orphans.first().and_then(Autosave::newest) else {
            return;
        };
        let buttons = [
            AnswerButton::new(OrphanAnswer::Recover, "Recover", "Open the autosave"),
            AnswerButton::new(OrphanAnswer::Delete, "Delete", "Delete the autosave"),
            AnswerButton::new(OrphanAnswer::Later, "Later", "Ask again at the next start"),
        ];
        let detail = describe_orphan(&path, self.orphans[0].source(), self.orphans.len() - 1);
        let Some(answer) = question(ctx, "Recover unsaved work?", &detail, &buttons) else {
            return;
        };
        let orphan = self.orphans.remove(0);
        match answer {
            OrphanAnswer::Recover => self.recover(orphan, path, jobs),
            OrphanAnswer::Delete => orphan.discard(),
            OrphanAnswer::Later => {}
        }
    }

    fn recover(&mut self, orphan: Autosave, path: PathBuf, jobs: &mut Jobs) {
        // Any others are offered at the next start.
        self.orphans.clear();
        self.tasks
            .add(jobs.spawn(
                Listing::Shown("Opening"),
                move |progress| match storage::open_scene(&path, &[], &|share| {
                    progress.set_share(share)
                }) {
                    Ok(opened) => {
                        let scene = Box::new(opened.scene);
                        Finished::Recovered { scene, orphan }
                    }
                    Err(error) => Finished::NotRecovered(error.to_string()),
                },
            ));
    }

    /// Reports the work that has ended, and returns the scene if one has been recovered.
    pub fn poll(&mut self, toasts: &mut Toasts) -> Option<(Scene, Option<SourceFile>)> {
        let mut recovered = None;
        for finished in self.tasks.take_results() {
            match finished {
                // It was still being written when the others were cleared.
                Finished::Autosave(_) if self.autosaved_changes.is_none() => self.clear_autosaves(),
                Finished::Autosave(Ok(())) => {}
                Finished::Autosave(Err(error)) => {
                    toasts.warning(format!("The autosave failed: {error}"));
                }
                Finished::Rescue(message) | Finished::NotRecovered(message) => {
                    toasts.error(message)
                }
                Finished::Recovered { scene, orphan } => {
                    recovered = Some((*scene, orphan.source()));
                    self.recovered_orphan = Some(orphan);
                }
            }
        }
        recovered
    }
}

fn describe_orphan(autosave: &Path, source: Option<SourceFile>, others: usize) -> String {
    let written = autosave.metadata().and_then(|file| file.modified()).ok();
    let age = written.and_then(|time| time.elapsed().ok());
    let age = describe_age(age.unwrap_or_default());
    let name = source
        .as_ref()
        .and_then(|source| source.path.file_name())
        .map_or_else(String::new, |name| format!(" {}", name.display()));
    let mut text =
        format!("A window closed without saving{name}, and left an autosave from {age} ago.");
    if others > 0 {
        text += &format!("\nAfter it, {others} more will be offered, now or at the next start.");
    }
    text
}

/// Uses the largest unit of which there are at least two, so that the plural is always right.
fn describe_age(age: Duration) -> String {
    let minutes = age.as_secs() / 60;
    let hours = minutes / 60;
    let days = hours / 24;
    if days >= 2 {
        format!("{days} days")
    } else if hours >= 2 {
        format!("{hours} hours")
    } else if minutes >= 2 {
        format!("{minutes} minutes")
    } else {
        "a moment".to_owned()
    }
}
