//! The tab that writes the constants, the rule and their report card to a folder.

use egui::{TextEdit, Ui};
use strum::VariantArray;

use crate::handover::Design;
use crate::runner::Snapshot;
use crate::tuning::Choice;
use crate::tuning::pipes::Game;
use crate::ui::commands::request::{FileRequest, Requests};
use crate::ui::widgets::buttons::button;
use crate::ui::widgets::inputs::choice;
use crate::ui::widgets::text;

const DEFAULT_TITLE: &str = "My fluids";

#[derive(Default)]
pub(super) struct HandoverTab {
    title: String,
    /// Until the user chooses, it is the scene's.
    game: Option<Game>,
}

impl HandoverTab {
    pub fn show(&mut self, ui: &mut Ui, snapshot: &Snapshot, requests: &mut Requests) {
        text::hint(
            ui,
            "A folder with a Markdown page of the constants, the rule, and the report card and curves of each \
             tuned fluid. It has the same as CSV and JSON, a preset, and a mod for the game.",
        );
        let game = self.game.unwrap_or(snapshot.tuning.chosen());
        ui.horizontal(|ui| {
            let label = ui.label("Title");
            ui.add(
                TextEdit::singleline(&mut self.title)
                    .hint_text(DEFAULT_TITLE)
                    .desired_width(220.0),
            )
            .labelled_by(label.id);
            let label = ui.label("Mod for");
            let mut list = choice(
                ui,
                "game of the mod",
                game.name(),
                Game::VARIANTS
                    .iter()
                    .map(|&game| (game, game.name().to_owned())),
            );
            list.response = list.response.labelled_by(label.id);
            self.game = list
                .with_help("The version of Factorio, which the runs follow too")
                .or(self.game);
        });
        let design = Design {
            title: Some(self.title.trim())
                .filter(|title| !title.is_empty())
                .unwrap_or(DEFAULT_TITLE)
                .to_owned(),
            tuning: snapshot.tuning.clone().with_choice(game),
            fluids: snapshot.fluids.clone(),
        };
        if let Some(game_mod) = design.game_mod() {
            for change in &game_mod.changes {
                text::hint(ui, format!("The mod sets {}.", change.summary));
            }
            if game_mod.changes.is_empty() {
                text::hint(
                    ui,
                    "There will be no mod, since nothing is tuned that this version lets one set.",
                );
            }
            if !game_mod.left_out.is_empty() {
                text::caution(
                    ui,
                    &format!("A mod cannot carry: {}.", game_mod.left_out.join("; ")),
                );
            }
        }
        if button(
            ui,
            "Write the folder…",
            "Run the report cards, and write it all",
        ) {
            requests.file(FileRequest::HandOver(Box::new(design)));
        }
    }
}
