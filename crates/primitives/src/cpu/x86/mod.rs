//! x86 and x86-64: the tokens, and which of them make up each back end.

mod aes_unit;
mod registers;

#[cfg(target_arch = "x86")]
use core::arch::x86 as intrinsics;
#[cfg(target_arch = "x86_64")]
use core::arch::x86_64 as intrinsics;

use core::convert::identity;

use super::dispatch::{Candidate, tokens, vector_tokens};
use super::{AesCpu, Cpu, Double, Soft, WordCpu, Words};
use registers::{Xmm, Ymm, Zmm};

tokens!($ with_aes, AesToken from aes_token: Vaes512, Vaes256, AesAvx512, AesAvx2, AesNi, Soft);
tokens!($ with_narrow_aes, NarrowAesToken from narrow_aes_token: AesNi, Soft);
tokens!($ with_words, WordToken from word_token: Avx512, Avx2, Ssse3, Soft);
vector_tokens!($ Avx2, Ssse3);

/// Blocks in the widest integer register.
pub const WIDEST: usize = 4;

macro_rules! backend {
    ($name:literal: $aes:ident + $words:ident) => {
        ($name, || Some((AesToken::$aes($aes::detect()?), WordToken::$words($words::detect()?))))
    };
    ($name:literal: $words:ident) => {
        ($name, || {
            let cpu = $words::detect()?;
            Some((
                AesToken::Soft(Soft { vectors: Some(VectorToken::$words(cpu)) }),
                WordToken::$words(cpu),
            ))
        })
    };
}

pub(super) const BACKENDS: &[Candidate<AesToken, WordToken>] = &[
    backend!("vaes512": Vaes512 + Avx512),
    backend!("vaes256": Vaes256 + Avx2),
    backend!("avx512": AesAvx512 + Avx512),
    backend!("avx2": AesAvx2 + Avx2),
    backend!("aesni": AesNi + Ssse3),
    backend!("avx2-no-aes": Avx2),
    backend!("ssse3": Ssse3),
];

#[cfg_attr(optimised, inline(always))]
pub(super) fn narrow(token: AesToken) -> NarrowAesToken {
    match token {
        AesToken::Soft(soft) => NarrowAesToken::Soft(soft),
        // Each of these was detected with all the features of `AesNi`.
        AesToken::Vaes512(_)
        | AesToken::Vaes256(_)
        | AesToken::AesAvx512(_)
        | AesToken::AesAvx2(_)
        | AesToken::AesNi(_) => NarrowAesToken::AesNi(AesNi(())),
    }
}

/// Vector additions take two cycles from Zen 5 on, which is the only family with both of these.
#[inline]
pub(super) fn quick_vector_adds() -> bool {
    cpufeatures::new!(zen5, "sse4a", "avx512vp2intersect");
    !zen5::get()
}

/// A token of this architecture. All have SSSE3.
pub trait X86: Cpu<One = Xmm<Self>> {
    /// The features that were detected. Registers consult them at compile time.
    const FEATURES: &[&str];
}

/// Whether the token `C` proves `feature`.
const fn has<C: X86>(feature: &str) -> bool {
    let mut i = 0;
    while i < C::FEATURES.len() {
        if C::FEATURES[i].eq_ignore_ascii_case(feature) {
            return true;
        }
        i += 1;
    }
    false
}

/// LLVM aligns a frame only for a variable that asks for it. Without one, wide spills straddle
/// cache lines.
#[cfg_attr(optimised, inline(always))]
fn align_stack() {
    core::hint::black_box(&core::mem::MaybeUninit::<intrinsics::__m512i>::uninit());
}

