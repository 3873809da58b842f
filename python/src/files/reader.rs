//! Reading an encrypted file.

use std::io::{BufRead, Read, Seek, SeekFrom};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use mrae::stream::{self, Reader};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use pyo3::{PyTraverseError, PyVisit, intern};

use super::closed;
use super::exclusive::Exclusive;
use super::source::{Shared, Source};
use crate::bytes::{copied, filled};
use crate::errors::{invalid, unopened};
use crate::parties::Parties;

/// The calls of a file that decrypt.
#[pyclass(frozen, subclass, module = "mrae._mrae")]
pub struct StreamReader {
    /// `None` once it is closed.
    state: Exclusive<Option<State>>,
    shared: Arc<Shared>,
    /// Apart from the state, so that another thread can ask for it during a long read. After a seek it
    /// is ahead of the state's, which then fetches nothing until the length of the next read is known.
    position: AtomicU64,
    is_closed: AtomicBool,
    /// The keyring or the service that opened the file, or "passphrase".
    #[pyo3(get)]
    opened_by: Py<PyAny>,
}

struct State {
    reader: Reader<Source>,
    shared: Arc<Shared>,
    /// Where our file starts in the file object.
    origin: u64,
    /// Where its first chunk does.
    first_chunk: u64,
    /// Reads that end before this offset of the plaintext need no more than the source has been told.
    prepared_to: u64,
    /// Whether a read failed after it had taken bytes, which are then lost to the next.
    has_gap: bool,
}

type Piece<'py> = Bound<'py, PyBytes>;

impl State {
    /// Tells the source which plaintext is about to be read, and goes to its start.
    fn prepare(&mut self, start: u64, len: u64) -> PyResult<()> {
        let is_there = self.reader.stream_position().map_err(unopened)? == start;
        if is_there && start.saturating_add(len) <= self.prepared_to {
            return Ok(());
        }
        let in_last_chunk = self.reader.options().chunk_len() as u64 - 1;
        self.prepared_to = start.saturating_add(len - 1) | in_last_chunk;
        let needed =
            self.reader.options().ciphertext_range(start..start.saturating_add(len), u64::MAX);
        self.shared.wanted_to.store(self.origin.saturating_add(needed.end), Relaxed);
        if !is_there {
            self.reader.seek(SeekFrom::Start(start)).map_err(unopened)?;
        }
        Ok(())
    }

    /// How much of the plaintext from `start` on lies in what has been fetched.
    fn fetched_len(&self, start: u64) -> u64 {
        let options = self.reader.options();
        let (full, sealed) = (options.chunk_len() as u64, options.sealed_chunk_len() as u64);
        let chunks = self.shared.fetched_to.load(Relaxed).saturating_sub(self.first_chunk);
        (chunks / sealed * full + (chunks % sealed).saturating_sub(sealed - full))
            .saturating_sub(start)
    }

    /// Up to `most` bytes: all that one fetch gives. It is empty only at the end.
    fn piece<'py>(&mut self, py: Python<'py>, start: u64, most: u64) -> PyResult<Piece<'py>> {
        self.prepare(start, most)?;
        let held = self.reader.fill_buf().map_err(unopened)?;
        if held.is_empty() || held.len() as u64 >= most {
            let piece = copied(py, &held[..held.len().min(most as usize)])?;
            self.reader.consume(piece.as_bytes().len());
            return Ok(piece);
        }
        let len = (held.len() as u64).max(self.fetched_len(start).min(most));
        filled(py, len as usize, 0, |output| self.reader.read_exact(output).map_err(unopened))
    }

    /// The same up to the end of a line, and within one chunk.
    fn line_piece<'py>(&mut self, py: Python<'py>, start: u64, most: u64) -> PyResult<Piece<'py>> {
        self.prepare(start, 1)?;
        let held = self.reader.fill_buf().map_err(unopened)?;
        let held = &held[..(held.len() as u64).min(most) as usize];
        let piece =
            copied(py, &held[..memchr::memchr(b'\n', held).map_or(held.len(), |at| at + 1)])?;
        self.reader.consume(piece.as_bytes().len());
        Ok(piece)
    }
}

/// Python's `size`, where None or a negative number means no limit.
fn limit(size: Option<i64>) -> u64 {
    size.and_then(|size| size.try_into().ok()).unwrap_or(u64::MAX)
}

impl StreamReader {
    fn with_state<R>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut State) -> PyResult<R>,
    ) -> PyResult<R> {
        self.state.with(py, |state| match state {
            None => Err(closed()),
            Some(State { has_gap: true, .. }) => Err(invalid(stream::Error::Poisoned)),
            Some(state) => work(state),
        })
    }

    /// Joins the pieces that `next` gives, up to `most` bytes, the end, or one that `is_last`.
    fn gather<'py>(
        &self,
        py: Python<'py>,
        most: u64,
        next: impl Fn(&mut State, Python<'py>, u64, u64) -> PyResult<Piece<'py>>,
        is_last: impl Fn(&[u8]) -> bool,
    ) -> PyResult<Piece<'py>> {
        self.with_state(py, |state| {
            let (start, mut earlier, mut len) = (self.position.load(Relaxed), Vec::new(), 0);
            if most == 0 {
                return copied(py, &[]);
            }
            let all = loop {
                let piece = next(state, py, start + len, most - len)?;
                len += piece.as_bytes().len() as u64;
                self.position.store(start + len, Relaxed);
                state.has_gap = true;
                let bytes = piece.as_bytes();
                if len < most && !bytes.is_empty() && !is_last(bytes) {
                    earlier.push(piece);
                } else if earlier.is_empty() {
                    break piece;
                } else {
                    earlier.extend((!bytes.is_empty()).then_some(piece));
                    break copied(py, &[])?
                        .call_method1(intern!(py, "join"), (earlier,))?
                        .cast_into()?;
                }
            };
            state.has_gap = false;
            Ok(all)
        })
    }
}

