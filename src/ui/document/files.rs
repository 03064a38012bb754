//! The steps from a request about a file to the file, with the questions on the way.
//!
//! Few of these finish in one frame. Quitting, for one, may ask about unsaved work, then for a
//! path, then wait for the save. What is to happen next travels along as a value: a [`Departure`]
//! or a [`Purpose`].

use std::path::{Path, PathBuf};

use super::content::{Content, ReadFile};
use super::current::{self, Document};
use super::exports::Exports;
use super::imports::Imports;
use super::leaving::{self, PlayedMarksAnswer, QuitAnswer, UnsavedAnswer};
use super::path_prompt::{ChosenPath, PathPrompt, PathPrompts, Purpose, stem_for};
use super::recovery::Recovery;
use super::saver::{FinishedSave, Save, Saver, usual_query};
use crate::runner::{Query, Reply};
use crate::scene::Scene;
use crate::storage::{Preferences, unused_path};
use crate::ui::commands::action::FileAction;
use crate::ui::commands::request::{
    Departure, FileRequest, NewScene, Origin, Recording, Request, Requests,
};
use crate::ui::environment::Environment;
use crate::ui::state::client::Client;
use crate::ui::state::jobs::{Jobs, Listing, Tasks};
use crate::ui::state::preferences::PreferenceStore;
use crate::ui::state::toasts::Toasts;
use crate::ui::state::view::View;
use crate::video::Framing;

const SCREENSHOT_PX: [u32; 2] = [1920, 1080];
const UPRIGHT_SCREENSHOT_PX: [u32; 2] = [1080, 1920];

/// The open document, and all work on files that is under way.
pub(crate) struct Files {
    document: Document,
    reads: Tasks<anyhow::Result<ReadFile>>,
    saver: Saver,
    exports: Exports,
    imports: Imports,
    recovery: Recovery,
    prompts: PathPrompts,
    /// What is to happen once unsaved work has been saved or given up.
    departure: Option<Departure>,
    /// A save that would drop marks from the file, and waits for the user to agree.
    lossy_save: Option<Save>,
    quitting: Quitting,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Quitting {
    No,
    /// The user has asked to, and may have to be asked about a job that is running.
    Asked,
    Agreed,
}

/// The other parts that work on files needs, borrowed for one call.
pub(crate) struct FileContext<'a> {
    pub client: &'a mut Client,
    pub view: &'a View,
    pub preferences: &'a mut PreferenceStore,
    pub jobs: &'a mut Jobs,
    pub toasts: &'a mut Toasts,
    pub requests: &'a mut Requests,
}

impl Files {
    pub fn new(environment: &Environment, toasts: &mut Toasts) -> Self {
        Self {
            document: Document::default(),
            reads: Tasks::default(),
            saver: Saver::default(),
            exports: Exports::default(),
            imports: Imports::default(),
            recovery: Recovery::start(&environment.folders, toasts),
            prompts: PathPrompts::new(environment.use_system_dialogs),
            departure: None,
            lossy_save: None,
            quitting: Quitting::No,
        }
    }

    /// The document's name, with a star if it has unsaved work.
    pub fn title(&self, client: &Client) -> String {
        let name = self.document.name();
        if self.document.has_unsaved_work(client) {
            format!("{name} *")
        } else {
            name
        }
    }

    /// Call when a scene is about to replace the open one.
    pub fn reset_for(&mut self, new: &NewScene, client: &Client) {
        self.document = Document::of(new, client);
        // The old scene's work has been saved or given up.
        self.recovery.clear_autosaves();
        if matches!(new.origin, Origin::Recovered(_)) {
            self.recovery.adopt_recovered_orphan(client);
        }
    }

    pub fn has_agreed_to_quit(&self) -> bool {
        self.quitting == Quitting::Agreed
    }

    /// Call when the window closes with nothing left to lose.
    pub fn close(&mut self) {
        self.recovery.finish();
    }

