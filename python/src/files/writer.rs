//! Writing an encrypted file. `source/mrae/_files.py` decides when it is finished or abandoned.

use std::io::Write;
use std::path::PathBuf;
use std::process;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use mrae::stream::Writer;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::{PyTraverseError, PyVisit};

use super::closed;
use super::exclusive::Exclusive;
use super::sink::Sink;
use crate::bytes::{Bytes, detach_if_long};
use crate::errors::invalid;
use crate::parties::Parties;

/// The calls of a file that encrypt.
#[pyclass(frozen, subclass, module = "mrae._mrae")]
pub struct StreamWriter {
    state: Exclusive<State>,
    /// The sink's file object, and whether we close it.
    object: Option<(Arc<Py<PyAny>>, bool)>,
    owner: u32,
    // These are apart from the state, so that another thread can ask during a long write.
    position: AtomicU64,
    takes_writes: AtomicBool,
}

enum State {
    Unfinished(Box<Writer<Sink>>),
    Finished,
    Abandoned,
}

impl StreamWriter {
    fn is_forked(&self) -> bool {
        process::id() != self.owner
    }

    fn close_object(&self, py: Python<'_>) -> PyResult<()> {
        match &self.object {
            Some((file, true)) => file.call_method0(py, "close").map(drop),
            _ => Ok(()),
        }
    }
}

#[pymethods]
impl StreamWriter {
    /// `file` is a path as `str`, or a file object.
    #[new]
    fn new(file: &Bound<'_, PyAny>, replace: bool, parties: &Parties) -> PyResult<Self> {
        let py = file.py();
        let sink = match file.is_instance_of::<pyo3::types::PyString>() {
            true => Sink::at_path(py, file.extract::<PathBuf>()?, replace)?,
            false => Sink::of_object(file)?,
        };
        let object = sink.object();
        let writer =
            parties.write(py, |parties, context| Writer::with_slots(sink, parties, context))?;
        Ok(Self {
            state: Exclusive::new(State::Unfinished(Box::new(writer))),
            object,
            owner: process::id(),
            position: 0.into(),
            takes_writes: true.into(),
        })
    }

    /// Takes all of `data`, and returns its length.
    #[pyo3(signature = (data, /))]
    fn write(&self, py: Python<'_>, data: Bytes) -> PyResult<usize> {
        self.state.with(py, |state| match state {
            State::Unfinished(writer) if self.takes_writes.load(Relaxed) => {
                detach_if_long(py, data.len(), || writer.write_all(&data)).map_err(invalid)?;
                self.position.store(self.position.load(Relaxed) + data.len() as u64, Relaxed);
                Ok(data.len())
            }
            _ => Err(closed()),
        })
    }

    /// Sends every whole chunk. An incomplete one stays behind until the file is finished.
    fn flush(&self, py: Python<'_>) -> PyResult<()> {
        if self.closed() {
            return Err(closed());
        }
        self.state.with(py, |state| match state {
            State::Unfinished(writer) => py.detach(|| writer.flush()).map_err(invalid),
            _ => Err(closed()),
        })
    }

    /// The bytes written so far. It never waits for another thread's write.
    fn tell(&self) -> u64 {
        self.position.load(Relaxed)
    }

    /// In a forked child it is closed, so that no wrapper flushes there when the child exits.
    #[getter]
    fn closed(&self) -> bool {
        !self.takes_writes.load(Relaxed) || self.is_forked()
    }

    /// Completes the file, and for a path puts it in place. Calling it again does nothing.
    fn finish(&self, py: Python<'_>) -> PyResult<()> {
        if self.is_forked() {
            return Err(PyValueError::new_err(
                "only the process that opened an encrypted file can finish it",
            ));
        }
        self.state.with(py, |state| {
            self._end_writing();
            match std::mem::replace(state, State::Abandoned) {
                State::Unfinished(writer) => {
                    let committed = py.detach(|| writer.finish().map_err(invalid)?.commit());
                    committed.and(self.close_object(py))?;
                }
                State::Finished => {}
                State::Abandoned => {
                    return Err(PyValueError::new_err(
                        "the file has been abandoned, or has failed",
                    ));
                }
            }
            *state = State::Finished;
            Ok(())
        })
    }

    fn _end_writing(&self) {
        self.takes_writes.store(false, Relaxed);
    }

    /// Returns whether there was an unfinished file of this process to give up.
    fn _abandon(&self, py: Python<'_>) -> PyResult<bool> {
        self._end_writing();
        if self.is_forked() {
            return Ok(false);
        }
        self.state.with(py, |state| {
            if !matches!(state, State::Unfinished(_)) {
                return Ok(false);
            }
            *state = State::Abandoned;
            self.close_object(py).map(|()| true)
        })
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        self.object.as_ref().map_or(Ok(()), |(file, _)| visit.call(&**file))
    }
}
