//! Between our error and that of `std::io`, with nothing lost either way.

use alloc::sync::Arc;
use core::ops::Deref;
use core::panic::{RefUnwindSafe, UnwindSafe};
use std::io::{self, ErrorKind};

use super::Error;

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
        #[cfg(feature = "stream-core")]
        let error = match error.downcast::<crate::stream::Error>() {
            Ok(ours) => return ours.into(),
            Err(other) => other,
        };
        error.downcast().unwrap_or_else(|other| Self::Io(other.into()))
    }
}

impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        match error {
            #[cfg(feature = "stream-core")]
            Error::Stream(error) => error.into(),
            Error::Io(Cause(cause)) => {
                Arc::try_unwrap(cause).unwrap_or_else(|shared| Self::new(shared.kind(), shared))
            }
            Error::Authentication => Self::new(ErrorKind::InvalidData, error),
            Error::OutOfMemory => Self::new(ErrorKind::OutOfMemory, error),
            _ => Self::other(error),
        }
    }
}