    pub fn perform(&mut self, action: FileAction, cx: &mut FileContext<'_>) {
        let open = || PathPrompt::new("Open", "", Purpose::Open);
        match action {
            FileAction::New => cx.requests.open_scene(Scene::default(), Origin::BuiltIn),
            FileAction::Open => self.ask_path(open(), cx),
            FileAction::OpenByPath => self.prompts.ask_by_typing(open()),
            FileAction::Save => self.save(None, cx),
            FileAction::SaveAs => self.save_as(None, cx),
            FileAction::SaveReplay => {
                let stem = format!("{}-replay", self.document.stem());
                self.ask_path(
                    PathPrompt::new("Save the replay", &stem, Purpose::SaveReplay),
                    cx,
                );
            }
            FileAction::Screenshot => self.screenshot(cx),
            FileAction::Quit if self.quitting == Quitting::No => self.quitting = Quitting::Asked,
            FileAction::Quit => {}
        }
    }

    pub fn handle(&mut self, request: FileRequest, cx: &mut FileContext<'_>) {
        match request {
            FileRequest::Open(path) => self.open(path, cx.jobs),
            FileRequest::Leave(departure) => self.leave(departure, cx),
            FileRequest::SaveCsv { subject, table } => {
                let stem = format!("{}-{subject}", self.document.stem());
                self.ask_path(
                    PathPrompt::new("Save as CSV", &stem, Purpose::SaveCsv(table)),
                    cx,
                );
            }
            FileRequest::SaveText(file) => {
                let stem = stem_for(&file.name);
                self.ask_path(
                    PathPrompt::new("Save as", &stem, Purpose::SaveText(file)),
                    cx,
                );
            }
            FileRequest::OpenRule => {
                self.ask_path(PathPrompt::new("Open a rule", "", Purpose::OpenRule), cx)
            }
            FileRequest::OpenPreset => self.ask_path(
                PathPrompt::new("Open a preset", "", Purpose::OpenPreset),
                cx,
            ),
            FileRequest::HandOver(design) => {
                let stem = stem_for(&design.title);
                self.ask_path(
                    PathPrompt::new("Write to a new folder", &stem, Purpose::HandOver(design)),
                    cx,
                );
            }
            FileRequest::Record {
                recording,
                extension,
            } => {
                let purpose = Purpose::Record {
                    recording,
                    extension,
                };
                self.ask_path(
                    PathPrompt::new("Record to", &self.document.stem(), purpose),
                    cx,
                );
            }
        }
    }

    /// Goes on with whatever was waiting for a job that has ended.
    pub fn poll(&mut self, cx: &mut FileContext<'_>) {
        for read in self.reads.take_results() {
            match read {
                Ok(file) => self.accept(file, cx),
                Err(error) => cx.toasts.error(error.to_string()),
            }
        }
        for save in self.saver.take_finished() {
            self.finish_save(save, cx);
        }
        self.exports.poll(cx.toasts);
        self.imports.poll(cx.preferences, cx.toasts, cx.requests);
        if let Some((scene, source)) = self.recovery.poll(cx.toasts) {
            cx.requests.open_scene(scene, Origin::Recovered(source));
        }
    }

    /// Shows whichever questions are waiting for an answer, and acts on the answers.
    pub fn show_questions(&mut self, ctx: &egui::Context, cx: &mut FileContext<'_>) {
        for chosen in self.prompts.show(ctx) {
            self.use_path(chosen, cx);
        }
        self.ask_about_quitting(ctx, cx);
        self.ask_about_unsaved_work(ctx, cx);
        self.ask_about_played_marks(ctx, cx);
        self.recovery.offer_orphan(ctx, cx.jobs);
    }

    pub fn autosave_if_due(&mut self, ctx: &egui::Context, client: &mut Client, jobs: &mut Jobs) {
        if self.document.has_unsaved_work(client) && !self.has_agreed_to_quit() {
            self.recovery
                .autosave_if_due(ctx, &self.document, client, jobs);
        } else {
            self.recovery.stop_countdown();
        }
    }

    /// Saves the replay of a simulation that has panicked.
    pub fn rescue(&mut self, cause: &str, replay: Scene, cx: &mut FileContext<'_>) {
        let folder = self.folder(cx.preferences.get());
        self.recovery.rescue(cause, replay, &folder, cx.jobs);
    }

