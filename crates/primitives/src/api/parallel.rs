//! Tweakable ciphers that take many tweaks and blocks at once.

use cipher::array::{Array, ArraySize};
use cipher::consts::{U16, U32, U64, U128};
use cipher::tweak::{Tweak, TweakBlockCipherEncrypt, TweakSizeUser};
use cipher::{Block, BlockSizeUser};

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

impl<T: BlockSizeUser> BlockSizeUser for Parallel<T> {
    type BlockSize = T::BlockSize;
}

impl<T: TweakSizeUser> TweakSizeUser for Parallel<T> {
    type TweakSize = T::TweakSize;
}

/// What generic ZMAC, ZAE and DCT run on: any [`TweakBlockCipherEncrypt`] with blocks of 16, 32 or 64
/// bytes, or one that is wrapped in [`Parallel`]. It cannot be implemented in any other way.
pub trait TweakableCipher: private::Encrypts<BlockSize: FieldSize> {}

impl<T: TweakBlockCipherEncrypt<BlockSize: FieldSize>> TweakableCipher for T {}
impl<T: ParallelTweakEncrypt> TweakableCipher for Parallel<T> {}

/// A block size for which ZMAC has a field.
pub trait FieldSize: ArraySize {
    /// The field's polynomial, without its highest term.
    const LOW_TERMS: u64;
    /// The size of two blocks.
    type Twice: ArraySize;
}

macro_rules! field_sizes {
    ($($size:ty, $twice:ty, $low_terms:literal;)+) => {$(
        impl FieldSize for $size {
            const LOW_TERMS: u64 = $low_terms;
            type Twice = $twice;
        }
    )+};
}
field_sizes! { U16, U32, 0x87; U32, U64, 0x425; U64, U128, 0x125; }

pub(super) mod private {
    use super::*;

    pub trait Encrypts: BlockSizeUser + TweakSizeUser {
        const IS_PARALLEL: bool;

        fn encrypt_all(cipher: &Self, tweaks: &[Tweak<Self>], blocks: &mut [Block<Self>]);
    }

    impl<T: TweakBlockCipherEncrypt> Encrypts for T {
        const IS_PARALLEL: bool = false;

        fn encrypt_all(cipher: &T, tweaks: &[Tweak<T>], blocks: &mut [Block<T>]) {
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
