//! Sources and sinks of every kind, and the rules for their errors.

use core::task::{Poll, ready};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};

use crate::streaming::Error;

/// The outcome of a call that may have to be repeated later.
pub(super) type Step<T> = Poll<io::Result<T>>;

/// No call of a source or sink gives `Interrupted`: each kind of I/O retries that in its own way.
pub(super) trait Source {
    fn read(&mut self, buffer: &mut [u8]) -> Step<usize>;
}

pub(super) trait SeekableSource: Source {
    /// After `Pending`, the next call is this one again, with the same target.
    fn seek(&mut self, target: SeekFrom) -> Step<u64>;
}

pub(super) trait Sink {
    fn write(&mut self, data: &[u8]) -> Step<usize>;
    fn flush(&mut self) -> Step<()>;
}

/// Reads until `buffer` has no room after its first `filled` bytes, or the source ends.
pub(super) fn fill(source: &mut dyn Source, buffer: &mut [u8], filled: &mut usize) -> Step<()> {
    while *filled < buffer.len() {
        match ready!(source.read(&mut buffer[*filled..]))? {
            0 => break,
            len => *filled += len,
        }
    }
    Poll::Ready(Ok(()))
}

/// State that refuses to go on after an error. Data may have been lost, so a later success could
/// pass a damaged stream off as whole.
pub(super) struct Guarded<T> {
    pub(super) state: T,
    failed: bool,
}

impl<T> Guarded<T> {
    pub(super) fn new(state: T) -> Self {
        Self { state, failed: false }
    }

    pub(super) fn check(&self) -> io::Result<()> {
        if self.failed { Err(Error::Poisoned.into()) } else { Ok(()) }
    }

    /// Runs `step` unless an earlier one failed or panicked.
    pub(super) fn run<R>(&mut self, step: impl FnOnce(&mut T) -> Step<R>) -> Step<R> {
        self.check()?;
        self.failed = true;
        let outcome = step(&mut self.state);
        self.failed = matches!(outcome, Poll::Ready(Err(_)));
        outcome
    }
}

/// A source or sink of `std::io`.
pub(super) struct Blocking<'a, T: ?Sized>(pub(super) &'a mut T);

/// The result of a step over [`Blocking`] I/O.
pub(super) fn completed<T>(step: Step<T>) -> io::Result<T> {
    let Poll::Ready(result) = step else { unreachable!("blocking I/O is never pending") };
    result
}

fn retry<T>(mut call: impl FnMut() -> io::Result<T>) -> Step<T> {
    loop {
        match call() {
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            result => return Poll::Ready(result),
        }
    }
}

impl<T: Read + ?Sized> Source for Blocking<'_, T> {
    fn read(&mut self, buffer: &mut [u8]) -> Step<usize> {
        retry(|| self.0.read(buffer))
    }
}

impl<T: Read + Seek> SeekableSource for Blocking<'_, T> {
    fn seek(&mut self, target: SeekFrom) -> Step<u64> {
        retry(|| self.0.seek(target))
    }
}

impl<T: Write> Sink for Blocking<'_, T> {
    fn write(&mut self, data: &[u8]) -> Step<usize> {
        retry(|| self.0.write(data))
    }

    fn flush(&mut self) -> Step<()> {
        retry(|| self.0.flush())
    }
}
