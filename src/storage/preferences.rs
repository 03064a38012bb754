//! The preferences: what the window remembers from one start to the next.

use std::collections::BTreeMap;
use std::error::Error;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::atomic::AtomicFile;
use super::folders::Folders;
use super::scenes::read_text;
use crate::catalogue::Rgb;

const MAX_RECENT: usize = 8;

/// The contents of `preferences.json`. The field names are its keys, so they never change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Preferences {
    /// Width and height in logical pixels.
    pub window_size: [f64; 2],
    pub maximised: bool,
    pub ui_zoom: f32,
    pub colour_blind: bool,
    /// The memory that keyframes may take.
    pub keyframe_mib: usize,
    pub tour_done: bool,
    /// The scene files that were opened or saved last, newest first.
    pub recent: Vec<PathBuf>,
    /// Each preset by its name. A preset maps the keys of constants to their values.
    pub presets: BTreeMap<String, BTreeMap<String, String>>,
    /// The colour of each fluid that the user made, by its name.
    pub fluids: BTreeMap<String, Rgb>,
    /// The values of those fluids' constants, by key.
    pub fluid_constants: BTreeMap<String, String>,
    pub panels: PanelPreferences,
}

/// How the panels were left. Tabs go by name, so that one which a release does not have is only ignored.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct PanelPreferences {
    pub side_tab: String,
    /// It is an empty name if the bottom panel is folded away.
    pub bottom_tab: Option<String>,
    /// The width or height of each panel that has been resized, in points.
    pub sizes: BTreeMap<String, f32>,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            window_size: [1280.0, 720.0],
            maximised: false,
            ui_zoom: 1.0,
            colour_blind: false,
            keyframe_mib: 512,
            tour_done: false,
            recent: Vec::new(),
            presets: BTreeMap::new(),
            fluids: BTreeMap::new(),
            fluid_constants: BTreeMap::new(),
            panels: PanelPreferences::default(),
        }
    }
}

impl Preferences {
    /// Reads the stored preferences, or gives the defaults if there are none.
    ///
    /// A file that cannot be read may still hold the user's presets, so it is set aside where it
    /// will not be overwritten. The warning that is then returned says where.
    pub fn load(folders: &Folders) -> (Self, Option<String>) {
        let path = match folders.preferences_file() {
            Ok(path) if path.exists() => path,
            _ => return (Self::default(), None),
        };
        let cause = match Self::read(&path) {
            Ok(preferences) => return (preferences, None),
            Err(cause) => cause,
        };
        let aside = path.with_extension("broken.json");
        let kept_at = match fs::rename(&path, &aside) {
            Ok(()) => aside,
            Err(_) => path,
        };
        let warning = format!(
            "The preferences could not be read ({cause}); they are kept in {}",
            kept_at.display()
        );
        (Self::default(), Some(warning))
    }

    fn read(path: &Path) -> Result<Self, Box<dyn Error>> {
        Ok(serde_json::from_str(&read_text(path)?)?)
    }

    /// Makes a change here and in the file.
    ///
    /// The file is read again first, so that two windows do not undo each other's changes.
    pub fn update(&mut self, folders: &Folders, change: impl Fn(&mut Self)) -> io::Result<()> {
        change(self);
        let path = folders.preferences_file()?;
        let (mut stored, _) = Self::load(folders);
        change(&mut stored);
        if let Some(folder) = path.parent() {
            fs::create_dir_all(folder)?;
        }
        let mut file = AtomicFile::create(&path).map_err(io::Error::other)?;
        serde_json::to_writer_pretty(&mut file, &stored)?;
        file.commit().map_err(io::Error::other)
    }

    /// Moves a file to the top of the recent ones.
    pub fn note_recent(&mut self, path: &Path) {
        let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        self.recent.retain(|other| *other != path);
        // JSON can hold only a path that is Unicode.
        if path.to_str().is_some() {
            self.recent.insert(0, path);
        }
        self.recent.truncate(MAX_RECENT);
    }

    pub fn keyframe_bytes(&self) -> usize {
        self.keyframe_mib.saturating_mul(1 << 20)
    }
}
