//! The ledger: where each fluid came from and went, and what the generators give.

use egui::{Grid, Ui};

use crate::catalogue::FluidId;
use crate::numbers;
use crate::runner::Snapshot;
use crate::sim::{Balance, Power};
use crate::ui::state::view::View;
use crate::ui::widgets::text;

const MAX_LABEL_CHARS: usize = 10;
/// A share of the total that is smaller than this is rounding, and no leak.
const MAX_ROUNDING_ERROR: f64 = 1e-9;

pub(super) fn show(ui: &mut Ui, snapshot: &Snapshot, view: &View) {
    for line in snapshot.power.iter().flat_map(Power::lines) {
        ui.label(line);
    }
    if !snapshot.caveats.is_empty() {
        text::caution(
            ui,
            "These figures have caveats, which are listed at the top",
        );
    }
    if snapshot.balances.is_empty() {
        text::hint(ui, "No fluid yet. Build a source (5).");
        return;
    }
    let grid = Grid::new("ledger").spacing([6.0, 0.0]).min_col_width(36.0);
    grid.show(ui, |ui| {
        ui.label(text::dim("units"));
        ui.label(text::dim("in"))
            .on_hover_text("Initial and produced");
        ui.label(text::dim("used")).on_hover_text("Consumed");
        ui.label(text::dim("lost"))
            .on_hover_text("Flushed, spilled or removed");
        ui.label(text::dim("held")).on_hover_text("Stored now");
        ui.end_row();
        for (fluid, balance) in &snapshot.balances {
            row(ui, *fluid, balance, snapshot, view);
        }
    });

    let errors = snapshot.balances.iter().map(|(_, balance)| balance.error());
    let error = errors.fold(0.0, f64::max);
    if error < MAX_ROUNDING_ERROR {
        text::hint(ui, "✔ Every unit is accounted for");
    } else {
        text::caution(
            ui,
            &format!("the ledger is out by {error:.1e} of the total"),
        );
    }
}

fn row(ui: &mut Ui, fluid: FluidId, balance: &Balance, snapshot: &Snapshot, view: &View) {
    let label = snapshot.fluids.label(fluid);
    ui.horizontal(|ui| {
        text::swatch(
            ui,
            view.fluid_colour(snapshot, snapshot.fluids.colour(fluid)),
        );
        ui.small(crate::phrases::shortened(label, MAX_LABEL_CHARS))
            .on_hover_text(label);
    });
    let supplied = balance.initial + balance.produced;
    for units in [supplied, balance.consumed, balance.lost, balance.stored] {
        ui.small(format_units(units));
    }
    ui.end_row();
}

fn format_units(units: f64) -> String {
    if units < 1e6 {
        numbers::amount(units)
    } else {
        format!("{:.1}M", units / 1e6)
    }
}
