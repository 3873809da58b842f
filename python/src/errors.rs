//! The library's errors as exceptions.

use mrae::keyring::KeyFault;
use mrae::{Error, stream};
use pyo3::exceptions::{PyException, PyOSError, PyValueError};
use pyo3::{PyErr, PyResult, create_exception};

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
        // This gives back the very exception of a file object.
        error @ Error::Io(_) => std::io::Error::from(error).into(),
        error => PyValueError::new_err(error.to_string()),
    }
}

/// For a call that opens data.
pub fn unopened(error: impl Into<Error>) -> PyErr {
    match error.into() {
        error @ (Error::Key {
            fault: KeyFault::NotFound | KeyFault::Disabled | KeyFault::Destroyed,
            ..
        }
        | Error::NoSlotOpens(_)) => KeyUnavailable::new_err(error.to_string()),
        error @ Error::Stream(stream::Error::Poisoned) => PyOSError::new_err(error.to_string()),
        error @ (Error::TooShort | Error::Stream(_)) => InvalidTag::new_err(error.to_string()),
        error => invalid(error),
    }
}

/// What every type with a key answers to `pickle`.
pub fn refuse_pickle() -> PyResult<()> {
    Err(pyo3::exceptions::PyTypeError::new_err(
        "keys are never pickled; send a worker what a keyring's to_encrypted_json gives",
    ))
}
