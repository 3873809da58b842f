//! The key that every call takes.

use core::borrow::Borrow;
use core::ops::Deref;

use mrae_primitives::impl_opaque_debug;
use zeroize::ZeroizeOnDrop;

use crate::base::Error;
use crate::memory::SecretBytes;

/// A key of 32 bytes, for a cipher, a key wrap, a stream or a keyring.
///
/// It is wiped when dropped, `Debug` does not show it, and `==` takes constant time. It lives on the
/// heap, so moving it leaves no copy behind.
///
/// ```
/// use mrae::{Algorithm, Cipher, Key};
///
/// let key = Key::generate()?;
/// let stored: &[u8] = &key[..];
/// let cipher = Cipher::new(Algorithm::Aes256GcmSiv, &Key::try_from(stored)?)?;
/// # Ok::<(), mrae::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Key(SecretBytes);

impl Key {
    const LEN: usize = 32;

    /// A random key from the operating system.
    ///
    /// # Errors
    ///
    /// If the system has no randomness to give.
    #[cfg(feature = "getrandom")]
    pub fn generate() -> Result<Self, Error> {
        Self::filled_by(crate::memory::random::from_system)
    }

    pub(crate) fn filled_by(
        fill: impl FnOnce(&mut [u8]) -> Result<(), Error>,
    ) -> Result<Self, Error> {
        let mut bytes = SecretBytes::zeros(Self::LEN);
        fill(bytes.bytes_mut()).map(|()| Self(bytes))
    }
}

impl TryFrom<&[u8]> for Key {
    type Error = Error;

    /// Copies 32 bytes, which must be random and not a password.
    fn try_from(bytes: &[u8]) -> Result<Self, Error> {
        if bytes.len() != Self::LEN {
            return Err(Error::NotAKey(bytes.len()));
        }
        Self::filled_by(|key| {
            key.copy_from_slice(bytes);
            Ok(())
        })
    }
}

impl Deref for Key {
    type Target = [u8; 32];

    #[inline]
    fn deref(&self) -> &[u8; 32] {
        self.0.first_chunk().expect("a key's length")
    }
}

impl Borrow<[u8; 32]> for Key {
    fn borrow(&self) -> &[u8; 32] {
        self
    }
}

impl AsRef<[u8]> for Key {
    #[inline]
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl ZeroizeOnDrop for Key {}

impl_opaque_debug!(Key);
