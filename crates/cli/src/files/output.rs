//! Where the output goes.

use std::fs::{self, File};
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::{Path, PathBuf};

use super::{Staged, descriptors, output_name, unless_dash};
use crate::failure::{About, Failure, Result};

/// An output that has been looked at, but not yet touched.
pub struct Destination {
    kind: Kind,
    name: String,
}

enum Kind {
    Inherited(File),
    /// A FIFO or a device, which cannot take anything back.
    Special(PathBuf),
    Regular {
        target: PathBuf,
        replace: bool,
    },
}

/// The path, and then where each link in turn points, whether or not that exists.
pub(super) fn links(path: &Path) -> io::Result<impl Iterator<Item = PathBuf>> {
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    // Linux gives up after 40 links too.
    Ok(std::iter::successors(Some(std::path::absolute(path)?), follow).take(41))
}

fn exists() -> io::Error {
    io::Error::new(
        ErrorKind::AlreadyExists,
        "it exists; choose another name, or use --force to replace it",
    )
}

impl Kind {
    fn of(path: &Path, force: bool) -> io::Result<Self> {
        if let Some(descriptor) = descriptors::inherited(path)? {
            return Ok(Self::Inherited(descriptor));
        }
        let kind = match fs::metadata(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            found => Some(found?.file_type()),
        };
        if kind.is_some_and(|kind| kind.is_dir()) {
            return Err(ErrorKind::IsADirectory.into());
        }
        if fs::symlink_metadata(path).is_ok() && !force && !kind.is_some_and(stores_nothing) {
            return Err(exists());
        }
        if kind.is_some_and(|kind| !kind.is_file()) {
            return Ok(Self::Special(path.into()));
        }
        // Replace what a link points to, not the link.
        Ok(Self::Regular { target: links(path)?.last().expect("the path itself"), replace: force })
    }
}

impl Destination {
    /// Call this before any file is opened, so that `/dev/fd/3` cannot be one of our own.
    pub fn find(path: &Path, force: bool) -> Result<Self> {
        let kind = match unless_dash(path) {
            Some(path) => Kind::of(path, force),
            None => descriptors::stdout().map(Kind::Inherited),
        };
        let name = output_name(path);
        Ok(Self { kind: kind.about(&name)?, name })
    }

    pub fn open(self) -> Result<Output> {
        let sink = match self.kind {
            // Writing nothing shows a closed stream now, and even if there is nothing to write.
            Kind::Inherited(file) => (&file).write(&[]).map(|_| Sink::Direct(file)),
            Kind::Special(path) => File::options().write(true).open(path).map(Sink::Direct),
            Kind::Regular { target, replace } => {
                Staged::create(target).map(|staged| Sink::Staged { staged, replace })
            }
        };
        let output = Output { sink: sink.about(&self.name)?, name: self.name };
        descriptors::widen_pipe(output.file());
        Ok(output)
    }
}

pub struct Output {
    sink: Sink,
    pub name: String,
}

enum Sink {
    Direct(File),
    Staged { staged: Staged, replace: bool },
}

impl Output {
    pub fn file(&self) -> &File {
        match &self.sink {
            Sink::Direct(file) | Sink::Staged { staged: Staged { file, .. }, .. } => file,
        }
    }

    pub fn is_terminal(&self) -> bool {
        self.file().is_terminal()
    }

    /// Refuses a file that others can read, as a shell's `>` usually makes it.
    pub fn check_private(&self) -> Result<()> {
        if is_public(&self.file().metadata().about(&self.name)?) {
            return Err(Failure::new(
                &self.name,
                "others can read it; give mrae the name of a new file instead",
            ));
        }
        Ok(())
    }

    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        self.file().write_all(bytes).about(&self.name)
    }

    /// Makes what was written durable, and gives a new file its name.
    pub fn commit(self) -> Result<()> {
        let result = match self.sink {
            Sink::Direct(file)
                if file.metadata().is_ok_and(|info| !stores_nothing(info.file_type())) =>
            {
                file.sync_all()
            }
            Sink::Direct(_) => Ok(()),
            Sink::Staged { staged, replace } => staged.commit(replace),
        };
        result
            .map_err(
                |error| if error.kind() == ErrorKind::AlreadyExists { exists() } else { error },
            )
            .about(&self.name)
    }
}

/// Whether writing to it destroys nothing. A block device holds data.
#[cfg(unix)]
fn stores_nothing(kind: fs::FileType) -> bool {
    use std::os::unix::fs::FileTypeExt;
    kind.is_fifo() || kind.is_char_device() || kind.is_socket()
}

#[cfg(not(unix))]
fn stores_nothing(kind: fs::FileType) -> bool {
    !kind.is_file()
}

/// The permissions of a socket or a terminal do not say who gets what is written to it.
#[cfg(unix)]
fn is_public(info: &fs::Metadata) -> bool {
    use std::os::unix::fs::{FileTypeExt, MetadataExt};
    info.mode() & 0o044 != 0 && !info.file_type().is_socket() && !info.file_type().is_char_device()
}

#[cfg(not(unix))]
fn is_public(_: &fs::Metadata) -> bool {
    false
}
