//! Copies the selection or the scene as a blueprint string, and says what had no counterpart.

use egui::{Button, ScrollArea};

use super::Slot;
use crate::blueprint::{self, Error, Export, Game};
use crate::scene::Scene;
use crate::ui::desk::Desk;
use crate::ui::jobs::Listing;
use crate::ui::theme;

const WIDTH: f32 = 320.0;

#[derive(Default)]
pub(super) struct Exporter {
    whole_scene: bool,
    last: Slot<(Game, Result<Export, Error>)>,
}

impl Exporter {
    /// Returns whether it stays open.
    pub fn show(&mut self, desk: &mut Desk) -> bool {
        let (mut open, ctx) = (true, desk.ctx.clone());
        theme::window("Export blueprint", &mut open).default_pos([630.0, 44.0]).show(&ctx, |ui| {
            ui.set_width(WIDTH);
            // One entity is selected to be inspected, not exported.
            let selected = desk.selection.filter(|_| desk.selected_one().is_none());
            let area = selected.filter(|_| !self.whole_scene);
            ui.horizontal(|ui| {
                let selection = ui.add_enabled(selected.is_some(), Button::selectable(area.is_some(), "Selection"));
                let help = "Only what is selected on the map";
                self.whole_scene &=
                    !selection.on_hover_text(help).on_disabled_hover_text("Drag out an area first").clicked();
                self.whole_scene |=
                    ui.selectable_label(area.is_none(), "Whole scene").on_hover_text("All that is built").clicked();
            });
            ui.horizontal(|ui| {
                for game in Game::ALL {
                    let help = format!("Put a string for Factorio {} on the clipboard", game.name());
                    if ui.button(format!("Copy for {}", game.name())).on_hover_text(help).clicked() {
                        let slot = self.last.clone();
                        let write = move |scene: Scene, _: &_| {
                            blueprint::export(scene.sim(), area, game, scene.title.as_deref())
                        };
                        desk.spawn_on_scene(Listing::Shown("Exporting".to_owned()), write, move |desk, written| {
                            written.iter().for_each(|export| desk.ctx.copy_text(export.string.clone()));
                            *slot.borrow_mut() = Some((game, written));
                        });
                    }
                }
            });
            match &*self.last.borrow() {
                None => {
                    _ = theme::hint(
                        ui,
                        "Sources and drains become infinity pipes. The game does not keep the build order.",
                    )
                }
                Some((_, Err(error))) => theme::caution(ui, &error.to_string()),
                Some((game, Ok(export))) => {
                    let noun = if export.entities == 1 { "entity" } else { "entities" };
                    ui.label(format!(
                        "✔ Copied {} {noun}. In Factorio {}, click Import string.",
                        export.entities,
                        game.name()
                    ));
                    let notes = ScrollArea::vertical().max_height(240.0).min_scrolled_height(240.0);
                    notes.show(ui, |ui| export.notes.iter().for_each(|note| theme::caution(ui, note)));
                }
            }
        });
        open
    }
}
