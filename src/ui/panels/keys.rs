//! The sheet that lists every key.

use egui::{Context, Grid, Id, Modal, ScrollArea};

use crate::ui::commands::action::{Action, ViewAction};
use crate::ui::state::tools::tools;
use crate::ui::theme;

const COLUMNS: usize = 3;

struct Binding {
    keys: String,
    meaning: &'static str,
}

/// Returns whether it is to stay.
pub(crate) fn show(ctx: &Context) -> bool {
    let bindings = bindings(ctx);
    let sheet = Modal::new(Id::unique("keys")).show(ctx, |ui| {
        ui.heading("Keys");
        let height = ctx.content_rect().height() - 100.0;
        ScrollArea::both()
            .max_height(height)
            .min_scrolled_height(height)
            .min_scrolled_width(760.0)
            .show(ui, |ui| {
                ui.horizontal_top(|ui| {
                    for (index, column) in bindings
                        .chunks(bindings.len().div_ceil(COLUMNS))
                        .enumerate()
                    {
                        Grid::new(("keys", index)).show(ui, |ui| {
                            for binding in column {
                                ui.colored_label(theme::ACCENT, &binding.keys);
                                ui.label(binding.meaning);
                                ui.end_row();
                            }
                        });
                        ui.add_space(12.0);
                    }
                });
            });
        ui.button("Close")
            .on_hover_text("Back to the map (Esc)")
            .clicked()
    });
    !sheet.inner && !sheet.should_close()
}

fn bindings(ctx: &Context) -> Vec<Binding> {
    let mut bindings = Vec::new();
    let mut add = |keys: &str, meaning| {
        let keys = keys.to_owned();
        bindings.push(Binding { keys, meaning });
    };
    add("Left drag", "Build, or select with an empty hand");
    add("Right drag", "Remove");
    add("Shift+click", "Paste what fits");
    add("W A S D, middle drag", "Pan, as do two fingers");
    add("Wheel, pinch", "Zoom at the cursor");
    add("Alt", Action::View(ViewAction::Overlay).label());
    for tool in tools() {
        if let Some(key) = tool.key {
            add(key.name(), tool.label);
        }
    }
    for action in Action::ALL {
        if let Some(shortcut) = action.shortcut_text(ctx) {
            add(&shortcut, action.label());
        }
    }
    bindings
}
