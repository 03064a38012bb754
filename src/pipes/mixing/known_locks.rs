//! Remembers what searches for a lock have found, so that refusing many edits to a large system costs one search.

use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

use crate::world::BoxId;

/// No result depends on it. A clone starts empty.
#[derive(Debug, Default)]
pub(in crate::pipes) struct KnownLocks(Mutex<(u64, LockOf)>);

/// By box, a box of its system that was a lock. It may have been drained since.
type LockOf = FxHashMap<BoxId, BoxId>;

impl Clone for KnownLocks {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl KnownLocks {
    /// All is forgotten once the network's count of `partings` has changed.
    pub fn with<T>(&self, partings: u64, search: impl FnOnce(&mut LockOf) -> T) -> T {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if known.0 != partings {
            *known = (partings, LockOf::default());
        }
        search(&mut known.1)
    }
}
