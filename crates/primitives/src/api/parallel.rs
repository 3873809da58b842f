//! Tweakable ciphers that take many tweaks and blocks at once.

use cipher::array::Array;
use cipher::consts::U16;
use cipher::tweak::{Tweak, TweakBlockCipherEncrypt, TweakSizeUser};

use crate::{impl_generic, impl_joined_key};

/// A tweakable cipher that is quicker on many blocks than on one at a time.
///
/// The generic modes use it once the cipher is wrapped in [`Parallel`].
pub trait ParallelTweakEncrypt: TweakBlockCipherEncrypt<BlockSize = U16> {
    /// Encrypts each block under the tweak at the same position, as `encrypt_block` would.
    ///
    /// # Panics
    ///
    /// It may, if the slices differ in length.
    fn encrypt_each_block(&self, tweaks: &[Tweak<Self>], blocks: &mut [Array<u8, U16>]);
}

/// Makes generic ZMAC, ZAE or DCT call a cipher through [`ParallelTweakEncrypt`], with up to 128
/// blocks at once. The bytes are the same as without it.
///
/// ```
/// use mrae_primitives::cipher::KeyInit;
/// use mrae_primitives::{Parallel, Skinny256};
///
/// // For `Zmac::new`, `Zae::new` or `Ctrt::new`.
/// let cipher = Parallel(Skinny256::new(&[7; 16].into()));
/// ```
#[derive(Clone)]
pub struct Parallel<T>(pub T);

impl_generic!(Parallel<T>);
impl_joined_key!([T] Parallel<T>, |cipher: T| Self(cipher));

impl<T: TweakSizeUser> TweakSizeUser for Parallel<T> {
    type TweakSize = T::TweakSize;
}

/// What generic ZMAC, ZAE and DCT run on: any [`TweakBlockCipherEncrypt`] with 16-byte blocks, or
/// one that is wrapped in [`Parallel`]. It cannot be implemented in any other way.
pub trait TweakableCipher: TweakSizeUser + sealed::Encrypts {}

impl<T: TweakBlockCipherEncrypt<BlockSize = U16>> TweakableCipher for T {}
impl<T: ParallelTweakEncrypt> TweakableCipher for Parallel<T> {}

pub(super) mod sealed {
    use super::*;

    pub trait Encrypts: TweakSizeUser {
        const IS_PARALLEL: bool;

        fn encrypt_all(cipher: &Self, tweaks: &[Tweak<Self>], blocks: &mut [Array<u8, U16>]);
    }

    impl<T: TweakBlockCipherEncrypt<BlockSize = U16>> Encrypts for T {
        const IS_PARALLEL: bool = false;

        fn encrypt_all(cipher: &T, tweaks: &[Tweak<T>], blocks: &mut [Array<u8, U16>]) {
            tweaks.iter().zip(blocks).for_each(|(tweak, block)| cipher.encrypt_block(tweak, block));
        }
    }

    impl<T: ParallelTweakEncrypt> Encrypts for Parallel<T> {
        const IS_PARALLEL: bool = true;

        fn encrypt_all(cipher: &Self, tweaks: &[Tweak<T>], blocks: &mut [Array<u8, U16>]) {
            cipher.0.encrypt_each_block(tweaks, blocks);
        }
    }
}
