//! Everything that touches files: scenes, tables, autosaves and preferences.

pub(crate) mod atomic;
mod autosave;
mod folders;
mod preferences;
mod scenes;
mod table;
pub(crate) mod unfinished;

use std::path::{Path, PathBuf};

pub(crate) use autosave::{Autosave, SourceFile};
pub(crate) use folders::Folders;
pub(crate) use preferences::{PanelPreferences, Preferences};
pub(crate) use scenes::{open_rule, open_scene, open_scene_text, read_text, save_scene};
pub(crate) use table::{Cell, Table, write_table};

/// A path in `folder` that no file has yet: the stem, with a number after it if need be.
pub(crate) fn unused_path(folder: &Path, stem: &str, extension: &str) -> PathBuf {
    let mut path = folder.join(format!("{stem}.{extension}"));
    let mut number = 1;
    while path.exists() {
        number += 1;
        path = folder.join(format!("{stem}-{number}.{extension}"));
    }
    path
}
