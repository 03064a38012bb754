//! The summary of an imported blueprint, and the steps from there to a running build.

use std::sync::Arc;

use egui::{Button, Label, RichText, Ui};

use crate::blueprint::{Error, Import};
use crate::geometry::Area;
use crate::phrases::count;
use crate::runner::{Clipping, Query};
use crate::scene::Scene;
use crate::tuning::Choice;
use crate::tuning::pipes::{Game, Solver};
use crate::ui::commands::feed::FeedScope;
use crate::ui::commands::request::{Origin, Request};
use crate::ui::state::client::{Client, SceneId};
use crate::ui::state::editor::Editor;
use crate::ui::state::hand::Hand;
use crate::ui::state::jobs::{Listing, Task, Tasks};
use crate::ui::state::view::View;
use crate::ui::tabs::context::TabContext;
use crate::ui::widgets::buttons::{button, main_button, turn_buttons};
use crate::ui::widgets::text;
use crate::world::{Mix, Order, Systems};

const MAX_MIXES_LISTED: usize = 6;
/// The room that is left around a blueprint, and around a place where fluids meet, in tiles.
const BLUEPRINT_MARGIN_TILES: i32 = 2;
const MIX_MARGIN_TILES: i32 = 8;

pub(super) struct Summary {
    import: Arc<Import>,

    lines: Vec<String>,
    site: Site,
    /// The blueprint being built by itself, with the report of its feed if it gets one.
    new_scene: Tasks<Result<(Scene, Option<String>), Error>>,
    /// That report, until the scene has been opened.
    feed_of_new_scene: Option<String>,
}

/// Where the blueprint is being built, and how far that has got.
struct Site {
    scene_id: SceneId,
    /// The entities from this place in the build order on are taken to be the blueprint's.
    first_order: Order,
    mixes: Mixes,
    /// The report of its feed, once it has one.
    feed: Option<String>,
}

/// The places on the map where fluids meet, which are looked for once it is built.
enum Mixes {
    NotSought,
    Seeking(Task<Vec<Mix>>),
    Found(Vec<Mix>),
}

impl Site {
    fn new(scene_id: SceneId, first_order: Order) -> Self {
        Self {
            scene_id,
            first_order,
            mixes: Mixes::NotSought,
            feed: None,
        }
    }

    fn entities_built(&self, client: &Client) -> usize {
        let next_order = client.snapshot().world.next_order();
        next_order.0.saturating_sub(self.first_order.0) as usize
    }
}

impl Summary {
    pub fn new(import: Import, client: &Client) -> Self {
        Self {
            lines: import.summary.lines(),
            import: Arc::new(import),
            site: Site::new(client.scene_id(), client.snapshot().world.next_order()),
            new_scene: Tasks::default(),
            feed_of_new_scene: None,
        }
    }

    /// Puts the blueprint in the hand, and zooms out far enough to see all of it.
    pub fn pick_up(&self, editor: &mut Editor, view: &mut View) {
        let Import { stamp, summary, .. } = &*self.import;
        if stamp.entity_defs.is_empty() {
            return;
        }
        editor.selection = None;
        editor.hand = Hand::Paste(Clipping {
            stamp: stamp.clone(),
            needs_mixing: !summary.mixes.is_empty(),
            settings: summary.settings(),
            ..Clipping::default()
        });
        if let Some(bounds) = stamp.bounds() {
            view.zoom_out_to_fit(bounds.grown(BLUEPRINT_MARGIN_TILES));
        }
    }

    /// Returns the report of its feed, if it got one.
    pub fn note_opened_alone(&mut self, client: &Client) -> Option<String> {
        self.site = Site::new(client.scene_id(), Order(0));
        self.site.feed = self.feed_of_new_scene.take();
        self.site.feed.clone()
    }

    pub fn note_fed(&mut self, report: &str) {
        self.site.feed = Some(report.to_owned());
    }

    pub fn poll(&mut self, cx: &mut TabContext<'_>) {
        for built in self.new_scene.take_results() {
            match built {
                Ok((scene, feed)) => {
                    self.feed_of_new_scene = feed;
                    cx.requests.open_scene(scene, Origin::Blueprint);
                }
                Err(error) => cx.toasts.error(error.to_string()),
            }
        }
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut TabContext<'_>) {
        // It can be built again in another scene.
        if self.site.scene_id != cx.client.scene_id() && cx.client.shows_all_changes() {
            self.site = Site::new(
                cx.client.scene_id(),
                cx.client.snapshot().world.next_order(),
            );
        }
        ui.add_space(4.0);
        if !self.import.label.is_empty() {
            ui.add(Label::new(RichText::new(&self.import.label).strong()).truncate());
        }
        ui.label(format!("From Factorio {}", self.import.summary.version));
        if !self.import.stamp.entity_defs.is_empty() {
            ui.horizontal(|ui| self.new_scene_buttons(ui, cx));
            text::section(ui, "Or build it here");
            self.next_step(ui, cx);
            ui.horizontal_wrapped(|ui| self.buttons(ui, cx));
        }
        text::section(ui, "What was imported");
        self.mixes(ui, cx);
        for line in &self.lines {
            text::hint(ui, line);
        }
    }

