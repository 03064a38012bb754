//! The shell owns every part of the interface. It lays out a frame, hands each panel the parts
//! that it needs, and dispatches the requests that they make.

use std::io;

use egui::{Context, Panel, RawInput, Rect, Ui};

use super::commands::action::{Action, EditAction, FileAction, JobAction, PopupAction, TabAction};
use super::commands::feed::{FeedScope, Feeder};
use super::commands::request::{FileRequest, NewScene, Origin, Request, Requests};
use super::commands::share::Sharer;
use super::commands::steady::SteadySearch;
use super::commands::{self, view::clamp_ui_zoom};
use super::document::content::Start;
use super::document::files::{FileContext, Files};
use super::environment::Environment;
use super::map::canvas::Canvas;
use super::map::drawing::MapDrawing;
use super::map::input::{Input, InputTargets};
use super::map::layout::{MapSpace, PaneLayout};
use super::map::preview;
use super::panels::menu_bar::MenuBar;
use super::panels::status_line::StatusLine;
use super::panels::time_bar::TimeBar;
use super::panels::tour::Tour;
use super::panels::{self, docks, keys, toolbar};
use super::state::client::Client;
use super::state::editor::Editor;
use super::state::filming::Filming;
use super::state::hand::Hand;
use super::state::jobs::Jobs;
use super::state::preferences::PreferenceStore;
use super::state::tabs::{BottomTab, OpenTabs, SideTab};
use super::state::toasts::Toasts;
use super::state::tuner::Tuner;
use super::state::view::View;
use super::tabs::{TabContext, Tabs};
use super::theme;
use super::widgets::inputs::end_control_gesture;
use crate::examples::EXAMPLES;
use crate::runner::{Notice, Outcome, Playback, Snapshot};
use crate::storage::Preferences;

/// The welcome scene opens at this tick, by which it is flowing.
const WELCOME_TICK: u64 = 150;

/// The whole interface. Those of its fields that are not private are for the tests to look at.
pub(crate) struct Shell {
    ctx: Context,

    pub(super) client: Client,
    pub(super) view: View,
    pub(super) editor: Editor,
    pub(super) jobs: Jobs,
    pub(super) toasts: Toasts,
    pub(super) filming: Filming,
    tuner: Tuner,
    preferences: PreferenceStore,
    requests: Requests,

    files: Files,
    feeder: Feeder,
    sharer: Sharer,
    steady_search: SteadySearch,
    pub(super) layout: PaneLayout,
    pub(super) input: Input,

    status_line: StatusLine,
    time_bar: TimeBar,
    tabs: Tabs,
    /// The tabs that the preferences know to be open.
    remembered_tabs: OpenTabs,
    /// It is there only until a new user has been through it.
    tour: Option<Tour>,
    shows_keys: bool,
}

impl Shell {
    /// Starts the simulation thread, and opens the first scene.
    pub fn new(ctx: &Context, start: Start, environment: Environment) -> io::Result<Self> {
        theme::install(ctx);
        let mut toasts = Toasts::default();
        let files = Files::new(&environment, &mut toasts);
        let preferences = PreferenceStore::load(environment.folders);
        let mut shell = Self {
            ctx: ctx.clone(),
            client: Client::start(ctx, preferences.get().keyframe_bytes())?,
            view: View::new(preferences.get()),
            remembered_tabs: OpenTabs::remembered(&preferences.get().panels),
            filming: Filming::default(),
            sharer: Sharer::default(),
            editor: Editor::default(),
            jobs: Jobs::new(ctx.clone()),
            toasts,
            tuner: Tuner::default(),
            preferences,
            requests: Requests::default(),
            files,
            feeder: Feeder::default(),
            steady_search: SteadySearch::default(),
            layout: PaneLayout::default(),
            input: Input::default(),
            status_line: StatusLine::default(),
            time_bar: TimeBar::default(),
            tabs: Tabs::default(),
            tour: None,
            shows_keys: false,
        };
        match start {
            Start::Welcome => shell.welcome(),
            Start::File(file) => shell.with_files(|files, cx| files.accept(file, cx)),
            Start::LargeFile(path) => shell.requests.file(FileRequest::Open(path)),
        }
        shell.dispatch_requests();
        Ok(shell)
    }

    fn welcome(&mut self) {
        self.replace_scene(NewScene::new(EXAMPLES[0].open(), Origin::BuiltIn));
        self.client.play(Playback::Seek(WELCOME_TICK));
        if !self.preferences.get().tour_done {
            self.view.tabs.open_side(SideTab::Tuning);
            self.tour = Some(Tour::new(self.client.scene_id()));
        }
    }

