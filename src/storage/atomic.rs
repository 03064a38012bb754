//! Files and folders that appear whole or not at all.
//!
//! Each is written under a temporary name and moved into place by `commit`. One that is dropped
//! without it leaves the target as it was. Only where a move would change a file's owner or group is it copied over instead.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::{self, Path, PathBuf};

use tempfile::{Builder, NamedTempFile, TempDir, TempPath};

use super::unfinished::{Unfinished, without_interruption};

const TEMP_PREFIX: &str = ".fluidbox-";
/// The most symbolic links that are followed, which is as many as Linux follows.
const MAX_LINKS: usize = 40;

#[derive(Debug, thiserror::Error)]
#[error("cannot write {}: {cause}", path.display())]
pub(crate) struct WriteError {
    path: PathBuf,
    cause: io::Error,
}

impl WriteError {
    fn new(path: &Path, cause: io::Error) -> Self {
        Self {
            path: path.to_owned(),
            cause,
        }
    }
}

/// A file that is written beside its target, and renamed over it by [`AtomicFile::commit`].
pub(crate) struct AtomicFile {
    // This is dropped before `temp`, because Windows will not delete an open file.
    file: BufWriter<File>,
    temp: TempPath,
    _unfinished: Unfinished,
    /// The target has an owner or a group that this user cannot give to a new file, so it is written over.
    is_foreign: bool,
    /// The path as the user gave it, for messages.
    path: PathBuf,
    /// The path with its symbolic links followed.
    target: PathBuf,
}

impl AtomicFile {
    pub fn create(path: &Path) -> Result<Self, WriteError> {
        Self::open(path).map_err(|cause| WriteError::new(path, cause))
    }

    fn open(path: &Path) -> io::Result<Self> {
        let target = follow_links(path)?;
        let existing = metadata_if_present(&target)?;
        check_file_target(&target, existing.as_ref())?;
        // Renaming asks only for the right to write the folder, so the right to write the file is tried here.
        if existing.is_some() {
            File::options().write(true).open(&target)?;
        }
        // A temporary file is private. `File::create_new` gives the user's usual permissions.
        let create = || {
            Builder::new()
                .prefix(TEMP_PREFIX)
                .make_in(existing_parent(&target)?, |temp| File::create_new(temp))
        };
        let (temp, unfinished) = Unfinished::create(create, NamedTempFile::path)?;
        let (file, temp) = temp.into_parts();
        let mut is_foreign = false;
        if let Some(found) = existing {
            is_foreign = copy_owner(&found, &file).is_err();
            file.set_permissions(found.permissions())?;
        }
        Ok(Self {
            file: BufWriter::new(file),
            temp,
            _unfinished: unfinished,
            is_foreign,
            path: path.to_owned(),
            target,
        })
    }

    /// Puts the file in the place of its target.
    pub fn commit(self) -> Result<(), WriteError> {
        let rename = || {
            let file = self.file.into_inner()?;
            file.sync_all()?;
            if self.is_foreign && self.target.exists() {
                return without_interruption(|| write_over(&self.target, file, self.temp));
            }
            drop(file);
            self.temp.persist(&self.target)?;
            sync_folder(parent(&self.target));
            Ok(())
        };
        rename().map_err(|cause| WriteError::new(&self.path, cause))
    }

    /// Adds the file's name to an error, for callers that see only a [`Write`].
    fn with_path(&self, cause: io::Error) -> io::Error {
        io::Error::new(cause.kind(), WriteError::new(&self.path, cause))
    }
}

#[cfg(unix)]
fn copy_owner(from: &fs::Metadata, to: &File) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};
    let own = to.metadata()?;
    if (own.uid(), own.gid()) == (from.uid(), from.gid()) {
        return Ok(());
    }
    fchown(to, Some(from.uid()), Some(from.gid()))
}

/// Here a new file takes its rights from its folder.
#[cfg(not(unix))]
fn copy_owner(_: &fs::Metadata, _: &File) -> io::Result<()> {
    Ok(())
}

/// Copies a finished file into its target. That can fail half way, and the finished file is then kept.
fn write_over(target: &Path, mut finished: File, temp: TempPath) -> io::Result<()> {
    let mut copy = || {
        let mut target = File::options().write(true).open(target)?;
        finished.rewind()?;
        let length = io::copy(&mut finished, &mut target)?;
        target.set_len(length)?;
        target.sync_all()
    };
    copy().or_else(|cause| {
        Err(io::Error::other(format!(
            "{cause}; all of it is in {}",
            temp.keep()?.display()
        )))
    })
}

