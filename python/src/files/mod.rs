//! Encrypted files over Python's file objects. `source/mrae/_files.py` gives them the rest of that protocol.

mod exclusive;
mod reader;
mod sink;
mod source;
mod writer;

use std::io;

use pyo3::exceptions::{PyRuntimeError, PyStopAsyncIteration, PyStopIteration, PyValueError};
use pyo3::prelude::*;
pub use reader::StreamReader;
pub use writer::StreamWriter;

/// Runs calls on a caller's file object. Its exceptions pass through as they are, except for those that
/// a loop over our file would take for the end.
fn calling_python<T>(call: impl FnOnce(Python<'_>) -> PyResult<T>) -> io::Result<T> {
    Python::attach(|py| {
        call(py).map_err(|error| {
            if !error.is_instance_of::<PyStopIteration>(py)
                && !error.is_instance_of::<PyStopAsyncIteration>(py)
            {
                return error.into();
            }
            let replacement =
                PyRuntimeError::new_err(format!("the file object raised {}", error.get_type(py)));
            replacement.set_cause(py, Some(error));
            replacement.into()
        })
    })
}

fn closed() -> PyErr {
    PyValueError::new_err("I/O operation on closed file")
}
