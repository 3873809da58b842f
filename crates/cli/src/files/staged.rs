//! A file that appears whole or not at all, and that only its owner can read.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use tempfile::{Builder, TempPath};

use super::janitor::{self, Janitor};

pub struct Staged {
    pub file: File,
    /// Where the system allows, the file has no name until it is complete.
    name: Option<HiddenName>,
    target: PathBuf,
}

/// It is removed when it is dropped, or by its janitor if we are killed.
struct HiddenName {
    path: TempPath,
    _janitor: Janitor,
}

fn folder_of(target: &Path) -> &Path {
    target.parent().unwrap_or(target)
}

/// Makes something under a fresh hidden name beside `target`.
fn hidden<T>(target: &Path, make: impl Fn(&Path) -> io::Result<T>) -> io::Result<(T, HiddenName)> {
    let watch_and_make = |path: &Path| Ok((Janitor::watch(path)?, make(path)?));
    let made = Builder::new()
        .prefix(janitor::PREFIX)
        .rand_bytes(16)
        .make_in(folder_of(target), watch_and_make)?;
    let ((janitor, made), path) = made.into_parts();
    Ok((made, HiddenName { path, _janitor: janitor }))
}

fn private() -> std::fs::OpenOptions {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).to_owned()
}

impl Staged {
    /// For an absolute `target`.
    pub fn create(target: PathBuf) -> io::Result<Self> {
        if let Some(file) = nameless::create(folder_of(&target)) {
            return Ok(Self { file, name: None, target });
        }
        let (file, name) = hidden(&target, |name| private().create_new(true).open(name))?;
        Ok(Self { file, name: Some(name), target })
    }

    /// Gives the file its name, durably. Unless `replace` is set, that fails if the name is taken.
    pub fn commit(self, replace: bool) -> io::Result<()> {
        let Self { file, name, target } = self;
        file.sync_all()?;
        match name {
            Some(name) if replace => name.path.persist(&target)?,
            Some(name) => name.path.persist_noclobber(&target)?,
            None => match nameless::link(&file, &target) {
                // Only a rename can replace a file in one step, and that needs a name to start from.
                Err(error) if replace && error.kind() == io::ErrorKind::AlreadyExists => {
                    let ((), name) = hidden(&target, |name| nameless::link(&file, name))?;
                    name.path.persist(&target)?;
                }
                linked => linked?,
            },
        }
        sync_folder(folder_of(&target))
    }
}

/// A new name is safe from a power cut only once its folder is.
#[cfg(unix)]
fn sync_folder(folder: &Path) -> io::Result<()> {
    match File::open(folder) {
        // We may write to a folder that we cannot open.
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
            rustix::fs::sync();
            Ok(())
        }
        folder => folder?.sync_all(),
    }
}

#[cfg(not(unix))]
fn sync_folder(_: &Path) -> io::Result<()> {
    Ok(())
}

#[cfg(target_os = "linux")]
mod nameless {
    use std::os::fd::AsRawFd;
    use std::os::unix::fs::OpenOptionsExt;

    use rustix::fs::{AtFlags, CWD, OFlags, linkat};

    use super::{File, Path, PathBuf, io, private};

    fn in_proc(file: &File) -> PathBuf {
        format!("/proc/self/fd/{}", file.as_raw_fd()).into()
    }

    /// `None` if the file system has no such files, or there is no `/proc` to link one through.
    pub fn create(folder: &Path) -> Option<File> {
        private()
            .custom_flags(OFlags::TMPFILE.bits().cast_signed())
            .open(folder)
            .ok()
            .filter(|file| in_proc(file).exists())
    }

    pub fn link(file: &File, name: &Path) -> io::Result<()> {
        Ok(linkat(CWD, in_proc(file), CWD, name, AtFlags::SYMLINK_FOLLOW)?)
    }
}

#[cfg(not(target_os = "linux"))]
mod nameless {
    use super::{File, Path, io};

    pub fn create(_: &Path) -> Option<File> {
        None
    }

    pub fn link(_: &File, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