/// Checks that a file may be written at a path. `existing` is whatever is there.
fn check_file_target(target: &Path, existing: Option<&fs::Metadata>) -> io::Result<()> {
    let has_name =
        target.file_name().is_some() && !target.to_string_lossy().ends_with(path::is_separator);
    let problem = match existing {
        Some(found) if found.is_dir() => "it is a folder; give a file name",
        Some(found) if !found.is_file() => "it is not a regular file",
        Some(found) if found.permissions().readonly() => "it is read-only",
        None if !has_name => "it has no file name",
        _ => return Ok(()),
    };
    Err(io::Error::other(problem))
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file
            .write(bytes)
            .map_err(|cause| self.with_path(cause))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush().map_err(|cause| self.with_path(cause))
    }
}

impl Seek for AtomicFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to).map_err(|cause| self.with_path(cause))
    }
}

/// A set of files that is gathered in a temporary folder, and moved into its target by
/// [`AtomicFolder::commit`].
pub(crate) struct AtomicFolder {
    temp: TempDir,
    _unfinished: Unfinished,
    /// The path as the user gave it, for messages.
    path: PathBuf,
    /// The path with its symbolic links followed.
    target: PathBuf,
    target_existed: bool,
}

impl AtomicFolder {
    pub fn create(path: &Path) -> Result<Self, WriteError> {
        Self::open(path).map_err(|cause| WriteError::new(path, cause))
    }

    fn open(path: &Path) -> io::Result<Self> {
        let target = follow_links(path)?;
        let existing = metadata_if_present(&target)?;
        // The temporary folder goes inside a target that exists. That proves that the target can
        // be written, and keeps the files on its file system.
        let home = match &existing {
            Some(found) if found.is_dir() => &target,
            Some(_) => return Err(io::Error::other("it is a file, and a folder is needed")),
            None => existing_parent(&target)?,
        };
        let (temp, unfinished) = Unfinished::create(
            || Builder::new().prefix(TEMP_PREFIX).tempdir_in(home),
            TempDir::path,
        )?;
        Ok(Self {
            temp,
            _unfinished: unfinished,
            path: path.to_owned(),
            target,
            target_existed: existing.is_some(),
        })
    }

    /// `name` may start with folders, which are made.
    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<(), WriteError> {
        let path = self.temp.path().join(name);
        without_interruption(|| {
            fs::create_dir_all(parent(&path)).and_then(|()| fs::write(&path, bytes))
        })
        .map_err(|cause| WriteError::new(&self.path.join(name), cause))
    }

    /// Moves the files into the target. Of those that were there, the ones that were written again
    /// are replaced, the ones whose names `is_stale` picks are deleted, and the rest stay.
    pub fn commit(mut self, is_stale: impl Fn(&str) -> bool) -> Result<(), WriteError> {
        let moved = without_interruption(|| {
            if self.target_existed {
                self.merge(is_stale)
            } else {
                self.rename()
            }
        });
        moved.map_err(|cause| WriteError::new(&self.path, cause))
    }

    fn rename(&mut self) -> io::Result<()> {
        fs::rename(self.temp.path(), &self.target)?;
        self.temp.disable_cleanup(true);
        Ok(())
    }

    fn merge(&self, is_stale: impl Fn(&str) -> bool) -> io::Result<()> {
        let fresh = names_in(self.temp.path())?;
        if let Some(name) = fresh.iter().find(|name| self.target.join(name).is_dir()) {
            let problem = format!("{} in it is a folder", name.display());
            return Err(io::Error::other(problem));
        }
        let mut stale = names_in(&self.target)?;
        stale.retain(|name| {
            name.to_str().is_some_and(&is_stale)
                && self.target.join(name).is_file()
                && !self.temp.path().join(name).exists()
        });
        for name in fresh {
            fs::rename(self.temp.path().join(&name), self.target.join(&name))?;
        }
        for name in stale {
            fs::remove_file(self.target.join(name))?;
        }
        Ok(())
    }
}

