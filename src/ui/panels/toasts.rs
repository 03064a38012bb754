//! Shows the toasts, in the top-right corner of the map.

use std::time::Duration;

use egui::{Align2, Area, Color32, Context, Id, Label, Order, Rect, RichText, Sense, Ui, vec2};

use crate::phrases::capitalised;
use crate::ui::state::toasts::{Toast, ToastKind, Toasts};
use crate::ui::theme;
use crate::ui::widgets::containers::card;

const MAX_WIDTH: f32 = 360.0;
const TITLE_ROW_HEIGHT: f32 = 50.0;
const MARGIN: f32 = 10.0;

/// Returns the room that they take. They start below the row of titles if the map has one.
pub(crate) fn show(
    ctx: &Context,
    toasts: &mut Toasts,
    map: Rect,
    has_titles: bool,
) -> Option<Rect> {
    if let Some(next_s) = toasts.expire(ctx.input(|input| input.time)) {
        ctx.request_repaint_after(Duration::from_secs_f64(next_s));
    }
    if toasts.all().is_empty() {
        return None;
    }
    let mut dismissed = None;
    let top = if has_titles { TITLE_ROW_HEIGHT } else { MARGIN };
    let shown = Area::new(Id::unique("toasts"))
        .order(Order::Foreground)
        .pivot(Align2::RIGHT_TOP)
        .fixed_pos(map.right_top() + vec2(-MARGIN, top))
        .show(ctx, |ui| {
            ui.set_width(MAX_WIDTH.min(map.width() - 2.0 * MARGIN));
            for (index, toast) in toasts.all().iter().enumerate() {
                if show_toast(ui, toast) {
                    dismissed = Some(index);
                }
            }
        });
    if let Some(index) = dismissed {
        toasts.dismiss(index);
    }
    Some(shown.response.rect)
}

/// Returns whether it was clicked.
fn show_toast(ui: &mut Ui, toast: &Toast) -> bool {
    let card = card(ui).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.horizontal_top(|ui| {
            ui.label(sign(toast.kind));
            ui.add(Label::new(capitalised(&toast.text)).wrap());
        });
    });
    let card = card.response.interact(Sense::click());
    card.on_hover_text("Click to dismiss").clicked()
}

fn sign(kind: ToastKind) -> RichText {
    let sign = |symbol: &str, colour: Color32| RichText::new(symbol).color(colour);
    match kind {
        ToastKind::Info => sign("✔", theme::ACCENT),
        ToastKind::Warning | ToastKind::Refusal => sign("⚠", theme::AMBER),
        ToastKind::Error => sign("⛔", theme::RED),
    }
}