    /// Call with each frame's input before egui gets it.
    pub fn intercept(&mut self, raw: &mut RawInput) {
        self.input.intercept(&self.ctx, raw);
    }

    /// Runs one frame, and returns what the caller must draw into the panes' textures.
    pub fn show(&mut self, ui: &mut Ui) -> MapDrawing {
        self.catch_up();
        if !self.view.presenting {
            self.show_panels(ui);
        }
        let map = ui.available_rect_before_wrap();
        self.lay_out_map(map);
        self.handle_input();
        self.editor.remember_hand();
        self.shows_keys = self.shows_keys && keys::show(&self.ctx);
        self.dispatch_requests();
        self.with_files(|files, cx| files.show_questions(ui.ctx(), cx));
        self.dispatch_requests();

        if !self.input.is_typing() && !ui.input(|input| input.pointer.any_down()) {
            end_control_gesture(&self.ctx);
        }
        self.files
            .autosave_if_due(&self.ctx, &mut self.client, &mut self.jobs);
        let tabs = self.view.tabs;
        if std::mem::replace(&mut self.remembered_tabs, tabs) != tabs {
            self.preferences
                .update(|preferences| tabs.remember(&mut preferences.panels));
        }
        if let Some(error) = self.preferences.take_error() {
            self.toasts.error(error);
        }
        self.show_map(ui, map)
    }

    fn show_map(&mut self, ui: &Ui, map: Rect) -> MapDrawing {
        let has_titles =
            self.view.presenting || self.snapshot().pane_titles().any(|title| !title.is_empty());
        let toast_rect = panels::toasts::show(&self.ctx, &mut self.toasts, map, has_titles);
        if let Some(clip) = self.filming.previewed().cloned() {
            return preview::show(ui, map, clip, &mut self.filming, &mut self.client);
        }
        let canvas = Canvas {
            layout: &self.layout,
            input: &self.input,
            view: &mut self.view,
            editor: &self.editor,
            toasts: &self.toasts,
            toast_rect,
        };
        canvas.show(ui, &mut self.client)
    }

    pub fn snapshot(&self) -> &Snapshot {
        self.client.snapshot()
    }

    pub fn preferences(&self) -> &Preferences {
        self.preferences.get()
    }

    pub fn title(&self) -> String {
        format!("{} - Fluidbox", self.files.title(&self.client))
    }

    pub fn warn(&mut self, text: &str) {
        self.toasts.warning(text);
    }

    /// Call after each frame. If the user has asked to paste, it calls `read_clipboard`.
    pub fn serve_paste(&mut self, read_clipboard: impl FnOnce() -> Option<String>) {
        if !std::mem::take(&mut self.editor.wants_clipboard) {
            return;
        }
        if let Some(text) = read_clipboard().filter(|text| self.sharer.is_foreign(text)) {
            self.tabs.blueprint.import.start(text, &mut self.jobs);
        } else if let Some(copied) = &self.editor.copied {
            self.editor.hand = Hand::Paste(copied.clone());
        } else {
            self.toasts.warning(
                "There is nothing to paste. Copy an area with Ctrl+C, or a blueprint string from \
                 the game",
            );
        }
        self.ctx.request_repaint();
    }

    pub fn ask_to_close(&mut self) {
        self.requests.perform(FileAction::Quit);
        self.ctx.request_repaint();
    }

    /// Whether closing is agreed, and all that was being written is finished or cleared away.
    pub fn may_close(&self) -> bool {
        self.files.has_agreed_to_quit() && !self.jobs.any_listed()
    }

    /// Call as the window closes, with its size in logical pixels unless it is maximised.
    pub fn close(&mut self, window_size: Option<[f64; 2]>) {
        self.files.close();
        self.preferences.update(|preferences| {
            preferences.maximised = window_size.is_none();
            preferences.window_size = window_size.unwrap_or(preferences.window_size);
        });
    }

    /// Takes in all that has happened elsewhere since the last frame.
    fn catch_up(&mut self) {
        for notice in self.client.receive() {
            self.handle_notice(notice);
        }
        self.jobs.reap(&mut self.toasts);
        self.with_files(|files, cx| files.poll(cx));
        self.feeder.poll(&mut self.client, &mut self.view);
        self.steady_search.poll(&mut self.client, &mut self.toasts);
        self.sharer.poll(
            &self.ctx,
            &mut self.editor,
            &self.client,
            &mut self.jobs,
            &mut self.toasts,
        );
        let ctx = self.ctx.clone();
        self.with_tabs(|tabs, cx| tabs.catch_up(&ctx, cx));
        let dropped = self
            .ctx
            .input(|input| Some(input.raw.dropped_files.first()?.path().to_owned()));
        if let Some(path) = dropped {
            self.requests.file(FileRequest::Open(path));
        }
        self.dispatch_requests();
        self.ctx
            .set_zoom_factor(clamp_ui_zoom(self.preferences.get().ui_zoom));
    }

