//! The choices that a stream's header records.

use super::Error;
use crate::base::Algorithm;
use crate::base::algorithm::STREAM_ALGORITHMS;

/// How to write a stream. The header records it, so a reader needs none.
///
/// The default is AES-256-GCM-SIV in chunks of 64 KiB. Those of a sealer, an opener or a reader also know the
/// length of its key slots, so all their offsets and lengths count from the start of the file.
///
/// ```
/// use mrae::{Algorithm, stream::Options};
///
/// let options = Options::default().algorithm(Algorithm::Aes128GcmSiv)?.chunk_size_log2(20)?;
/// # Ok::<(), mrae::stream::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    /// The number in the header of an algorithm that this build has.
    pub(super) id: u8,
    /// The base-2 logarithm of the chunk size.
    pub(super) log: u8,
    /// The bytes of key slots in front of the stream.
    pub(super) slots_len: u32,
}

impl Default for Options {
    fn default() -> Self {
        Self { id: 2, log: 16, slots_len: 0 }
    }
}

impl Options {
    /// Chooses the algorithm.
    ///
    /// # Errors
    ///
    /// Unless it is `aes128-gcm-siv`, `aes256-gcm-siv`, `aes128-riv`, `aes256-riv` or `mro6`.
    pub fn algorithm(self, algorithm: Algorithm) -> Result<Self, Error> {
        let index = STREAM_ALGORITHMS.iter().position(|&known| known == Ok(algorithm));
        Ok(Self { id: index.ok_or(Error::UnsupportedAlgorithm(algorithm))? as u8 + 1, ..self })
    }

    /// Chooses chunks of 2^`log` bytes.
    ///
    /// # Errors
    ///
    /// Unless `log` is from 10 to 24.
    pub fn chunk_size_log2(self, log: u8) -> Result<Self, Error> {
        if (10..=24).contains(&log) { Ok(Self { log, ..self }) } else { Err(Error::ChunkSize(log)) }
    }

    /// The algorithm that was chosen.
    #[must_use]
    pub fn chosen_algorithm(self) -> Algorithm {
        STREAM_ALGORITHMS[usize::from(self.id) - 1].expect("checked when it was chosen")
    }
}
