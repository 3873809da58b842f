//! The library's errors as exceptions.

use std::io::{self, ErrorKind};
use std::path::Path;

use mrae::keyring::KeyFault;
use mrae::{Error, stream};
use pyo3::create_exception;
use pyo3::exceptions::{PyException, PyMemoryError, PyOSError, PyValueError};
use pyo3::prelude::*;

create_exception!(
    mrae,
    InvalidTag,
    PyException,
    "The data does not open: it was changed or cut, or the key or the associated data is wrong.\n\n\
     From a call on a column, `row` is the cell's position."
);
create_exception!(
    mrae,
    KeyUnavailable,
    InvalidTag,
    "The data names a key that is missing or disabled, or no party opens the file."
);

/// For a call whose arguments are at fault.
pub fn invalid(error: impl Into<Error>) -> PyErr {
    match error.into() {
        Error::Authentication => InvalidTag::new_err(Error::Authentication.to_string()),
        Error::Random => PyOSError::new_err(Error::Random.to_string()),
        Error::OutOfMemory => PyMemoryError::new_err(()),
        error @ Error::Stream(stream::Error::Poisoned) => PyOSError::new_err(error.to_string()),
        error @ Error::Io(_) => os_error(error.into(), None),
        error => PyValueError::new_err(error.to_string()),
    }
}

/// With the number and the file's name, as Python's own calls give them. An exception of a file
/// object comes back as it was.
pub fn os_error(error: io::Error, path: Option<&Path>) -> PyErr {
    Python::attach(|py| {
        let by_name = |name| py.import("errno")?.getattr(name)?.extract::<i32>();
        let number = match error.kind() {
            ErrorKind::AlreadyExists if error.get_ref().is_none() => by_name("EEXIST")?,
            ErrorKind::IsADirectory if error.get_ref().is_none() => by_name("EISDIR")?,
            _ => match error.raw_os_error() {
                // Windows has numbers of its own.
                Some(number) if cfg!(unix) => number,
                _ => return Ok(error.into()),
            },
        };
        let text = py.import("os")?.call_method1("strerror", (number,))?.unbind();
        let path = path.map(|path| path.as_os_str().to_owned());
        Ok(PyOSError::new_err((number, text, path)))
    })
    .unwrap_or_else(|failure: PyErr| failure)
}

/// For a call that opens data.
pub fn unopened(error: impl Into<Error>) -> PyErr {
    match error.into() {
        error @ (Error::Key {
            fault: KeyFault::NotFound | KeyFault::Disabled | KeyFault::Destroyed,
            ..
        }
        | Error::NoSlotOpens(_)) => KeyUnavailable::new_err(error.to_string()),
        error @ Error::Stream(stream::Error::Poisoned) => invalid(error),
        error @ (Error::TooShort | Error::Stream(_)) => InvalidTag::new_err(error.to_string()),
        error => invalid(error),
    }
}

/// What every type with a key answers to `pickle`.
pub fn refuse_pickle() -> PyResult<()> {
    Err(pyo3::exceptions::PyTypeError::new_err(
        "keys are never pickled; load them in the function that the worker runs, from a file or a secret \
         store that it can read, as with Keyring.from_cleartext_json(Path(\"team.json\").read_text())",
    ))
}
