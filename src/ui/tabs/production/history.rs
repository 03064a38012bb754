//! The plot of what the running scene has made and used of one fluid in the last minutes.

use egui::{Ui, vec2};
use egui_plot::Line;
use strum::VariantArray;

use crate::catalogue::{FluidId, TICKS_PER_S};
use crate::numbers;
use crate::overlay::plot::PANE_STYLES;
use crate::overlay::{chart, to_color32};
use crate::runner::Snapshot;
use crate::sim::{Movement, Production};
use crate::storage::Cell;
use crate::ui::commands::request::{CsvTable, Requests};
use crate::ui::state::view::View;
use crate::ui::widgets::buttons::csv_button;

const HEIGHT: f32 = 110.0;

fn rate_in(production: &Production, fluid: FluidId, movement: Movement) -> f64 {
    production
        .fluids
        .get(&fluid)
        .map_or(0.0, |rates| rates[movement])
}

pub(super) fn show(
    ui: &mut Ui,
    snapshot: &Snapshot,
    view: &View,
    chosen: Option<FluidId>,
    requests: &mut Requests,
) {
    let Some((_, latest)) = snapshot.history.last() else {
        return;
    };
    // What is made says more about a build than what it is fed.
    let most_made = || {
        latest
            .fluids
            .iter()
            .max_by(|(_, a), (_, b)| a[Movement::Made].total_cmp(&b[Movement::Made]))
            .map(|(&fluid, _)| fluid)
    };
    let Some(fluid) = chosen
        .filter(|fluid| latest.fluids.contains_key(fluid))
        .or_else(most_made)
    else {
        return;
    };
    ui.separator();
    ui.horizontal(|ui| {
        ui.strong(format!("So far: {}", snapshot.fluids.label(fluid))).on_hover_text("In the running scene, each point over ten seconds. Click a fluid above to plot that");
        csv_button(ui, requests, "history", || csv(snapshot));
    });
    let colour = to_color32(view.fluid_colour(snapshot, snapshot.fluids.colour(fluid)));
    let mut lines = Vec::new();
    ui.horizontal_wrapped(|ui| {
        for (&movement, style) in Movement::VARIANTS.iter().zip(PANE_STYLES) {
            let points = snapshot.history.iter().map(|(tick, production)| {
                [
                    *tick as f64 / TICKS_PER_S,
                    rate_in(production, fluid, movement),
                ]
            });
            if points.clone().any(|[_, per_s]| per_s > 0.0) {
                let now = numbers::rate(rate_in(latest, fluid, movement));
                chart::key(ui, &format!("{} {now}", movement.name()), colour, style);
                lines.push(
                    Line::new(movement.name(), Vec::from_iter(points))
                        .color(colour)
                        .style(style)
                        .width(chart::LINE_WIDTH),
                );
            }
        }
    });
    let plot = chart::axes("production", vec2(ui.available_width(), HEIGHT)).include_y(0.0);
    plot.x_axis_formatter(|mark, _| format!("{} s", mark.value))
        .y_axis_formatter(|mark, _| crate::numbers::rate(mark.value))
        .show(ui, |plot| {
            for line in lines {
                plot.line(line);
            }
        });
}

/// A row for each point and fluid.
fn csv(snapshot: &Snapshot) -> CsvTable {
    let mut heading = Vec::from(["tick", "fluid"].map(String::from));
    heading.extend(
        Movement::VARIANTS
            .iter()
            .map(|movement| format!("{}/s", movement.name())),
    );
    let mut rows = Vec::new();
    for (tick, production) in snapshot.history.iter() {
        for (&fluid, rates) in &production.fluids {
            let mut row = vec![
                Cell::Number(*tick as f64),
                Cell::Text(snapshot.fluids.name(fluid).to_owned()),
            ];
            row.extend(
                Movement::VARIANTS
                    .iter()
                    .map(|&movement| Cell::Number(rates[movement])),
            );
            rows.push(row);
        }
    }
    CsvTable { heading, rows }
}
