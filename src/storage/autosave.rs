//! Rotating autosaves.
//!
//! Each window has a folder of its own and holds a lock on a file in it. The operating system
//! releases the lock however the process ends, so a folder whose lock is free is an *orphan*: it
//! was left by a crash, and its newest autosave is offered to the user.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::folders::Folders;

/// How many autosaves a window keeps before it overwrites the oldest.
const FILES_KEPT: usize = 3;
const LOCK_FILE: &str = "lock";
const SOURCE_FILE: &str = "source.json";

/// The file that autosaved work belongs to.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct SourceFile {
    pub path: PathBuf,
    /// When it had last been written, as of opening or saving it.
    pub file_time: Option<SystemTime>,
}

/// One window's folder of autosaves, locked for as long as this value lives.
pub(crate) struct Autosave {
    folder: PathBuf,
    lock: File,
    files_written: usize,
}

impl Autosave {
    /// Makes this window's folder. Also returns the orphans, newest first.
    pub fn start(folders: &Folders) -> io::Result<(Self, Vec<Self>)> {
        let root = folders.autosave_root()?;
        fs::create_dir_all(&root)?;
        let orphans = Self::claim_orphans(&root)?;
        let folder = tempfile::Builder::new()
            .prefix("window-")
            .tempdir_in(&root)?
            .keep();
        let lock = File::create(folder.join(LOCK_FILE))?;
        Ok((Self::claim(folder, lock)?, orphans))
    }

    /// Locks every folder whose window is gone, and deletes those that hold no autosave.
    fn claim_orphans(root: &Path) -> io::Result<Vec<Self>> {
        let mut orphans = Vec::new();
        for entry in fs::read_dir(root)?.flatten() {
            let folder = entry.path();
            let lock = File::open(folder.join(LOCK_FILE));
            let Ok(orphan) = lock.and_then(|lock| Self::claim(folder, lock)) else {
                continue;
            };
            if orphan.newest().is_some() {
                orphans.push(orphan);
            } else {
                orphan.discard();
            }
        }
        orphans.sort_by_key(|orphan| Reverse(orphan.newest().as_deref().and_then(modified_at)));
        Ok(orphans)
    }

    fn claim(folder: PathBuf, lock: File) -> io::Result<Self> {
        lock.try_lock()?;
        Ok(Self {
            folder,
            lock,
            files_written: 0,
        })
    }

    fn path_of(&self, index: usize) -> PathBuf {
        let number = index % FILES_KEPT + 1;
        self.folder.join(format!("autosave-{number}.json"))
    }

    /// Where the next autosave goes, which is over the oldest.
    pub fn next_path(&mut self) -> PathBuf {
        let path = self.path_of(self.files_written);
        self.files_written += 1;
        path
    }

    /// Notes which file the work belongs to, if any. A failure loses only the name, so it is not reported.
    pub fn set_source(&self, source: Option<&SourceFile>) {
        let _ = fs::write(
            self.folder.join(SOURCE_FILE),
            serde_json::to_vec(&source).unwrap_or_default(),
        );
    }

    pub fn source(&self) -> Option<SourceFile> {
        serde_json::from_slice(&fs::read(self.folder.join(SOURCE_FILE)).ok()?).ok()?
    }

    /// Where to put a scene that must outlast this window, even if it closes cleanly.
    pub fn rescue_path(&self) -> PathBuf {
        self.folder.with_extension("rescued.json")
    }

    /// The autosave that was written last, if there is one.
    pub fn newest(&self) -> Option<PathBuf> {
        (0..FILES_KEPT)
            .map(|index| self.path_of(index))
            .filter(|path| path.exists())
            .max_by_key(|path| modified_at(path))
    }

    /// Deletes the autosaves and keeps the folder.
    pub fn clear(&self) {
        for index in 0..FILES_KEPT {
            // Not every one has been written yet.
            let _ = fs::remove_file(self.path_of(index));
        }
    }

    /// Deletes the folder. Merely dropping an `Autosave` leaves it to be offered again.
    pub fn discard(self) {
        // Windows will not delete a file that is open.
        drop(self.lock);
        // What cannot be deleted is offered again, which does no harm.
        let _ = fs::remove_dir_all(self.folder);
    }
}

fn modified_at(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).ok()?.modified().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_window_that_is_gone_has_its_autosave_offered() {
        let root = tempfile::tempdir().unwrap();
        let folders = Folders::under(root.path());
        let (mut first, _) = Autosave::start(&folders).unwrap();
        let paths: Vec<PathBuf> = (0..4).map(|_| first.next_path()).collect();
        assert!(paths[0] == paths[3] && paths[0] != paths[1] && paths[1] != paths[2]);
        fs::write(&paths[0], "{}").unwrap();

        let (mut second, orphans) = Autosave::start(&folders).unwrap();
        assert!(orphans.is_empty() && !paths.contains(&second.next_path()));
        second.discard();

        // Dropping the file is not enough: a child process that another test is starting may
        // share it for a moment.
        first.lock.unlock().unwrap();
        let (_, orphans) = Autosave::start(&folders).unwrap();
        let offered: Vec<_> = orphans.iter().map(Autosave::newest).collect();
        assert_eq!(offered, [Some(paths[0].clone())]);
    }
}
