//! Biters, spawners, turrets and blasts.

pub(crate) mod sights;

pub(crate) use sights::Sights;
