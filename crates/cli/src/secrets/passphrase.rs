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

/// Whether it starts or ends with white space. In a file that cannot be seen, and may not be meant.
pub fn is_padded(passphrase: &str) -> bool {
    passphrase.trim() != passphrase
}

pub fn ask(prompt: &str) -> Result<Passphrase> {
    let failure = |error| {
        Failure::new(TERMINAL, format!("no passphrase was read: {error}; use a passphrase file"))
    };
    rpassword::prompt_password(prompt).map(Zeroizing::new).map_err(failure)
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
