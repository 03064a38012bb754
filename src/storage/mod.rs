//! Paths, atomic writes, autosave and preferences.

pub(crate) mod atomic;
