//! The list of what is not simulated and may make a figure wrong.

use egui::{CollapsingHeader, Label, RichText, Sense, Ui};

use crate::geometry::Area;
use crate::runner::Snapshot;
use crate::ui::state::view::View;
use crate::ui::theme;
use crate::ui::widgets::text;

const MAX_LISTED: usize = 6;
/// The room that is left around an entity when the view goes to it, in tiles.
const MARGIN_TILES: i32 = 10;

pub(super) fn show(ui: &mut Ui, snapshot: &Snapshot, view: &mut View) {
    let caveats = &snapshot.caveats;
    if caveats.is_empty() {
        return;
    }
    let title = RichText::new(format!("Caveats ({})", caveats.len())).color(theme::AMBER);
    let header = CollapsingHeader::new(title)
        .id_salt("caveats")
        .default_open(true);
    header.show_unindented(ui, |ui| {
        for caveat in caveats.iter().take(MAX_LISTED) {
            let sentence = RichText::new(caveat.to_string()).small();
            let label = ui.add(Label::new(sentence).wrap().sense(Sense::click()));
            if let Some(&first) = caveat.places.first()
                && label.on_hover_text("Show it on the map").clicked()
            {
                view.fit(Area::from(first).grown(MARGIN_TILES));
            }
        }
        if caveats.len() > MAX_LISTED {
            text::hint(
                ui,
                format!("{} more are marked on the map.", caveats.len() - MAX_LISTED),
            );
        }
    });
    ui.separator();
}
