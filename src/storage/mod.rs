//! Everything that touches files: scenes, tables, autosaves and preferences.

pub(crate) mod atomic;
mod scenes;
mod table;

pub(crate) use scenes::{open_scene, read_text, save_scene};
pub(crate) use table::{Cell, Table};
