//! The Marks tab: the list of the timeline's marks, and scheduling a switch.

use egui::{Button, DragValue, Label, ScrollArea, Ui};

use super::context::TabContext;
use crate::phrases::capitalised;
use crate::runner::{Change, MarkGroup};
use crate::ui::commands::action::{FileAction, TimeAction};
use crate::ui::commands::edit::set_on;
use crate::ui::state::client::Client;
use crate::ui::state::editor::Editor;
use crate::ui::state::preferences::PreferenceStore;
use crate::ui::theme::ROW_HEIGHT;
use crate::ui::widgets::buttons::{action_button, discard_future_button};
use crate::ui::widgets::inputs::{MAX_TICK, tick_box};
use crate::ui::widgets::text;

const BYTES_PER_MIB: f64 = 1_048_576.0;
/// A tebibyte, which is as good as no limit.
const MAX_KEYFRAME_MIB: usize = 1 << 20;

pub(super) struct MarksTab {
    /// The tick that new marks are scheduled for.
    tick: u64,
}

impl Default for MarksTab {
    fn default() -> Self {
        Self { tick: 600 }
    }
}

impl MarksTab {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut TabContext<'_>) {
        ui.columns_const(|[left, right]| {
            list(left, cx.client);
            ScrollArea::vertical().id_salt("schedule").show(right, |ui| {
                ui.horizontal_wrapped(|ui| self.schedule_switch(ui, cx.editor, cx.client));
                text::hint(ui, "For anything else, make the edit now and then move its mark. Restart leaves such marks at their ticks, and puts the rest of the drawing in place.");
                ui.horizontal_wrapped(|ui| {
                    action_button(ui, cx.requests, TimeAction::ReplayDrawing);
                    discard_future_button(ui, cx.client);
                    action_button(ui, cx.requests, FileAction::SaveReplay);
                });
                ui.horizontal(|ui| keyframe_budget(ui, cx.client, cx.preferences));
            });
        });
    }

    fn schedule_switch(&mut self, ui: &mut Ui, editor: &Editor, client: &mut Client) {
        ui.add(
            DragValue::new(&mut self.tick)
                .prefix("At tick ")
                .range(0..=MAX_TICK),
        )
        .on_hover_text("Ahead or in the past; 60 ticks are a second");
        switch_buttons(ui, self.tick, editor, client);
    }
}

/// The buttons that shut or open the selection at a tick.
pub(super) fn switch_buttons(ui: &mut Ui, tick: u64, editor: &Editor, client: &mut Client) {
    let selected = editor.selected(&client.snapshot().world);
    for (verb, on) in [("Shut", false), ("Open", true)] {
        let button = ui
            .add_enabled(!selected.is_empty(), Button::new(verb))
            .on_hover_text("The selection, at that tick")
            .on_disabled_hover_text("Select an entity on the map first");
        if button.clicked() {
            client.change(Change::Schedule {
                tick,
                edits: set_on(&selected, on),
            });
        }
    }
    match selected.as_slice() {
        [] => ui.weak("(select an entity first)"),
        [only] => ui.label(only.entity.describe()),
        several => ui.label(format!("{} entities", several.len())),
    };
}

fn list(ui: &mut Ui, client: &mut Client) {
    let marks = client.snapshot().time.marks.clone();
    if marks.is_empty() {
        text::hint(ui, "Whatever you build, tune or set off is listed here.");
    }
    ScrollArea::vertical().auto_shrink(false).show_rows(
        ui,
        ROW_HEIGHT,
        marks.len(),
        |ui, visible| {
            for mark in &marks[visible] {
                ui.push_id(mark.gesture, |ui| {
                    ui.horizontal(|ui| mark_row(ui, mark, &mark.description, client))
                });
            }
        },
    );
}

/// The controls that delete and move a mark, and then its name.
pub(super) fn mark_row(ui: &mut Ui, mark: &MarkGroup, name: &str, client: &mut Client) {
    let gesture = mark.gesture;
    if ui
        .small_button("🗑")
        .on_hover_text("Delete it, as if it had never been made")
        .clicked()
    {
        client.change(Change::DeleteMark(gesture));
    }
    let field = tick_box(ui, "tick ", mark.tick, "");
    let name = ui.add(Label::new(capitalised(name)).truncate());
    field.response.clone().labelled_by(name.id);
    if let Some(tick) = field.with_help("Click to type another tick for it") {
        client.change(Change::MoveMark { gesture, tick });
    }
}

fn keyframe_budget(ui: &mut Ui, client: &mut Client, preferences: &mut PreferenceStore) {
    let used_mib = client.snapshot().time.keyframe_bytes as f64 / BYTES_PER_MIB;
    text::hint(ui, format!("Keyframes use {used_mib:.1} MiB of"));
    let mut budget_mib = preferences.get().keyframe_mib;
    let field = DragValue::new(&mut budget_mib)
        .range(0..=MAX_KEYFRAME_MIB)
        .suffix(" MiB")
        .update_while_editing(false);
    if ui
        .add(field)
        .on_hover_text("More memory makes going back quicker")
        .changed()
    {
        preferences.update(|preferences| preferences.keyframe_mib = budget_mib);
        client.set_keyframe_budget(preferences.get().keyframe_bytes());
    }
}
