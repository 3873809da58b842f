//! A second process that removes an unfinished file once we have ended, even by `kill -9`.
//!
//! It is this program again. It waits for the end of a pipe that only we hold open.

use std::any::Any;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::{env, fs};

use mrae_staging::HIDDEN_PREFIX;

const VARIABLE: &str = "MRAE_JANITOR";

struct Janitor(Child);

/// On Linux, the very program that is running, even if an upgrade has replaced its file. Elsewhere a
/// janitor is needed from the start of a job, when that file is still there.
fn this_program() -> io::Result<PathBuf> {
    let running = Path::new("/proc/self/exe");
    if cfg!(target_os = "linux") && running.exists() {
        Ok(running.into())
    } else {
        env::current_exe()
    }
}

/// It returns once the janitor is ready, so the file can be made without a gap.
pub fn watch(path: &Path) -> io::Result<Box<dyn Any + Send + Sync>> {
    let mut command = Command::new(this_program()?);
    command.env(VARIABLE, path).stdin(Stdio::piped()).stdout(Stdio::piped());
    // In a group of its own, it is spared what a terminal or a shell sends to ours.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(&mut command, 0x200);
    let mut janitor = Janitor(command.spawn()?);
    janitor.0.stdout.take().expect("a pipe").read_exact(&mut [0])?;
    Ok(Box::new(janitor))
}

impl Drop for Janitor {
    fn drop(&mut self) {
        // Waiting closes its input first.
        _ = self.0.wait();
    }
}

/// The file to remove, if this process is a janitor. It removes only unfinished files.
pub fn assignment() -> Option<PathBuf> {
    let path = PathBuf::from(env::var_os(VARIABLE)?);
    path.file_name()?.to_str()?.starts_with(HIDDEN_PREFIX).then_some(path)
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
