//! The scene file: reads and writes a [`Scene`](crate::scene::Scene) as text.
//!
//! Reading goes from bytes to plain JSON (`text`), to a draft of all that the file says (`draft`),
//! to a scene (`read`). `docs/scene-format.md` describes the file.

mod direction;
mod draft;
mod entities;
mod error;
mod events;
mod fluids;
mod json;
mod parts;
mod preset;
mod read;
mod settings;
mod state;
#[cfg(test)]
pub(crate) mod tests;
mod text;
mod values;
mod write;

pub(crate) use error::ReadError;
pub(crate) use events::write_edit;
pub(crate) use preset::Preset;
pub(crate) use read::{OpenedScene, read_edit, read_scene, read_scene_with_progress};
pub(crate) use text::decode;
pub(crate) use write::{to_listing, to_text, write_scene};

/// The number in a file's `format` key. It goes up only when a key changes its meaning.
const FORMAT: u32 = 1;
