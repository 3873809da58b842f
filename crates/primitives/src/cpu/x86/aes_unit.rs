//! AES rounds and carry-less products on the three register widths.

use super::X86;
use super::intrinsics::*;
use super::registers::{Xmm, Ymm, Zmm, binary, with};
use crate::cpu::{AesVector, Double, Vector};

macro_rules! aes_vector {
    ($name:ident needs $features:tt, $round:ident $last_round:ident $clmul:ident) => {
        impl<C: X86> $name<C> {
            binary!($features aes = $round, aes_last = $last_round);
        }

        impl<C: X86> AesVector<C> for $name<C> {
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
            fn pin_state(state: Self) -> Self {
                state.pin()
            }

            #[cfg_attr(optimised, inline(always))]
            fn round(state: Self, key: Self) -> Self {
                state.aes(key)
            }

            #[cfg_attr(optimised, inline(always))]
            fn add_key(state: Self, key: Self) -> Self {
                state ^ key
            }

            #[cfg_attr(optimised, inline(always))]
            fn last_round(state: Self, key: Self) -> Self {
                state.aes_last(key)
            }

            binary!($features clmul_low = $clmul::<0x00>, clmul_high = $clmul::<0x11>);
            binary!($features clmul_cross = $clmul::<0x01>);
        }
    };
}

aes_vector!(Xmm needs ["aes" "pclmulqdq"], _mm_aesenc_si128 _mm_aesenclast_si128 _mm_clmulepi64_si128);
aes_vector!(Ymm needs ["vaes" "vpclmulqdq"],
    _mm256_aesenc_epi128 _mm256_aesenclast_epi128 _mm256_clmulepi64_epi128);
aes_vector!(Zmm needs ["vaes" "vpclmulqdq" "avx512f"],
    _mm512_aesenc_epi128 _mm512_aesenclast_epi128 _mm512_clmulepi64_epi128);

impl<C: X86> Xmm<C> {
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn inv_mix(self) -> Self {
        Self(with!("aes": _mm_aesimc_si128(self.0)), self.1)
    }

    #[cfg_attr(optimised, inline(always))]
    pub(super) fn inv_round(self, key: Self) -> Self {
        Self(with!("aes": _mm_aesdec_si128(self.0, key.0)), self.1)
    }

    #[cfg_attr(optimised, inline(always))]
    pub(super) fn inv_last_round(self, key: Self) -> Self {
        Self(with!("aes": _mm_aesdeclast_si128(self.0, key.0)), self.1)
    }
}

impl<C: X86> Ymm<C> {
    /// The upper half goes through memory, whose ports are idle while the shuffle port is not.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn split(self) -> Double<Xmm<C>> {
        let slot = self.0;
        // SAFETY: the second half of an initialised register is an aligned, smaller register.
        let high = unsafe { (&raw const slot).cast::<__m128i>().add(1).read_volatile() };
        Double(self.lane(0), Xmm(high, self.1))
    }

    #[cfg_attr(optimised, inline(always))]
    pub(super) fn join(pair: Double<Xmm<C>>) -> Self {
        Self::from_lanes(
            #[cfg_attr(optimised, inline(always))]
            |i| pair.lane(i),
        )
    }
}
