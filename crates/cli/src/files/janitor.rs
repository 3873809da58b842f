//! A second process that removes an unfinished file once we have ended, even by `kill -9`.
//!
//! It is this program again. It waits for the end of a pipe that only we hold open.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::{env, fs};

/// How the name of an unfinished file starts. A janitor removes no other.
pub const PREFIX: &str = ".mrae-";
const VARIABLE: &str = "MRAE_JANITOR";

pub struct Janitor(Child);

impl Janitor {
    /// It returns once the janitor is ready, so the file can be made without a gap.
    pub fn watch(path: &Path) -> io::Result<Self> {
        let program = env::current_exe()
            .or_else(|error| env::args_os().next().map(PathBuf::from).ok_or(error))?;
        let mut command = Command::new(program);
        command.env(VARIABLE, path).stdin(Stdio::piped()).stdout(Stdio::piped());
        // In a group of its own, it is spared what a terminal or a shell sends to ours.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        #[cfg(windows)]
        std::os::windows::process::CommandExt::creation_flags(&mut command, 0x200);
        let mut janitor = Self(command.spawn()?);
        janitor.0.stdout.take().expect("a pipe").read_exact(&mut [0])?;
        Ok(janitor)
    }
}

impl Drop for Janitor {
    fn drop(&mut self) {
        // Waiting closes its input first.
        _ = self.0.wait();
    }
}

/// The file to remove, if this process is a janitor.
pub fn assignment() -> Option<PathBuf> {
    let path = PathBuf::from(env::var_os(VARIABLE)?);
    path.file_name()?.to_str()?.starts_with(PREFIX).then_some(path)
}

pub fn serve(path: &Path) -> io::Result<()> {
    // A service manager or `pkill` signals both of us.
    #[cfg(unix)]
    for &signal in [signal_hook::consts::SIGHUP].iter().chain(signal_hook::consts::TERM_SIGNALS) {
        signal_hook::flag::register(signal, std::sync::Arc::default())?;
    }
    // If this fails, the program has been killed already, and before it made the file.
    _ = io::stdout().write_all(b"\n");
    io::copy(&mut io::stdin(), &mut io::sink())?;
    match fs::remove_file(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        removed => removed,
    }
}