#[pymethods]
impl StreamReader {
    /// `start` is the position of `file`.
    #[new]
    fn new(py: Python<'_>, file: Py<PyAny>, start: u64, parties: &Parties) -> PyResult<Self> {
        let shared = Arc::new(Shared {
            file,
            fetched_to: start.into(),
            wanted_to: 0.into(),
            chunk_len: 0.into(),
        });
        let reader = parties.open(py, |parties, context| {
            Reader::with_slots(Source::new(shared.clone()), parties, context)
        })?;
        let opened_by = parties.object(py, reader.key_index());
        shared.chunk_len.store(reader.options().sealed_chunk_len() as u64, Relaxed);
        let first_chunk = shared.fetched_to.load(Relaxed);
        let state = State {
            reader,
            shared: shared.clone(),
            origin: start,
            first_chunk,
            prepared_to: 0,
            has_gap: false,
        };
        Ok(Self {
            state: Exclusive::new(Some(state)),
            shared,
            position: 0.into(),
            is_closed: false.into(),
            opened_by,
        })
    }

    /// Reads `size` bytes, or all. Fewer mean the end, which has then been verified.
    #[pyo3(signature = (size = None, /))]
    fn read<'py>(&self, py: Python<'py>, size: Option<i64>) -> PyResult<Piece<'py>> {
        self.gather(py, limit(size), State::piece, |_| false)
    }

    /// Reads up to `size` bytes, of one chunk.
    #[pyo3(signature = (size = None, /))]
    fn read1<'py>(&self, py: Python<'py>, size: Option<i64>) -> PyResult<Piece<'py>> {
        let of_one_chunk = |state: &mut State, py, start, most: u64| {
            let chunk_len = state.reader.options().chunk_len() as u64;
            state.piece(py, start, most.min(chunk_len - start % chunk_len))
        };
        self.gather(py, limit(size), of_one_chunk, |_| true)
    }

    /// Reads a line, with its ending, or `size` bytes of it.
    #[pyo3(signature = (size = None, /))]
    fn readline<'py>(&self, py: Python<'py>, size: Option<i64>) -> PyResult<Piece<'py>> {
        self.gather(py, limit(size), State::line_piece, |piece| piece.ends_with(b"\n"))
    }

    /// The rest of the current chunk, without moving on.
    #[pyo3(signature = (_size = 0, /))]
    fn peek<'py>(&self, py: Python<'py>, _size: i64) -> PyResult<Piece<'py>> {
        self.with_state(py, |state| {
            state.prepare(self.position.load(Relaxed), 1)?;
            copied(py, state.reader.fill_buf().map_err(unopened)?)
        })
    }

    fn __iter__(this: Bound<'_, Self>) -> Bound<'_, Self> {
        this
    }

    fn __next__<'py>(&self, py: Python<'py>) -> PyResult<Option<Piece<'py>>> {
        Ok(Some(self.readline(py, None)?).filter(|line| !line.as_bytes().is_empty()))
    }

    fn _seek(&self, py: Python<'_>, offset: i64, whence: i32) -> PyResult<u64> {
        self.with_state(py, |state| {
            let base = match whence {
                0 => 0,
                1 => self.position.load(Relaxed),
                2 => {
                    // Wherever the last chunk is, one call fetches it.
                    state.shared.wanted_to.store(0, Relaxed);
                    state.prepared_to = 0;
                    state.reader.seek(SeekFrom::End(0)).map_err(unopened)?
                }
                _ => return Err(PyValueError::new_err("whence must be 0, 1 or 2")),
            };
            let position =
                base.checked_add_signed(offset).filter(|&sum| i64::try_from(sum).is_ok());
            let position = position.ok_or_else(|| {
                PyValueError::new_err("seek to a negative or overflowing position")
            })?;
            self.position.store(position, Relaxed);
            Ok(position)
        })
    }

    /// The position in the plaintext. It never waits for another thread's read.
    fn tell(&self) -> PyResult<u64> {
        if self.closed() { Err(closed()) } else { Ok(self.position.load(Relaxed)) }
    }

    #[getter]
    fn closed(&self) -> bool {
        self.is_closed.load(Relaxed)
    }

    fn _close(&self, py: Python<'_>) -> PyResult<()> {
        self.state.with(py, |state| {
            self.is_closed.store(true, Relaxed);
            *state = None;
            Ok(())
        })
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.shared.file)?;
        visit.call(&self.opened_by)
    }
}
