//! A passphrase from the terminal or a file. It is never an argument, which other users can see.

use zeroize::Zeroizing;

use super::prompt::Prompt;
use super::text;
use crate::discretion::FileArg;
use crate::failure::{Failure, Result, tell};
use crate::files::Input;

pub type Passphrase = Zeroizing<String>;

const TERMINAL: &str = "the terminal";

/// Where a passphrase comes from. The terminal is asked only when it is needed.
pub enum Source {
    Terminal,
    File { name: String, text: Passphrase, bytes: Zeroizing<Vec<u8>> },
}

impl Source {
    /// From the two options that name one.
    pub fn of(asks: bool, file: Option<&FileArg>) -> Result<Option<Self>> {
        Ok(file.map(Self::read).transpose()?.or(asks.then_some(Self::Terminal)))
    }

    fn read(file: &FileArg) -> Result<Self> {
        let bytes = text::read(&Input::open(file)?, 64 << 10)?;
        Ok(Self::File { name: file.name.clone(), text: text::decode(&bytes, &file.name)?, bytes })
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Terminal => TERMINAL,
            Self::File { name, .. } => name,
        }
    }

    /// A passphrase to write with. The terminal is asked twice, since a slip would lock the file for good.
    pub fn for_writing(&self) -> Result<Passphrase> {
        if let Self::File { name, text, .. } = self {
            return only_line(text, name).map(|line| Zeroizing::new(line.into()));
        }
        let mut prompt = Prompt::open().map_err(unread)?;
        let passphrase = ask(&mut prompt, "New passphrase: ")?;
        if !passphrase.is_empty() && ask(&mut prompt, "The same again: ")? != passphrase {
            return Err(Failure::new(TERMINAL, "the passphrases differ; run this again"));
        }
        Ok(passphrase)
    }

    /// What to try on a file, the likeliest first. Its writer may have had other rules than ours.
    pub fn for_opening(&self, question: &str) -> Result<Vec<Passphrase>> {
        let mut readings = match self {
            Self::Terminal => {
                let typed = ask(&mut Prompt::open().map_err(unread)?, question)?;
                // Some prompts drop a typed tab.
                let printable = typed.replace(char::is_control, "").into();
                vec![typed, printable]
            }
            Self::File { name, text, bytes } => {
                // A script may have given the library all of the file, with its line ending.
                let whole = str::from_utf8(bytes).unwrap_or(text);
                let as_text = Passphrase::new(whole.replace("\r\n", "\n"));
                let unended = as_text.strip_suffix('\n').unwrap_or(&as_text);
                let readings = only_line(text, name).into_iter().chain([unended, &as_text, whole]);
                readings.map(|reading| Passphrase::new(reading.into())).collect()
            }
        };
        readings.dedup();
        Ok(readings)
    }

    /// For when nothing opened: fails if the file has no clear passphrase, and points out one that is odd.
    pub fn check_after_failure(&self) -> Result<()> {
        if let Self::File { name, text, .. } = self {
            let line = only_line(text, name)?;
            if line.trim() != line {
                tell(
                    name,
                    "all white space in its line counts as part of the passphrase, at the ends too",
                );
            }
        }
        Ok(())
    }
}

fn only_line<'a>(text: &'a str, name: &str) -> Result<&'a str> {
    match Vec::from_iter(text.split(['\r', '\n']).filter(|line| !line.trim().is_empty()))[..] {
        [] => Err(Failure::new(name, "the passphrase is empty; put one on the file's first line")),
        [line] => Ok(line),
        _ => Err(Failure::new(name, "it has several lines; keep only that of the passphrase")),
    }
}

fn unread(error: std::io::Error) -> Failure {
    Failure::new(TERMINAL, format!("no passphrase was read: {error}; use a passphrase file"))
}

fn ask(prompt: &mut Prompt, question: &str) -> Result<Passphrase> {
    let typed = prompt.ask(question).map_err(unread)?;
    // A terminal may also replace each byte that is not UTF-8, so that different passphrases arrive as one.
    match str::from_utf8(&typed) {
        Ok(text) if !text.contains(char::REPLACEMENT_CHARACTER) => Ok(Zeroizing::new(text.into())),
        _ => Err(Failure::new(TERMINAL, "what was typed is not UTF-8; set the terminal to that")),
    }
}
