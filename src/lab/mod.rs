//! Sweeps and searches over many runs.

mod formula;

pub(crate) use formula::{hold_throughput, predicted_throughput, rings};