    /// Opens a scene that has been read, or imports a blueprint.
    pub fn accept(&mut self, file: ReadFile, cx: &mut FileContext<'_>) {
        let ReadFile {
            path,
            file_time,
            content,
        } = file;
        cx.preferences
            .update(|preferences| preferences.note_recent(&path));
        match content {
            Content::Blueprint(text) => cx.requests.push(Request::ImportBlueprint(text)),
            Content::Scene(opened) => {
                let origin = Origin::File {
                    path,
                    file_time,
                    warnings: opened.warnings,
                };
                cx.requests.open_scene(opened.scene, origin);
            }
        }
    }

    fn open(&mut self, path: PathBuf, jobs: &mut Jobs) {
        self.reads
            .add(jobs.spawn(Listing::Shown("Opening"), move |progress| {
                ReadFile::read(path, &|share| progress.set_share(share))
            }));
    }

    /// The folder of the scene's file, or else of the last file that was used.
    fn folder(&self, preferences: &Preferences) -> PathBuf {
        let last_used = preferences.recent.first().map(PathBuf::as_path);
        let file = self.document.path().or(last_used);
        let file = file.and_then(|file| std::path::absolute(file).ok());
        match file.as_deref().and_then(Path::parent) {
            Some(folder) => folder.to_owned(),
            None => std::env::current_dir().unwrap_or_default(),
        }
    }

    fn ask_path(&mut self, prompt: PathPrompt, cx: &mut FileContext<'_>) {
        let folder = self.folder(cx.preferences.get());
        self.prompts.ask(prompt, folder, cx.jobs);
    }

    fn use_path(&mut self, ChosenPath { path, purpose }: ChosenPath, cx: &mut FileContext<'_>) {
        match purpose {
            Purpose::Open => self.open(path, cx.jobs),
            Purpose::SaveScene { then } => self.save_to(path, then, cx),
            Purpose::SaveReplay => {
                let area = cx.view.visible_area();
                self.exports.save_replay(path, area, cx.client, cx.jobs);
            }
            Purpose::SaveCsv(table) => self.exports.save_csv(path, table, cx.jobs),
            Purpose::SaveText(file) => self.exports.save_text(path, file.text, cx.jobs),
            Purpose::OpenRule => self.imports.open_rule(path, cx.jobs),
            Purpose::OpenPreset => self.imports.open_preset(path, cx.jobs),
            Purpose::HandOver(design) => self.exports.hand_over(path, *design, cx.jobs),
            Purpose::Record { recording, .. } => {
                self.exports.record(path, recording, cx.client, cx.jobs)
            }
        }
    }

    fn save(&mut self, then: Option<Departure>, cx: &mut FileContext<'_>) {
        // The document takes the path of a "Save as" only once that has been written.
        let path = self.saver.destination().or(self.document.path());
        let Some(path) = path.map(Path::to_owned) else {
            self.save_as(then, cx);
            return;
        };
        // A save of this window's own that is under way changes the file's time too.
        if !self.saver.is_saving() && self.document.was_changed_outside() {
            let title = "The file has been changed by something else";
            let prompt = PathPrompt::new(title, "", Purpose::SaveScene { then });
            self.prompts.ask_by_typing(prompt.suggesting(&path));
        } else {
            self.save_to(path, then, cx);
        }
    }

    fn save_as(&mut self, then: Option<Departure>, cx: &mut FileContext<'_>) {
        let purpose = Purpose::SaveScene { then };
        self.ask_path(
            PathPrompt::new("Save the scene", &self.document.stem(), purpose),
            cx,
        );
    }

    fn save_to(&mut self, path: PathBuf, then: Option<Departure>, cx: &mut FileContext<'_>) {
        let snapshot = cx.client.snapshot();
        let save = Save { path, then };
        if !snapshot.is_directed()
            && self
                .document
                .would_drop_events(&save.path, snapshot.shown_tick())
        {
            self.lossy_save = Some(save);
        } else {
            self.start_save(save, usual_query(snapshot), cx);
        }
    }

    fn start_save(
        &mut self,
        save: Save,
        query: fn(Reply<Scene>) -> Query,
        cx: &mut FileContext<'_>,
    ) {
        let area = cx.view.visible_area();
        self.saver.start(save, query, area, cx.client, cx.jobs);
    }

