//! Copies the selection or the scene as a blueprint string, and says what had no
//! counterpart in the game.

use egui::{Button, Context, Ui};

use crate::blueprint::{self, EXPORT_GAMES, Error, Export};
use crate::catalogue::Behaviour;
use crate::geometry::Area;
use crate::runner::Query;
use crate::scene::Scene;
use crate::sim::Edit;
use crate::tuning::Choice;
use crate::tuning::pipes::Game;
use crate::ui::commands::action::JobAction;
use crate::ui::state::client::Client;
use crate::ui::state::jobs::{Jobs, Listing, Tasks};
use crate::ui::tabs::context::TabContext;
use crate::ui::widgets::buttons::{button, labelled_action_button, main_button};
use crate::ui::widgets::text;

#[derive(Default)]
pub(crate) struct Exporter {
    /// The user has chosen the whole scene although there is a selection.
    whole_scene: bool,
    /// Sources and drains go too, as infinity pipes.
    has_terminals: bool,
    tasks: Tasks<Exported>,
    latest: Option<Exported>,
}

struct Exported {
    game: Game,
    result: Result<Export, Error>,
}

impl Exporter {
    pub fn start_afresh(&mut self) {
        self.whole_scene = false;
        self.latest = None;
    }

    /// Puts a string that is ready on the clipboard, also if the tab has been left since.
    pub fn poll(&mut self, ctx: &Context) {
        for exported in self.tasks.take_results() {
            if let Ok(export) = &exported.result {
                ctx.copy_text(export.string.clone());
            }
            self.latest = Some(exported);
        }
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        TabContext {
            client,
            editor,
            jobs,
            requests,
            ..
        }: &mut TabContext<'_>,
    ) {
        text::section(ui, "For the game");
        // A single entity is selected to be inspected, and not to be exported.
        let is_one_entity = editor.selected_one(&client.snapshot().world).is_some();
        let selection = if is_one_entity {
            None
        } else {
            editor.selection
        };
        let area = ui.horizontal(|ui| self.scope_buttons(ui, selection)).inner;
        ui.checkbox(&mut self.has_terminals, "With sources and drains")
            .on_hover_text("They become infinity pipes, which only the game's editor can build");
        ui.horizontal(|ui| {
            let own = blueprint::default_game(client.snapshot().tuning.chosen());
            for game in EXPORT_GAMES {
                let help = format!("Put a string for Factorio {} on the clipboard", game.name());
                let label = format!("Copy for {}", game.name());
                let copy = if game == own { main_button } else { button };
                if copy(ui, &label, &help) {
                    self.start(game, area, client, jobs);
                }
            }
        });
        self.show_latest(ui);
        text::section(ui, "For Fluidbox");
        labelled_action_button(ui, requests, "Copy as one line", JobAction::Share);
        text::hint(
            ui,
            "The selection, or else the scene, with its rates, build order, constants and rule. Whoever pastes the line gets the same run.",
        );
    }

    /// Returns the area to export, or `None` for the whole scene.
    fn scope_buttons(&mut self, ui: &mut Ui, selection: Option<Area>) -> Option<Area> {
        let area = if self.whole_scene { None } else { selection };
        let selection_button = ui
            .add_enabled(
                selection.is_some(),
                Button::selectable(area.is_some(), "Selection"),
            )
            .on_hover_text("Only what is selected on the map")
            .on_disabled_hover_text("Drag out an area first");
        if selection_button.clicked() {
            self.whole_scene = false;
        }
        let scene_button = ui.selectable_label(area.is_none(), "Whole scene");
        if scene_button.on_hover_text("All that is built").clicked() {
            self.whole_scene = true;
        }
        area
    }

    fn start(&mut self, game: Game, area: Option<Area>, client: &mut Client, jobs: &mut Jobs) {
        let (scene, has_terminals) = (client.ask(Query::Scene), self.has_terminals);
        self.tasks
            .supersede(jobs.spawn(Listing::Shown("Exporting"), move |_| {
                let mut scene = scene.wait();
                if !has_terminals {
                    remove_terminals(&mut scene);
                }
                let result = blueprint::export(scene.sim(), area, game, scene.title.as_deref());
                Exported { game, result }
            }));
    }

    fn show_latest(&self, ui: &mut Ui) {
        let Some(Exported { game, result }) = &self.latest else {
            text::hint(
                ui,
                "What is not simulated goes back too, for the version that it came from.",
            );
            return;
        };
        let export = match result {
            Ok(export) => export,
            Err(error) => return text::caution(ui, &error.to_string()),
        };
        let noun = if export.entities == 1 {
            "entity"
        } else {
            "entities"
        };
        ui.label(format!(
            "✔ Copied {} {noun}. In Factorio {}, click Import string.",
            export.entities,
            game.name()
        ));
        for warning in &export.notes {
            text::caution(ui, warning);
        }
    }
}

fn remove_terminals(scene: &mut Scene) {
    let terminals = scene.sim().world().all().filter(|standing| {
        matches!(
            standing.entity.kind().behaviour,
            Behaviour::Source | Behaviour::Drain
        )
    });
    for edit in Vec::from_iter(terminals.map(|standing| Edit::Remove(standing.entity.at))) {
        scene.apply(&edit, Some(0), &mut Vec::new());
    }
}
