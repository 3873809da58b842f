//! Keys and nonces, straight from the operating system.
//!
//! Nothing is fetched ahead: after a `fork` or a restored snapshot, both copies of the process would
//! use the same bytes.

use crate::base::algorithm::{Facts, PaddedNonce};
use crate::base::{Algorithm, Error};
use crate::memory::SecretBytes;

#[inline]
pub(crate) fn from_system(bytes: &mut [u8]) -> Result<(), Error> {
    getrandom::fill(bytes).map_err(|_| Error::Random)
}

/// The nonces of a batch. The system makes them more slowly than we encrypt short values, so with the
/// feature `rayon` each thread asks for some.
#[inline]
pub(crate) fn for_batch(nonces: &mut [u8]) -> Result<(), Error> {
    // A batch with so many is shared among the threads anyway.
    #[cfg(feature = "rayon")]
    if nonces.len() >= 32 << 10 && rayon_core::current_num_threads() > 1 {
        let (front, back) = nonces.split_at_mut(nonces.len() / 2);
        let (first, second) = rayon_core::join(|| for_batch(front), || for_batch(back));
        return first.and(second);
    }
    from_system(nonces)
}

/// `N` random bytes from the operating system, for a key that must be an array. Nothing wipes them.
///
/// [`Key::generate`](crate::Key::generate) and [`Algorithm::generate_key`] give keys that wipe themselves.
///
/// # Errors
///
/// If the system has no randomness to give.
pub fn generate_key<const N: usize>() -> Result<[u8; N], Error> {
    let mut key = [0; N];
    from_system(&mut key)?;
    Ok(key)
}

impl Algorithm {
    /// A random key of the right length from the operating system, which wipes itself.
    ///
    /// # Errors
    ///
    /// If the system has no randomness to give.
    pub fn generate_key(self) -> Result<SecretBytes, Error> {
        let mut key = SecretBytes::zeros(self.key_len());
        from_system(key.bytes_mut())?;
        Ok(key)
    }
}

#[inline]
pub(crate) fn nonce(facts: &Facts) -> Result<PaddedNonce, Error> {
    let mut nonce = PaddedNonce::default();
    from_system(&mut nonce[..facts.nonce_len]).map(|()| nonce)
}
