//! Keeping all but text from a terminal, where control sequences can rewrite the screen or the clipboard.

use std::io::{self, Write};

use zeroize::Zeroizing;

#[derive(Default)]
pub struct TextOnly {
    /// The start of a character or of a line ending, whose rest is still to come.
    held: Zeroizing<Vec<u8>>,
}

fn refusal() -> io::Error {
    io::Error::other(
        "it is a terminal, and the plaintext is not text; name a file with -o, or give `-o -` to show it anyway",
    )
}

impl TextOnly {
    /// Writes `bytes` if all of them are text, and otherwise none.
    pub fn write(&mut self, mut terminal: impl Write, bytes: &[u8]) -> io::Result<()> {
        let all = Zeroizing::new([&self.held, bytes].concat());
        let (whole, rest) = match str::from_utf8(&all) {
            Err(error) if error.error_len().is_none() => all.split_at(error.valid_up_to()),
            _ => all.split_at(all.len() - usize::from(all.ends_with(b"\r"))),
        };
        // A carriage return alone would let the rest of a line overwrite its start.
        let is_active = |c: char| c.is_control() && !matches!(c, '\t' | '\n');
        let is_plain = |text: &str| !text.split("\r\n").any(|line| line.contains(is_active));
        if !str::from_utf8(whole).is_ok_and(is_plain) {
            return Err(refusal());
        }
        self.held = Zeroizing::new(rest.to_vec());
        terminal.write_all(whole)
    }

    pub fn finish(self) -> io::Result<()> {
        if self.held.is_empty() { Ok(()) } else { Err(refusal()) }
    }
}
