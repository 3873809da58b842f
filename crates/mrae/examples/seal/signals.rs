//! Removing an unfinished file when a signal ends the program.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, Once};
use std::{fs, io};

static UNFINISHED: Mutex<Option<PathBuf>> = Mutex::new(None);

/// The place to name a file that must not outlive the program. Signals wait while it is held, so
/// the file can be created and named in one step.
pub fn unfinished() -> io::Result<MutexGuard<'static, Option<PathBuf>>> {
    static INSTALL: Once = Once::new();
    let mut installed = Ok(());
    INSTALL.call_once(|| installed = install());
    installed.map(|()| UNFINISHED.lock().expect("no panic while it is held"))
}

fn clean_up_and(exit: impl FnOnce()) {
    // The lock is held to the end, so that no file is created after this look.
    let unfinished = UNFINISHED.lock();
    if let Ok(Some(path)) = unfinished.as_deref() {
        let _ = fs::remove_file(path);
    }
    exit();
}

#[cfg(unix)]
fn install() -> io::Result<()> {
    /// As `nohup` arranges for a hang-up. A handler would undo that.
    #[allow(unsafe_code, reason = "no safe call reads a signal's disposition")]
    fn is_ignored(signal: libc::c_int) -> bool {
        // SAFETY: zeros are a valid `sigaction`, and a null pointer asks for no change.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &raw mut action);
            action.sa_sigaction == libc::SIG_IGN
        }
    }

    let fatal = [libc::SIGHUP, libc::SIGINT, libc::SIGQUIT, libc::SIGTERM];
    let mut signals =
        signal_hook::iterator::Signals::new(fatal.iter().filter(|&&signal| !is_ignored(signal)))?;
    std::thread::spawn(move || {
        for signal in &mut signals {
            clean_up_and(|| _ = signal_hook::low_level::emulate_default_handler(signal));
        }
    });
    Ok(())
}

#[cfg(not(unix))]
fn install() -> io::Result<()> {
    ctrlc::set_handler(|| clean_up_and(|| std::process::exit(130))).map_err(io::Error::other)
}
