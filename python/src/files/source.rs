//! A caller's file object as a source, which is asked for many chunks in one call.
//!
//! Over a network each call is a request. So the reader says how far it is about to read, and gets all
//! of that at once, and no more.

use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use pyo3::intern;
use pyo3::prelude::*;

use super::calling_python;
use crate::bytes::Bytes;

/// The most bytes of one call, which bounds the memory that a long read takes beside its result.
const MOST_FETCHED: u64 = 64 << 20;

/// What the reader and its source both know. Offsets are those of the file object.
pub struct Shared {
    pub file: Py<PyAny>,
    /// Where the next fetch starts.
    pub fetched_to: AtomicU64,
    /// Where the chunks that are needed now end.
    pub wanted_to: AtomicU64,
    /// What to fetch beyond that: a sealed chunk, once the header has told its length.
    pub chunk_len: AtomicU64,
}

pub struct Source {
    shared: Arc<Shared>,
    fetched: Bytes,
    used: usize,
}

impl Source {
    pub fn new(shared: Arc<Shared>) -> Self {
        Self { shared, fetched: Bytes::default(), used: 0 }
    }

    fn fetch(&mut self, least: usize) -> io::Result<()> {
        let Shared { file, fetched_to, wanted_to, chunk_len } = &*self.shared;
        let wanted = wanted_to.load(Relaxed).saturating_sub(fetched_to.load(Relaxed));
        let len = if wanted > 0 {
            wanted.min(MOST_FETCHED)
        } else {
            chunk_len.load(Relaxed).max(least as u64)
        };
        let fetched: Option<Bytes> = calling_python(|py| {
            file.bind(py).call_method1(intern!(py, "read"), (len,))?.extract()
        })?;
        let fetched = fetched.ok_or(ErrorKind::WouldBlock)?;
        if fetched.len() as u64 > len {
            return Err(io::Error::other("read gave too many bytes"));
        }
        fetched_to.fetch_add(fetched.len() as u64, Relaxed);
        self.fetched = fetched;
        Ok(())
    }
}

impl Read for Source {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.used == self.fetched.len() {
            self.fetch(buffer.len())?;
        }
        let len = (&self.fetched[self.used..]).read(buffer)?;
        self.used += len;
        if self.used == self.fetched.len() {
            (self.fetched, self.used) = (Bytes::default(), 0);
        }
        Ok(len)
    }
}

impl Seek for Source {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        let position =
            self.shared.fetched_to.load(Relaxed) - (self.fetched.len() - self.used) as u64;
        let (offset, whence) = match target {
            SeekFrom::Current(0) => return Ok(position),
            SeekFrom::Current(offset) => (i128::from(position) + i128::from(offset), 0),
            SeekFrom::Start(position) => (position.into(), 0),
            SeekFrom::End(offset) => (offset.into(), 2),
        };
        (self.fetched, self.used) = (Bytes::default(), 0);
        let position = calling_python(|py| {
            let file = self.shared.file.bind(py);
            file.call_method1(intern!(py, "seek"), (offset, whence))?;
            file.call_method0(intern!(py, "tell"))?.extract()
        })?;
        self.shared.fetched_to.store(position, Relaxed);
        Ok(position)
    }
}
