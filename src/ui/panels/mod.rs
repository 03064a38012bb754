//! What is around the map: the bars, the toolbar, the panels that hold the tabs, and the toasts in its corner.

pub(super) mod docks;
mod inspector;
pub(super) mod keys;
pub(super) mod menu_bar;
pub(super) mod status_line;
pub(super) mod time_bar;
mod timeline;
pub(super) mod toasts;
mod tool_options;
pub(super) mod toolbar;
pub(super) mod tour;
