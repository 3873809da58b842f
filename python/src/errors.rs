//! The library's errors as exceptions.

use std::io;
use std::path::Path;

use mrae::{Error, ErrorKind};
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
    let error = error.into();
    match error.kind() {
        ErrorKind::Damaged => InvalidTag::new_err(error.to_string()),
        ErrorKind::OutOfMemory => PyMemoryError::new_err(()),
        ErrorKind::Io if matches!(error, Error::Io(_)) => os_error(error.into(), None),
        ErrorKind::Io => PyOSError::new_err(error.to_string()),
        _ => PyValueError::new_err(error.to_string()),
    }
}

/// With the number and the file's name, as Python's own calls give them. An exception of a file
/// object comes back as it was.
pub fn os_error(error: io::Error, path: Option<&Path>) -> PyErr {
    Python::attach(|py| {
        let by_name = |name| py.import("errno")?.getattr(name)?.extract::<i32>();
        let number = match error.kind() {
            io::ErrorKind::AlreadyExists if error.get_ref().is_none() => by_name("EEXIST")?,
            io::ErrorKind::IsADirectory if error.get_ref().is_none() => by_name("EISDIR")?,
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
    let error = error.into();
    match error.kind() {
        ErrorKind::KeyUnavailable => KeyUnavailable::new_err(error.to_string()),
        ErrorKind::WrongContext | ErrorKind::UnknownFormat => {
            InvalidTag::new_err(error.to_string())
        }
        _ => invalid(error),
    }
}

/// What every type with a key answers to `pickle`.
pub fn refuse_pickle() -> PyResult<()> {
    Err(pyo3::exceptions::PyTypeError::new_err(
        "keys are never pickled; load them in the function that the worker runs, from a file or a secret \
         store that it can read, as with Keyring.from_cleartext_json(Path(\"team.json\").read_text())",
    ))
}
