//! Panels, tools and keys. They know the simulation only through commands and snapshots, and the
//! GPU not at all.
//!
//! State is split into small parts, and each panel or function is handed just the parts that it
//! needs. Only the [`Shell`] holds them all. A folder uses only those above it in this table.
//!
//! | Folder     | Its job                                                                        |
//! |------------|--------------------------------------------------------------------------------|
//! | `state`    | The parts that panels share: the simulation's client, the view, the editor     |
//! | `commands` | What the user can ask for by name, and the requests that the shell dispatches  |
//! | `widgets`  | Controls that more than one panel shows, in the colours of `theme`             |
//! | `document` | The scene's file: opening, saving, exporting and recovering                    |
//! | `map`      | The panes, and what the pointer and the keys do over them                      |
//! | `tabs`     | The pages of the side panel and of the bottom panel                            |
//! | `panels`   | What is around the map: bars, the toolbar, and the panels that hold the tabs   |
//! | `shell`    | Owns the parts, lays out a frame and dispatches requests                       |
//!
//! To add a tab, write its file, and give it a variant in `state/tabs.rs` and an arm in
//! `tabs/mod.rs`. If it has state, it owns it. If it needs something done that is not its
//! own to do, such as opening a file, it pushes a request.

mod commands;
mod document;
mod environment;
mod map;
mod panels;
mod shell;
mod state;
mod tabs;
#[cfg(test)]
mod tests;
mod theme;
mod widgets;

pub(crate) use document::content::Start;
pub(crate) use environment::Environment;
pub(crate) use map::drawing::{MapDrawing, PREVIEW_TEXTURE};
pub(crate) use shell::Shell;
pub(crate) use theme::PANEL as BACKGROUND;
