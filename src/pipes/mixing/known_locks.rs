//! Remembers what searches for a lock have found, so that refusing many edits to a large system costs one search.

use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

use crate::pipes::network::{Network, Slot};
use crate::world::BoxId;

/// It holds only while the network has the count of `partings` that is kept with it. No result depends on it. A clone starts empty.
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
    /// Whether any of `system`, which is the rest of a search through one system, or any box that is known to be joined to
    /// those, `locks` it.
    pub fn any_locks(
        &self,
        network: &Network,
        mut system: impl Iterator<Item = Slot>,
        locks: impl Fn(Slot) -> bool,
    ) -> bool {
        let topology = &network.topology;
        let (partings, lock_of) = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if std::mem::replace(partings, network.partings) != network.partings {
            *lock_of = LockOf::default();
        }
        let mut passed = Vec::new();
        let found = system.find_map(|slot| {
            let id = topology.owner[slot].id;
            passed.push(id);
            let known = lock_of.get(&id).map(|&lock| topology.slot(lock));
            [slot].into_iter().chain(known).find(|&slot| locks(slot))
        });
        let Some(lock) = found else { return false };
        lock_of.extend(passed.into_iter().map(|id| (id, topology.owner[lock].id)));
        true
    }
}
