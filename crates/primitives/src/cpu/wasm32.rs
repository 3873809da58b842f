//! WebAssembly with `simd128`, which has neither AES nor carry-less multiplication.

use core::arch::wasm32::*;
use core::ops::{BitAnd, BitOr, BitXor};

use super::dispatch::{Candidate, tokens, vector_tokens};
use super::{ByteTables, Cpu, Double, NibbleMap, Soft, Vector, WordCpu, Words};
use crate::base::Block;

tokens!($ with_aes, AesToken from aes_token: Soft);
tokens!($ with_narrow_aes, NarrowAesToken from narrow_aes_token: Soft);
tokens!($ with_words, WordToken from word_token: Simd128, Soft);
vector_tokens!($ Simd128);

pub(super) const BACKENDS: &[Candidate<AesToken, WordToken>] = &[("simd128", || {
    let soft = Soft { vectors: Some(VectorToken::Simd128(Simd128(()))) };
    Some((AesToken::Soft(soft), WordToken::Simd128(Simd128(()))))
})];

#[cfg_attr(optimised, inline(always))]
pub(super) fn narrow(AesToken::Soft(cpu): AesToken) -> NarrowAesToken {
    NarrowAesToken::Soft(cpu)
}

/// Blocks in the widest integer register.
pub const WIDEST: usize = 1;

/// Plain 64-bit words rotate in one instruction, and these vectors do not.
pub(super) fn quick_vector_adds() -> bool {
    false
}

/// Proof of `simd128`, which this module is compiled only with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Simd128(());

impl crate::cpu::vector::Sealed for Simd128 {}

impl Cpu for Simd128 {
    type One = V128;

    #[inline(never)]
    fn with_features<R>(self, kernel: impl FnOnce() -> R) -> R {
        kernel()
    }
}

impl WordCpu for Simd128 {
    type Bits = V128;
    type Word = Words<V128>;
    type FourWords = Double<V128>;
}

/// A register.
#[derive(Clone, Copy, Debug)]
pub struct V128(v128);

/// Methods that are an expression of intrinsics on the registers `a` and `b`.
macro_rules! simd {
    ($($name:ident($a:ident $(, $b:ident)? $(; $arg:ident: $type:ty)?) = $value:expr;)+) => {$(
        #[cfg_attr(optimised, inline(always))]
        fn $name(self $(, Self($b): Self)? $(, $arg: $type)?) -> Self {
            let $a = self.0;
            Self($value)
        }
    )+};
}

impl BitXor for V128 {
    type Output = Self;
    simd! { bitxor(a, b) = v128_xor(a, b); }
}

impl BitAnd for V128 {
    type Output = Self;
    simd! { bitand(a, b) = v128_and(a, b); }
}

impl BitOr for V128 {
    type Output = Self;
    simd! { bitor(a, b) = v128_or(a, b); }
}

impl ByteTables<Simd128> for V128 {
    simd! {
        look_up(a, b) = u8x16_swizzle(a, b);
        drop_first_byte(a, b) = u8x16_shuffle::<1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16>(a, b);
    }
}

impl Vector<Simd128> for V128 {
    const BLOCKS: usize = 1;

    simd! {
        add32(a, b) = u32x4_add(a, b);
        add64(a, b) = u64x2_add(a, b);
        sub64(a, b) = u64x2_sub(a, b);
        shl64(a; bits: u32) = u64x2_shl(a, bits);
        shr64(a; bits: u32) = u64x2_shr(a, bits);
        shl32(a; bits: u32) = u32x4_shl(a, bits);
        shr32(a; bits: u32) = u32x4_shr(a, bits);
        sign32(a) = i32x4_shr(a, 31);
        zip_low(a, b) = u64x2_shuffle::<0, 2>(a, b);
        zip_high(a, b) = u64x2_shuffle::<1, 3>(a, b);
        swap64(a) = u64x2_shuffle::<1, 0>(a, a);
        shuffle(a; order: &Block) = u8x16_swizzle(a, Simd128(()).load(order).0);
        lane(a; _i: usize) = a;
    }

    #[cfg_attr(optimised, inline(always))]
    fn cpu(self) -> Simd128 {
        Simd128(())
    }

    #[cfg_attr(optimised, inline(always))]
    fn load(_: Simd128, bytes: &[u8]) -> Self {
        // SAFETY: the slice has the register's size, and the instruction needs no alignment.
        Self(unsafe { v128_load(bytes[..16].as_ptr().cast()) })
    }

    #[cfg_attr(optimised, inline(always))]
    fn store(self, bytes: &mut [u8]) {
        // SAFETY: the slice has the register's size, and the instruction needs no alignment.
        unsafe { v128_store(bytes[..16].as_mut_ptr().cast(), self.0) }
    }

    #[cfg_attr(optimised, inline(always))]
    fn from_lanes(mut block: impl FnMut(usize) -> Self) -> Self {
        block(0)
    }

    #[cfg_attr(optimised, inline(always))]
    fn map_bytes(self, map: &NibbleMap) -> Self {
        self.map_nibbles(map)
    }
}
