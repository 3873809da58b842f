//! Little-endian aarch64: NEON, and the AES and PMULL instructions.

use core::arch::aarch64::*;
use core::arch::asm;
use core::ops::{BitAnd, BitOr, BitXor};

use super::dispatch::{Candidate, tokens, vector_tokens};
use super::{AesCpu, AesVector, ByteTables, Cpu, Double, NibbleMap, Soft, Vector, WordCpu, Words};
use crate::base::Block;

tokens!($ with_aes, AesToken from aes_token: Armv8, Soft);
tokens!($ with_narrow_aes, NarrowAesToken from narrow_aes_token: Armv8, Soft);
tokens!($ with_words, WordToken from word_token: Neon, Soft);
vector_tokens!($ Neon);

#[cfg_attr(optimised, inline(always))]
pub(super) fn narrow(token: AesToken) -> NarrowAesToken {
    match token {
        AesToken::Armv8(cpu) => NarrowAesToken::Armv8(cpu),
        AesToken::Soft(cpu) => NarrowAesToken::Soft(cpu),
    }
}

/// Blocks in the widest integer register.
pub const WIDEST: usize = 1;

pub(super) const BACKENDS: &[Candidate<AesToken, WordToken>] = &[
    ("armv8-aes", || Some((AesToken::Armv8(Armv8::detect()?), WordToken::Neon(Neon(()))))),
    ("neon", || {
        Some((
            AesToken::Soft(Soft { vectors: Some(VectorToken::Neon(Neon(()))) }),
            WordToken::Neon(Neon(())),
        ))
    }),
];

/// Vector additions take two cycles here.
pub(super) fn quick_vector_adds() -> bool {
    false
}

/// Proof of NEON, which this module is compiled only with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Neon(());

impl crate::cpu::vector::Sealed for Neon {}

impl Cpu for Neon {
    type One = Q<Self>;

    #[inline(never)]
    fn with_features<R>(self, kernel: impl FnOnce() -> R) -> R {
        kernel()
    }
}

impl WordCpu for Neon {
    type Bits = Q<Self>;
    type Word = Words<Q<Self>>;
    type FourWords = Double<Q<Self>>;
}

/// Proof of AES and PMULL, which Rust calls `aes` together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Armv8(());

impl Armv8 {
    #[inline]
    fn detect() -> Option<Self> {
        cpufeatures::new!(features, "aes");
        features::get().then_some(Self(()))
    }
}

impl crate::cpu::vector::Sealed for Armv8 {}

impl Cpu for Armv8 {
    type One = Q<Self>;

    #[cfg_attr(optimised, inline(always))]
    fn with_features<R>(self, kernel: impl FnOnce() -> R) -> R {
        #[inline(never)]
        #[target_feature(enable = "aes")]
        fn enabled<R>(kernel: impl FnOnce() -> R) -> R {
            kernel()
        }
        // SAFETY: only `detect` makes `self`, and it found the feature.
        unsafe { enabled(kernel) }
    }
}

/// A register and its token.
#[derive(Clone, Copy, Debug)]
pub struct Q<C>(uint8x16_t, C);

/// Methods that are an expression of NEON intrinsics on the registers `a` and `b`, seen as `$view`.
macro_rules! neon {
    ($($name:ident($a:ident $(, $b:ident)? as $view:ty $(; $arg:ident: $type:ty)?) = $value:expr;)+) => {$(
        #[cfg_attr(optimised, inline(always))]
        fn $name(self $(, $b: Self)? $(, $arg: $type)?) -> Self {
            // SAFETY: the target has NEON, and all views are 16 bytes of plain data.
            #[allow(clippy::useless_transmute, clippy::missing_transmute_annotations)]
            unsafe {
                let $a: $view = core::mem::transmute(self.0);
                $(let $b: $view = core::mem::transmute($b.0);)?
                Self(core::mem::transmute($value), self.1)
            }
        }
    )+};
}

impl<C> BitXor for Q<C> {
    type Output = Self;
    neon! { bitxor(a, b as uint8x16_t) = veorq_u8(a, b); }
}

impl<C> BitAnd for Q<C> {
    type Output = Self;
    neon! { bitand(a, b as uint8x16_t) = vandq_u8(a, b); }
}

impl<C> BitOr for Q<C> {
    type Output = Self;
    neon! { bitor(a, b as uint8x16_t) = vorrq_u8(a, b); }
}

impl<C> Q<C> {
    neon! {
        low_nibbles(a as uint8x16_t) = vandq_u8(a, vdupq_n_u8(15));
        high_nibbles(a as uint8x16_t) = vshrq_n_u8::<4>(a);
    }
}

impl<C: Cpu<One = Self>> ByteTables<C> for Q<C> {
    neon! {
        look_up(a, b as uint8x16_t) = vqtbl1q_u8(a, b);
        drop_first_byte(a, b as uint8x16_t) = vextq_u8::<1>(a, b);
    }

    #[cfg_attr(optimised, inline(always))]
    fn nibbles(self) -> [Self; 2] {
        [self.low_nibbles(), self.high_nibbles()]
    }
}

impl<C: Cpu<One = Self>> Vector<C> for Q<C> {
    const BLOCKS: usize = 1;

    neon! {
        add32(a, b as uint32x4_t) = vaddq_u32(a, b);
        add64(a, b as uint64x2_t) = vaddq_u64(a, b);
        sub64(a, b as uint64x2_t) = vsubq_u64(a, b);
        shl64(a as uint64x2_t; bits: u32) = vshlq_u64(a, vdupq_n_s64(bits.into()));
        shr64(a as uint64x2_t; bits: u32) = vshlq_u64(a, vdupq_n_s64(-i64::from(bits)));
        shl32(a as uint32x4_t; bits: u32) = vshlq_u32(a, vdupq_n_s32(bits as i32));
        shr32(a as uint32x4_t; bits: u32) = vshlq_u32(a, vdupq_n_s32(-(bits as i32)));
        sign32(a as int32x4_t) = vshrq_n_s32::<31>(a);
        zip_low(a, b as uint64x2_t) = vzip1q_u64(a, b);
        zip_high(a, b as uint64x2_t) = vzip2q_u64(a, b);
        swap64(a as uint8x16_t) = vextq_u8::<8>(a, a);
    }

