//! Blueprint strings in the window: import, feed and export.

use super::desk::Desk;

/// Whether a file is for the importer and not the scene reader. It must be quick on a scene of gigabytes.
pub(super) fn is_blueprint(text: &str) -> bool {
    text.trim_start().starts_with('0')
}

#[derive(Default)]
pub(super) struct Blueprints {}

impl Blueprints {
    /// Takes text that was pasted, opened or dropped.
    pub fn import(&mut self, _: &mut Desk, _: String) {}

    pub fn feed(&mut self, _: &mut Desk) {}

    pub fn export(&mut self, _: &mut Desk) {}

    pub fn show(&mut self, _: &mut Desk) {}
}