    fn new_scene_buttons(&mut self, ui: &mut Ui, cx: &mut TabContext<'_>) {
        let is_fed = main_button(
            ui,
            "Run it",
            "Open the build by itself, give it the sources and drains that it needs, and show what it makes",
        );
        if !button(
            ui,
            "Open it dry",
            "Open the build by itself, under the solver of its version, and add nothing",
        ) && !is_fed
        {
            return;
        }
        let import = self.import.clone();
        self.new_scene
            .supersede(cx.jobs.spawn(Listing::Shown("Building"), move |_| {
                if !is_fed {
                    return Ok((import.dry_scene()?, None));
                }
                let (scene, feed) = import.fed_scene()?;
                let report = feed.lines(scene.sim().fluids()).join(" ");
                Ok((scene, Some(report)))
            }));
    }

    fn mixes(&mut self, ui: &mut Ui, cx: &mut TabContext<'_>) {
        let mix_count = self.import.summary.mixes.len();
        if mix_count == 0 {
            return;
        }
        let places = count(mix_count, "place");
        text::caution(
            ui,
            &format!("Fluids meet in {places}, so building it allows mixing."),
        );
        if self.site.entities_built(cx.client) == 0 {
            return;
        }
        match &self.site.mixes {
            Mixes::NotSought => {
                let scene = cx.client.ask(Query::Scene);
                let find = move |_: &_| Systems::of(scene.wait().sim().world()).mixes().to_vec();
                self.site.mixes = Mixes::Seeking(cx.jobs.spawn(Listing::Hidden, find));
            }
            Mixes::Seeking(task) => {
                if let Some(mixes) = task.take_result() {
                    self.site.mixes = Mixes::Found(mixes);
                    ui.ctx().request_repaint();
                }
            }
            Mixes::Found(mixes) => {
                for mix in mixes.iter().take(MAX_MIXES_LISTED) {
                    mix_link(ui, mix, cx);
                }
            }
        }
    }

    /// Says how far the build has got, and what to do next.
    fn next_step(&self, ui: &mut Ui, cx: &mut TabContext<'_>) {
        let built = self.site.entities_built(cx.client);
        let all = self.import.stamp.entity_defs.len();
        if built > 0 && built < all {
            let warning = format!(
                "{} of its {all} entities stood there already or did not fit. To have it whole, \
                 choose Run it",
                all - built
            );
            text::caution(ui, &warning);
        }
        if let Some(report) = &self.site.feed {
            text::hint(ui, report);
        } else if built >= all {
            ui.label("It is built, and dry.");
        } else if built == 0 && matches!(cx.editor.hand, Hand::Paste(_)) {
            ui.label("Click the map to build it.");
            turn_buttons(ui, cx.requests);
        } else if built == 0 && button(ui, "Pick it up again", "Hold the build, ready to place") {
            self.pick_up(cx.editor, cx.view);
        }
    }

    fn buttons(&self, ui: &mut Ui, cx: &mut TabContext<'_>) {
        let is_built = self.site.entities_built(cx.client) > 0;
        let is_next_step = is_built && self.site.feed.is_none();
        let feed = Button::new(RichText::new("Feed").strong()).selected(is_next_step);
        let feed = ui
            .add_enabled(is_built, feed)
            .on_hover_text(
                "Add sources where a fluid is only used, drains where it is only made, and wagons at rails",
            )
            .on_disabled_hover_text("Build it first");
        if feed.clicked() {
            cx.requests
                .push(Request::Feed(FeedScope::BuiltSince(self.site.first_order)));
        }

        let solver = self.import.summary.solver();
        let game = self.import.summary.version.game();
        let tuning = &cx.client.snapshot().tuning;
        let is_running = tuning.chosen::<Solver>() == solver && tuning.chosen::<Game>() == game;
        let help = format!(
            "Factorio {} has its own box sizes, and {} is its solver",
            game.name(),
            solver.name()
        );
        let use_solver = ui
            .add_enabled(!is_running, Button::new(format!("Run as {}", game.name())))
            .on_hover_text(&help)
            .on_disabled_hover_text(format!("{help}. The scene runs so"));
        if use_solver.clicked() {
            cx.tuner.set(cx.client, self.import.summary.settings());
        }
    }
}

fn mix_link(ui: &mut Ui, mix: &Mix, cx: &mut TabContext<'_>) {
    let snapshot = cx.client.snapshot();
    let label = RichText::new(mix.describe(&snapshot.fluids)).small();
    if ui.link(label).on_hover_text("Show it on the map").clicked() {
        let [from, to] = mix.at;
        cx.view.fit(Area::between(from, to).grown(MIX_MARGIN_TILES));
        cx.editor.hand = Hand::Empty;
        cx.editor.select(&snapshot.world, Area::from(to));
    }
}
