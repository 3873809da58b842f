//! What can be wrong with a stream.

use core::fmt;
use std::io;

use super::header::ALGORITHMS;
use crate::Algorithm;

/// Why a stream cannot be read or written. It arrives inside an [`io::Error`], where
/// [`io::Error::downcast`] finds it. Errors of the source or sink pass through unchanged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The input ends within the header.
    ShortHeader,
    /// The input does not start with the magic bytes.
    NotAStream,
    /// The header names a format version that this release does not know.
    UnknownVersion(u8),
    /// The header names an algorithm that this release does not know.
    UnknownAlgorithm(u8),
    /// The base-2 logarithm of the chunk size is not from 10 to 24.
    ChunkSize(u8),
    /// The header's reserved byte is not zero.
    ReservedByte(u8),
    /// The key or the context is wrong, or the header was changed.
    WrongKey,
    /// A chunk failed authentication.
    Authentication,
    /// The input ends before the last chunk.
    Truncated,
    /// The stream would pass 2^32 chunks or 2^46 bytes.
    TooLong,
    /// The format has no number for this algorithm.
    UnsupportedAlgorithm(Algorithm),
    /// An earlier call failed, and the stream cannot go on.
    Poisoned,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::ShortHeader => f.write_str("the input is too short to hold a stream's header"),
            Self::NotAStream => {
                f.write_str("the input is not an mrae stream: its magic bytes are wrong")
            }
            Self::UnknownVersion(version) => write!(f, "unknown stream version {version}"),
            Self::UnknownAlgorithm(id) => {
                write!(f, "unknown algorithm id {id} in the stream's header")
            }
            Self::ChunkSize(log) => {
                write!(f, "the chunk size is 2^{log} bytes, but must be from 2^10 to 2^24")
            }
            Self::ReservedByte(byte) => {
                write!(f, "the reserved byte of the stream's header is {byte}, not 0")
            }
            Self::WrongKey => f.write_str("wrong key, wrong context or changed header"),
            Self::Authentication => crate::Error::Authentication.fmt(f),
            Self::Truncated => f.write_str("the stream was cut short"),
            Self::TooLong => f.write_str("a stream holds at most 2^32 chunks and 2^46 bytes"),
            Self::UnsupportedAlgorithm(algorithm) => {
                write!(f, "streams cannot use {algorithm}, only:")?;
                ALGORITHMS.iter().try_for_each(|algorithm| write!(f, " {algorithm}"))
            }
            Self::Poisoned => f.write_str("the stream has already failed"),
        }
    }
}

impl core::error::Error for Error {}

impl From<Error> for io::Error {
    /// Never `UnexpectedEof`, which callers often take for a normal end.
    fn from(error: Error) -> Self {
        let kind = match error {
            Error::UnsupportedAlgorithm(_) => io::ErrorKind::InvalidInput,
            Error::TooLong => io::ErrorKind::FileTooLarge,
            Error::Poisoned => io::ErrorKind::Other,
            _ => io::ErrorKind::InvalidData,
        };
        Self::new(kind, error)
    }
}

/// A reader or writer that refuses to go on after an error.
pub(super) trait Poisonable {
    fn failed(&mut self) -> &mut bool;

    /// Runs `step` unless an earlier one failed or panicked.
    fn guarded<T>(&mut self, step: impl FnOnce(&mut Self) -> io::Result<T>) -> io::Result<T> {
        if core::mem::replace(self.failed(), true) {
            return Err(Error::Poisoned.into());
        }
        step(self).inspect(|_| *self.failed() = false)
    }
}
