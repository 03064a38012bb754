//! The whole interface under egui_kittest, with a real simulation thread and a temporary folder.
//!
//! Each method that acts as the user returns only when all that it set off has finished, so a test
//! never waits or sleeps. Scenes open paused, and egui's clock moves only when the user acts.

use std::path::PathBuf;
use std::rc::Rc;
use std::sync::mpsc::{self, Sender};
use std::time::{Duration, Instant};

use egui::accesskit::Role;
use egui::{Event, Key, Modifiers, OutputCommand, PointerButton, Pos2, Rect, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::{AccessKitNode, Queryable, by};
use tempfile::TempDir;

use crate::geometry::{Area, Tile};
use crate::runner::{Playback, Query, Snapshot};
use crate::scene::Scene;
use crate::storage::{self, Folders};
use crate::ui::state::jobs::Listing;
use crate::ui::{Environment, Shell, Start};
use crate::world::EntityDef;

/// A test that is still waiting after this long has hung.
const PATIENCE: Duration = Duration::from_secs(120);
/// egui needs a few frames to open a popup and size it.
const QUIET_FRAMES: u32 = 4;
/// The time between two things that the user does, which is too long for a double click.
const ACTION_INTERVAL_S: f64 = 0.4;
/// The tiles that are in view when a scene opens.
const VIEW: Area = Area {
    min: Tile::new(-4, -4),
    max: Tile::new(16, 12),
};

pub const CTRL: Modifiers = Modifiers::CTRL.plus(Modifiers::COMMAND);

/// A tile's x and y, as a scene file writes them.
pub type At = [i32; 2];

pub fn tile([x, y]: At) -> Tile {
    Tile::new(x, y)
}

/// The window's size in points, and its pixels to a point.
#[derive(Clone, Copy)]
pub struct Screen(pub [f32; 2], pub f32);

/// No panel needs scrolling.
const ROOMY: Screen = Screen([1600.0, 1200.0], 1.0);
/// The least that the layout is made for, at single and at double scale.
pub const SMALL_SCREENS: [Screen; 2] = [Screen([1280.0, 720.0], 1.0), Screen([1280.0, 720.0], 2.0)];

pub struct TestWindow {
    /// The shell needs the harness's context, so it is `None` while the harness is being built.
    harness: Harness<'static, Option<Shell>>,
    /// Holds the scene files, the preferences and the autosaves.
    folder: Rc<TempDir>,
    screen: Screen,
    clock_s: f64,
    /// Each keeps one job running until it is dropped.
    endless_jobs: Vec<Sender<()>>,
    /// The simulation and the jobs are kept busy on purpose, so nothing waits for them.
    is_held_up: bool,
    /// Stands in for the system's clipboard.
    pub clipboard: Option<String>,
}

/// Starting and stopping.
impl TestWindow {
    pub fn empty() -> Self {
        Self::with_entities("")
    }

    /// Opens a scene of these entities, written as the rows of a scene file.
    pub fn with_entities(rows: &str) -> Self {
        Self::with_scene(&format!(r#"{{"format": 1, "entities": [{rows}]}}"#))
    }

    /// Opens this text as the file `scene.json`.
    pub fn with_scene(text: &str) -> Self {
        Self::on_screen(ROOMY, text)
    }

    pub fn on_screen(screen: Screen, text: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("scene.json"), text).unwrap();
        Self::start(Rc::new(folder), screen)
    }

    /// Drops the window without closing it, as a crash would, and starts another on `scene.json`.
    pub fn restart(self) -> Self {
        let (folder, screen) = (self.folder.clone(), self.screen);
        drop(self);
        Self::start(folder, screen)
    }

    fn start(folder: Rc<TempDir>, screen: Screen) -> Self {
        let show = |ui: &mut egui::Ui, shell: &mut Option<Shell>| {
            if let Some(shell) = shell {
                shell.show(ui);
            }
        };
        let mut harness = Harness::builder()
            .with_size(screen.0)
            .with_pixels_per_point(screen.1)
            .build_ui_state(show, None);
        let environment = Environment {
            folders: Folders::under(folder.path()),
            use_system_dialogs: false,
        };
        let start = Start::of(Some(folder.path().join("scene.json"))).unwrap();
        let mut shell = Shell::new(&harness.ctx, start, environment).unwrap();
        shell.client.play(Playback::PauseAt(0));
        shell.view.fit(VIEW);
        *harness.state_mut() = Some(shell);
        let mut window = Self {
            clock_s: harness.ctx.input(|input| input.time),
            harness,
            folder,
            screen,
            endless_jobs: Vec::new(),
            is_held_up: false,
            clipboard: None,
        };
        window.settle();
        window
    }
}

/// What the user does.
impl TestWindow {
    /// Clicks the button, checkbox, menu or section heading with this label.
    #[track_caller]
    pub fn click(&mut self, label: &str) {
        let is_clickable = |role| {
            matches!(
                role,
                Role::Button | Role::CheckBox | Role::DisclosureTriangle
            )
        };
        let point = self.find(label, is_clickable).center();
        self.drag_on_screen(&[point], PointerButton::Primary, Modifiers::NONE);
    }

    #[track_caller]
    pub fn choose_in_menu(&mut self, menu: &str, item: &str) {
        self.click(menu);
        self.click(item);
    }

    /// Opens the drop-down list with this label, and clicks one of its options.
    #[track_caller]
    pub fn choose_in_list(&mut self, label: &str, option: &str) {
        let point = self.find(label, |role| role == Role::ComboBox).center();
        self.drag_on_screen(&[point], PointerButton::Primary, Modifiers::NONE);
        self.click(option);
    }

    /// Replaces what the text or number box with this label holds, and presses Enter.
    #[track_caller]
    pub fn enter(&mut self, label: &str, text: &str) {
        self.type_into(label, text);
        self.press(Key::Enter);
    }

    /// Replaces what the text or number box with this label holds, and stays in it.
    #[track_caller]
    pub fn type_into(&mut self, label: &str, text: &str) {
        let takes_text = |role| {
            matches!(
                role,
                Role::TextInput | Role::MultilineTextInput | Role::SpinButton
            )
        };
        let point = self.find(label, takes_text).center();
        self.drag_on_screen(&[point], PointerButton::Primary, Modifiers::NONE);
        self.press_with(CTRL, Key::A);
        self.act(vec![Event::Text(text.to_owned())]);
    }

    /// Drags the number box with this label to the right, through some distances in points.
    #[track_caller]
    pub fn drag_number(&mut self, label: &str, distances: &[f32]) {
        let start = self.find(label, |role| role == Role::SpinButton).center();
        let mut points = vec![start];
        points.extend(distances.iter().map(|&x| start + vec2(x, 0.0)));
        self.drag_on_screen(&points, PointerButton::Primary, Modifiers::NONE);
    }

    /// Drags the slider with this label through some shares of its length.
    #[track_caller]
    pub fn slide(&mut self, label: &str, shares: &[f32]) {
        let rect = self.find(label, |role| role == Role::Slider);
        self.slide_in(rect, shares);
    }

    /// As [`Self::slide`], for the leftmost of the sliders that share a label.
    #[track_caller]
    pub fn slide_leftmost(&mut self, label: &str, shares: &[f32]) {
        let sliders = self
            .controls(label, |role| role == Role::Slider)
            .into_iter();
        let leftmost = sliders.min_by(|a, b| a.left().total_cmp(&b.left()));
        self.slide_in(leftmost.unwrap(), shares);
    }

    fn slide_in(&mut self, rect: Rect, shares: &[f32]) {
        let points: Vec<Pos2> = shares
            .iter()
            .map(|&share| rect.lerp_inside(vec2(share, 0.5)))
            .collect();
        self.drag_on_screen(&points, PointerButton::Primary, Modifiers::NONE);
    }

    /// Types into whatever has the keyboard, and presses Enter.
    pub fn type_and_enter(&mut self, text: &str) {
        self.act(vec![Event::Text(text.to_owned())]);
        self.press(Key::Enter);
    }

    pub fn press(&mut self, key: Key) {
        self.press_with(Modifiers::NONE, key);
    }

    pub fn press_with(&mut self, modifiers: Modifiers, key: Key) {
        self.press_quickly(modifiers, &[key]);
    }

    /// Presses keys so fast that they all arrive in one frame.
    pub fn press_quickly(&mut self, modifiers: Modifiers, keys: &[Key]) {
        let event = |key, pressed| Event::Key {
            key,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers,
        };
        self.act(
            keys.iter()
                .flat_map(|&key| [event(key, true), event(key, false)])
                .collect(),
        );
    }

    pub fn undo(&mut self) {
        self.press_with(CTRL, Key::Z);
    }

    pub fn click_tile(&mut self, at: At) {
        self.drag_on_map(&[at], PointerButton::Primary, Modifiers::NONE);
    }

    pub fn shift_click_tile(&mut self, at: At) {
        self.drag_on_map(&[at], PointerButton::Primary, Modifiers::SHIFT);
    }

    /// Drags across the map in one jump of the mouse.
    pub fn drag(&mut self, from: At, to: At) {
        self.drag_on_map(&[from, to], PointerButton::Primary, Modifiers::NONE);
    }

    pub fn right_drag(&mut self, from: At, to: At) {
        self.drag_on_map(&[from, to], PointerButton::Secondary, Modifiers::NONE);
    }

    /// Clicks the empty ground of a pane, which makes it the one that the panels describe.
    pub fn click_pane(&mut self, pane: usize) {
        let point = self.shell().layout.rects()[pane].left_bottom() + vec2(8.0, -120.0);
        self.drag_on_screen(&[point], PointerButton::Primary, Modifiers::NONE);
    }

    /// Runs or rewinds the scene to a tick, and pauses there.
    pub fn go_to_tick(&mut self, tick: u64) {
        self.shell_mut().client.play(Playback::PauseAt(tick));
        self.settle();
    }

    /// Lets time pass on egui's clock, which autosaves and toasts go by.
    pub fn let_time_pass(&mut self, seconds: f64) {
        self.clock_s += seconds;
        self.settle();
    }

    /// Acts while every save is held up, as on a slow disk: a save waits for a replay that has no
    /// end, and no action waits for either. The replay is then turned back to `tick`.
    pub fn with_saves_held_up(&mut self, tick: u64, act: impl FnOnce(&mut Self)) {
        self.shell_mut().client.play(Playback::PauseAt(u64::MAX));
        self.is_held_up = true;
        act(self);
        self.is_held_up = false;
        self.go_to_tick(tick);
    }

    /// Starts a job that never ends, in place of a recording, which would need a GPU.
    pub fn start_endless_job(&mut self, listing: Listing) {
        let (keep_running, stopped) = mpsc::channel();
        self.shell_mut()
            .jobs
            .spawn(listing, move |_| stopped.recv());
        self.endless_jobs.push(keep_running);
    }
}

/// What came of it.
impl TestWindow {
    pub fn shell(&self) -> &Shell {
        self.harness.state().as_ref().unwrap()
    }

    pub fn shell_mut(&mut self) -> &mut Shell {
        self.harness.state_mut().as_mut().unwrap()
    }

    pub fn snapshot(&self) -> &Snapshot {
        self.shell().snapshot()
    }

    /// The scene as the simulation has it now, with all of its panes.
    pub fn scene(&mut self) -> Scene {
        self.shell_mut().client.ask(Query::Scene).wait()
    }

    /// The entity on a tile, with what it holds.
    #[track_caller]
    pub fn entity(&mut self, at: At) -> EntityDef {
        match self.scene().sim().inspect(tile(at)) {
            Some(details) => details.def,
            None => panic!("nothing stands at {at:?}"),
        }
    }

    /// The top-left tiles of the entities of a kind, in build order.
    pub fn tiles_of(&self, kind: &str) -> Vec<At> {
        let entities = self.snapshot().world.in_build_order();
        entities
            .filter(|standing| standing.entity.kind().name == kind)
            .map(|standing| [standing.entity.at.x, standing.entity.at.y])
            .collect()
    }

    pub fn toasts(&self) -> Vec<&str> {
        let toasts = self.shell().toasts.all().iter();
        toasts.map(|toast| toast.text.as_str()).collect()
    }

    #[track_caller]
    pub fn assert_toast(&self, part: &str) {
        let toasts = self.toasts();
        assert!(
            toasts.iter().any(|text| text.contains(part)),
            "no {part:?} in {toasts:?}"
        );
    }

    /// Whether any text on screen contains this.
    pub fn shows(&self, part: &str) -> bool {
        self.harness
            .query_all_by_label_contains(part)
            .next()
            .is_some()
    }

    #[track_caller]
    pub fn assert_shows(&self, part: &str) {
        let texts = self.harness.query_all(by().role(Role::Label));
        let texts = Vec::from_iter(texts.filter_map(|node| node.value()));
        assert!(self.shows(part), "no {part:?} in {texts:?}");
    }

    /// Whether there is a control with this label, as opposed to mere text.
    pub fn has_control(&self, label: &str) -> bool {
        self.count_controls(label) > 0
    }

    pub fn count_controls(&self, label: &str) -> usize {
        self.controls(label, |role| role != Role::Label).len()
    }

    /// Whether there is a slider or a list for the constant with this key.
    pub fn has_control_for(&self, key: &str) -> bool {
        let wanted = by().predicate(|node| node.data().author_id() == Some(key));
        self.harness.query_all(wanted).next().is_some()
    }

    /// A path in the window's own temporary folder.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    #[track_caller]
    pub fn read_scene(&self, name: &str) -> Scene {
        storage::open_scene(&self.path(name), &[], &|_| {})
            .unwrap()
            .scene
    }
}

/// Driving egui.
impl TestWindow {
    /// Runs frames until a condition holds, for what has no end that the harness could wait for.
    #[track_caller]
    pub fn run_until(&mut self, what: &str, mut condition: impl FnMut(&Self) -> bool) {
        let started = Instant::now();
        loop {
            self.frame(Vec::new());
            if condition(self) {
                return;
            }
            assert!(started.elapsed() < PATIENCE, "gave up waiting for {what}");
            std::thread::yield_now();
        }
    }

    /// Runs frames until the simulation, the jobs and the input have all had nothing to do for a few.
    fn settle(&mut self) {
        let mut quiet_frames = 0;
        self.run_until("the window to settle", |window| {
            let shell = window.shell();
            let is_done =
                shell.client.is_idle() && shell.jobs.running().len() == window.endless_jobs.len();
            let is_quiet = shell.input.is_idle() && (is_done || window.is_held_up);
            quiet_frames = if is_quiet { quiet_frames + 1 } else { 0 };
            quiet_frames >= QUIET_FRAMES
        });
    }

    /// Does for one frame what the real window does.
    fn frame(&mut self, events: Vec<Event>) {
        let mut input = std::mem::take(self.harness.input_mut());
        input.time = Some(self.clock_s);
        input.events = events;
        self.shell_mut().intercept(&mut input);
        *self.harness.input_mut() = input;
        self.harness.step();
        for command in &self.harness.output().platform_output.commands {
            if let OutputCommand::CopyText(text) = command {
                self.clipboard = Some(text.clone());
            }
        }
        let clipboard = self.clipboard.clone();
        self.shell_mut().serve_paste(|| clipboard);
    }

    fn act(&mut self, events: Vec<Event>) {
        self.clock_s += ACTION_INTERVAL_S;
        self.frame(events);
        self.settle();
    }

    fn drag_on_map(&mut self, path: &[At], button: PointerButton, modifiers: Modifiers) {
        let Shell { layout, view, .. } = self.shell();
        // Just off the middle, so that rounding cannot move something of even width.
        let on_screen = |&at: &At| layout.screen_from_world(view, 0, tile(at).centre() - 0.1);
        let points: Vec<Pos2> = path.iter().map(on_screen).collect();
        self.drag_on_screen(&points, button, modifiers);
    }

    /// Presses at the first point, and lets go at the last. With one point it is a click.
    fn drag_on_screen(&mut self, points: &[Pos2], button: PointerButton, modifiers: Modifiers) {
        let button_event = |pos, pressed| Event::PointerButton {
            pos,
            button,
            pressed,
            modifiers,
        };
        self.act(vec![Event::PointerMoved(points[0])]);
        self.frame(vec![button_event(points[0], true)]);
        for &point in &points[1..] {
            self.frame(vec![Event::PointerMoved(point)]);
            self.settle();
        }
        self.frame(vec![button_event(points[points.len() - 1], false)]);
        self.settle();
    }

    fn controls(&self, label: &str, has_role: impl Fn(Role) -> bool) -> Vec<Rect> {
        let wanted = by().predicate(|node| has_role(node.role()) && is_labelled(node, label));
        self.harness
            .query_all(wanted)
            .map(|node| node.rect())
            .collect()
    }

    #[track_caller]
    fn find(&self, label: &str, has_role: impl Fn(Role) -> bool) -> Rect {
        match self.controls(label, has_role)[..] {
            [only] => {
                let screen = self.harness.ctx.content_rect();
                assert!(
                    screen.contains(only.center()),
                    "{label:?} is off the screen, at {only}"
                );
                only
            }
            ref found => panic!(
                "{} controls are labelled {label:?} in\n{:#?}",
                found.len(),
                self.harness.root()
            ),
        }
    }
}

/// A control's label may be on it, beside it, or the hint inside it. A button's own label may be
/// followed by its key.
fn is_labelled(node: &AccessKitNode<'_>, label: &str) -> bool {
    let is_label_and_key = |text: String| {
        let Some(rest) = text.strip_prefix(label) else {
            return false;
        };
        let is_key = |key: &str| key.chars().count() == 1 || key.starts_with("Ctrl+");
        rest.trim().is_empty() || rest.strip_prefix(' ').is_some_and(is_key)
    };
    node.label().is_some_and(is_label_and_key)
        || node
            .labelled_by()
            .any(|text| text.value().as_deref() == Some(label))
        || node.data().placeholder() == Some(label)
}
