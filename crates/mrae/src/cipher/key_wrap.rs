//! Deterministic encryption under a list of fields.

use alloc::vec::Vec;

use aead::KeyInit;
use mrae_primitives::impl_opaque_debug;
use mrae_primitives::internal::Mode;
use mrae_zmac::ZaeDeoxysKey256;

use super::fields::with_encoded;
use crate::base::Error;
use crate::memory::SecretBytes;
use crate::memory::buffers::{filled, try_filled};

const TAG_LEN: usize = 32;

/// Wraps keys, or encrypts values that must stay searchable. There is no nonce to get wrong.
///
/// **It is deterministic.** Anyone who sees the outputs learns each value's length, and which
/// values are equal under equal fields. That is harmless for random keys. For a column with few
/// distinct values, their frequencies may give them away.
///
/// The algorithm is `zae-deoxys-key256`, and the output is 32 bytes longer than the input.
///
/// ```
/// let key = mrae::Key::generate()?;
/// let wrap = mrae::KeyWrap::new(&key);
/// let wrapped = wrap.wrap(&[b"tenant 7", b"signing key"], &[42; 32]);
/// assert_eq!(*wrap.unwrap(&[b"tenant 7", b"signing key"], &wrapped)?, [42; 32]);
/// assert!(wrap.unwrap(&[b"tenant 8", b"signing key"], &wrapped).is_err());
/// # Ok::<(), mrae::Error>(())
/// ```
#[derive(Clone)]
pub struct KeyWrap(pub(crate) ZaeDeoxysKey256);

impl_opaque_debug!(KeyWrap);

impl zeroize::ZeroizeOnDrop for KeyWrap {}

impl KeyWrap {
    /// From a random key.
    #[must_use]
    pub fn new(key: &[u8; 32]) -> Self {
        Self(ZaeDeoxysKey256::new(key.into()))
    }

    /// Encrypts a secret of any length, and binds it to `fields`, which are not stored.
    #[must_use]
    pub fn wrap(&self, fields: &[&[u8]], secret: &[u8]) -> Vec<u8> {
        let wrapped = filled(TAG_LEN + secret.len(), |mut output| {
            let mut tag = output.take(TAG_LEN);
            let buf = &mut output.for_input(secret);
            tag.put(&with_encoded(fields, |aad| self.0.encrypt_body(&[].into(), aad, buf)));
        });
        wrapped.expect("memory for the output")
    }

    /// The inverse of [`Self::wrap`].
    ///
    /// # Errors
    ///
    /// If authentication fails.
    #[inline(always)]
    pub fn unwrap(&self, fields: &[&[u8]], wrapped: &[u8]) -> Result<SecretBytes, Error> {
        let Some((tag, ciphertext)) = wrapped.split_first_chunk::<TAG_LEN>() else {
            return Err(Error::Authentication);
        };
        let secret = try_filled(ciphertext.len(), |output| {
            let buf = &mut output.for_input(ciphertext);
            with_encoded(fields, |aad| self.0.decrypt_body(&[].into(), aad, buf, tag.into()))
                .map_err(|_| Error::Authentication)
        });
        secret.map(SecretBytes::from_vec)
    }
}
