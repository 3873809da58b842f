//! Sources and sinks of every kind, and the rules for their errors.

use core::task::{Poll, ready};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};

use crate::stream::Error;

/// The outcome of a call that may have to be repeated later.
pub(super) type Step<T> = Poll<io::Result<T>>;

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

/// Repeats a call of a source or sink while it is interrupted.
pub(super) fn retry<T>(mut call: impl FnMut() -> Step<T>) -> Step<T> {
    loop {
        match ready!(call()) {
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            result => return Poll::Ready(result),
        }
    }
}

/// Reads until `buffer` has no room after its first `filled` bytes, or the source ends.
pub(super) fn fill(source: &mut dyn Source, buffer: &mut [u8], filled: &mut usize) -> Step<()> {
    while *filled < buffer.len() {
        match ready!(retry(|| source.read(&mut buffer[*filled..])))? {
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

    /// Runs `step` unless an earlier one failed or panicked.
    pub(super) fn run<R>(&mut self, step: impl FnOnce(&mut T) -> Step<R>) -> Step<R> {
        if core::mem::replace(&mut self.failed, true) {
            return Poll::Ready(Err(Error::Poisoned.into()));
        }
        let outcome = step(&mut self.state);
        self.failed = matches!(outcome, Poll::Ready(Err(_)));
        outcome
    }
}

/// A source or sink of `std::io`.
pub(super) struct Blocking<'a, T>(pub(super) &'a mut T);

/// The result of a step over [`Blocking`] I/O.
pub(super) fn completed<T>(step: Step<T>) -> io::Result<T> {
    let Poll::Ready(result) = step else { unreachable!("blocking I/O is never pending") };
    result
}

impl<T: Read> Source for Blocking<'_, T> {
    fn read(&mut self, buffer: &mut [u8]) -> Step<usize> {
        Poll::Ready(self.0.read(buffer))
    }
}

impl<T: Read + Seek> SeekableSource for Blocking<'_, T> {
    fn seek(&mut self, target: SeekFrom) -> Step<u64> {
        Poll::Ready(self.0.seek(target))
    }
}

impl<T: Write> Sink for Blocking<'_, T> {
    fn write(&mut self, data: &[u8]) -> Step<usize> {
        Poll::Ready(self.0.write(data))
    }

    fn flush(&mut self) -> Step<()> {
        Poll::Ready(self.0.flush())
    }
}
