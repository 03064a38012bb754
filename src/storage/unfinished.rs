//! Keeps track of the hidden files and folders that are being written, so that Ctrl+C leaves none behind.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{fs, io};

static PATHS: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

/// Stands for one such path until it is dropped.
pub(super) struct Unfinished(PathBuf);

impl Unfinished {
    /// `create` makes the file or folder, which `path_of` names.
    pub fn create<T>(
        create: impl FnOnce() -> io::Result<T>,
        path_of: fn(&T) -> &Path,
    ) -> io::Result<(T, Self)> {
        let mut paths = lock();
        let created = create()?;
        let path = path_of(&created).to_owned();
        paths.insert(path.clone());
        Ok((created, Self(path)))
    }
}

impl Drop for Unfinished {
    fn drop(&mut self) {
        lock().remove(&self.0);
    }
}

/// Does something that [`discard_all_and`] must not come in the middle of.
pub(super) fn without_interruption<T>(work: impl FnOnce() -> T) -> T {
    let _paths = lock();
    work()
}

pub(crate) fn discard_all_and(exit: fn() -> !) -> ! {
    // The lock is kept to the end, so that nothing more is begun.
    let paths = lock();
    for path in paths.iter() {
        _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
    }
    exit()
}

fn lock() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    PATHS.lock().unwrap_or_else(PoisonError::into_inner)
}
