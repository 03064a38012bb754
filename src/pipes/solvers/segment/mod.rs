//! `segment`, the rule of Factorio 2.0, fitted to measurements in the game.
//!
//! Joined two-way boxes of one fluid form a *segment*, which is evenly full at once. Any other box
//! is a segment by itself. Fluid flows only along *borders*, which are the links between segments.
//!
//! A tick sums each segment's boxes, moves fluid along the borders, and spreads each sum back over
//! its boxes. What does not divide evenly is the segment's *remainder*. Giving that to any one box
//! would make a turned build differ, so it is kept aside until the next tick.

mod patch;
mod plain;
mod segments;
mod trace;
mod tuned;

pub(super) use plain::Plain;
pub(crate) use segments::Segments;
pub(super) use tuned::Tuned;
