//! What a mode implements, in return for the RustCrypto traits.

use aead::array::typenum::Unsigned;
use aead::{AeadCore, Buffer, Key, KeySizeUser, Nonce, Tag};

use crate::base::Buf;
use crate::contract::limits::Limits;
use crate::contract::tag_position::open_tag_slot;
use crate::cpu::Backend;

/// Key set-up for a chosen back end, so that tests can run each one.
pub trait WithBackend: KeySizeUser {
    /// As `KeyInit::new`.
    fn with_backend(key: &Key<Self>, backend: Backend) -> Self;
}

/// A mode of operation. `impl_aead!` checks the limits before it calls either method.
pub trait Mode: AeadCore {
    /// The lengths that the mode accepts.
    const LIMITS: Limits;

    /// Encrypts `buf`.
    fn seal(&self, nonce: &Nonce<Self>, aad: &[u8], buf: Buf<'_>) -> Tag<Self>;

    /// Decrypts `buf`, and ends with `release_or_restore`.
    fn open(
        &self,
        nonce: &Nonce<Self>,
        aad: &[u8],
        buf: Buf<'_>,
        tag: &Tag<Self>,
    ) -> aead::Result<()>;
}

/// Checks the limits and makes room for the tag before anything is encrypted.
#[inline]
pub fn encrypt_in_place<M: Mode>(
    mode: &M,
    nonce: &Nonce<M>,
    aad: &[u8],
    buffer: &mut dyn Buffer,
) -> aead::Result<()> {
    let (len, tag_len) = (buffer.len(), M::TagSize::USIZE);
    M::LIMITS.check(aad.len(), len)?;
    if let Err(error) = buffer.extend_from_slice(&Tag::<M>::default()) {
        // A buffer may have taken the part that fitted.
        buffer.truncate(len);
        return Err(error);
    }
    let (message, tag) = open_tag_slot(buffer.as_mut(), tag_len, M::TAG_POSITION);
    tag.copy_from_slice(&mode.seal(nonce, aad, message.into()));
    Ok(())
}
