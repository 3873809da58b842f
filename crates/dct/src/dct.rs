//! DCT over any hash, permutation and encryption.

use core::marker::PhantomData;

use aead::array::{Array, ArraySize};
use aead::consts::*;
use mrae_primitives::cipher::{BlockCipherDecrypt, BlockCipherEncrypt};
use mrae_primitives::internal::{Buf, Limits, Secret, TweakCounter, equal, release_or_restore};

use crate::DoubleBlock;

/// The size of the tag: a `typenum` integer from `U16` to `U32`. The shortest message has 32 bytes
/// less this.
///
/// ```compile_fail,E0277
/// fn stretch<T: mrae_dct::Stretch>() {}
/// stretch::<mrae_dct::aead::consts::U15>();
/// ```
///
/// ```compile_fail,E0277
/// fn stretch<T: mrae_dct::Stretch>() {}
/// stretch::<mrae_dct::aead::consts::U33>();
/// ```
pub trait Stretch: ArraySize + private::Private {}

mod private {
    pub trait Private {}
}

macro_rules! stretches {
    ($($size:ty)+) => {$(
        impl private::Private for $size {}
        impl Stretch for $size {}
    )+};
}
stretches!(U16 U17 U18 U19 U20 U21 U22 U23 U24 U25 U26 U27 U28 U29 U30 U31 U32);

pub(crate) const fn limits<T: Stretch>() -> Limits {
    Limits { min_message: 32 - T::U64, ..Limits::up_to(1 << 43) }
}

/// The keystream that `C_L` selects.
#[inline(always)]
pub(crate) fn counter(iv: &DoubleBlock) -> TweakCounter<16> {
    let tweak = (u128::from_le_bytes(core::array::from_fn(|i| iv[16 + i])) | 0x80).to_le_bytes();
    TweakCounter { tweak: [tweak; 2], block: core::array::from_fn(|i| iv[i]), first: 0 }
}

/// The two passes over all of the message but its first bytes.
pub(crate) trait Passes {
    fn hash(&self, aad: &[u8], message: &[u8]) -> DoubleBlock;
    fn encrypt(&self, iv: &DoubleBlock, buf: Buf<'_>);
    /// Decrypts, and gives the hash of the result.
    fn decrypt_and_hash(&self, iv: &DoubleBlock, aad: &[u8], buf: Buf<'_>) -> DoubleBlock;
}

#[derive(Clone)]
pub(crate) struct Core<B, P, T> {
    passes: B,
    permutation: P,
    stretch: PhantomData<T>,
}

impl<B, P, T> Core<B, P, T> {
    pub(crate) fn new(passes: B, permutation: P) -> Self {
        Self { passes, permutation, stretch: PhantomData }
    }
}

fn xor(mut a: DoubleBlock, b: &DoubleBlock) -> DoubleBlock {
    for i in 0..32 {
        a[i] ^= b[i];
    }
    a
}

impl<B: Passes, P: BlockCipherEncrypt<BlockSize = U32> + BlockCipherDecrypt, T: Stretch>
    Core<B, P, T>
{
    pub(crate) fn encrypt_body(&self, _: &Array<u8, U0>, aad: &[u8], buf: Buf<'_>) -> Array<u8, T> {
        let (mut head, rest) = buf.split_at(32 - T::USIZE);
        let mut left = [0; 32];
        left[T::USIZE..].copy_from_slice(head.get_in());
        left = xor(left, &Secret(self.passes.hash(aad, rest.get_in())));
        self.permutation.encrypt_block((&mut left).into());
        self.passes.encrypt(&left, rest);
        head.get_out().copy_from_slice(&left[T::USIZE..]);
        Array::from_fn(|i| left[i])
    }

    pub(crate) fn decrypt_body(
        &self,
        _: &Array<u8, U0>,
        aad: &[u8],
        mut buf: Buf<'_>,
        tag: &Array<u8, T>,
    ) -> aead::Result<()> {
        let split = 32 - T::USIZE;
        let mut iv = [0; 32];
        iv[..T::USIZE].copy_from_slice(tag);
        iv[T::USIZE..].copy_from_slice(&buf.get_in()[..split]);

        // After a failure this would give away the hash key, so none of it reaches the buffer
        // before the check.
        let mut left = Secret(iv);
        self.permutation.decrypt_block((&mut *left).into());
        let hash = Secret(self.passes.decrypt_and_hash(&iv, aad, buf.reborrow().split_at(split).1));
        *left = xor(*left, &hash);

        let redundancy = Array::<u8, U32>::from_fn(|i| if i < T::USIZE { left[i] } else { 0 });
        let valid = equal(&redundancy, &Array::default());
        release_or_restore(valid, buf.reborrow(), |buf| {
            self.passes.encrypt(&iv, buf.split_at(split).1)
        })?;
        buf.get_out()[..split].copy_from_slice(&left[T::USIZE..]);
        Ok(())
    }
}
