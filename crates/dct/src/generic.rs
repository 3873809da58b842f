//! DCT over anyone's parts.

use aead::consts::{U0, U16, U32};
use aead::inout::InOutBuf;
use mrae_primitives::cipher::{BlockCipherDecrypt, BlockCipherEncrypt};
use mrae_primitives::internal::{Buf, Foreign, Tweakable};
use mrae_primitives::{
    Brw, TweakableCipher, impl_aead, impl_generic, impl_joined_key, impl_opaque_debug,
};

use crate::DoubleBlock;
use crate::dct::{Core, Passes, Stretch, counter, limits};

/// A keyed hash of two strings to 32 bytes.
///
/// It must be XOR-universal over pairs of **any** lengths, and stay so when cut to the stretch.
pub trait PairHash {
    /// The hash of the associated data and the part of the message that is not permuted.
    fn hash(&self, associated_data: &[u8], message: &[u8]) -> [u8; 32];
}

impl PairHash for Brw {
    fn hash(&self, associated_data: &[u8], message: &[u8]) -> [u8; 32] {
        Brw::hash(self, associated_data, message)
    }
}

/// A keyed, length-preserving encryption that is secure under random 32-byte IVs.
pub trait IvBasedEncryption {
    /// Encrypts `buffer`.
    fn encrypt(&self, iv: &[u8; 32], buffer: InOutBuf<'_, '_, u8>);

    /// The inverse of [`Self::encrypt`].
    fn decrypt(&self, iv: &[u8; 32], buffer: InOutBuf<'_, '_, u8>);
}

/// Counter in tweak, over any cipher with 16-byte blocks and tweaks.
///
/// It takes one block at a time, unless the cipher is wrapped in [`Parallel`](mrae_primitives::Parallel).
#[derive(Clone)]
pub struct Ctrt<T>(Foreign<T>);

impl_generic!(Ctrt<T>);
impl_joined_key!([T] Ctrt<T>, |cipher: T| Self(Foreign(cipher)));

impl<T: TweakableCipher<TweakSize = U16>> Ctrt<T> {
    /// From a keyed cipher.
    pub fn new(cipher: T) -> Self {
        Self(Foreign(cipher))
    }
}

impl<T: TweakableCipher<TweakSize = U16>> IvBasedEncryption for Ctrt<T> {
    fn encrypt(&self, iv: &[u8; 32], buffer: InOutBuf<'_, '_, u8>) {
        const { assert!(Foreign::<T>::FITS_REGISTERS, "the cipher must have 16-byte blocks") };
        self.0.apply_keystream(&counter(iv), buffer);
    }

    fn decrypt(&self, iv: &[u8; 32], buffer: InOutBuf<'_, '_, u8>) {
        self.encrypt(iv, buffer);
    }
}

impl<H: PairHash, E: IvBasedEncryption> Passes for (H, E) {
    fn hash(&self, aad: &[u8], message: &[u8]) -> DoubleBlock {
        self.0.hash(aad, message)
    }

    fn encrypt(&self, iv: &DoubleBlock, buf: Buf<'_>) {
        self.1.encrypt(iv, buf);
    }

    fn decrypt_and_hash(&self, iv: &DoubleBlock, aad: &[u8], mut buf: Buf<'_>) -> DoubleBlock {
        self.1.decrypt(iv, buf.reborrow());
        self.0.hash(aad, buf.get_out())
    }
}

/// DCT over any hash `H`, cipher `P` with 32-byte blocks, and encryption `E`, with a tag of `T`
/// bytes. A message must have at least 32 − `T` bytes.
///
/// ```
/// use mrae_dct::aead::{Aead, consts::U24};
/// use mrae_dct::{Ctrt, GenericDct, KeyInit};
/// use mrae_primitives::{Brw, Simpira, Skinny256};
/// # let (k1, k2, k3) = ([1; 32].into(), [2; 16].into(), [3; 16].into());
///
/// let stream = Ctrt::new(Skinny256::new(&k3));
/// let dct = GenericDct::<_, _, _, U24>::new(Brw::new(&k1), Simpira::new(&k2), stream);
/// assert_eq!(dct.encrypt(&[].into(), &b"8 bytes."[..])?.len(), 32);
/// # Ok::<(), mrae_dct::Error>(())
/// ```
#[derive(Clone)]
pub struct GenericDct<H, P, E, T>(Core<(H, E), P, T>);

impl<H, P, E, T> GenericDct<H, P, E, T>
where
    H: PairHash,
    P: BlockCipherEncrypt<BlockSize = U32> + BlockCipherDecrypt,
    E: IvBasedEncryption,
    T: Stretch,
{
    /// From parts with independent random keys.
    pub fn new(hash: H, permutation: P, encryption: E) -> Self {
        Self(Core::new((hash, encryption), permutation))
    }
}

impl_opaque_debug!(GenericDct<H, P, E, T>);
impl_joined_key!(
    /// The key is those of the hash, the permutation and the encryption, in that order.
    [H, P, E, T] GenericDct<H, P, E, T>,
    |hash: H, permutation: P, encryption: E| Self(Core::new((hash, encryption), permutation))
);
impl_aead!(
    [H: PairHash, P: BlockCipherEncrypt<BlockSize = U32> + BlockCipherDecrypt, E: IvBasedEncryption, T: Stretch]
    GenericDct<H, P, E, T>, nonce: U0, tag: T, Prefix, limits::<T>()
);

#[cfg(feature = "zeroize")]
const _: () = {
    use mrae_primitives::internal::zeroize::ZeroizeOnDrop;

    impl<H: ZeroizeOnDrop, P: ZeroizeOnDrop, E: ZeroizeOnDrop, T> ZeroizeOnDrop
        for GenericDct<H, P, E, T>
    {
    }
};