    fn finish_save(&mut self, save: FinishedSave, cx: &mut FileContext<'_>) {
        let written = match save.result {
            Ok(written) => written,
            Err(error) => return cx.toasts.error(error.to_string()),
        };
        cx.toasts.info(format!("Saved {}", save.path.display()));
        if save.scene_id != cx.client.scene_id() {
            return;
        }
        cx.preferences
            .update(|preferences| preferences.note_recent(&save.path));
        self.document.mark_saved(save.path, written, save.changes);
        if !self.document.has_unsaved_work(cx.client) {
            self.recovery.clear_autosaves();
        }
        // This asks again about anything that was edited while the file was being written.
        if let Some(departure) = save.then {
            self.leave(departure, cx);
        }
    }

    fn screenshot(&mut self, cx: &mut FileContext<'_>) {
        let snapshot = cx.client.snapshot();
        let size = if cx.view.stacked && snapshot.panes.len() > 1 {
            UPRIGHT_SCREENSHOT_PX
        } else {
            SCREENSHOT_PX
        };
        let still = Recording {
            query: Query::Scene,
            settings: cx.view.still(snapshot.tick, size),
            framing: Framing::Exactly(cx.view.camera.shown_area(cx.view.pane_px)),
            probe_colours: cx.view.map_overlay.colours.clone(),
        };
        let stem = format!("{}-{}", self.document.stem(), snapshot.tick);
        let path = unused_path(&self.folder(cx.preferences.get()), &stem, "png");
        self.exports.record(path, still, cx.client, cx.jobs);
    }

    /// Goes ahead at once if nothing would be lost, and otherwise asks first.
    fn leave(&mut self, departure: Departure, cx: &mut FileContext<'_>) {
        if self.saver.is_saving() || self.document.has_unsaved_work(cx.client) {
            self.departure = Some(departure);
        } else {
            self.depart(departure, cx);
        }
    }

    fn depart(&mut self, departure: Departure, cx: &mut FileContext<'_>) {
        match departure {
            Departure::Replace(new) => match &new.origin {
                // Only reading a file tells whether it replaces the scene, so that comes before the
                // question. The answer may then have been to save to this very file.
                Origin::File {
                    path, file_time, ..
                } if current::file_time(path) != *file_time => {
                    self.open(path.clone(), cx.jobs);
                }
                _ => cx.requests.push(Request::ReplaceScene(new)),
            },
            Departure::Quit => {
                self.quitting = Quitting::Agreed;
                self.recovery.clear_autosaves();
                cx.jobs.cancel_all();
            }
        }
    }

    fn ask_about_quitting(&mut self, ctx: &egui::Context, cx: &mut FileContext<'_>) {
        if self.quitting != Quitting::Asked {
            return;
        }
        let answer = match cx.jobs.first_cancellable() {
            Some(job_title) => leaving::ask_about_running_job(ctx, job_title),
            None => Some(QuitAnswer::Quit),
        };
        let Some(answer) = answer else { return };
        self.quitting = Quitting::No;
        match answer {
            QuitAnswer::Quit => self.leave(Departure::Quit, cx),
            QuitAnswer::Stay => {}
        }
    }

    fn ask_about_unsaved_work(&mut self, ctx: &egui::Context, cx: &mut FileContext<'_>) {
        // A save that is under way may leave nothing to ask about.
        let Some(departure) = self.departure.take_if(|_| !self.saver.is_saving()) else {
            return;
        };
        if !self.document.has_unsaved_work(cx.client) {
            self.depart(departure, cx);
            return;
        }
        match leaving::ask_about_unsaved_work(ctx, &self.document.name()) {
            Some(UnsavedAnswer::Save) => self.save(Some(departure), cx),
            Some(UnsavedAnswer::Discard) => self.depart(departure, cx),
            Some(UnsavedAnswer::Cancel) => {}
            None => self.departure = Some(departure),
        }
    }

    fn ask_about_played_marks(&mut self, ctx: &egui::Context, cx: &mut FileContext<'_>) {
        let Some(save) = self.lossy_save.take() else {
            return;
        };
        match leaving::ask_about_played_marks(ctx, &self.document.name()) {
            Some(PlayedMarksAnswer::Save) => self.start_save(save, Query::Scene, cx),
            Some(PlayedMarksAnswer::SaveReplay) => self.start_save(save, Query::Replay, cx),
            Some(PlayedMarksAnswer::Cancel) => {}
            None => self.lossy_save = Some(save),
        }
    }
}
