//! Controls that take a number, a choice or a line of text.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use egui::WidgetInfo;
use egui::accesskit::Role;

use egui::emath::Numeric;
use egui::{Align, ComboBox, DragValue, Id, Key, Label, Layout, Response, TextEdit, Ui, vec2};

use crate::catalogue::{FluidId, Fluids};
use crate::storyboard::Part;
use crate::timeline::Gesture;
use crate::tuning::parse_number;
use crate::ui::theme;

/// The width of a drop-down list or a short text box.
pub(crate) const CONTROL_WIDTH: f32 = 112.0;
/// The highest tick that can be typed for a mark or a clip.
pub(crate) const MAX_TICK: u64 = u32::MAX as u64;

/// A control that has been shown, with the value that the user gave it in this frame, if any.
pub(crate) struct Edited<T> {
    pub response: Response,
    pub value: Option<T>,
}

impl<T> Edited<T> {
    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Edited<U> {
        Edited {
            response: self.response,
            value: self.value.map(convert),
        }
    }

    /// Gives the control a tooltip, and returns its new value.
    pub fn with_help(self, help: &str) -> Option<T> {
        self.response.on_hover_text(help);
        self.value
    }
}

/// The name at the start of a row, in a column of fixed width so that the controls line up.
pub(crate) fn row_label(ui: &mut Ui, width: f32, label: &str, help: &str) -> Response {
    let size = vec2(width, theme::ROW_HEIGHT);
    let cell = ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
        ui.set_min_width(width);
        ui.add(Label::new(label).truncate()).on_hover_text(help)
    });
    cell.inner
}

/// A number that is applied when it is dragged or entered, and not at each letter. It takes a
/// decimal comma as well as a point.
pub(crate) fn number_box<N: Numeric>(value: &mut N, range: RangeInclusive<f64>) -> DragValue<'_> {
    // A drag moves it by a hundredth of itself, but it must also be able to get away from zero.
    let min_speed = (range.end() - range.start()).min(10.0) * 0.005;
    let speed = (value.to_f64().abs() * 0.01).max(min_speed);
    DragValue::new(value)
        .range(range)
        .clamp_existing_to_range(false)
        .speed(speed)
        .update_while_editing(false)
        .custom_parser(parse_number)
}

/// A drop-down list of values with their labels. `current` is the label that it shows.
pub(crate) fn choice<T>(
    ui: &mut Ui,
    id_salt: impl egui::AsIdSalt,
    current: &str,
    options: impl IntoIterator<Item = (T, String)>,
) -> Edited<T> {
    let mut picked = None;
    let combo = ComboBox::from_id_salt(id_salt)
        .selected_text(current)
        .width(CONTROL_WIDTH)
        .truncate()
        .height(360.0)
        .show_ui(ui, |ui| {
            for (value, label) in options {
                if ui.selectable_label(label == current, &label).clicked() {
                    picked = Some(value);
                }
            }
        });
    Edited {
        response: combo.response,
        value: picked,
    }
}

/// The options of a [`choice`] of fluid.
pub(crate) fn fluid_options(fluids: &Fluids) -> impl Iterator<Item = (FluidId, String)> {
    fluids
        .iter()
        .map(|(id, fluid)| (id, fluid.label.to_string()))
}

/// A line of text whose value comes once the user has finished changing it. Until then the draft
/// is kept in egui's memory, so that new snapshots do not overwrite it.
pub(crate) fn text_box(ui: &mut Ui, current: &str, hint: &str, width: f32) -> Edited<String> {
    let draft_id = ui.scope_id().with("draft");
    let draft = ui.data_mut(|data| data.remove_temp::<String>(draft_id));
    let mut text = draft.unwrap_or_else(|| current.to_owned());
    let field = TextEdit::singleline(&mut text).hint_text(hint);
    let response = ui.add(field.desired_width(width));
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(draft_id, text.clone()));
    }
    let entered = text.trim();
    let value = (response.lost_focus() && entered != current).then(|| entered.to_owned());
    Edited { response, value }
}

/// Whether the user has just left a text field by pressing Enter.
pub(crate) fn was_entered(field: &Response) -> bool {
    field.lost_focus() && field.ctx.input(|input| input.key_pressed(Key::Enter))
}

/// The gesture of the control that is being dragged or typed in, kept in egui's memory.
#[derive(Clone, Copy)]
struct ControlGesture {
    control: Id,
    gesture: Gesture,
}

fn control_gesture_id() -> Id {
    Id::unique("control gesture")
}

/// The same gesture for as long as a control is held, so that a whole drag is one step of undo.
pub(crate) fn gesture_of(control: &Response) -> Gesture {
    control.ctx.data_mut(|data| {
        let gesture = match data.get_temp::<ControlGesture>(control_gesture_id()) {
            Some(held) if held.control == control.id => held.gesture,
            _ => Gesture::new(),
        };
        let control = control.id;
        data.insert_temp(control_gesture_id(), ControlGesture { control, gesture });
        gesture
    })
}

/// Call once no control is held, so that the next use of any starts a gesture of its own.
pub(crate) fn end_control_gesture(ctx: &egui::Context) {
    ctx.data_mut(|data| data.remove::<ControlGesture>(control_gesture_id()));
}

/// A checkbox that puts a part of the picture in a set, or takes it out.
pub(crate) fn part_checkbox(
    ui: &mut Ui,
    parts: &mut BTreeSet<Part>,
    part: Part,
    label: &str,
) -> Response {
    let response = ui.checkbox(&mut parts.contains(&part), label);
    if response.changed() && !parts.remove(&part) {
        parts.insert(part);
    }
    response
}

/// A number whose new value comes only once it has been entered or let go of, for where each change is a step of undo.
pub(crate) fn settled_number(
    ui: &mut Ui,
    id_salt: &str,
    value: f64,
    configure: impl FnOnce(&mut f64) -> DragValue<'_>,
) -> Edited<f64> {
    let dragged_id = ui.scope_id().with(id_salt);
    let mut number = ui
        .data_mut(|data| data.remove_temp(dragged_id))
        .unwrap_or(value);
    let response = ui.add(
        configure(&mut number)
            .clamp_existing_to_range(false)
            .update_while_editing(false),
    );
    if response.dragged() {
        ui.data_mut(|data| data.insert_temp(dragged_id, number));
    }
    let value = (!response.dragged() && number != value).then_some(number);
    Edited { response, value }
}

/// A [`settled_number`] that is a tick, or a number of them.
pub(crate) fn tick_box(ui: &mut Ui, prefix: &str, ticks: u64, suffix: &str) -> Edited<u64> {
    let shown = settled_number(ui, prefix, ticks as f64, |number| {
        DragValue::new(number)
            .range(0..=MAX_TICK)
            .speed(1.0)
            .fixed_decimals(0)
            .prefix(prefix)
            .suffix(suffix)
    });
    shown
        .response
        .widget_info(|| WidgetInfo::labeled(Role::SpinButton, true, prefix.trim()));
    shown.map(|number| number.round() as u64)
}
