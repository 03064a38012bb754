//! The parts of the interface's state that more than one panel needs. None of them draws.

pub(super) mod analysis;
pub(super) mod cached_task;
pub(super) mod client;
pub(super) mod editor;
pub(super) mod filming;
pub(super) mod hand;
pub(super) mod jobs;
pub(super) mod preferences;
pub(super) mod presets;
pub(super) mod tabs;
pub(super) mod toasts;
pub(super) mod tool_icons;
pub(super) mod tools;
pub(super) mod tuner;
pub(super) mod view;