    fn handle_notice(&mut self, notice: Notice) {
        match notice {
            Notice::Done(Outcome::Deleted) => self.editor.selection = None,
            Notice::Done(Outcome::Cut(stamp)) => {
                self.editor.unshared_copy = self.editor.unconfirmed_cut.take();
                self.editor.hold_copy(stamp, &self.client.snapshot().fluids)
            }
            Notice::Done(Outcome::Transformed(area)) => self.editor.selection = Some(area),
            Notice::Done(Outcome::NothingToPaste) => {
                self.toasts.info("All of that stands there already")
            }
            Notice::Done(Outcome::PastedInPart {
                built,
                left_out,
                cause,
            }) => {
                self.toasts.pasted_in_part(built, left_out, &cause);
            }
            Notice::Done(Outcome::Fed(report)) => {
                self.tabs.blueprint.import.note_fed(&report);
                self.announce_feed(report);
            }
            Notice::Refused {
                attempt,
                cause,
                places,
            } => self.toasts.refused(attempt, &cause, places),
            Notice::Warning(text) => self.toasts.warning(text),
            Notice::Crashed { cause, replay } => {
                self.with_files(|files, cx| files.rescue(&cause, *replay, cx));
            }
        }
    }

    fn announce_feed(&mut self, report: String) {
        self.view.tabs.open_side(SideTab::Production);
        self.toasts.info(report);
    }

    /// Each panel takes its room from what the earlier ones have left, and the map gets the rest.
    fn show_panels(&mut self, ui: &mut Ui) {
        let snapshot = &self.client.snapshot().clone();
        Panel::top("menu").show(ui, |ui| {
            MenuBar {
                snapshot,
                editor: &self.editor,
                view: &mut self.view,
                preferences: &mut self.preferences,
                requests: &mut self.requests,
            }
            .show(ui);
        });
        Panel::bottom("status").show(ui, |ui| {
            self.status_line.show(
                ui,
                &mut self.client,
                &self.jobs,
                &self.editor,
                self.filming.is_playing(),
            )
        });
        toolbar::show(ui, &mut self.editor, &snapshot.fluids);
        self.with_tabs(|tabs, cx| docks::show_side(ui, tabs, cx));
        Panel::bottom("time").resizable(false).show(ui, |ui| {
            self.time_bar
                .show(ui, &mut self.client, &mut self.filming, &mut self.requests);
        });
        self.with_tabs(|tabs, cx| docks::show_bottom(ui, tabs, cx));
        self.tour
            .take_if(|tour| !tour.show(ui, &self.client, &self.editor, &mut self.preferences));
    }

    fn lay_out_map(&mut self, rect: Rect) {
        let snapshot = self.client.snapshot();
        let space = MapSpace {
            rect,
            pixels_per_point: self.ctx.pixels_per_point(),
            pane_count: snapshot.panes.len(),
            // The first probe brings up the plot, which must not slide the map under the pointer.
            anchor_top: self.editor.hand == Hand::Probe,
        };
        // The panels are those of the scene before until its first snapshot has come, so a view is not fitted yet.
        let area_to_fit = if self.client.shows_this_scene() {
            None
        } else {
            self.view.area_to_fit.take()
        };
        self.layout
            .update(&space, &mut self.view, || snapshot.world.bounds());
        self.view.area_to_fit = self.view.area_to_fit.or(area_to_fit);
    }

    /// Dispatches after each event, so that keys and clicks take effect in the order they came.
    fn handle_input(&mut self) {
        self.input.queue_events(&self.ctx);
        loop {
            self.dispatch_requests();
            let mut targets = InputTargets {
                ctx: &self.ctx,
                layout: &self.layout,
                view: &mut self.view,
                editor: &mut self.editor,
                client: &mut self.client,
                requests: &mut self.requests,
                is_map_hidden: self.filming.is_previewing,
            };
            if !self.input.handle_next(&mut targets) {
                self.input.finish_frame(&mut targets);
                return;
            }
        }
    }