    #[cfg_attr(optimised, inline(always))]
    fn cpu(self) -> C {
        self.1
    }

    #[cfg_attr(optimised, inline(always))]
    fn load(cpu: C, bytes: &[u8]) -> Self {
        // SAFETY: the slice has the register's size, and any bytes are a valid register.
        Self(unsafe { bytes[..16].as_ptr().cast::<uint8x16_t>().read_unaligned() }, cpu)
    }

    #[cfg_attr(optimised, inline(always))]
    fn store(self, bytes: &mut [u8]) {
        // SAFETY: the slice has the register's size.
        unsafe { bytes[..16].as_mut_ptr().cast::<uint8x16_t>().write_unaligned(self.0) }
    }

    #[cfg_attr(optimised, inline(always))]
    fn from_lanes(mut block: impl FnMut(usize) -> Self) -> Self {
        block(0)
    }

    #[cfg_attr(optimised, inline(always))]
    fn lane(self, _: usize) -> Self {
        self
    }

    #[cfg_attr(optimised, inline(always))]
    fn shuffle(self, order: &Block) -> Self {
        self.look_up(self.1.load(order))
    }

    #[cfg_attr(optimised, inline(always))]
    fn map_bytes(self, map: &NibbleMap) -> Self {
        self.map_nibbles(map)
    }

    #[cfg_attr(optimised, inline(always))]
    fn pin(mut self) -> Self {
        // SAFETY: the template is only a comment.
        unsafe { asm!("/* {:v} */", inout(vreg) self.0, options(nomem, nostack, preserves_flags)) };
        self
    }
}

/// Methods of two registers that need the `aes` feature.
macro_rules! crypto {
    ($($name:ident($a:ident, $b:ident) = $value:expr;)+) => {$(
        #[cfg_attr(optimised, inline(always))]
        fn $name(a: Q<Armv8>, b: Q<Armv8>) -> Q<Armv8> {
            #[inline]
            #[target_feature(enable = "aes")]
            fn inner($a: uint8x16_t, $b: uint8x16_t) -> uint8x16_t {
                $value
            }
            // SAFETY: the registers carry the token for the feature.
            Q(unsafe { inner(a.0, b.0) }, a.1)
        }
    )+};
}

// These instructions XOR their key in first. With a zero key and the XOR after, they have the shape
// of x86's, and LLVM folds each XOR into the next round.
crypto! {
    round(state, key) = veorq_u8(vaesmcq_u8(vaeseq_u8(state, vdupq_n_u8(0))), key);
    last_round(state, key) = veorq_u8(vaeseq_u8(state, vdupq_n_u8(0)), key);
    inv_last_round(state, key) = veorq_u8(vaesdq_u8(state, vdupq_n_u8(0)), key);
    inv_mix(state, _unused) = vaesimcq_u8(state);
    clmul_low(a, b) = vreinterpretq_u8_p128(vmull_p64(
        vgetq_lane_p64::<0>(vreinterpretq_p64_u8(a)),
        vgetq_lane_p64::<0>(vreinterpretq_p64_u8(b)),
    ));
    clmul_high(a, b) = vreinterpretq_u8_p128(vmull_high_p64(vreinterpretq_p64_u8(a), vreinterpretq_p64_u8(b)));
}

impl AesVector<Armv8> for Q<Armv8> {
    type State = Self;

    #[cfg_attr(optimised, inline(always))]
    fn to_state(self) -> Self {
        self
    }

    #[cfg_attr(optimised, inline(always))]
    fn from_state(state: Self) -> Self {
        state
    }

    #[cfg_attr(optimised, inline(always))]
    fn round(state: Self, key: Self) -> Self {
        round(state, key)
    }

    #[cfg_attr(optimised, inline(always))]
    fn add_key(state: Self, key: Self) -> Self {
        state ^ key
    }

    #[cfg_attr(optimised, inline(always))]
    fn last_round(state: Self, key: Self) -> Self {
        last_round(state, key)
    }

    #[cfg_attr(optimised, inline(always))]
    fn clmul_low(self, other: Self) -> Self {
        clmul_low(self, other)
    }

    #[cfg_attr(optimised, inline(always))]
    fn clmul_high(self, other: Self) -> Self {
        clmul_high(self, other)
    }

    #[cfg_attr(optimised, inline(always))]
    fn clmul_cross(self, other: Self) -> Self {
        clmul_high(self, other.swap64())
    }
}

impl AesCpu for Armv8 {
    type Two = Double<Q<Self>>;
    type AesWide = Q<Self>;
    type LogicWide = Q<Self>;
    type LogicForAes = Q<Self>;

    #[cfg_attr(optimised, inline(always))]
    fn to_aes_unit(blocks: Q<Self>) -> Q<Self> {
        blocks
    }

    #[cfg_attr(optimised, inline(always))]
    fn from_aes_unit(blocks: Q<Self>) -> Q<Self> {
        blocks
    }

    #[cfg_attr(optimised, inline(always))]
    fn inv_mix(block: Q<Self>) -> Q<Self> {
        inv_mix(block, block)
    }

    #[cfg_attr(optimised, inline(always))]
    fn inv_last_round(block: Q<Self>, key: Q<Self>) -> Q<Self> {
        inv_last_round(block, key)
    }
}
