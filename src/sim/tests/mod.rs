//! What a running simulation promises, one promise a file.

mod basins;
mod blasts;
mod edits;
mod ledger;
mod machines;
mod mixing;
pub(crate) mod random;
mod segment;
pub(crate) mod support;
mod symmetry;
mod threads;
mod throughput;
mod twins;
