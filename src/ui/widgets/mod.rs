//! Controls that more than one panel or window shows.

pub(super) mod buttons;
mod circuits;
pub(super) mod constants;
pub(super) mod containers;
pub(super) mod entity_fields;
pub(super) mod inputs;
mod modules;
pub(super) mod progress;
pub(super) mod readings;
pub(super) mod search;
pub(super) mod text;
