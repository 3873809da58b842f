//! What the user is told when something fails: the file, the cause and the next step.

use std::fmt::Display;
use std::io::{self, Write};

use mrae::keyring::KeyFault;
use mrae::{Error, ErrorKind, stream};

pub type Result<T> = std::result::Result<T, Failure>;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Done = 0,
    Failed = 1,
    Usage = 2,
    Locked = 3,
    Damaged = 4,
}

pub struct Failure {
    pub status: Status,
    message: String,
    is_broken_pipe: bool,
}

/// Keeps a user's text from acting on a terminal, or from passing for a line of ours.
pub fn plain(text: &str) -> String {
    let is_active =
        |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.chars()
        .map(|c| if is_active(c) { c.escape_default().to_string() } else { c.into() })
        .collect()
}

/// Writes a line about `subject` to standard error. If that is closed or full, the status must do.
pub fn tell(subject: &str, text: impl Display) {
    _ = io::stderr().write_all(line(subject, text).as_bytes());
}

fn line(subject: &str, text: impl Display) -> String {
    plain(&format!("mrae: {subject}: {text}")) + "\n"
}

impl Failure {
    pub fn new(subject: &str, cause: impl Display) -> Self {
        Self { status: Status::Failed, message: line(subject, cause), is_broken_pipe: false }
    }

    pub fn with(self, status: Status) -> Self {
        Self { status, ..self }
    }

    pub fn usage(error: &clap::Error) -> Self {
        let message = error.render().to_string().lines().map(|text| plain(text) + "\n").collect();
        Self { status: Status::Usage, message, is_broken_pipe: false }
    }

    pub fn report(self) -> Status {
        // A reader that has left wants no more, so we end as `cat` does: silently, and by the signal.
        if self.is_broken_pipe {
            #[cfg(unix)]
            drop(signal_hook::low_level::emulate_default_handler(signal_hook::consts::SIGPIPE));
        } else {
            _ = io::stderr().write_all(self.message.as_bytes());
        }
        self.status
    }
}

/// Does a job for each file, and goes on after one that fails. The status is the highest of theirs.
pub fn for_each<T>(files: &[T], mut job: impl FnMut(&T) -> Result<()>) -> Result<()> {
    match files.iter().filter_map(|file| job(file).err().map(Failure::report)).max() {
        Some(status) => Err(Failure { status, message: String::new(), is_broken_pipe: false }),
        None => Ok(()),
    }
}

/// Turns an error of the library or of I/O into a failure that names its file.
pub trait About<T> {
    fn about(self, subject: &str) -> Result<T>;
}

impl<T, E: Into<Error>> About<T> for std::result::Result<T, E> {
    fn about(self, subject: &str) -> Result<T> {
        self.map_err(|error| {
            let error = error.into();
            let status = match error.kind() {
                ErrorKind::Damaged => Status::Damaged,
                ErrorKind::KeyUnavailable | ErrorKind::WrongContext => Status::Locked,
                _ => Status::Failed,
            };
            let is_broken_pipe =
                matches!(&error, Error::Io(cause) if cause.kind() == io::ErrorKind::BrokenPipe);
            Failure { status, is_broken_pipe, ..Failure::new(subject, explain(&error)) }
        })
    }
}

/// The cause, and the next step if there is one.
fn explain(error: &Error) -> String {
    use stream::Error as OfStream;
    let next_step = match (error, error.kind()) {
        (Error::Authentication | Error::Stream(OfStream::Truncated), _) => {
            return "it is damaged or cut; `mrae decrypt --salvage` saves what is intact".into();
        }
        (_, ErrorKind::Damaged) => "its start is damaged or cut, so use another copy",
        (_, ErrorKind::WrongContext) => "check --context",
        (Error::Stream(OfStream::NotSlots), _) => "give a file that mrae encrypted",
        (_, ErrorKind::UnknownFormat) => "it is damaged, or needs a newer mrae",
        (Error::OtherParties(_), _) => {
            "give --master for its keyring, and --master-passphrase for its passphrase"
        }
        (Error::NoSlotOpens(_), _) => "give one of those, and check --context",
        (Error::Key { fault: KeyFault::Disabled, .. }, _) => "`mrae key enable` does that",
        (Error::Key { fault: KeyFault::NotFound, .. }, _) => "`mrae key list` shows the ids",
        (Error::Stream(OfStream::WrongKey), _) => {
            "it has no key slots, so give its hex key file, or a keyring with that imported"
        }
        (Error::JsonSyntax { .. } | Error::JsonField { .. } | Error::NoKeys, _) => {
            "give a keyring as `mrae key new` writes it"
        }
        (Error::Io(cause), _) => match cause.kind() {
            io::ErrorKind::NotFound => "check the name and its folder",
            io::ErrorKind::PermissionDenied => "check the permissions of the file and its folder",
            io::ErrorKind::StorageFull => "free some space, and run this again",
            io::ErrorKind::AlreadyExists => {
                return "it exists; choose another name, or use --force to replace it".into();
            }
            io::ErrorKind::IsADirectory => "name a file",
            _ => return error.to_string(),
        },
        _ => return error.to_string(),
    };
    format!("{error}; {next_step}")
}
