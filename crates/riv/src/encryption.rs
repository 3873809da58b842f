//! The two kinds of encryption that the generic modes take.

use aead::consts::U16;
use aead::inout::InOutBuf;
use mrae_primitives::cipher::BlockCipherEncrypt;
use mrae_primitives::internal::{BlockCipher, Cpu, Foreign, Soft, Xor};
use mrae_primitives::{impl_generic, impl_joined_key};

/// A keyed, length-preserving encryption that is secure under any **distinct** nonces, even ones
/// that an attacker chooses.
///
/// Counter mode started at the nonce is not one: nearby nonces give shifted keystreams, so
/// released plaintext would reveal real messages. Use [`Ctr`].
pub trait NonceBasedEncryption {
    /// Encrypts `buffer`.
    fn encrypt(&self, nonce: &[u8; 16], buffer: InOutBuf<'_, '_, u8>);

    /// The inverse of [`Self::encrypt`].
    fn decrypt(&self, nonce: &[u8; 16], buffer: InOutBuf<'_, '_, u8>);
}

/// Counter mode that enciphers its nonce before it starts to count.
#[derive(Clone)]
pub struct Ctr<E>(pub(crate) Foreign<E>);

impl_generic!(Ctr<E>);
impl_joined_key!([E] Ctr<E>, |cipher: E| Self(Foreign(cipher)));

impl<E: BlockCipherEncrypt<BlockSize = U16>> NonceBasedEncryption for Ctr<E> {
    fn encrypt(&self, nonce: &[u8; 16], buffer: InOutBuf<'_, '_, u8>) {
        self.0.ctr::<Xor>(Soft::SCALAR, self.0.encrypt(Soft::SCALAR.load(nonce)), buffer);
    }

    fn decrypt(&self, nonce: &[u8; 16], buffer: InOutBuf<'_, '_, u8>) {
        self.encrypt(nonce, buffer);
    }
}

/// A keyed, length-preserving encryption that is secure only under IVs that are **random**.
///
/// That is less than [`NonceBasedEncryption`] asks. It suffices for [`TwoPassSiv`](crate::TwoPassSiv),
/// where an attacker never sees what an IV of their choosing decrypts to.
pub trait RandomIvEncryption {
    /// Encrypts `buffer`.
    fn encrypt(&self, iv: &[u8; 16], buffer: InOutBuf<'_, '_, u8>);

    /// The inverse of [`Self::encrypt`].
    fn decrypt(&self, iv: &[u8; 16], buffer: InOutBuf<'_, '_, u8>);
}

/// Counter mode that starts at its IV, and XORs a little-endian count into it.
///
/// RIV over it would reveal messages, so it is not a [`NonceBasedEncryption`]:
///
/// ```compile_fail,E0277
/// fn for_riv<E: mrae_riv::NonceBasedEncryption>() {}
/// for_riv::<mrae_riv::PlainCtr<aes::Aes128>>();
/// ```
///
/// ```
/// fn for_riv<E: mrae_riv::NonceBasedEncryption>() {}
/// for_riv::<mrae_riv::Ctr<aes::Aes128>>();
/// ```
#[derive(Clone)]
pub struct PlainCtr<E>(pub(crate) Foreign<E>);

impl_generic!(PlainCtr<E>);
impl_joined_key!([E] PlainCtr<E>, |cipher: E| Self(Foreign(cipher)));

impl<E: BlockCipherEncrypt<BlockSize = U16>> RandomIvEncryption for PlainCtr<E> {
    fn encrypt(&self, iv: &[u8; 16], buffer: InOutBuf<'_, '_, u8>) {
        self.0.ctr::<Xor>(Soft::SCALAR, Soft::SCALAR.load(iv), buffer);
    }

    fn decrypt(&self, iv: &[u8; 16], buffer: InOutBuf<'_, '_, u8>) {
        self.encrypt(iv, buffer);
    }
}
