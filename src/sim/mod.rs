//! The simulation.

pub(crate) mod frame;
