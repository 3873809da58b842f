//! SIV over anyone's block cipher.

use aead::consts::{U0, U16};
use mrae_primitives::cipher::BlockCipherEncrypt;
use mrae_primitives::internal::{Buf, Foreign, Soft};
use mrae_primitives::{impl_aead, impl_generic, impl_joined_key};

use crate::Tag;
use crate::fields::{FieldsError, field_methods};
use crate::s2v::Subkeys;
use crate::siv::{Keys, LIMITS, both_directions};

/// The mode of RFC 5297 over any block cipher with 16-byte blocks: no nonce, and a 16-byte tag in
/// front. For a nonce, add it as the last field.
///
/// ```
/// use mrae_siv::{KeyInit, Siv};
///
/// let cipher = Siv::<aes::Aes192>::new_from_slice(&Vec::from_iter(0..48)).unwrap();
/// let sealed = cipher.encrypt_fields(&[b"header", b"a nonce"], b"message")?;
/// assert_eq!(cipher.decrypt_fields(&[b"header", b"a nonce"], &sealed)?, b"message");
/// # Ok::<(), mrae_siv::FieldsError>(())
/// ```
#[derive(Clone)]
pub struct Siv<C>(Generic<C>);

impl_generic!(Siv<C>);
impl_joined_key!(
    /// The key is that of the MAC, then that of counter mode, as in the RFC.
    [C: BlockCipherEncrypt<BlockSize = U16>] Siv<C>, |mac: C, stream: C| Self::from_ciphers(mac, stream)
);
impl_aead!([C: BlockCipherEncrypt<BlockSize = U16>] Siv<C>, nonce: U0, tag: U16, Prefix, LIMITS);

impl<C: BlockCipherEncrypt<BlockSize = U16>> Siv<C> {
    /// From the ciphers of the MAC and of counter mode, which need independent random keys.
    pub fn from_ciphers(mac: C, stream: C) -> Self {
        let (mac, stream) = (Foreign(mac), Foreign(stream));
        Self(Generic(Keys { subkeys: Subkeys::new(Soft::SCALAR, &mac), mac, stream }))
    }

    field_methods!();
}

#[derive(Clone)]
struct Generic<C>(Keys<Foreign<C>>);

impl<C: BlockCipherEncrypt<BlockSize = U16>> Generic<C> {
    fn encrypt_body_with_fields(&self, fields: &[&[u8]], buf: Buf<'_>) -> Tag {
        self.0.encrypt_body(Soft::SCALAR, fields, buf)
    }

    fn decrypt_body_with_fields(
        &self,
        fields: &[&[u8]],
        buf: Buf<'_>,
        tag: &Tag,
    ) -> aead::Result<()> {
        self.0.decrypt_body(Soft::SCALAR, fields, buf, tag)
    }

    both_directions!();
}
