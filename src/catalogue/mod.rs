//! The fluids, entity kinds and recipes of `assets/`.

mod look;

pub(crate) use look::{Look, Rgb};
