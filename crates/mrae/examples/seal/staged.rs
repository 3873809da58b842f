//! A file that appears whole or not at all, and that only its owner can read.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use tempfile::{Builder, TempPath};

use crate::signals;

pub struct Staged {
    pub file: File,
    /// A hidden name, which is removed when it is dropped. Without one, not even `kill -9` can
    /// leave partial plaintext behind.
    name: Option<TempPath>,
    target: PathBuf,
}

fn folder_of(target: &Path) -> &Path {
    target.parent().unwrap_or(target)
}

/// Makes something under a fresh hidden name beside `target`.
fn hidden<T>(target: &Path, make: impl FnMut(&Path) -> io::Result<T>) -> io::Result<(T, TempPath)> {
    let mut unfinished = signals::unfinished()?;
    let made = Builder::new().prefix(".seal-").make_in(folder_of(target), make)?;
    *unfinished = Some(made.path().into());
    Ok(made.into_parts())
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
        match nameless::create(folder_of(&target)) {
            Some(file) => Ok(Self { file, name: None, target }),
            None => Self::create_named(target),
        }
    }

    pub fn create_named(target: PathBuf) -> io::Result<Self> {
        let (file, name) = hidden(&target, |name| private().create_new(true).open(name))?;
        Ok(Self { file, name: Some(name), target })
    }

    /// Gives the file its name. Unless `replace` is set, that fails if the name is taken.
    pub fn commit(self, replace: bool) -> io::Result<()> {
        let Self { file, name, target } = self;
        file.sync_all()?;
        let name = match name {
            Some(name) => name,
            None if !replace => return nameless::link(&file, &target),
            // Only a rename can replace a file in one step, and that needs a name to start from.
            None => hidden(&target, |name| nameless::link(&file, name))?.1,
        };
        Ok(if replace { name.persist(target) } else { name.persist_noclobber(target) }?)
    }
}

#[cfg(target_os = "linux")]
mod nameless {
    use std::os::fd::AsRawFd;
    use std::os::unix::fs::OpenOptionsExt;

    use rustix::fs::{AtFlags, CWD, linkat};

    use super::{File, Path, PathBuf, io, private};

    fn in_proc(file: &File) -> PathBuf {
        format!("/proc/self/fd/{}", file.as_raw_fd()).into()
    }

    /// `None` if the file system has no such files, or there is no `/proc` to link one through.
    pub fn create(folder: &Path) -> Option<File> {
        private()
            .custom_flags(libc::O_TMPFILE)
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
