//! Keys and nonces from the operating system. We have no generator of our own.

#[cfg(feature = "std")]
mod buffered;

use crate::algorithm::PaddedNonce;
use crate::{Algorithm, Error, SecretBytes};

fn from_system(bytes: &mut [u8]) -> Result<(), Error> {
    getrandom::fill(bytes).map_err(|_| Error::Random)
}

/// A random key of `N` bytes from the operating system.
///
/// For an algorithm that is chosen at run time, see [`Algorithm::generate_key`].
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

/// Draws a nonce. Buffered bytes can be replayed, as when a virtual machine is restored from a
/// snapshot, so only an algorithm that survives a repeated nonce gets them.
#[inline]
#[cfg_attr(not(feature = "std"), expect(unused_variables, reason = "there is no buffer"))]
pub(crate) fn nonce(algorithm: Algorithm) -> Result<PaddedNonce, Error> {
    #[cfg(feature = "std")]
    if algorithm.survives_nonce_reuse()
        && let Some(nonce) = buffered::take(algorithm.nonce_len())
    {
        return Ok(nonce);
    }
    generate_key()
}
