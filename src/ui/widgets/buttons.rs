//! Buttons. Every one has a tooltip.

use egui::{Button, Color32, Response, RichText, Stroke, Ui, vec2};

use crate::runner::Change;
use crate::ui::commands::action::{Action, EditAction};
use crate::ui::commands::request::{CsvTable, FileRequest, Requests};
use crate::ui::state::client::Client;
use crate::ui::theme;

/// Shows a button, and returns whether it was clicked.
pub(crate) fn button(ui: &mut Ui, label: &str, help: &str) -> bool {
    ui.button(label).on_hover_text(help).clicked()
}

/// A button that asks for an action, under the action's own label.
pub(crate) fn action_button(ui: &mut Ui, requests: &mut Requests, action: impl Into<Action>) {
    let action = action.into();
    labelled_action_button(ui, requests, action.label(), action);
}

pub(crate) fn labelled_action_button(
    ui: &mut Ui,
    requests: &mut Requests,
    label: &str,
    action: impl Into<Action>,
) {
    let action = action.into();
    if button(ui, label, &action.tooltip(ui.ctx())) {
        requests.perform(action);
    }
}

/// The row of buttons that turn and flip what is held or selected.
pub(crate) fn turn_buttons(ui: &mut Ui, requests: &mut Requests) {
    ui.horizontal_wrapped(|ui| {
        action_button(ui, requests, EditAction::Rotate);
        labelled_action_button(ui, requests, "Flip H", EditAction::FlipHorizontal);
        labelled_action_button(ui, requests, "Flip V", EditAction::FlipVertical);
    });
}

pub(crate) fn discard_future_button(ui: &mut Ui, client: &mut Client) {
    let help = "Delete every later mark, and end the timeline here";
    if button(ui, "Discard all after now", help) {
        client.change(Change::DiscardFuture);
    }
}

/// A button that saves what a plot shows. `subject` ends the name that is suggested for the file.
pub(crate) fn csv_button(
    ui: &mut Ui,
    requests: &mut Requests,
    subject: &'static str,
    make_table: impl FnOnce() -> CsvTable,
) {
    if button(ui, "CSV…", "Save these numbers for a spreadsheet") {
        let table = make_table();
        requests.file(FileRequest::SaveCsv { subject, table });
    }
}

/// The button for the likely next step, which stands out.
pub(crate) fn main_button(ui: &mut Ui, label: &str, help: &str) -> bool {
    ui.add(Button::new(RichText::new(label).strong()).fill(ui.visuals().selection.bg_fill))
        .on_hover_text(help)
        .clicked()
}

/// The head of a tab, which is underlined while it is open.
pub(crate) fn tab_button(ui: &mut Ui, label: &str, is_open: bool) -> Response {
    let text = RichText::new(label).color(if is_open { Color32::WHITE } else { theme::DIM });
    let response = ui.add(
        Button::new(text)
            .frame_when_inactive(false)
            .min_size(vec2(0.0, 22.0)),
    );
    if is_open {
        ui.painter().hline(
            response.rect.x_range().shrink(3.0),
            response.rect.bottom(),
            Stroke::new(2.0, theme::ACCENT),
        );
    }
    response
}
