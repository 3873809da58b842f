//! Between our error and that of `std::io`, with nothing lost either way.

use alloc::sync::Arc;
use core::ops::Deref;
use core::panic::{RefUnwindSafe, UnwindSafe};
use std::io;

use super::{Error, ErrorKind, stream};

/// The error of a source, a sink or a key service. It equals only its own clones.
#[derive(Clone, Debug)]
pub struct Cause(Arc<io::Error>);

impl From<io::Error> for Cause {
    fn from(error: io::Error) -> Self {
        Self(Arc::new(error))
    }
}

impl Deref for Cause {
    type Target = io::Error;

    fn deref(&self) -> &io::Error {
        &self.0
    }
}

impl PartialEq for Cause {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Cause {}

// It is only ever read, so no panic can leave it half changed.
impl UnwindSafe for Cause {}
impl RefUnwindSafe for Cause {}

impl From<io::Error> for Error {
    /// One of ours that came inside an `io::Error` is taken out again.
    fn from(error: io::Error) -> Self {
        let error = match error.downcast::<stream::Error>() {
            Ok(ours) => return ours.into(),
            Err(other) => other,
        };
        error.downcast().unwrap_or_else(|other| Self::Io(other.into()))
    }
}

/// Never `UnexpectedEof`, which callers often take for a normal end.
fn io_kind(error: &Error) -> io::ErrorKind {
    match (error, error.kind()) {
        (Error::Stream(stream::Error::TooLong), _) => io::ErrorKind::FileTooLarge,
        (Error::Stream(stream::Error::MissingFeature(_)), _) => io::ErrorKind::Unsupported,
        (_, ErrorKind::Invalid) => io::ErrorKind::InvalidInput,
        (_, ErrorKind::Io) => io::ErrorKind::Other,
        (_, ErrorKind::OutOfMemory) => io::ErrorKind::OutOfMemory,
        _ => io::ErrorKind::InvalidData,
    }
}

impl From<stream::Error> for io::Error {
    fn from(error: stream::Error) -> Self {
        Self::new(io_kind(&error.into()), error)
    }
}

impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        match error {
            Error::Stream(error) => error.into(),
            Error::Io(Cause(cause)) => {
                Arc::try_unwrap(cause).unwrap_or_else(|shared| Self::new(shared.kind(), shared))
            }
            _ => Self::new(io_kind(&error), error),
        }
    }
}
