//! What one part of the interface asks another to do. The shell dispatches these each frame.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::time::SystemTime;

use super::action::Action;
use super::feed::FeedScope;
use crate::handover::Design;
use crate::overlay::ProbeColours;
use crate::runner::{Query, Reply};
use crate::scene::Scene;
use crate::storage::Cell;
use crate::storage::SourceFile;
use crate::storyboard::ClipSettings;
use crate::video::Framing;

pub(crate) enum Request {
    Action(Action),
    File(FileRequest),
    Feed(FeedScope),
    /// Reads a blueprint string or a shared line.
    ImportBlueprint(String),
    /// Puts a text in the rule editor.
    EditRule(String),
    /// Replaces the scene at once. To ask about unsaved work first, use [`FileRequest::Leave`].
    ReplaceScene(NewScene),
}

/// A request that reads or writes a file, and may have to ask the user something first.
pub(crate) enum FileRequest {
    /// Opens a scene or a blueprint string.
    Open(PathBuf),
    /// Leaves the scene once unsaved work has been saved or given up.
    Leave(Departure),
    /// `subject` ends the name that is suggested for the file.
    SaveCsv {
        subject: &'static str,
        table: CsvTable,
    },
    SaveText(TextFile),
    OpenRule,
    OpenPreset,
    HandOver(Box<Design>),
    /// Without an extension, it records to a folder of numbered pictures.
    Record {
        recording: Recording,
        extension: Option<&'static str>,
    },
}

/// A clip that is waiting for its path.
pub(crate) struct Recording {
    /// Asks for the scene that it is made from.
    pub query: fn(Reply<Scene>) -> Query,
    pub settings: ClipSettings,
    pub framing: Framing,
    pub probe_colours: ProbeColours,
}

/// A way of leaving the open scene, which would lose any unsaved work.
pub(crate) enum Departure {
    Replace(NewScene),
    Quit,
}

/// A scene that is about to be opened.
pub(crate) struct NewScene {
    pub scene: Box<Scene>,
    pub origin: Origin,
}

impl NewScene {
    pub fn new(scene: Scene, origin: Origin) -> Self {
        Self {
            scene: Box::new(scene),
            origin,
        }
    }
}

/// Where a scene came from, which decides what happens once it is open.
pub(crate) enum Origin {
    /// An empty scene, or the one that greets the user.
    BuiltIn,
    File {
        path: PathBuf,
        /// When the file had last been written, as of reading it.
        file_time: Option<SystemTime>,
        /// The repairs that reading it needed.
        warnings: Vec<String>,
    },
    /// `about` says what to watch.
    Example { about: String },
    /// The blueprint that is being imported, built by itself.
    Blueprint,
    /// A shared line, with the repairs that reading it needed.
    Shared { warnings: Vec<String> },
    /// An autosave, which counts as unsaved work. Holds the file that the work belongs to.
    Recovered(Option<SourceFile>),
}

/// A file that is ready to be written.
pub(crate) struct TextFile {
    /// Any text, of which the file's name is made.
    pub name: String,
    pub extension: &'static str,
    pub text: String,
}

/// The numbers behind a plot.
pub(crate) struct CsvTable {
    pub heading: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
}

/// The requests that have not been dispatched yet, oldest first.
#[derive(Default)]
pub(crate) struct Requests(VecDeque<Request>);

impl Requests {
    pub fn push(&mut self, request: Request) {
        self.0.push_back(request);
    }

    pub fn perform(&mut self, action: impl Into<Action>) {
        self.push(Request::Action(action.into()));
    }

    pub fn file(&mut self, request: FileRequest) {
        self.push(Request::File(request));
    }

    /// Opens a scene in place of this one, after asking about unsaved work.
    pub fn open_scene(&mut self, scene: Scene, origin: Origin) {
        let departure = Departure::Replace(NewScene::new(scene, origin));
        self.file(FileRequest::Leave(departure));
    }

    pub fn pop(&mut self) -> Option<Request> {
        self.0.pop_front()
    }
}
