//! What a mode implements, in return for the RustCrypto traits.

use aead::array::typenum::Unsigned;
use aead::{AeadCore, Buffer, Key, KeySizeUser, Nonce, Tag};

use crate::contract::limits::Limits;
use crate::contract::tag_position::{move_message_to_start, move_tag_into_place, split_tag_mut};
use crate::cpu::{Backend, LazyBuf};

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
    fn encrypt_body(&self, nonce: &Nonce<Self>, aad: &[u8], buf: &mut LazyBuf<'_>) -> Tag<Self>;

    /// Decrypts `buf`, and ends with `release_or_restore`.
    fn decrypt_body(
        &self,
        nonce: &Nonce<Self>,
        aad: &[u8],
        buf: &mut LazyBuf<'_>,
        tag: &Tag<Self>,
    ) -> aead::Result<()>;
}

/// Encrypts before it appends the tag, since a buffer that grows leaves its old content in freed
/// memory. A buffer that cannot grow gets its message back.
#[inline]
pub fn encrypt_in_place<M: Mode>(
    mode: &M,
    nonce: &Nonce<M>,
    aad: &[u8],
    buffer: &mut dyn Buffer,
) -> aead::Result<()> {
    let len = buffer.len();
    M::LIMITS.check(aad.len(), len)?;
    let tag = mode.encrypt_body(nonce, aad, &mut buffer.as_mut().into());
    if let Err(error) = buffer.extend_from_slice(&tag) {
        // A buffer may have taken the part that fitted.
        buffer.truncate(len);
        return mode.decrypt_body(nonce, aad, &mut buffer.as_mut().into(), &tag).and(Err(error));
    }
    move_tag_into_place(buffer.as_mut(), &tag, M::TAG_POSITION);
    Ok(())
}

/// As the provided method of `AeadInOut`, but it leaves no plaintext beyond the buffer's new end.
#[inline]
pub fn decrypt_in_place<M: Mode>(
    mode: &M,
    nonce: &Nonce<M>,
    aad: &[u8],
    buffer: &mut dyn Buffer,
) -> aead::Result<()> {
    let tag_len = M::TagSize::USIZE;
    let len = buffer.len().checked_sub(tag_len).ok_or(aead::Error)?;
    M::LIMITS.check(aad.len(), len)?;
    let (body, tag) = split_tag_mut(buffer.as_mut(), tag_len, M::TAG_POSITION);
    let tag = (&*tag).try_into().map_err(|_| aead::Error)?;
    mode.decrypt_body(nonce, aad, &mut body.into(), tag)?;
    move_message_to_start(buffer.as_mut(), tag_len, M::TAG_POSITION);
    buffer.truncate(len);
    Ok(())
}
