//! The choices that a stream's header records.

use super::Error;
use crate::Algorithm;

macro_rules! if_compiled {
    ($feature:literal, $variant:ident) => {{
        #[cfg(feature = $feature)]
        let entry = Ok(Algorithm::$variant);
        #[cfg(not(feature = $feature))]
        let entry = Err($feature);
        entry
    }};
}

/// In the order of their ids, which start at 1. One that this build lacks has its feature's name.
pub(super) const ALGORITHMS: [Result<Algorithm, &str>; 5] = [
    Ok(Algorithm::Aes128GcmSiv),
    Ok(Algorithm::Aes256GcmSiv),
    if_compiled!("riv", Aes128Riv),
    if_compiled!("riv", Aes256Riv),
    if_compiled!("mem-modes", Mro6),
];

/// How to write a stream. The header records it, so a reader needs none.
///
/// The default is AES-256-GCM-SIV in chunks of 64 KiB.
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
}

impl Default for Options {
    fn default() -> Self {
        Self { id: 2, log: 16 }
    }
}

impl Options {
    /// Chooses the algorithm.
    ///
    /// # Errors
    ///
    /// Unless it is `aes128-gcm-siv`, `aes256-gcm-siv`, `aes128-riv`, `aes256-riv` or `mro6`.
    pub fn algorithm(self, algorithm: Algorithm) -> Result<Self, Error> {
        let index = ALGORITHMS.iter().position(|&known| known == Ok(algorithm));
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
        ALGORITHMS[usize::from(self.id) - 1].expect("checked when it was chosen")
    }
}
