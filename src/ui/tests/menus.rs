//! Nothing that the interface can do is out of the user's reach.

use egui::{Context, Key};

use super::harness::TestWindow;
use crate::ui::commands::action::Action;

#[test]
fn every_action_is_in_a_menu_or_has_a_key() {
    let mut window = TestWindow::empty();
    let ctx = Context::default();
    // A panel may have a button with the same label, so a menu has to show one more.
    let mut missing: Vec<(Action, usize)> = Action::ALL
        .iter()
        .filter(|action| action.shortcut_text(&ctx).is_none())
        .map(|&action| (action, window.count_controls(action.label())))
        .collect();
    for menu in ["File", "Edit", "View", "Time", "Order"] {
        window.click(menu);
        missing.retain(|(action, in_panels)| window.count_controls(action.label()) <= *in_panels);
        window.press(Key::Escape);
    }
    assert_eq!(missing, []);
}