    fn dispatch_requests(&mut self) {
        while let Some(request) = self.requests.pop() {
            match request {
                Request::Action(action) => self.perform(action),
                Request::File(request) => self.with_files(|files, cx| files.handle(request, cx)),
                Request::Feed(scope) => self.feed(scope),
                Request::ImportBlueprint(text) => {
                    self.tabs.blueprint.import.start(text, &mut self.jobs)
                }
                Request::EditRule(text) => {
                    self.view.tabs.bottom = Some(BottomTab::Rule);
                    self.tabs.rule_editor.load(text);
                }
                Request::ReplaceScene(new) => self.replace_scene(new),
            }
            // The panels may have been drawn already, and must show what this changed.
            self.ctx.request_repaint();
        }
    }

    fn perform(&mut self, action: Action) {
        let Self {
            ctx,
            client,
            view,
            editor,
            filming,
            ..
        } = self;
        match action {
            Action::Edit(EditAction::Deselect) if filming.is_previewing && !view.presenting => {
                filming.is_previewing = false
            }
            Action::Edit(action) => commands::edit::perform(action, ctx, editor, client, view),
            Action::Time(action) => {
                commands::time::perform(action, client, filming, ctx.input(|input| input.time))
            }
            Action::View(action) => {
                let world = &client.snapshot().world;
                commands::view::perform(action, view, world, &mut self.preferences);
            }
            Action::Tab(action) => {
                if action == TabAction::Export {
                    self.tabs.blueprint.start_export();
                }
                view.presenting = false;
                commands::tabs::perform(action, &mut view.tabs);
            }
            Action::Clip(action) => commands::clip::perform(action, client, view, filming),
            Action::Popup(PopupAction::BuildMenu) => {
                view.presenting = false;
                toolbar::open_build_menu(ctx);
            }
            Action::Popup(PopupAction::Keys) => self.shows_keys = true,
            Action::Job(JobAction::Share) => {
                let area = editor.production_area(&client.snapshot().world);
                self.sharer.share(area, client, view, &mut self.jobs);
            }
            Action::File(action) => self.with_files(|files, cx| files.perform(action, cx)),
            Action::Job(JobAction::RunUntilSteady) => {
                self.steady_search.start(client, &mut self.jobs)
            }
            Action::Job(JobAction::Feed) => {
                let scope = editor
                    .selection
                    .map_or(FeedScope::Everything, FeedScope::Area);
                self.feed(scope);
            }
        }
    }

    /// Empties the hand too, so that the next click selects a feed and does not paste again.
    fn feed(&mut self, scope: FeedScope) {
        self.editor.hand = Hand::Empty;
        self.feeder.start(scope, &mut self.client, &mut self.jobs);
    }

    fn replace_scene(&mut self, new: NewScene) {
        self.files.reset_for(&new, &self.client);
        self.view.reset_for(&new.scene);
        self.editor.reset();
        self.tuner = Tuner::for_scene(&new.scene);
        self.filming = Filming::default();
        self.tabs.reset();
        if matches!(new.origin, Origin::Example { .. } | Origin::Shared { .. }) {
            self.view.tabs.suit(&new.scene);
        }
        self.client.open(*new.scene);
        match new.origin {
            Origin::BuiltIn | Origin::Recovered(_) => {}
            Origin::Example { about } => self.toasts.info(about),
            Origin::Blueprint => {
                if let Some(report) = self.tabs.blueprint.import.note_opened_alone(&self.client) {
                    self.announce_feed(report);
                }
            }
            Origin::File { warnings, .. } | Origin::Shared { warnings } => {
                for warning in warnings {
                    self.toasts.warning(warning);
                }
            }
        }
    }

    fn with_tabs(&mut self, work: impl FnOnce(&mut Tabs, &mut TabContext<'_>)) {
        let mut cx = TabContext {
            client: &mut self.client,
            editor: &mut self.editor,
            filming: &mut self.filming,
            view: &mut self.view,
            tuner: &mut self.tuner,
            preferences: &mut self.preferences,
            jobs: &mut self.jobs,
            toasts: &mut self.toasts,
            requests: &mut self.requests,
        };
        work(&mut self.tabs, &mut cx);
    }

    fn with_files(&mut self, work: impl FnOnce(&mut Files, &mut FileContext<'_>)) {
        let mut cx = FileContext {
            client: &mut self.client,
            view: &self.view,
            preferences: &mut self.preferences,
            jobs: &mut self.jobs,
            toasts: &mut self.toasts,
            requests: &mut self.requests,
        };
        work(&mut self.files, &mut cx);
    }
}
