//! The Blueprint tab: bringing in a string, a book or a shared line, and copying a build out.

mod book;
mod export;
pub(crate) mod import;
mod part;
mod summary;

use egui::{Context, Ui};

use super::context::TabContext;

#[derive(Default)]
pub(crate) struct BlueprintTab {
    pub import: import::Importer,
    export: export::Exporter,
    is_exporting: bool,
}

impl BlueprintTab {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut TabContext<'_>) {
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.is_exporting, false, "Bring in")
                .on_hover_text("From the game, or from a shared line");
            if ui
                .selectable_label(self.is_exporting, "Copy out")
                .on_hover_text("To the game, or as a shared line")
                .clicked()
            {
                self.start_export();
            }
        });
        if self.is_exporting {
            egui::ScrollArea::vertical()
                .auto_shrink(false)
                .show(ui, |ui| self.export.show(ui, cx));
        } else {
            self.import.show(ui, cx);
        }
    }

    pub fn start_export(&mut self) {
        self.is_exporting = true;
        self.export.start_afresh();
    }

    /// Call in every frame, whether or not the tab is shown.
    pub fn poll(&mut self, ctx: &Context, cx: &mut TabContext<'_>) {
        self.export.poll(ctx);
        if self.import.poll(cx) {
            self.is_exporting = false;
        }
    }
}
