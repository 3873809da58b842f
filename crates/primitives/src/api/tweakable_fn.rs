//! A function as a tweakable cipher.

use core::marker::PhantomData;

use cipher::array::{Array, ArraySize};
use cipher::consts::U16;
use cipher::tweak::{
    TweakBlockCipherDecBackend, TweakBlockCipherEncBackend, TweakBlockCipherEncClosure,
    TweakBlockCipherEncrypt, TweakSizeUser,
};
use cipher::{BlockSizeUser, InOut};

/// Gives the traits of a tweakable cipher to a function that encrypts a block under a tweak.
///
/// The function owns the key, and must wipe it. It must be secure under chosen tweaks, and constant
/// time in them, since they are secret. An ordinary cipher with part of its key as the tweak is neither.
///
/// ```
/// use mrae_primitives::TweakableFn;
/// use mrae_primitives::cipher::{Array, BlockCipherEncrypt, consts::U16};
/// use threefish::Threefish256;
/// # let key = [7; 32];
///
/// // For `Zmac::new` or `Zae::new`.
/// let cipher = TweakableFn::new(move |tweak: &Array<u8, U16>, block| {
///     Threefish256::new_with_tweak(&key, &tweak.0).encrypt_block(block)
/// });
/// ```
#[derive(Clone)]
pub struct TweakableFn<F, TweakSize, BlockSize>(F, PhantomData<(TweakSize, BlockSize)>);

crate::impl_opaque_debug!(TweakableFn<F, TweakSize, BlockSize>);

impl<F: Fn(&Array<u8, T>, &mut Array<u8, B>), T: ArraySize, B: ArraySize> TweakableFn<F, T, B> {
    /// From a function of the tweak and the block.
    pub fn new(encrypt: F) -> Self {
        Self(encrypt, PhantomData)
    }
}

impl<F, T, B: ArraySize> BlockSizeUser for TweakableFn<F, T, B> {
    type BlockSize = B;
}

impl<F, T: ArraySize, B> TweakSizeUser for TweakableFn<F, T, B> {
    type TweakSize = T;
}

impl<F, T: ArraySize, B: ArraySize> TweakBlockCipherEncBackend for TweakableFn<F, T, B>
where
    F: Fn(&Array<u8, T>, &mut Array<u8, B>),
{
    fn encrypt_block_inout(&self, tweak: &Array<u8, T>, mut block: InOut<'_, '_, Array<u8, B>>) {
        *block.get_out() = block.clone_in();
        self.0(tweak, block.get_out());
    }
}

impl<F, T: ArraySize, B: ArraySize> TweakBlockCipherEncrypt for TweakableFn<F, T, B>
where
    F: Fn(&Array<u8, T>, &mut Array<u8, B>),
{
    fn encrypt_with_backend(
        &self,
        f: impl TweakBlockCipherEncClosure<BlockSize = B, TweakSize = T>,
    ) {
        f.call(self);
    }
}

/// A function that decrypts.
pub(crate) struct Inverse<F, T>(pub(crate) TweakableFn<F, T, U16>);

impl<F, T> BlockSizeUser for Inverse<F, T> {
    type BlockSize = U16;
}

impl<F, T: ArraySize> TweakSizeUser for Inverse<F, T> {
    type TweakSize = T;
}

impl<F: Fn(&Array<u8, T>, &mut Array<u8, U16>), T: ArraySize> TweakBlockCipherDecBackend
    for Inverse<F, T>
{
    fn decrypt_block_inout(&self, tweak: &Array<u8, T>, block: InOut<'_, '_, Array<u8, U16>>) {
        self.0.0(tweak, block.into_out_with_copied_in());
    }
}