fn names_in(folder: &Path) -> io::Result<Vec<OsString>> {
    fs::read_dir(folder)?
        .map(|entry| Ok(entry?.file_name()))
        .collect()
}

/// Follows symbolic links. Unlike `canonicalize`, it does so to a target that does not exist yet.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        match fs::read_link(&path) {
            Ok(next) => path = parent(&path).join(next),
            Err(_) => return Ok(path),
        }
    }
    Err(io::Error::other("its symbolic links form a loop"))
}

fn metadata_if_present(path: &Path) -> io::Result<Option<fs::Metadata>> {
    match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}

fn parent(path: &Path) -> &Path {
    path.parent()
        .filter(|parent| !parent.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

/// The folder that a path is in, which must exist.
fn existing_parent(path: &Path) -> io::Result<&Path> {
    let folder = parent(path);
    if folder.is_dir() {
        Ok(folder)
    } else {
        Err(io::Error::new(
            io::ErrorKind::NotFound,
            format!("the folder {} does not exist", folder.display()),
        ))
    }
}

/// Makes a rename outlast a power cut, if the system can. The file is in place either way.
fn sync_folder(folder: &Path) {
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
}

#[cfg(test)]
mod tests {
    //! A target is either replaced whole or left as it was, and no temporary file stays behind.

    use super::*;

    fn listing(folder: &Path) -> Vec<String> {
        let mut names: Vec<_> = fs::read_dir(folder)
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    fn written(path: &Path, text: &str) -> AtomicFile {
        let mut file = AtomicFile::create(path).unwrap();
        file.write_all(text.as_bytes()).unwrap();
        file
    }

    #[test]
    fn a_file_changes_only_on_commit() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("scene.json");
        written(&path, "old").commit().unwrap();
        drop(written(&path, "abandoned"));
        let file = written(&path, "new");
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        file.commit().unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "new");
        assert_eq!(listing(folder.path()), ["scene.json"]);
    }

    #[test]
    fn errors_name_the_path_and_the_cause() {
        let folder = tempfile::tempdir().unwrap();
        let message = |path: &Path| AtomicFile::create(path).err().unwrap().to_string();
        let missing = message(&folder.path().join("nowhere/scene.json"));
        assert!(
            missing.contains("scene.json") && missing.contains("nowhere does not exist"),
            "{missing}"
        );
        assert!(message(folder.path()).contains("is a folder"));
    }

    #[cfg(unix)]
    #[test]
    fn a_link_and_the_permissions_are_kept() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let folder = tempfile::tempdir().unwrap();
        let real = folder.path().join("real");
        let link = folder.path().join("link");
        symlink("real", &link).unwrap();
        written(&link, "old").commit().unwrap();
        fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
        written(&link, "new").commit().unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read_to_string(&real).unwrap(), "new");
        assert_eq!(
            fs::metadata(&real).unwrap().permissions().mode() & 0o777,
            0o640
        );
    }

    #[test]
    fn a_folder_loses_only_its_stale_files_and_only_on_commit() {
        let home = tempfile::tempdir().unwrap();
        let path = home.path().join("frames");
        let filled = |names: &[&str]| {
            let folder = AtomicFolder::create(&path).unwrap();
            for name in names {
                folder.write(name, b"x").unwrap();
            }
            folder
        };
        filled(&["1.png", "2.png", "notes.txt"])
            .commit(|_| true)
            .unwrap();
        drop(filled(&["3.png"]));
        assert_eq!(listing(&path), ["1.png", "2.png", "notes.txt"]);
        filled(&["1.png"])
            .commit(|name| name.ends_with(".png"))
            .unwrap();
        assert_eq!(listing(&path), ["1.png", "notes.txt"]);
        assert_eq!(listing(home.path()), ["frames"]);
    }

    #[test]
    fn a_file_whose_owner_cannot_be_copied_is_written_over_whole() {
        let home = tempfile::tempdir().unwrap();
        let path = home.path().join("shared.json");
        fs::write(&path, "a longer old text").unwrap();
        let mut file = AtomicFile::create(&path).unwrap();
        file.is_foreign = true;
        // Someone else saves meanwhile.
        fs::remove_file(&path).unwrap();
        fs::write(&path, "their own long text").unwrap();
        file.write_all(b"new").unwrap();
        file.commit().unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"new");
        assert_eq!(names_in(home.path()).unwrap(), ["shared.json"]);
    }
}
