//! RIV and its two-pass form over anyone's parts.

use aead::consts::U16;
use mrae_primitives::cipher::BlockCipherEncrypt;
use mrae_primitives::internal::{Buf, Cpu, Foreign, Soft, SoftBlock, Vector};
use mrae_primitives::{impl_aead, impl_generic, impl_joined_key};

use crate::encryption::{Ctr, NonceBasedEncryption, PlainCtr, RandomIvEncryption};
use crate::prf::Prf;
use crate::riv::{Form, LIMITS, Message, Operation, Parts, both_directions, decrypt_unverified};
use crate::{Nonce, Tag};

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
pub struct Riv<F, E>(Generic<F, UnderNonce<E>>);

impl_generic!(Riv<F, E>);
impl_joined_key!(
    /// The key is that of the PRF, then that of the encryption.
    [F: Prf, E: NonceBasedEncryption] Riv<F, E>, |prf: F, encryption: E| Self::with_encryption(prf, encryption)
);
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
        Self(Generic { prf, encryption: UnderNonce(encryption) })
    }

    decrypt_unverified!();
}

/// The plain SIV composition of any [`Prf`] and any [`RandomIvEncryption`]: the tag is the PRF of all
/// inputs, in RIV's encoding, and is also the IV.
///
/// That is Construction 2.1 of the GCM-SIV paper, and the two-pass form of RIV. It survives a
/// repeated nonce.
///
/// ```
/// use aes::Aes128;
/// use cmac::Cmac;
/// use mrae_riv::aead::Aead;
/// use mrae_riv::{KeyInit, TwoPassSiv};
/// # let [prf_key, cipher_key, nonce] = [[1; 16].into(), [2; 16].into(), [3; 16].into()];
///
/// let siv = TwoPassSiv::new(Cmac::<Aes128>::new(&prf_key), Aes128::new(&cipher_key));
/// let sealed = siv.encrypt(&nonce, &b"message"[..])?;
/// assert_eq!(siv.decrypt(&nonce, &*sealed)?, b"message");
/// # Ok::<(), mrae_riv::Error>(())
/// ```
///
/// Its unverified plaintext would reveal real messages, so it has no method for that:
///
/// ```compile_fail,E0599
/// use {aes::Aes128, cmac::Cmac, mrae_riv::{PlainCtr, TwoPassSiv}};
/// let _ = TwoPassSiv::<Cmac<Aes128>, PlainCtr<Aes128>>::decrypt_unverified;
/// ```
#[derive(Clone)]
pub struct TwoPassSiv<F, E>(Generic<F, UnderIv<E>>);

impl_generic!(TwoPassSiv<F, E>);
impl_joined_key!(
    /// The key is that of the PRF, then that of the encryption.
    [F: Prf, E: RandomIvEncryption] TwoPassSiv<F, E>, |prf: F, encryption: E| Self::with_encryption(prf, encryption)
);
impl_aead!([F: Prf, E: RandomIvEncryption] TwoPassSiv<F, E>, nonce: U16, tag: U16, Postfix, LIMITS);

impl<F: Prf, E: BlockCipherEncrypt<BlockSize = U16>> TwoPassSiv<F, PlainCtr<E>> {
    /// From a PRF and a block cipher with **independent** random keys. The cipher runs in [`PlainCtr`].
    pub fn new(prf: F, cipher: E) -> Self {
        Self::with_encryption(prf, PlainCtr(Foreign(cipher)))
    }
}

impl<F: Prf, E: RandomIvEncryption> TwoPassSiv<F, E> {
    /// From a PRF and an encryption with **independent** random keys.
    pub fn with_encryption(prf: F, encryption: E) -> Self {
        Self(Generic { prf, encryption: UnderIv(encryption) })
    }
}

/// Either kind of encryption, with the form of the mode that is safe over it.
trait Encryption {
    const FORM: Form;

    fn encrypt(&self, iv: &[u8; 16], buf: Buf<'_>);
    fn decrypt(&self, iv: &[u8; 16], buf: Buf<'_>);
}

macro_rules! encryption {
    ($wrapper:ident: $kind:ident => $form:ident) => {
        #[derive(Clone)]
        struct $wrapper<E>(E);

        impl<E: $kind> Encryption for $wrapper<E> {
            const FORM: Form = Form::$form;

            fn encrypt(&self, iv: &[u8; 16], buf: Buf<'_>) {
                self.0.encrypt(iv, buf);
            }

            fn decrypt(&self, iv: &[u8; 16], buf: Buf<'_>) {
                self.0.decrypt(iv, buf);
            }
        }
    };
}
encryption!(UnderNonce: NonceBasedEncryption => Riv);
encryption!(UnderIv: RandomIvEncryption => TwoPass);

#[derive(Clone)]
struct Generic<F, E> {
    prf: F,
    encryption: E,
}

impl<F: Prf, E: Encryption> Generic<F, E> {
    both_directions!();

    fn run(
        &self,
        operation: Operation,
        nonce: &Nonce,
        aad: &[u8],
        buf: Buf<'_>,
        tag: &mut Tag,
    ) -> aead::Result<()> {
        Message::new(Soft::SCALAR, self, nonce, aad).run(operation, buf, tag)
    }
}

impl<F: Prf, E: Encryption> Parts<Soft> for &Generic<F, E> {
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
        Soft::SCALAR.load(&state.output())
    }

    fn encrypt(self, _: Soft, iv: SoftBlock, buf: Buf<'_>) {
        self.encryption.encrypt(&iv.to_bytes(), buf);
    }

    fn form(self) -> Form {
        E::FORM
    }

    fn crypt_into(
        self,
        _: Soft,
        operation: Operation,
        iv: SoftBlock,
        mut buf: Buf<'_>,
        state: &mut F,
    ) {
        match operation {
            Operation::Seal => self.encryption.encrypt(&iv.to_bytes(), buf.reborrow()),
            _ => self.encryption.decrypt(&iv.to_bytes(), buf.reborrow()),
        }
        state.absorb_padded(buf.get_out());
    }
}
