//! While paused, what each link of the selected entity will do in the next tick, term by term.

use egui::{Grid, Ui};

use crate::geometry::Direction;
use crate::numbers;
use crate::pipes::{EndA, LinkTrace, Steps};
use crate::runner::Snapshot;
use crate::sim::TICKS_PER_S;
use crate::ui::commands::action::TimeAction;
use crate::ui::commands::request::Requests;
use crate::ui::theme;
use crate::ui::widgets::buttons::labelled_action_button;
use crate::ui::widgets::text;

pub(super) fn show(ui: &mut Ui, snapshot: &Snapshot, requests: &mut Requests) {
    if snapshot.links.is_empty() {
        ui.label("Pause, and select a pipe or a machine, to see how the solver works out each of its links.");
        if !snapshot.time.paused {
            labelled_action_button(ui, requests, "Pause", TimeAction::Pause);
        }
        return;
    }
    ui.horizontal_top(|ui| {
        for (index, (side, trace)) in snapshot.links.iter().enumerate() {
            Grid::new(("link", index))
                .spacing([8.0, 0.0])
                .min_row_height(15.0)
                .show(ui, |ui| show_link(ui, *side, trace));
            ui.add_space(18.0);
        }
        text::hint(ui, "Outwards is positive.");
    });
}

fn show_link(ui: &mut Ui, side: Direction, trace: &LinkTrace) {
    ui.colored_label(theme::ACCENT, side.name());
    if let Some(turn) = trace.turn {
        ui.small(format!("turn {turn}")).on_hover_text(
            "Links are taken one by one, and each sees the levels that the earlier ones left",
        );
    }
    ui.end_row();

    let mut row = |name: &str, value: &str| {
        ui.label(text::dim(name));
        ui.small(value);
        ui.end_row();
    };
    let [here, there] = trace.levels.map(|level| Steps::from(level).units());
    row("level here", &numbers::amount(here));
    row("level there", &numbers::amount(there));
    row("last speed", &signed_rate(Steps::from(trace.last_speed)));
    if let Some(lines) = &trace.rule_lines {
        row(
            "rule, a tick",
            match lines.end_a {
                EndA::Here => "a to b is outwards",
                EndA::There => "a to b is inwards",
                EndA::Either => "a tie: both ways",
            },
        );
        for (name, value) in &lines.values {
            row(
                &format!("{name} ="),
                &numbers::four_figures((*value).into()),
            );
        }
    }
    for term in trace.contributions() {
        row(term.name, &signed_rate(term.per_tick));
    }
    row("clamp", trace.clamp.map_or("none", |clamp| clamp.reason()));
    row("moves", &signed_rate(Steps::from(trace.speed)));
}

fn signed_rate(per_tick: Steps) -> String {
    // Adding zero turns a negative zero into a positive one.
    format!("{:+.2}/s", per_tick.units() * TICKS_PER_S + 0.0)
}
