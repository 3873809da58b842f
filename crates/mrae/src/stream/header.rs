//! The header, and the keys that follow from it.

use hkdf::Hkdf;
use mrae_primitives::internal::{declassify_verdict, equal};
use sha2::Sha256;
use zeroize::Zeroizing;

use super::Error;
use super::chunks::Chunks;
use crate::Algorithm;

pub(super) const LEN: usize = 72;
const MAGIC: [u8; 4] = *b"MRAE";
const VERSION: u8 = 1;

/// In the order of their ids, which start at 1.
pub(super) const ALGORITHMS: [Algorithm; 5] = [
    Algorithm::Aes128GcmSiv,
    Algorithm::Aes256GcmSiv,
    Algorithm::Aes128Riv,
    Algorithm::Aes256Riv,
    Algorithm::Mro6,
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
    id: u8,
    log: u8,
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
        let index = ALGORITHMS.iter().position(|&known| known == algorithm);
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

    /// The header for a fresh `salt`, and the cipher for its chunks.
    pub(super) fn derive(
        self,
        salt: &[u8; 32],
        key: &[u8; 32],
        context: &[u8],
    ) -> ([u8; LEN], Chunks) {
        let algorithm = ALGORITHMS[usize::from(self.id) - 1];
        let mut header = [0; LEN];
        header[..4].copy_from_slice(&MAGIC);
        header[4..8].copy_from_slice(&[VERSION, self.id, self.log, 0]);
        header[8..40].copy_from_slice(salt);

        let mut okm = Zeroizing::new([0; 32 + 32 + 11]);
        let okm = &mut okm[..32 + algorithm.key_len() + algorithm.nonce_len() - 5];
        Hkdf::<Sha256>::new(Some(salt), key)
            .expand_multi_info(&[&header[..8], context], okm)
            .expect("far below the limit of HKDF");
        header[40..].copy_from_slice(&okm[..32]);
        let (chunk_key, nonce_prefix) = okm[32..].split_at(algorithm.key_len());
        (header, Chunks::new(algorithm, chunk_key, nonce_prefix, 1 << self.log))
    }
}

/// Checks the start of an input, which may be too short, and gives the cipher for its chunks.
pub(super) fn open(input: &[u8], key: &[u8; 32], context: &[u8]) -> Result<Chunks, Error> {
    let header: &[u8; LEN] = input.try_into().map_err(|_| Error::ShortHeader)?;
    let [_, _, _, _, version, id, log, reserved, ..] = *header;
    if !header.starts_with(&MAGIC) {
        return Err(Error::NotAStream);
    }
    if version != VERSION {
        return Err(Error::UnknownVersion(version));
    }
    if !(1..=ALGORITHMS.len()).contains(&id.into()) {
        return Err(Error::UnknownAlgorithm(id));
    }
    let options = Options { id, log }.chunk_size_log2(log)?;
    if reserved != 0 {
        return Err(Error::ReservedByte(reserved));
    }
    let (expected, chunks) =
        options.derive(header[8..40].try_into().expect("32 bytes"), key, context);
    let [ours, theirs] =
        [&expected, header].map(|header| header[40..].try_into().expect("32 bytes"));
    if declassify_verdict(equal(ours, theirs)) { Ok(chunks) } else { Err(Error::WrongKey) }
}
