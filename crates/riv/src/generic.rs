//! RIV over anyone's parts.

use aead::consts::U16;
use aead::inout::InOutBuf;
use digest::Mac;
use mrae_primitives::cipher::BlockCipherEncrypt;
use mrae_primitives::internal::{BlockCipher, Buf, Cpu, Foreign, Soft, SoftBlock, Vector, Xor};
use mrae_primitives::universal_hash::UniversalHash;
use mrae_primitives::{impl_aead, impl_generic};

use crate::riv::{Form, LIMITS, Message, Operation, Parts, decrypt_unverified, seal_and_open};
use crate::{Nonce, Tag};

/// A keyed pseudorandom function on whole blocks. Any [`Mac`] with a 16-byte tag is accepted; it
/// must be pseudorandom, as CMAC is and Poly1305 is not.
pub trait Prf: Clone {
    /// Absorbs `data`, then the fewest zeros that make a multiple of 16 bytes.
    fn absorb_padded(&mut self, data: &[u8]);

    /// The function's value on all that was absorbed.
    fn output(self) -> [u8; 16];
}

impl<M: Mac<OutputSize = U16> + Clone> Prf for M {
    fn absorb_padded(&mut self, data: &[u8]) {
        self.update(data);
        self.update(&[0; 16][..data.len().wrapping_neg() % 16]);
    }

    fn output(self) -> [u8; 16] {
        self.finalize().into_bytes().into()
    }
}

/// The PRF that encrypts a universal hash, as the named types do with CLHASH and AES.
#[derive(Clone)]
pub struct HashThenEncrypt<H, E> {
    hash: H,
    cipher: E,
}

impl_generic!(HashThenEncrypt<H, E>);

impl<H, E> HashThenEncrypt<H, E> {
    /// From parts with independent random keys. The hash must not have absorbed anything.
    pub fn new(hash: H, cipher: E) -> Self {
        Self { hash, cipher }
    }
}

impl<H, E> Prf for HashThenEncrypt<H, E>
where
    H: UniversalHash<BlockSize = U16> + Clone,
    E: BlockCipherEncrypt<BlockSize = U16> + Clone,
{
    fn absorb_padded(&mut self, data: &[u8]) {
        self.hash.update_padded(data);
    }

    fn output(self) -> [u8; 16] {
        let mut block = self.hash.finalize();
        self.cipher.encrypt_block(&mut block);
        block.into()
    }
}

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
pub struct Ctr<E>(Foreign<E>);

impl_generic!(Ctr<E>);

impl<E: BlockCipherEncrypt<BlockSize = U16>> NonceBasedEncryption for Ctr<E> {
    fn encrypt(&self, nonce: &[u8; 16], buffer: InOutBuf<'_, '_, u8>) {
        self.0.ctr::<Xor>(Soft, self.0.encrypt(Soft.load(nonce)), buffer);
    }

    fn decrypt(&self, nonce: &[u8; 16], buffer: InOutBuf<'_, '_, u8>) {
        self.encrypt(nonce, buffer);
    }
}

/// RIV over any [`Prf`] and any [`NonceBasedEncryption`].
///
/// ```
/// use aes::Aes128;
/// use cmac::Cmac;
/// use mrae_riv::aead::Aead;
/// use mrae_riv::{KeyInit, Riv};
/// # let [prf_key, cipher_key, nonce] = [[1; 16].into(), [2; 16].into(), [3; 16].into()];
///
/// let riv = Riv::new(Cmac::<Aes128>::new(&prf_key), Aes128::new(&cipher_key));
/// let sealed = riv.encrypt(&nonce, &b"message"[..])?;
/// assert_eq!(riv.decrypt(&nonce, &*sealed)?, b"message");
/// # Ok::<(), mrae_riv::Error>(())
/// ```
#[derive(Clone)]
pub struct Riv<F, E>(Generic<F, E>);

impl_generic!(Riv<F, E>);
impl_aead!([F: Prf, E: NonceBasedEncryption] Riv<F, E>, nonce: U16, tag: U16, Postfix, LIMITS);

impl<F: Prf, E: BlockCipherEncrypt<BlockSize = U16>> Riv<F, Ctr<E>> {
    /// From a PRF and a block cipher with independent random keys. The cipher runs in [`Ctr`].
    pub fn new(prf: F, cipher: E) -> Self {
        Self::with_encryption(prf, Ctr(Foreign(cipher)))
    }
}

impl<F: Prf, E: NonceBasedEncryption> Riv<F, E> {
    /// From a PRF and an encryption with independent random keys.
    pub fn with_encryption(prf: F, encryption: E) -> Self {
        Self(Generic { prf, encryption })
    }

    decrypt_unverified!();
}

#[derive(Clone)]
struct Generic<F, E> {
    prf: F,
    encryption: E,
}

impl<F: Prf, E: NonceBasedEncryption> Generic<F, E> {
    seal_and_open!();

    fn run(
        &self,
        operation: Operation,
        nonce: &Nonce,
        aad: &[u8],
        buf: Buf<'_>,
        tag: &mut Tag,
    ) -> aead::Result<()> {
        Message::new(Soft, self, nonce, aad).run(operation, buf, tag)
    }
}

impl<F: Prf, E: NonceBasedEncryption> Parts<Soft> for &Generic<F, E> {
    type State = F;

    fn start(self, _: Soft) -> F {
        self.prf.clone()
    }

    fn update(state: &mut F, data: &[u8]) {
        state.absorb_padded(data);
    }

    fn absorb_block(state: &mut F, block: SoftBlock) {
        state.absorb_padded(&block.to_bytes());
    }

    fn finish(self, state: F) -> SoftBlock {
        Soft.load(&state.output())
    }

    fn encrypt(self, iv: SoftBlock, buf: Buf<'_>) {
        self.encryption.encrypt(&iv.to_bytes(), buf);
    }

    fn form(self) -> Form {
        Form::Riv
    }

    fn crypt_into(self, operation: Operation, iv: SoftBlock, mut buf: Buf<'_>, state: &mut F) {
        match operation {
            Operation::Seal => self.encryption.encrypt(&iv.to_bytes(), buf.reborrow()),
            _ => self.encryption.decrypt(&iv.to_bytes(), buf.reborrow()),
        }
        state.absorb_padded(buf.get_out());
    }
}