/// Makes token, detector and entry point from one list, so that they cannot disagree.
macro_rules! token {
    ($name:ident: $($feature:tt)+) => {
        #[doc = concat!("Proof of" $(, " `", $feature, "`")+, ".")]
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct $name(());

        impl $name {
            #[inline]
            fn detect() -> Option<Self> {
                cpufeatures::new!(features, $($feature),+);
                features::get().then_some(Self(()))
            }
        }

        impl X86 for $name {
            const FEATURES: &[&str] = &[$($feature),+];
        }

        impl crate::cpu::vector::Sealed for $name {}

        impl Cpu for $name {
            type One = Xmm<Self>;

            #[cfg_attr(optimised, inline(always))]
            fn block(self, value: u128) -> Xmm<Self> {
                Xmm::from_bytes(self, value.to_le_bytes())
            }

            #[cfg_attr(optimised, inline(always))]
            fn with_features<R>(self, kernel: impl FnOnce() -> R) -> R {
                #[inline(never)]
                $(#[target_feature(enable = $feature)])+
                fn enabled<R>(kernel: impl FnOnce() -> R) -> R {
                    if const { has::<$name>("avx2") } {
                        align_stack();
                    }
                    kernel()
                }
                // SAFETY: only `detect` makes `self`, and it found these features.
                unsafe { enabled(kernel) }
            }

            #[cfg_attr(optimised, inline(always))]
            fn with_features_inline<R>(self, helper: impl FnOnce() -> R) -> R {
                #[inline]
                $(#[target_feature(enable = $feature)])+
                fn enabled<R>(helper: impl FnOnce() -> R) -> R {
                    helper()
                }
                // SAFETY: only `detect` makes `self`, and it found these features.
                unsafe { enabled(helper) }
            }
        }
    };
}

token!(Ssse3: "ssse3");
token!(Avx2: "ssse3" "avx2");
token!(Avx512: "ssse3" "avx2" "avx512f" "avx512vl" "avx512bw");
token!(AesNi: "ssse3" "aes" "pclmulqdq");
token!(AesAvx2: "ssse3" "aes" "pclmulqdq" "avx2");
token!(AesAvx512: "ssse3" "aes" "pclmulqdq" "avx2" "avx512f" "avx512vl" "avx512bw");
token!(Vaes256: "ssse3" "aes" "pclmulqdq" "avx2" "vaes" "vpclmulqdq");
token!(Vaes512: "ssse3" "aes" "pclmulqdq" "avx2" "vaes" "vpclmulqdq" "avx512f" "avx512vl" "avx512bw");

macro_rules! aes_cpu {
    ($name:ident: $two:ty, $wide:ty) => {
        aes_cpu!($name: $two, $wide, $wide => $wide, identity, identity);
    };
    ($name:ident: $two:ty, $wide:ty, $broad:ty => $lanes:ty, $to_aes_unit:expr, $from_aes_unit:expr) => {
        impl AesCpu for $name {
            type Two = $two;
            type AesWide = $wide;
            type LogicWide = $broad;
            type LogicForAes = $lanes;

            #[cfg_attr(optimised, inline(always))]
            fn to_aes_unit(blocks: $broad) -> $lanes {
                $to_aes_unit(blocks)
            }

            #[cfg_attr(optimised, inline(always))]
            fn from_aes_unit(blocks: $lanes) -> $broad {
                $from_aes_unit(blocks)
            }

            #[cfg_attr(optimised, inline(always))]
            fn inv_mix(block: Xmm<Self>) -> Xmm<Self> {
                block.inv_mix()
            }

            #[cfg_attr(optimised, inline(always))]
            fn inv_round(block: Xmm<Self>, key: Xmm<Self>) -> Xmm<Self> {
                block.inv_round(key)
            }

            #[cfg_attr(optimised, inline(always))]
            fn inv_last_round(block: Xmm<Self>, key: Xmm<Self>) -> Xmm<Self> {
                block.inv_last_round(key)
            }
        }
    };
}

type Pair<C> = Double<Xmm<C>>;

aes_cpu!(AesNi: Pair<Self>, Xmm<Self>);
aes_cpu!(AesAvx2: Pair<Self>, Xmm<Self>, Ymm<Self> => Pair<Self>, Ymm::split, Ymm::join);
aes_cpu!(AesAvx512: Pair<Self>, Xmm<Self>, Ymm<Self> => Pair<Self>, Ymm::split, Ymm::join);
aes_cpu!(Vaes256: Ymm<Self>, Ymm<Self>);
aes_cpu!(Vaes512: Ymm<Self>, Zmm<Self>);

impl WordCpu for Ssse3 {
    type Bits = Xmm<Self>;
    type Word = Words<Xmm<Self>>;
    type FourWords = Double<Xmm<Self>>;
    const FEW_REGISTERS: bool = true;
}

impl WordCpu for Avx2 {
    type Bits = Ymm<Self>;
    type Word = Words<Ymm<Self>>;
    type FourWords = Ymm<Self>;
    const FEW_REGISTERS: bool = true;
}

impl WordCpu for Avx512 {
    type Bits = Zmm<Self>;
    type Word = Words<Zmm<Self>>;
    type FourWords = Ymm<Self>;
}
