//! Factorio's blueprint strings, in and out, and the feeds that set an imported build going.
//!
//! A string becomes a running build in these steps:
//!
//! 1. [`codec`] finds it in the pasted text and unpacks it to JSON.
//! 2. [`document`] parses that JSON, and [`book`] lists its pages so that one can be chosen.
//! 3. [`import`] turns the page's entities into ours, by the rules of the game in [`versions`].
//! 4. [`mod@feed`] adds the sources and drains that the blueprint left to the rest of the factory.
//!
//! [`mod@export`] goes the other way.

mod book;
mod buildings;
mod codec;
mod control;
mod document;
mod error;
mod export;
mod feed;
mod import;
mod modules;
mod original;
mod preview;
mod share;
#[cfg(test)]
pub(crate) mod tests;
mod versions;

pub(crate) use book::BookIndex;
pub(crate) use codec::looks_like_blueprint;
pub(crate) use error::Error;
pub(crate) use export::{EXPORT_GAMES, Export, default_game, export};
pub(crate) use feed::{Feed, feed};
pub(crate) use import::{Import, NameCounts, Summary};
pub(crate) use preview::{Cell, Preview};
pub(crate) use share::{Extent, ShareError, Shared, read_shared, share};
