//! The card beside the pointer: what an entity holds, or why a ghost is red.

use egui::{Area, Context, Id, Order, Sense, Stroke, Ui, Vec2, vec2};

use crate::catalogue::{Rgb, TICKS_PER_S};
use crate::numbers;
use crate::overlay::to_color32;
use crate::runner::Snapshot;
use crate::sim::EntityDetails;
use crate::sim::frame::{ProbeView, Sample};
use crate::ui::state::hand::Hand;
use crate::ui::state::view::View;
use crate::ui::theme;
use crate::ui::widgets::containers::card;
use crate::ui::widgets::{readings, text};

const WIDTH: f32 = 190.0;
const OFFSET_FROM_POINTER: Vec2 = vec2(22.0, 22.0);
const SPARKLINE_HEIGHT: f32 = 26.0;
const SPARKLINE_TICKS: usize = 300;

pub(super) fn show_refusal(ctx: &Context, reason: &str) {
    show_card(ctx, |ui| text::caution(ui, reason));
}

/// Describes the entity under the pointer, unless the card would hide the work of what is held.
pub(super) fn show_entity(ctx: &Context, hand: &Hand, snapshot: &Snapshot, view: &View) {
    let Some(details) = &snapshot.hovered else {
        return;
    };
    if matches!(
        hand,
        Hand::Build(_) | Hand::Basin(_) | Hand::Explode(_) | Hand::Paste(_) | Hand::Sign(_)
    ) {
        return;
    }
    show_card(ctx, |ui| {
        ui.strong(heading(details));
        readings::show(ui, details, snapshot, view);
        if let Some((probe, samples)) = &snapshot.hover_probe
            && !details.boxes.is_empty()
            && details.working_share.is_none()
        {
            sparkline(
                ui,
                probe,
                samples,
                view.fluid_colour(snapshot, probe.colour),
            );
        }
    });
}

fn show_card(ctx: &Context, contents: impl FnOnce(&mut Ui)) {
    let Some(pointer) = ctx.pointer_latest_pos() else {
        return;
    };
    Area::new(Id::unique("hover card"))
        .order(Order::Tooltip)
        .interactable(false)
        .fade_in(false)
        .fixed_pos(pointer + OFFSET_FROM_POINTER)
        .show(ctx, |ui| {
            card(ui).show(ui, |ui| {
                ui.set_width(WIDTH);
                contents(ui);
            });
        });
}

fn heading(details: &EntityDetails) -> String {
    let entity = &details.def.entity;
    let mut heading = readings::title(entity);
    if let Some(label) = &entity.settings().label {
        heading += &format!(" \"{label}\"");
    }
    if !entity.on {
        heading += " (shut)";
    }
    heading
}

/// Plots the entity's amount since the pointer came to it.
fn sparkline(ui: &mut Ui, probe: &ProbeView, history: &[Sample], colour: Rgb) {
    let size = vec2(ui.available_width(), SPARKLINE_HEIGHT);
    let (rect, _) = ui.allocate_exact_size(size, Sense::hover());
    let samples = &history[history.len().saturating_sub(SPARKLINE_TICKS)..];
    let amounts = samples.iter().map(|sample| sample.amount);
    let max_amount = amounts.clone().fold(probe.volume.max(1.0) as f32, f32::max);
    let points = amounts.enumerate().map(|(index, amount)| {
        let across = index as f32 / SPARKLINE_TICKS as f32;
        rect.lerp_inside(vec2(across, 1.0 - amount / max_amount))
    });
    ui.painter().rect_filled(rect, 3.0, theme::WELL);
    ui.painter()
        .line(points.collect(), Stroke::new(1.5, to_color32(colour)));
    let seconds = probe.window_ticks.min(history.len()) as f64 / TICKS_PER_S;
    text::hint(
        ui,
        format!(
            "flow {}, over {}",
            numbers::rate(probe.flow_per_s),
            numbers::duration(seconds)
        ),
    );
}
