//! The terminal's modes while a secret is typed, and what they must be afterwards.

use std::fs::File;
use std::io;

use nix::sys::termios::{InputFlags, LocalFlags, SetArg, Termios, tcgetattr, tcsetattr};

pub struct Modes {
    terminal: File,
    /// While ours are set: those that we found, and ours.
    changed: Option<(Termios, Termios)>,
}

impl Modes {
    pub fn of(terminal: File) -> Self {
        Self { terminal, changed: None }
    }

    /// Whether the terminal edits whole lines. A pager or an editor turns that off.
    pub fn is_by_line(&self) -> bool {
        tcgetattr(&self.terminal).is_ok_and(|now| now.local_flags.contains(LocalFlags::ICANON))
    }

    /// Turns echo off, and leaves the editing of the line to the terminal. Tells whether that was needed.
    ///
    /// Call it often. If another command has set modes of its own meanwhile, those are the ones to restore.
    pub fn hide_typing(&mut self) -> io::Result<bool> {
        let found = tcgetattr(&self.terminal)?;
        if self.changed.as_ref().is_some_and(|(_, ours)| *ours == found) {
            return Ok(false);
        }
        let mut ours = found.clone();
        ours.local_flags.remove(LocalFlags::ECHO | LocalFlags::ECHONL);
        ours.local_flags.insert(LocalFlags::ICANON | LocalFlags::ISIG);
        ours.input_flags.insert(InputFlags::ICRNL);
        // So that erasing a character takes all of its bytes.
        #[cfg(any(target_os = "linux", target_vendor = "apple"))]
        ours.input_flags.insert(InputFlags::IUTF8);
        tcsetattr(&self.terminal, SetArg::TCSANOW, &ours)?;
        self.changed = Some((found, tcgetattr(&self.terminal)?));
        Ok(true)
    }

    /// Undoes that, unless another command has set its own modes since.
    pub fn restore(&mut self, when: SetArg) {
        if let Some((found, ours)) = self.changed.take()
            && tcgetattr(&self.terminal).is_ok_and(|now| now == ours)
        {
            _ = tcsetattr(&self.terminal, when, &found);
        }
    }
}
