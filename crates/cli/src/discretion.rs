//! Which arguments a message may repeat.
//!
//! People give a key or a passphrase where the name of its file belongs, and logs keep our errors. So
//! a name is shown only if there is such a file, or it does not look like a secret.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use clap::builder::{PathBufValueParser, StyledStr, TypedValueParser};
use clap::error::{ContextKind, ContextValue, ErrorKind};

const NOT_SHOWN: &str = "not shown, since it may be a secret";
const ASKING_OPTIONS: [&str; 3] = ["--passphrase", "--to-passphrase", "--master-passphrase"];
/// These mark the name of a file, whatever comes before them.
const KNOWN_EXTENSIONS: [&str; 5] = [".json", ".key", ".mrae", ".pub", ".txt"];
const ASKS: &str = "takes no value, and asks on the terminal";

/// A file on the command line.
#[derive(Clone)]
pub struct FileArg {
    /// `None` stands for standard input or output.
    pub path: Option<PathBuf>,
    /// What messages call it.
    pub name: String,
}

/// What a [`FileArg`] is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Input,
    Output,
    Keys,
    Passphrase,
}

impl FileArg {
    pub fn stdout() -> Self {
        Self::new("-".into(), Role::Output)
    }

    pub fn parser(role: Role) -> impl TypedValueParser<Value = Self> {
        PathBufValueParser::new().map(move |path| Self::new(path, role))
    }

    pub fn stdin() -> Self {
        Self::new("-".into(), Role::Input)
    }

    fn new(path: PathBuf, role: Role) -> Self {
        if path.as_os_str() == "-" {
            let name = if role == Role::Output { "standard output" } else { "standard input" };
            return Self { path: None, name: name.into() };
        }
        let (text, asking) = (path.to_string_lossy(), asking_option());
        let may_be_passphrase = match role {
            Role::Passphrase => true,
            // As after the `-k` of OpenSSL.
            Role::Keys => text.len() > 12 || !text.chars().all(char::is_alphabetic),
            Role::Input => asking.is_some(),
            Role::Output => false,
        };
        let is_harmless = !looks_like_key(&text) && (!may_be_passphrase || is_surely_name(&text));
        let name = match (role, asking) {
            _ if is_harmless || path.symlink_metadata().is_ok() => text.into(),
            (Role::Input, Some(option)) => {
                format!("the input's file name ({NOT_SHOWN}; {option} {ASKS})")
            }
            (Role::Input, None) => format!("the input's file name ({NOT_SHOWN})"),
            (Role::Output, _) => format!("the output's file name ({NOT_SHOWN})"),
            (Role::Keys, _) => format!("the name of a key file ({NOT_SHOWN})"),
            (Role::Passphrase, _) => format!("the name of a passphrase file ({NOT_SHOWN})"),
        };
        Self { path: Some(path), name }
    }
}

/// An option on the command line that asks for a passphrase. Its user may think that it takes one.
fn asking_option() -> Option<&'static str> {
    std::env::args_os().find_map(|argument| {
        let option = argument.to_str()?.split('=').next()?;
        ASKING_OPTIONS.into_iter().find(|known| *known == option)
    })
}

/// For a message about an argument too many.
pub fn passphrase_hint() -> Option<String> {
    asking_option().map(|option| format!("{option} {ASKS}"))
}

/// Whether it has a folder that exists, or an extension that no passphrase is likely to end in.
fn is_surely_name(text: &str) -> bool {
    let has_folder = |folder: &Path| folder.file_name().is_some() && folder.is_dir();
    KNOWN_EXTENSIONS.iter().any(|ending| text.ends_with(ending))
        || Path::new(text).parent().is_some_and(has_folder)
}

/// That, or one word with any short extension. A passphrase such as `my.cat` looks so too.
fn looks_like_name(text: &str) -> bool {
    let path = Path::new(text);
    let is_extension = |ending: &str| {
        (1..=4).contains(&ending.len())
            && ending.starts_with(|first: char| first.is_ascii_lowercase())
            && ending.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit())
    };
    let is_word = text.chars().all(|c| c.is_alphanumeric() || "._-~/\\:".contains(c));
    is_surely_name(text)
        || is_word && path.extension().and_then(OsStr::to_str).is_some_and(is_extension)
}

/// Whether it may hold a keyset, or a key in hex digits or base64.
fn looks_like_key(text: &str) -> bool {
    /// The shortest key has 16 bytes.
    const LEAST_HEX_DIGITS: usize = 32;
    const LEAST_BASE64_DIGITS: usize = 22;

    if text.contains("google.crypto.tink") || text.contains('"') && text.contains(['{', ':']) {
        return true;
    }
    // Files are often named after their hash.
    if looks_like_name(text) {
        return false;
    }
    let joined =
        text.replace("0x", "").replace(|c: char| c.is_whitespace() || ":,-".contains(c), "");
    let is_hex = |run: &str| run.len() >= LEAST_HEX_DIGITS;
    let is_base64 = |run: &str| {
        let has = |is: fn(&u8) -> bool| run.as_bytes().iter().any(is);
        // Long paths have these letters too, but seldom digits among them, or padding behind.
        run.len() >= LEAST_BASE64_DIGITS
            && (has(u8::is_ascii_digit) || text.trim_end().ends_with('='))
            && has(u8::is_ascii_uppercase)
            && has(u8::is_ascii_lowercase)
    };
    joined.split(|c: char| !c.is_ascii_hexdigit()).any(is_hex)
        || text.split(|c: char| !c.is_ascii_alphanumeric() && !"+/-_".contains(c)).any(is_base64)
}

/// Takes from one of clap's errors all that the user typed, except a mistyped option, command or file.
pub fn without_secrets(mut error: clap::Error) -> clap::Error {
    let asking = asking_option();
    let typed = match error.kind() {
        ErrorKind::UnknownArgument => ContextKind::InvalidArg,
        ErrorKind::InvalidSubcommand => ContextKind::InvalidSubcommand,
        _ => ContextKind::InvalidValue,
    };
    let Some(ContextValue::String(text)) = error.get(typed) else { return error };
    let is_option =
        text.starts_with("--") && text.bytes().all(|byte| matches!(byte, b'-' | b'a'..=b'z'));
    let is_harmless = match typed {
        ContextKind::InvalidValue => text.is_empty(),
        _ if error.get(ContextKind::SuggestedArg).is_some() => is_option,
        _ if error.get(ContextKind::SuggestedSubcommand).is_some() => true,
        // It may be one word of a passphrase without quotes.
        _ if asking.is_some() => Path::new(text).exists(),
        _ => {
            is_option
                || text.len() == 2 && text.starts_with('-')
                || looks_like_name(text)
                || Path::new(text).exists()
        }
    };
    let is_hidden = !is_harmless || looks_like_key(text);
    if is_hidden {
        error.insert(typed, ContextValue::String("...".into()));
    }
    if is_hidden || asking.is_some() && error.kind() == ErrorKind::UnknownArgument {
        let hidden = is_hidden.then(|| format!("the argument is {NOT_SHOWN}"));
        let tips = hidden.into_iter().chain(passphrase_hint());
        // This also replaces clap's own tip, which quotes the argument.
        error.insert(
            ContextKind::Suggested,
            ContextValue::StyledStrs(tips.map(StyledStr::from).collect()),
        );
    }
    error
}
