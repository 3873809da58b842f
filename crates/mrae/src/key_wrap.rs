//! Deterministic encryption under a list of fields.

use alloc::vec::Vec;
use core::ops::Deref;

use aead::{Aead, AeadInOut, KeyInit, Payload};
use mrae_primitives::impl_opaque_debug;
use mrae_zmac::ZaeDeoxysKey256;
use zeroize::{ZeroizeOnDrop, Zeroizing};

use crate::Error;
use crate::cipher::apart;

/// Wraps keys, or encrypts values that must stay searchable. There is no nonce to get wrong.
///
/// **It is deterministic.** Anyone who sees the outputs learns each value's length, and which
/// values are equal under equal fields. That is harmless for random keys. For a column with few
/// distinct values, their frequencies may give them away.
///
/// The algorithm is `zae-deoxys-key256`, and the output is 32 bytes longer than the input.
///
/// ```
/// let wrap = mrae::KeyWrap::new(&mrae::generate_key()?);
/// let wrapped = wrap.wrap(&[b"tenant 7", b"signing key"], &[42; 32]);
/// assert_eq!(*wrap.unwrap(&[b"tenant 7", b"signing key"], &wrapped)?, [42; 32]);
/// assert!(wrap.unwrap(&[b"tenant 8", b"signing key"], &wrapped).is_err());
/// # Ok::<(), mrae::Error>(())
/// ```
#[derive(Clone)]
pub struct KeyWrap(ZaeDeoxysKey256);

impl_opaque_debug!(KeyWrap);

#[cfg(feature = "zeroize")]
impl ZeroizeOnDrop for KeyWrap {}

/// Each field's length, then its bytes, so that no two lists give the same string.
fn encode(fields: &[&[u8]]) -> Vec<u8> {
    let mut encoded = Vec::with_capacity(fields.iter().map(|field| 8 + field.len()).sum());
    for field in fields {
        encoded.extend_from_slice(&(field.len() as u64).to_be_bytes());
        encoded.extend_from_slice(field);
    }
    encoded
}

impl KeyWrap {
    /// From a random key.
    #[must_use]
    pub fn new(key: &[u8; 32]) -> Self {
        Self(ZaeDeoxysKey256::new(key.into()))
    }

    /// Encrypts a secret of any length, and binds it to `fields`, which are not stored.
    #[must_use]
    pub fn wrap(&self, fields: &[&[u8]], secret: &[u8]) -> Vec<u8> {
        let payload = Payload { msg: secret, aad: &encode(fields) };
        self.0.encrypt(&[].into(), payload).expect("no memory holds 2^61 bytes")
    }

    /// The inverse of [`Self::wrap`].
    ///
    /// # Errors
    ///
    /// If authentication fails.
    pub fn unwrap(&self, fields: &[&[u8]], wrapped: &[u8]) -> Result<SecretBytes, Error> {
        let (tag, ciphertext) = wrapped.split_first_chunk().ok_or(Error::Authentication)?;
        let mut secret = Zeroizing::new(alloc::vec![0; ciphertext.len()]);
        self.0
            .decrypt_inout_detached(
                &[].into(),
                &encode(fields),
                apart(ciphertext, &mut secret),
                tag.into(),
            )
            .map_err(|_| Error::Authentication)?;
        Ok(SecretBytes(secret))
    }
}

/// Bytes that are wiped when dropped, whatever the features, and that `Debug` does not show.
#[derive(Clone)]
pub struct SecretBytes(Zeroizing<Vec<u8>>);

impl_opaque_debug!(SecretBytes);

impl ZeroizeOnDrop for SecretBytes {}

impl Deref for SecretBytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl AsRef<[u8]> for SecretBytes {
    fn as_ref(&self) -> &[u8] {
        self
    }
}
