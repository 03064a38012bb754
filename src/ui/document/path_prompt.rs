//! Asks for a path: with the system's dialog, or by typing where there is none.

use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::time::{Duration, Instant};

use egui::text::CCursorRange;
use egui::{Id, Modal, TextEdit, Ui};
use rfd::{AsyncFileDialog, FileHandle};

use crate::handover::Design;
use crate::ui::commands::request::{CsvTable, Departure, Recording, TextFile};
use crate::ui::state::jobs::{Jobs, Listing, Tasks};
use crate::ui::widgets::buttons::button;
use crate::ui::widgets::inputs::was_entered;
use crate::ui::widgets::text;

/// With no dialog to show, rfd answers as if cancelled, but sooner than anyone could.
const QUICKEST_CANCEL: Duration = Duration::from_millis(500);
const WIDTH: f32 = 460.0;

/// What a path is wanted for.
pub(super) enum Purpose {
    Open,
    OpenRule,
    OpenPreset,
    /// `then` is what is waiting for the save.
    SaveScene {
        then: Option<Departure>,
    },
    SaveReplay,
    SaveCsv(CsvTable),
    SaveText(TextFile),
    HandOver(Box<Design>),
    /// Without an extension, it records to a folder.
    Record {
        recording: Recording,
        extension: Option<&'static str>,
    },
}

impl Purpose {
    fn writes(&self) -> bool {
        !matches!(self, Self::Open | Self::OpenRule | Self::OpenPreset)
    }

    /// The ending that a path gets if it has none.
    fn extension(&self) -> Option<&'static str> {
        match self {
            Self::Open | Self::OpenRule | Self::OpenPreset | Self::HandOver(_) => None,
            Self::SaveText(file) => Some(file.extension),
            Self::SaveScene { .. } | Self::SaveReplay => Some("json"),
            Self::SaveCsv(_) => Some("csv"),
            Self::Record { extension, .. } => *extension,
        }
    }
}

/// One question about a path.
pub(super) struct PathPrompt {
    title: &'static str,
    purpose: Purpose,
    /// The suggestion, and then what the user has typed over it.
    text: String,
}

/// A path that the user has settled on.
pub(super) struct ChosenPath {
    pub path: PathBuf,
    pub purpose: Purpose,
}

impl PathPrompt {
    /// The suggested name is `stem` with the purpose's extension.
    pub fn new(title: &'static str, stem: &str, purpose: Purpose) -> Self {
        let text = match purpose.extension() {
            Some(extension) => format!("{stem}.{extension}"),
            None => stem.to_owned(),
        };
        Self {
            title,
            purpose,
            text,
        }
    }

    /// Suggests exactly this path.
    pub fn suggesting(mut self, path: &Path) -> Self {
        self.text = path.display().to_string();
        self
    }

    fn with_extension(&self, mut path: PathBuf) -> PathBuf {
        if let Some(extension) = self.purpose.extension()
            && path.extension().is_none()
        {
            path.set_extension(extension);
        }
        path
    }

    /// A pasted path may be in quotes, and `~/` is the home folder.
    fn typed_path(&self) -> PathBuf {
        let typed = self.text.trim().trim_matches(['"', '\'']);
        let path = match (typed.strip_prefix("~/"), std::env::home_dir()) {
            (Some(rest), Some(home)) => home.join(rest),
            _ => PathBuf::from(typed),
        };
        self.with_extension(path)
    }

    fn choose(self, path: PathBuf) -> ChosenPath {
        let purpose = self.purpose;
        ChosenPath { path, purpose }
    }

    fn show(&mut self, ui: &mut Ui) -> Option<TypedAnswer> {
        ui.set_width(WIDTH);
        let heading = ui.heading(self.title);
        let mut field = TextEdit::singleline(&mut self.text)
            .hint_text("The path of the file")
            .desired_width(f32::INFINITY)
            .show(ui);
        let response = egui::Response::clone(&field.response).labelled_by(heading.id);
        let mut answer = was_entered(&response).then_some(TypedAnswer::Accept);
        if answer.is_none() && ui.memory(|memory| memory.focused().is_none()) {
            response.request_focus();
            // All of it is selected, so that typing replaces the suggestion.
            let all = CCursorRange::select_all(&field.galley);
            field.state.cursor.set_char_range(Some(all));
            field.state.store(ui.ctx(), response.id);
        }

        let verb = if !self.purpose.writes() {
            "Open"
        } else if self.typed_path().is_file() {
            text::caution(ui, "that file exists, and will be replaced");
            "Replace"
        } else {
            "Save"
        };
        ui.horizontal(|ui| {
            if button(ui, verb, "Use this path (Enter)") {
                answer = Some(TypedAnswer::Accept);
            }
            if button(ui, "Cancel", "Do nothing (Esc)") {
                answer = Some(TypedAnswer::Cancel);
            }
        });
        answer
    }
}

