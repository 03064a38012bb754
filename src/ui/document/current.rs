//! The open document: which file the scene belongs to, and whether it has changed since.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::path_prompt::stem_for;
use crate::scene::Scene;
use crate::storage::SourceFile;
use crate::ui::commands::request::{NewScene, Origin};
use crate::ui::state::client::Client;

/// What is known of the open scene's file.
pub(super) struct Document {
    path: Option<PathBuf>,
    /// What names a document that has no file.
    title: Option<String>,
    /// The client's count of changes when the scene was last as in its file. It is `None` for
    /// recovered work, which has never been.
    saved_changes: Option<u64>,
    /// When the file was last written, as of opening or saving it.
    file_time: Option<SystemTime>,
    /// The tick of the first event in the file.
    first_event_tick: Option<u64>,
}

impl Default for Document {
    fn default() -> Self {
        Self {
            path: None,
            title: None,
            saved_changes: Some(0),
            file_time: None,
            first_event_tick: None,
        }
    }
}

impl Document {
    /// The document of a scene that is about to be opened.
    pub fn of(new: &NewScene, client: &Client) -> Self {
        let mut document = Self {
            title: new.scene.title.clone(),
            saved_changes: Some(client.changes_sent()),
            ..Self::default()
        };
        match &new.origin {
            Origin::File {
                path, file_time, ..
            } => {
                document.path = Some(path.clone());
                document.file_time = *file_time;
                document.first_event_tick = first_event_tick(&new.scene);
            }
            Origin::Recovered(source) => {
                document.path = source.as_ref().map(|source| source.path.clone());
                document.file_time = source.as_ref().and_then(|source| source.file_time);
                document.title.get_or_insert_with(|| "Recovered".to_owned());
                document.saved_changes = None;
            }
            Origin::BuiltIn
            | Origin::Example { .. }
            | Origin::Blueprint
            | Origin::Shared { .. } => {}
        }
        document
    }

    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    pub fn source(&self) -> Option<SourceFile> {
        Some(SourceFile {
            path: std::path::absolute(self.path()?).ok()?,
            file_time: self.file_time,
        })
    }

    pub fn has_unsaved_work(&self, client: &Client) -> bool {
        self.saved_changes
            .is_none_or(|saved| client.has_changed_since(saved))
    }

    /// Whether something else has written the file since it was opened or saved.
    pub fn was_changed_outside(&self) -> bool {
        let on_disk = self.path().and_then(file_time);
        on_disk.is_some() && on_disk != self.file_time
    }

    pub fn name(&self) -> String {
        match self.path().and_then(Path::file_name) {
            Some(file_name) => file_name.to_string_lossy().into_owned(),
            None => self.title.as_deref().unwrap_or("Untitled").to_owned(),
        }
    }

    /// The start of the names of the files that are made from it.
    pub fn stem(&self) -> String {
        let name = self.name();
        let name = name.strip_suffix(".json").unwrap_or(&name);
        if self.path.is_some() {
            return name.to_owned();
        }
        stem_for(name)
    }

    /// Whether saving the moment at this tick would drop events that the file holds.
    pub fn would_drop_events(&self, saving_to: &Path, tick: u64) -> bool {
        self.first_event_tick.is_some_and(|first| first <= tick)
            && self
                .path()
                .is_some_and(|path| is_same_file(path, saving_to))
    }

    /// Notes a save of the scene as it was after so many changes.
    pub fn mark_saved(&mut self, path: PathBuf, written: Written, changes: u64) {
        self.path = Some(path);
        self.file_time = written.file_time;
        self.first_event_tick = written.first_event_tick;
        self.saved_changes = self.saved_changes.max(Some(changes));
    }
}

/// What is known of a file that has just been written.
pub(super) struct Written {
    file_time: Option<SystemTime>,
    first_event_tick: Option<u64>,
}

impl Written {
    /// Call straight after writing, so that a later change by something else is noticed.
    pub fn of(scene: &Scene, path: &Path) -> Self {
        Self {
            file_time: file_time(path),
            first_event_tick: first_event_tick(scene),
        }
    }
}

fn first_event_tick(scene: &Scene) -> Option<u64> {
    scene.events.front().map(|event| event.tick)
}

/// Whether two paths lead to one file that exists, however each is spelt.
fn is_same_file(a: &Path, b: &Path) -> bool {
    matches!((a.canonicalize(), b.canonicalize()), (Ok(a), Ok(b)) if a == b)
}

/// When a file was last written, if it exists.
pub(super) fn file_time(path: &Path) -> Option<SystemTime> {
    path.metadata().ok()?.modified().ok()
}
