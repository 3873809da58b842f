//! Output that appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use tempfile::NamedTempFile;

/// The temporary file, for the signal handler to remove.
static UNFINISHED: Mutex<Option<PathBuf>> = Mutex::new(None);

pub fn clean_up_on_signal() -> crate::Result<()> {
    Ok(ctrlc::set_handler(|| {
        // The lock is held to the end, so that no file is created after this look.
        let unfinished = UNFINISHED.lock();
        if let Ok(Some(path)) = unfinished.as_deref() {
            let _ = fs::remove_file(path);
        }
        std::process::exit(130);
    })?)
}

pub enum Output {
    /// A pipe or a device, which cannot take anything back.
    Direct(Box<dyn Write>),
    /// A temporary file that only its owner can read, removed if it is dropped.
    Staged { file: NamedTempFile, target: PathBuf, replace: bool },
}

fn exists() -> io::Error {
    io::Error::new(ErrorKind::AlreadyExists, "it exists; use --force to replace it")
}

impl Output {
    pub fn create(path: Option<&Path>, replace: bool) -> io::Result<Self> {
        let Some(path) = path else { return Ok(Self::Direct(Box::new(io::stdout()))) };
        if fs::symlink_metadata(path).is_ok() && !replace {
            return Err(exists());
        }
        if fs::metadata(path).is_ok_and(|info| !info.is_file()) {
            return Ok(Self::Direct(Box::new(File::options().write(true).open(path)?)));
        }
        // Replace what a link points to, not the link.
        let target = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let mut unfinished = UNFINISHED.lock().expect("no panic while it is held");
        let file = NamedTempFile::with_prefix_in(".seal-", target.parent().unwrap_or(&target))?;
        *unfinished = Some(file.path().into());
        Ok(Self::Staged { file, target, replace })
    }

    pub fn commit(mut self) -> io::Result<()> {
        self.flush()?;
        let Self::Staged { file, target, replace } = self else { return Ok(()) };
        file.as_file().sync_all()?;
        match if replace { file.persist(target) } else { file.persist_noclobber(target) } {
            Ok(_) => Ok(()),
            Err(failure) if failure.error.kind() == ErrorKind::AlreadyExists => Err(exists()),
            Err(failure) => Err(failure.error),
        }
    }

    fn sink(&mut self) -> &mut dyn Write {
        match self {
            Self::Direct(sink) => sink,
            Self::Staged { file, .. } => file.as_file_mut(),
        }
    }
}

impl Write for Output {
    fn write(&mut self, data: &[u8]) -> io::Result<usize> {
        self.sink().write(data)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.sink().flush()
    }
}