enum TypedAnswer {
    Accept,
    Cancel,
}

/// How the system's dialog ended.
enum DialogAnswer {
    Chosen(ChosenPath),
    /// The dialog could not settle it, so the question goes on as a typed one.
    AskAgain(PathPrompt),
    Cancelled,
}

/// The questions about paths that are waiting for an answer.
pub(super) struct PathPrompts {
    use_system_dialogs: bool,
    dialogs: Tasks<DialogAnswer>,
    typed: Option<PathPrompt>,
}

impl PathPrompts {
    pub fn new(use_system_dialogs: bool) -> Self {
        Self {
            use_system_dialogs,
            dialogs: Tasks::default(),
            typed: None,
        }
    }

    /// Asks with the system's dialog if there is one, starting in a folder.
    pub fn ask(&mut self, prompt: PathPrompt, folder: PathBuf, jobs: &mut Jobs) {
        if !self.use_system_dialogs {
            self.ask_by_typing(in_folder(prompt, &folder));
            return;
        }
        let asked = Instant::now();
        let dialog = open_dialog(&prompt, &folder);
        self.dialogs.add(
            jobs.spawn(Listing::Hidden, move |_| match pollster::block_on(dialog) {
                Some(file) => settle(prompt, file.path()),
                None if asked.elapsed() < QUICKEST_CANCEL => {
                    DialogAnswer::AskAgain(in_folder(prompt, &folder))
                }
                None => DialogAnswer::Cancelled,
            }),
        );
    }

    pub fn ask_by_typing(&mut self, prompt: PathPrompt) {
        self.typed = Some(prompt);
    }

    /// Shows the typed prompt if there is one, and returns the paths chosen since the last frame.
    pub fn show(&mut self, ctx: &egui::Context) -> Vec<ChosenPath> {
        let mut chosen = Vec::new();
        for answer in self.dialogs.take_results() {
            match answer {
                DialogAnswer::Chosen(path) => chosen.push(path),
                DialogAnswer::AskAgain(prompt) => self.ask_by_typing(prompt),
                DialogAnswer::Cancelled => {}
            }
        }
        if let Some(path) = self.show_typed(ctx) {
            chosen.push(path);
        }
        chosen
    }

    fn show_typed(&mut self, ctx: &egui::Context) -> Option<ChosenPath> {
        let mut prompt = self.typed.take()?;
        let modal = Modal::new(Id::unique("path prompt")).show(ctx, |ui| prompt.show(ui));
        match modal.inner {
            Some(TypedAnswer::Accept) if !prompt.text.trim().is_empty() => {
                let path = prompt.typed_path();
                return Some(prompt.choose(path));
            }
            Some(TypedAnswer::Cancel) => {}
            None if modal.should_close() => {}
            Some(TypedAnswer::Accept) | None => self.typed = Some(prompt),
        }
        None
    }
}

fn in_folder(prompt: PathPrompt, folder: &Path) -> PathPrompt {
    let path = folder.join(&prompt.text);
    prompt.suggesting(&path)
}

type DialogFuture = Pin<Box<dyn Future<Output = Option<FileHandle>> + Send>>;

/// On macOS a dialog must be opened from the main thread, though any thread may wait for it.
fn open_dialog(prompt: &PathPrompt, folder: &Path) -> DialogFuture {
    let dialog = AsyncFileDialog::new()
        .set_title(prompt.title)
        .set_directory(folder);
    if prompt.purpose.writes() {
        return Box::pin(dialog.set_file_name(&prompt.text).save_file());
    }
    let dialog = dialog
        .add_filter("Scenes, blueprints and rules", &["json", "txt"])
        .add_filter("All files", &["*"]);
    Box::pin(dialog.pick_file())
}

fn settle(prompt: PathPrompt, picked: &Path) -> DialogAnswer {
    let path = prompt.with_extension(picked.to_owned());
    // The dialog has warned only about replacing the name without its ending.
    if path != picked && path.exists() {
        DialogAnswer::AskAgain(prompt.suggesting(&path))
    } else {
        DialogAnswer::Chosen(prompt.choose(path))
    }
}

/// A name for a file that any system takes, made of a title's words.
pub(super) fn stem_for(title: &str) -> String {
    let words = title.split(|character: char| !character.is_alphanumeric());
    match Vec::from_iter(words.filter(|word| !word.is_empty()))[..] {
        [] => "untitled".to_owned(),
        ref words => words.join("-").to_lowercase(),
    }
}
