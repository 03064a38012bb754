//! Decides which fluid a box holds. A box only ever holds one.
//!
//! Every box is marked with a fluid, and keeps the mark when it runs dry. What happens where two
//! marks meet depends on the `mixing` constant:
//!
//! - [`prevent`] refuses the edit that would join two fluids.
//! - [`allow`] lets them meet, and stops the flow between them.
//! - [`unify`] settles a whole network at once, as when a file is opened.

mod allow;
mod known_locks;
mod prevent;
mod unify;

pub(super) use known_locks::KnownLocks;
pub(crate) use prevent::{FluidAssignment, NewBox};
pub(crate) use unify::Conflict;

use super::network::Slot;
use crate::catalogue::FluidId;
use crate::geometry::Tile;

/// A fluid, with the tile of a box that holds it or is filtered to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct FluidLock {
    pub fluid: FluidId,
    pub at: Tile,
}

/// A fluid's bid to become the mark of a box.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Claim {
    pub slot: Slot,
    pub fluid: FluidId,
}
