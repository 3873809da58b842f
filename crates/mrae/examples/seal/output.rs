//! Where the output goes.

use std::fs::{self, File};
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::{Path, PathBuf};

use crate::staged::Staged;

/// An output that has been looked at, but not yet touched.
pub enum Destination {
    Stdout,
    /// A descriptor that we inherited, named by a link such as `/dev/stdout`. Opening that anew
    /// would lose its position, and replacing it would destroy a log.
    Descriptor(File),
    /// A FIFO or a device, which cannot take anything back.
    Special(PathBuf),
    Regular {
        target: PathBuf,
        replace: bool,
    },
}

fn exists() -> io::Error {
    io::Error::new(ErrorKind::AlreadyExists, "it exists; use --force to replace it")
}

impl Destination {
    /// Call this before any file is opened, so that `/dev/fd/3` cannot be one of our own.
    pub fn find(path: Option<&Path>, force: bool) -> io::Result<Self> {
        let Some(path) = path else { return Ok(Self::Stdout) };
        if let Some(descriptor) = platform::inherited(path)? {
            return Ok(Self::Descriptor(descriptor));
        }
        let kind = fs::metadata(path).map(|info| info.file_type()).ok();
        if fs::symlink_metadata(path).is_ok()
            && !force
            && !kind.is_some_and(platform::stores_nothing)
        {
            return Err(exists());
        }
        if kind.is_some_and(|kind| !kind.is_file()) {
            return Ok(Self::Special(path.into()));
        }
        // Replace what a link points to, not the link.
        let target = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        Ok(Self::Regular { target, replace: force })
    }

    /// Whether bytes go straight to it, and not into a new file that takes its place at the end.
    pub fn is_direct(&self) -> bool {
        !matches!(self, Self::Regular { .. })
    }

    pub fn open(self) -> io::Result<Output> {
        Ok(match self {
            Self::Stdout => Output::Stdout(io::stdout()),
            Self::Descriptor(file) => Output::Direct(file),
            Self::Special(path) => Output::Direct(File::options().write(true).open(path)?),
            Self::Regular { target, replace } => {
                Output::Staged { staged: Staged::create(target)?, replace }
            }
        })
    }
}

pub enum Output {
    Stdout(io::Stdout),
    Direct(File),
    Staged { staged: Staged, replace: bool },
}

impl Output {
    pub fn is_terminal(&self) -> bool {
        match self {
            Self::Stdout(stdout) => stdout.is_terminal(),
            Self::Direct(file) => file.is_terminal(),
            Self::Staged { .. } => false,
        }
    }

    pub fn sink(&mut self) -> &mut dyn Write {
        match self {
            Self::Stdout(stdout) => stdout,
            Self::Direct(file) | Self::Staged { staged: Staged { file, .. }, .. } => file,
        }
    }

    pub fn commit(mut self) -> io::Result<()> {
        self.sink().flush()?;
        let Self::Staged { staged, replace } = self else { return Ok(()) };
        staged.commit(replace).map_err(|error| match error.kind() {
            ErrorKind::AlreadyExists => exists(),
            _ => error,
        })
    }
}

#[cfg(unix)]
mod platform {
    use std::os::fd::BorrowedFd;
    use std::os::unix::fs::FileTypeExt;

    use super::{File, Path, PathBuf, fs, io};

    /// Whether writing to it destroys nothing. A block device holds data.
    pub fn stores_nothing(kind: fs::FileType) -> bool {
        kind.is_fifo() || kind.is_char_device()
    }

    /// A copy of the descriptor that `path` leads to, if its links end in the folder `/dev/fd`.
    #[allow(unsafe_code, reason = "no safe call takes a descriptor by its number")]
    pub fn inherited(path: &Path) -> io::Result<Option<File>> {
        let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
        let descriptors = ["/dev/fd", "/proc/self/fd", "/proc/thread-self/fd"]
            .map(|folder| fs::canonicalize(folder).ok());
        let number = |entry: PathBuf| {
            let is_descriptor = descriptors.contains(&Some(entry.parent()?.canonicalize().ok()?));
            entry.file_name()?.to_str()?.parse::<u16>().ok().filter(|_| is_descriptor)
        };
        // Linux gives up after 40 links too.
        let mut links = std::iter::successors(Some(std::path::absolute(path)?), follow).take(40);
        let Some(number) = links.find_map(number) else { return Ok(None) };
        fs::metadata(path)?;
        // SAFETY: the line above found it open, and nothing in this program closes it.
        let descriptor = unsafe { BorrowedFd::borrow_raw(number.into()) };
        Ok(Some(descriptor.try_clone_to_owned()?.into()))
    }
}

#[cfg(not(unix))]
mod platform {
    use super::{File, Path, fs, io};

    pub fn stores_nothing(_: fs::FileType) -> bool {
        false
    }

    pub fn inherited(_: &Path) -> io::Result<Option<File>> {
        Ok(None)
    }
}
