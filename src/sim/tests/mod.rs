//! What a running simulation promises, one promise a file.

mod basins;
mod blasts;
mod circuits;
mod edits;
mod large;
mod ledger;
mod machines;
mod mixing;
mod modules;
mod power;
mod production;
pub(crate) mod random;
mod rules;
mod segment;
mod segment_measurements;
pub(crate) mod support;
mod symmetry;
mod threads;
mod throughput;
mod twins;
mod wagons;
