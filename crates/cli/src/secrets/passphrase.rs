//! A passphrase from the terminal or a file. It is never an argument, which other users can see.

use std::path::Path;

use zeroize::Zeroizing;

use super::text;
use crate::failure::{Failure, Result};
use crate::files::Input;

pub type Passphrase = Zeroizing<String>;

const TERMINAL: &str = "the terminal";

pub fn read(path: &Path) -> Result<Passphrase> {
    let input = Input::open(path)?;
    let text = text::read(&input, 64 << 10)?;
    match Vec::from_iter(text.split(['\r', '\n']).filter(|line| !line.trim().is_empty()))[..] {
        [] => Err(Failure::new(
            &input.name,
            "the passphrase is empty; put one on the file's first line",
        )),
        [line] => Ok(Zeroizing::new(line.into())),
        _ => {
            Err(Failure::new(&input.name, "it has several lines; keep only that of the passphrase"))
        }
    }
}

/// Whether it has white space at an end, or a control character. In a file those cannot be seen, and
/// may not be meant.
pub fn has_invisible_part(passphrase: &str) -> bool {
    passphrase.trim() != passphrase || passphrase.contains(char::is_control)
}

pub fn ask(prompt: &str) -> Result<Passphrase> {
    let failure = |error| {
        Failure::new(TERMINAL, format!("no passphrase was read: {error}; use a passphrase file"))
    };
    let passphrase = Zeroizing::new(rpassword::prompt_password(prompt).map_err(failure)?);
    // Each byte that is not UTF-8 arrives as this, so different passphrases would be taken for one.
    if passphrase.contains(char::REPLACEMENT_CHARACTER) {
        return Err(Failure::new(
            TERMINAL,
            "what was typed is not UTF-8; set the terminal to that",
        ));
    }
    Ok(passphrase)
}

/// Twice, since a slip would lock the file for good.
pub fn ask_for_new() -> Result<Passphrase> {
    let passphrase = ask("New passphrase: ")?;
    if passphrase.is_empty() {
        return Err(Failure::new(
            TERMINAL,
            "the passphrase is empty; run this again, and type one",
        ));
    }
    if ask("The same again: ")? != passphrase {
        return Err(Failure::new(TERMINAL, "the passphrases differ; run this again"));
    }
    Ok(passphrase)
}
