//! The controls that add to a list that is kept in the preferences, and take from it.

use egui::{Button, TextEdit, Ui};

use crate::ui::widgets::buttons::button;
use crate::ui::widgets::inputs::was_entered;

/// A name to type and a button. Returns the name once it is entered, and clears the box.
pub(super) fn name_box(
    ui: &mut Ui,
    name: &mut String,
    hint: &str,
    verb: &str,
    help: &str,
) -> Option<String> {
    let field = TextEdit::singleline(name)
        .hint_text(hint)
        .desired_width(140.0);
    let field = ui.add(field).on_hover_text(help);
    let has_name = !name.trim().is_empty();
    let button = ui
        .add_enabled(has_name, Button::new(verb))
        .on_hover_text(help);
    let is_entered = has_name && (was_entered(&field) || button.clicked());
    is_entered.then(|| std::mem::take(name).trim().to_owned())
}

/// Forgetting cannot be undone, so it takes a second click. Returns whether that has come.
pub(super) fn forget_button(ui: &mut Ui) -> bool {
    let menu = ui.menu_button("🗑", |ui| {
        button(ui, "Forget it for good", "It cannot be undone")
    });
    menu.response.on_hover_text("Forget it");
    menu.inner == Some(true)
}
