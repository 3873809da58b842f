//! The prompt on Unix, where other commands of a pipeline use the same terminal, and signals end a job.
//!
//! The crates for this take the terminal as theirs alone, and most leave it changed after a signal.

use std::fs::File;
use std::io::{self, ErrorKind, IsTerminal, Read, Write};
use std::os::fd::AsFd;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, sleep};
use std::time::Duration;

use nix::fcntl::{FcntlArg, fcntl};
use nix::libc;
use nix::sys::select::{FdSet, select};
use nix::sys::signal::{SigSet, Signal, raise};
use nix::sys::termios::{SetArg, tcdrain};
use nix::sys::time::{TimeVal, TimeValLike};
use nix::unistd::{Pid, getpgid, getpgrp, tcgetpgrp};
use zeroize::Zeroizing;

use super::modes::Modes;

/// How long we wait before we look at the terminal again.
const TICK: Duration = Duration::from_millis(20);
/// The terminal drops what is typed beyond so many bytes of a line.
const LINE_LIMIT: usize = if cfg!(target_os = "linux") { 4096 } else { 1024 };

/// The modes of the prompt that is open, which the thread that waits for signals needs too.
static MODES: Mutex<Option<Modes>> = Mutex::new(None);

fn modes() -> MutexGuard<'static, Option<Modes>> {
    MODES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Our turn at the terminal. Echo is off from the first question until this is dropped.
pub struct Prompt {
    terminal: File,
}

/// The signals that end or stop a process, and that someone may send to a prompt.
fn signals() -> SigSet {
    use Signal::{SIGALRM, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGUSR1, SIGUSR2};
    SigSet::from_iter([SIGALRM, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGUSR1, SIGUSR2])
}

impl Prompt {
    /// Call this while no other thread would take a signal.
    pub fn open() -> io::Result<Self> {
        let terminal = File::options().read(true).write(true).open("/dev/tty")?;
        let ours = Modes::of(terminal.try_clone()?);
        let_a_pager_start(&ours);
        wait_for_turn(&terminal);

        let prompt = Self { terminal };
        signals().thread_block()?;
        *modes() = Some(ours);
        thread::Builder::new().spawn(restore_before_signals)?;
        Ok(prompt)
    }

    pub fn ask(&mut self, question: &str) -> io::Result<Zeroizing<Vec<u8>>> {
        self.hide_typing()?;
        self.terminal.write_all(question.as_bytes())?;
        while !self.has_input()? {
            // As after Ctrl-Z and `fg`.
            if self.hide_typing()? {
                write!(self.terminal, "\r{question}")?;
            }
        }
        // The terminal gives one line for each read.
        let mut line = Zeroizing::new(vec![0; LINE_LIMIT]);
        let len = self.terminal.read(&mut line)?;
        self.terminal.write_all(b"\n")?;
        match line[..len] {
            _ if len == LINE_LIMIT => Err(io::Error::other("the line is too long for a terminal")),
            [.., b'\n' | b'\r'] => {
                line.truncate(len - 1);
                Ok(line)
            }
            _ => Err(ErrorKind::UnexpectedEof.into()),
        }
    }

    fn hide_typing(&self) -> io::Result<bool> {
        // In the background we would save the shell's modes, so we stop until the terminal is ours. A
        // stopped job must still be killable, and the pause lets a signal that is under way act first.
        if tcgetpgrp(&self.terminal)? != getpgrp() {
            signals().thread_unblock()?;
            sleep(TICK);
            tcdrain(&self.terminal)?;
            signals().thread_block()?;
        }
        modes().as_mut().map_or(Ok(false), Modes::hide_typing)
    }

    /// By `select`, since macOS cannot `poll` a terminal.
    fn has_input(&self) -> io::Result<bool> {
        let (mut readable, mut wait) =
            (FdSet::new(), TimeVal::milliseconds(TICK.as_millis() as i64));
        readable.insert(self.terminal.as_fd());
        match select(None, &mut readable, None, None, &mut wait) {
            Err(nix::Error::EINTR) => Ok(false),
            count => Ok(count? > 0),
        }
    }
}

impl Drop for Prompt {
    fn drop(&mut self) {
        if let Some(mut modes) = modes().take() {
            modes.restore(SetArg::TCSANOW);
        }
        _ = signals().thread_unblock();
    }
}

/// Runs on a thread of its own, with the signals blocked. It installs no handler, so once the terminal
/// is restored each signal does what it would have done: we die by it, stop, or ignore it.
fn restore_before_signals() {
    while let Ok(signal) = signals().wait() {
        let mut modes = modes();
        // Flushing keeps half a passphrase from becoming the shell's next command.
        modes.iter_mut().for_each(|modes| modes.restore(SetArg::TCSAFLUSH));
        let only = SigSet::from(signal);
        _ = only.thread_unblock().and_then(|()| raise(signal)).and_then(|()| only.thread_block());
    }
}

/// A pager saves the terminal's modes when it starts, and sets them again when it ends, after us. It
/// must not save ours. So if the output goes to a command, that gets a moment to set its own first.
fn let_a_pager_start(modes: &Modes) {
    const MOST_TICKS: usize = 20;
    let stdout = io::stdout().as_fd().try_clone_to_owned().map(File::from);
    if stdout.is_ok_and(|stdout| !stdout.is_terminal() && !mrae_staging::is_stored(&stdout)) {
        (0..MOST_TICKS).take_while(|_| modes.is_by_line()).for_each(|_| sleep(TICK));
    }
}

/// Waits while another `mrae` of our job is asking. Our own turn lasts until `terminal` is closed.
///
/// `/dev/tty` is one file for all terminals, so each job locks the byte that has its own number.
fn wait_for_turn(terminal: &File) {
    let job = getpgrp();
    let ours = libc::flock {
        l_type: libc::F_WRLCK as _,
        l_whence: libc::SEEK_SET as _,
        l_start: job.as_raw().into(),
        l_len: 1,
        l_pid: 0,
        #[cfg(target_os = "freebsd")]
        l_sysid: 0,
    };
    while let Err(nix::Error::EAGAIN | nix::Error::EACCES) =
        fcntl(terminal, FcntlArg::F_SETLK(&ours))
    {
        let mut held = ours;
        _ = fcntl(terminal, FcntlArg::F_GETLK(&mut held));
        // Any user could lock that byte, and must not be able to hold us up.
        let is_foreign = held.l_type == ours.l_type
            && getpgid(Some(Pid::from_raw(held.l_pid)))
                .is_ok_and(|theirs| theirs != job || held.l_pid == 0);
        if is_foreign || held.l_pid < 0 {
            return;
        }
        sleep(TICK);
    }
}
