//! The tables of steady rates: a compact one for one pane, and a column each for several.

use egui::{Align, Button, Grid, Label, Layout, ProgressBar, RichText, ScrollArea, Ui, vec2};
use strum::VariantArray;

use super::rows::{self, Row, Unit};
use crate::catalogue::FluidId;
use crate::numbers;
use crate::phrases::capitalised;
use crate::phrases::words;
use crate::runner::Snapshot;
use crate::sim::{MIN_LISTED_PER_S, Movement, Production, RecipeRates};
use crate::ui::state::view::View;
use crate::ui::theme::{self, ROW_HEIGHT};
use crate::ui::widgets::text;

const NAME_WIDTH: f32 = 104.0;
const NUMBER_WIDTH: f32 = 42.0;
const RECIPE_WIDTH: f32 = 178.0;
const BAR_WIDTH: f32 = 92.0;

/// Lays a cell out in a width of its own, so that long text is cut short and the columns stay put.
fn cell(ui: &mut Ui, width: f32, layout: Layout, contents: impl FnOnce(&mut Ui)) {
    ui.allocate_ui_with_layout(vec2(width, ROW_HEIGHT), layout, |ui| {
        ui.set_width(width);
        contents(ui);
    });
}

fn name_cell(ui: &mut Ui, width: f32, contents: impl FnOnce(&mut Ui)) {
    cell(ui, width, Layout::left_to_right(Align::Center), contents);
}

fn number_cell(ui: &mut Ui, text: impl Into<RichText>) {
    cell(
        ui,
        NUMBER_WIDTH,
        Layout::right_to_left(Align::Center),
        |ui| _ = ui.add(Label::new(text.into()).extend()),
    );
}

fn grid(id: &str) -> Grid {
    Grid::new(id)
        .spacing([3.0, 0.0])
        .min_col_width(0.0)
        .striped(true)
}

fn figure(value: f64) -> RichText {
    if value.abs() < MIN_LISTED_PER_S {
        text::dim("·")
    } else {
        numbers::amount(value).into()
    }
}

pub(super) fn show_one(
    ui: &mut Ui,
    production: &Production,
    snapshot: &Snapshot,
    view: &View,
    plotted: &mut Option<FluidId>,
) {
    if let Some(limit) = production.limit_of_power() {
        ui.heading(format!("{} MW", numbers::amount(production.power_mw)));
        text::hint(ui, capitalised(&limit) + ".");
    }
    if production.fluids.is_empty() {
        text::hint(ui, "Nothing here makes or uses fluid.");
        return;
    }
    grid("fluids").show(ui, |ui| {
        name_cell(ui, NAME_WIDTH, |ui| _ = ui.label(text::dim("a second")));
        for movement in Movement::VARIANTS {
            number_cell(ui, text::dim(movement.name()));
        }
        ui.end_row();
        for (&fluid, rates) in &production.fluids {
            name_cell(ui, NAME_WIDTH, |ui| {
                text::swatch(
                    ui,
                    view.fluid_colour(snapshot, snapshot.fluids.colour(fluid)),
                );
                let label = snapshot.fluids.label(fluid);
                let name = Button::new(label).frame(false).truncate();
                if ui
                    .add(name)
                    .on_hover_text(format!("Plot the history of {label}"))
                    .clicked()
                {
                    *plotted = Some(fluid);
                }
            });
            for &movement in Movement::VARIANTS {
                number_cell(ui, figure(rates[movement]));
            }
            ui.end_row();
        }
    });
    ui.add_space(4.0);
    grid("recipes").show(ui, |ui| {
        for (name, recipe) in &production.recipes {
            recipe_rows(ui, name, recipe);
        }
    });
}

fn recipe_rows(ui: &mut Ui, name: &str, recipe: &RecipeRates) {
    name_cell(ui, RECIPE_WIDTH, |ui| {
        _ = ui.add(Label::new(format!("{} × {}", recipe.machines, words(name))).truncate())
    });
    let share = recipe.working_share();
    let bar = ProgressBar::new(share as f32)
        .desired_width(BAR_WIDTH)
        .desired_height(13.0)
        .corner_radius(2);
    ui.add(bar.text(RichText::new(numbers::percent(share)).small()))
        .on_hover_text("The share of their time that they work");
    ui.end_row();
    for (item, &per_s) in &recipe.items {
        name_cell(ui, RECIPE_WIDTH, |ui| {
            _ = ui.add(Label::new(text::dim(format!("      {}", words(item)))).truncate())
        });
        ui.label(numbers::rate(per_s));
        ui.end_row();
    }
}

pub(super) fn show_panes(ui: &mut Ui, panes: &[Production], snapshot: &Snapshot) {
    for (number, pane) in (1..).zip(&snapshot.panes) {
        text::hint(ui, format!("{number}: {}", pane.heading));
    }
    let rows = rows::of(panes, &snapshot.fluids);
    let mut subjects = Vec::from_iter(rows.chunk_by(|a, b| a.subject == b.subject));
    subjects.sort_by_key(|of_subject| !of_subject.iter().any(Row::differs));
    ScrollArea::horizontal().show(ui, |ui| {
        for (index, of_subject) in subjects.into_iter().enumerate() {
            grid(&format!("panes {index}")).show(ui, |ui| {
                name_cell(ui, NAME_WIDTH + NUMBER_WIDTH, |ui| {
                    _ = ui.add(
                        Label::new(RichText::new(words(&of_subject[0].subject)).strong())
                            .truncate(),
                    )
                });
                if index == 0 {
                    for number in 1..=panes.len() {
                        number_cell(ui, text::dim(number.to_string()));
                    }
                    number_cell(ui, text::dim("change"));
                }
                ui.end_row();
                for row in of_subject {
                    pane_row(ui, row);
                }
            });
        }
    });
}

fn pane_row(ui: &mut Ui, row: &Row) {
    let (format, suffix): (fn(f64) -> String, _) = match row.unit {
        Unit::PerSecond => (numbers::amount, " a second"),
        Unit::Megawatts => (numbers::amount, ", MW"),
        Unit::Machines => (|count| format!("{count:.0}"), ""),
        Unit::Percent => (|percent| format!("{percent:.0}%"), ""),
    };
    name_cell(ui, NAME_WIDTH + NUMBER_WIDTH, |ui| {
        _ = ui.add(Label::new(text::dim(format!("   {}{suffix}", words(row.quantity)))).truncate())
    });
    for &value in &row.values {
        number_cell(
            ui,
            format(if value < MIN_LISTED_PER_S { 0.0 } else { value }),
        );
    }
    let difference = row.difference();
    number_cell(
        ui,
        match difference {
            _ if !row.differs() => text::dim("="),
            0.0.. => RichText::new(format!("+{}", format(difference))).color(theme::ACCENT),
            _ => RichText::new(format(difference)).color(theme::AMBER),
        },
    );
    ui.end_row();
}
