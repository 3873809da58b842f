//! Integer operations on the three register widths.

use core::arch::asm;
use core::ops::{BitAnd, BitOr, BitXor};

use super::intrinsics::*;
use super::{X86, has};
use crate::base::Block;
use crate::cpu::vector::{load_by_blocks, store_by_blocks};
use crate::cpu::{ByteTables, NibbleMap, Vector};

/// Calls intrinsics that touch no memory. It does not compile unless the token `C` has the features.
macro_rules! with {
    ($($feature:literal)+: $call:expr) => {{
        const { assert!($(super::has::<C>($feature))&&+) };
        // SAFETY: a value of `C` exists, so its features do, and the assertion found these there.
        unsafe { $call }
    }};
}
pub(super) use with;

/// Methods that are one intrinsic on two registers.
macro_rules! binary {
    ($features:tt $($name:ident = $intrinsic:expr),+) => {$(binary!(@ $features $name $intrinsic);)+};
    (@ [$($feature:literal)+] $name:ident $intrinsic:expr) => {
        #[cfg_attr(optimised, inline(always))]
        fn $name(self, other: Self) -> Self {
            Self(with!($($feature)+: $intrinsic(self.0, other.0)), self.1)
        }
    };
}
pub(super) use binary;

/// Methods that are one shift by a number of bits.
macro_rules! shifts {
    ($feature:literal: $($name:ident = $intrinsic:ident),+) => {$(
        #[cfg_attr(optimised, inline(always))]
        fn $name(self, bits: u32) -> Self {
            Self(with!($feature: $intrinsic(self.0, _mm_cvtsi32_si128(bits as i32))), self.1)
        }
    )+};
}

macro_rules! register {
    (
        $name:ident($raw:ty, $class:ident, $blocks:literal) needs $feature:tt,
        $xor:ident $and:ident $or:ident $add32:ident $add64:ident $sub64:ident
        $shl32:ident $shr32:ident $shl64:ident $shr64:ident
        $sar:ident $zip_low:ident $zip_high:ident $shuffle:ident $align:ident
        $masked_load:ident $masked_store:ident;
        $($blockwise:item)+
    ) => {
        /// A register and its token.
        #[derive(Clone, Copy, Debug)]
        pub struct $name<C>(pub(super) $raw, pub(super) C);

        impl<C: X86> BitXor for $name<C> {
            type Output = Self;
            binary!([$feature] bitxor = $xor);
        }

        impl<C: X86> BitAnd for $name<C> {
            type Output = Self;
            binary!([$feature] bitand = $and);
        }

        impl<C: X86> BitOr for $name<C> {
            type Output = Self;
            binary!([$feature] bitor = $or);
        }

        impl<C: X86> $name<C> {
            const MASKED: bool = has::<C>("avx512bw") && has::<C>("avx512vl");

            /// A mask of `len` bytes, which selects nothing beyond them.
            #[cfg_attr(optimised, inline(always))]
            fn mask(len: usize) -> u64 {
                !u64::MAX.unbounded_shl(len as u32)
            }
        }

        impl<C: X86> ByteTables<C> for $name<C> {
            binary!([$feature] look_up = $shuffle);

            #[cfg_attr(optimised, inline(always))]
            fn drop_first_byte(self, next: Self) -> Self {
                Self(with!($feature: $align::<1>(next.0, self.0)), self.1)
            }
        }

        impl<C: X86> Vector<C> for $name<C> {
            const BLOCKS: usize = $blocks;

            $($blockwise)+

            binary!([$feature] add32 = $add32, add64 = $add64, sub64 = $sub64);
            binary!([$feature] zip_low = $zip_low, zip_high = $zip_high);
            shifts!($feature: shl32 = $shl32, shr32 = $shr32, shl64 = $shl64, shr64 = $shr64);

            #[cfg_attr(optimised, inline(always))]
            fn cpu(self) -> C {
                self.1
            }

            #[cfg_attr(optimised, inline(always))]
            fn load(cpu: C, bytes: &[u8]) -> Self {
                let source = bytes[..Self::BYTES].as_ptr().cast::<$raw>();
                // SAFETY: the slice has the register's size, and any bytes are a valid register.
                Self(unsafe { source.read_unaligned() }, cpu)
            }

            #[cfg_attr(optimised, inline(always))]
            fn store(self, bytes: &mut [u8]) {
                let target = bytes[..Self::BYTES].as_mut_ptr().cast::<$raw>();
                // SAFETY: the slice has the register's size.
                unsafe { target.write_unaligned(self.0) }
            }

            #[cfg_attr(optimised, inline(always))]
            fn load_partial(cpu: C, bytes: &[u8]) -> Self {
                if !Self::MASKED {
                    return load_by_blocks(cpu, bytes);
                }
                let mask = Self::mask(bytes.len());
                // SAFETY: the token has the instruction, which reads only the bytes in the mask.
                Self(unsafe { $masked_load(mask as _, bytes.as_ptr().cast()) }, cpu)
            }

            #[cfg_attr(optimised, inline(always))]
            fn store_partial(self, bytes: &mut [u8]) {
                if !Self::MASKED {
                    return store_by_blocks(self, bytes);
                }
                let mask = Self::mask(bytes.len());
                // SAFETY: the token has the instruction, which writes only the bytes in the mask.
                unsafe { $masked_store(bytes.as_mut_ptr().cast(), mask as _, self.0) }
            }

            #[cfg_attr(optimised, inline(always))]
            fn sign32(self) -> Self {
                Self(with!($feature: $sar::<31>(self.0)), self.1)
            }

            #[cfg_attr(optimised, inline(always))]
            fn shuffle(self, order: &Block) -> Self {
                self.look_up(Self::splat(Xmm::from_bytes(self.1, *order)))
            }

            #[cfg_attr(optimised, inline(always))]
            fn shuffle_within_words(self, order: &Block) -> Self {
                #[inline]
                #[target_feature(enable = $feature)]
                fn hide(mut value: $raw) -> $raw {
                    // SAFETY: the template is only a comment.
                    unsafe {
                        asm!("/* {} */", inout($class) value, options(pure, nomem, nostack, preserves_flags));
                    }
                    value
                }
                if const { has::<C>("avx512f") } {
                    return self.shuffle(order);
                }
                // LLVM would rewrite some of these orders as two or three slower instructions.
                let order = Self::splat(Xmm::from_bytes(self.1, *order));
                self.look_up(Self(with!($feature: hide(order.0)), self.1))
            }

            #[cfg_attr(optimised, inline(always))]
            fn map_bytes(self, map: &NibbleMap) -> Self {
                self.map_nibbles(map)
            }

            #[cfg_attr(optimised, inline(always))]
            fn pin(self) -> Self {
                #[inline]
                #[target_feature(enable = $feature)]
                fn pin(mut value: $raw) -> $raw {
                    // SAFETY: the template is only a comment.
                    unsafe {
                        asm!("/* {} */", inout($class) value, options(nomem, nostack, preserves_flags));
                    }
                    value
                }
                Self(with!($feature: pin(self.0)), self.1)
            }
        }
    };
}

impl<C: X86> Xmm<C> {
    /// Kernels make tens of thousands of constants. This way none has a bounds check, which the
    /// compiler would have to remove each time.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn from_bytes(cpu: C, bytes: Block) -> Self {
        // SAFETY: any 16 bytes are a valid register.
        Self(unsafe { core::mem::transmute::<Block, __m128i>(bytes) }, cpu)
    }
}

register! {
    Xmm(__m128i, xmm_reg, 1) needs "ssse3",
    _mm_xor_si128 _mm_and_si128 _mm_or_si128 _mm_add_epi32 _mm_add_epi64 _mm_sub_epi64
    _mm_sll_epi32 _mm_srl_epi32
    _mm_sll_epi64 _mm_srl_epi64 _mm_srai_epi32 _mm_unpacklo_epi64 _mm_unpackhi_epi64
    _mm_shuffle_epi8 _mm_alignr_epi8 _mm_maskz_loadu_epi8 _mm_mask_storeu_epi8;

    #[cfg_attr(optimised, inline(always))]
    fn from_lanes(mut block: impl FnMut(usize) -> Self) -> Self {
        block(0)
    }

    #[cfg_attr(optimised, inline(always))]
    fn splat(block: Self) -> Self {
        block
    }

    #[cfg_attr(optimised, inline(always))]
    fn lane(self, _: usize) -> Self {
        self
    }
}

register! {
    Ymm(__m256i, ymm_reg, 2) needs "avx2",
    _mm256_xor_si256 _mm256_and_si256 _mm256_or_si256 _mm256_add_epi32 _mm256_add_epi64
    _mm256_sub_epi64
    _mm256_sll_epi32 _mm256_srl_epi32
    _mm256_sll_epi64 _mm256_srl_epi64 _mm256_srai_epi32 _mm256_unpacklo_epi64
    _mm256_unpackhi_epi64 _mm256_shuffle_epi8 _mm256_alignr_epi8
    _mm256_maskz_loadu_epi8 _mm256_mask_storeu_epi8;

    #[cfg_attr(optimised, inline(always))]
    fn from_lanes(mut block: impl FnMut(usize) -> Xmm<C>) -> Self {
        let (low, high) = (block(0), block(1));
        Self(with!("avx2": _mm256_set_m128i(high.0, low.0)), low.1)
    }

    #[cfg_attr(optimised, inline(always))]
    fn splat(block: Xmm<C>) -> Self {
        // With the broadcast intrinsic, LLVM adds shuffles in several kernels.
        Self(with!("avx2": _mm256_set_m128i(block.0, block.0)), block.1)
    }

    #[cfg_attr(optimised, inline(always))]
    fn lane(self, i: usize) -> Xmm<C> {
        let block = with!("avx2": match i {
            0 => _mm256_castsi256_si128(self.0),
            _ => _mm256_extracti128_si256::<1>(self.0),
        });
        Xmm(block, self.1)
    }
}

register! {
    Zmm(__m512i, zmm_reg, 4) needs "avx512bw",
    _mm512_xor_si512 _mm512_and_si512 _mm512_or_si512 _mm512_add_epi32 _mm512_add_epi64
    _mm512_sub_epi64
    _mm512_sll_epi32 _mm512_srl_epi32
    _mm512_sll_epi64 _mm512_srl_epi64 _mm512_srai_epi32 _mm512_unpacklo_epi64
    _mm512_unpackhi_epi64 _mm512_shuffle_epi8 _mm512_alignr_epi8
    _mm512_maskz_loadu_epi8 _mm512_mask_storeu_epi8;

    #[cfg_attr(optimised, inline(always))]
    fn from_lanes(mut block: impl FnMut(usize) -> Xmm<C>) -> Self {
        let [a, b, c, d] = [block(0), block(1), block(2), block(3)];
        let joined = with!("avx512f": {
            let low = _mm512_castsi256_si512(_mm256_set_m128i(b.0, a.0));
            _mm512_inserti64x4::<1>(low, _mm256_set_m128i(d.0, c.0))
        });
        Self(joined, a.1)
    }

    #[cfg_attr(optimised, inline(always))]
    fn unzip_lanes(self, other: Self) -> (Self, Self) {
        let even = with!("avx512f": _mm512_shuffle_i64x2::<0x88>(self.0, other.0));
        let odd = with!("avx512f": _mm512_shuffle_i64x2::<0xdd>(self.0, other.0));
        (Self(even, self.1), Self(odd, self.1))
    }

    #[cfg_attr(optimised, inline(always))]
    fn splat(block: Xmm<C>) -> Self {
        Self(with!("avx512f": _mm512_broadcast_i32x4(block.0)), block.1)
    }

    #[cfg_attr(optimised, inline(always))]
    fn lane(self, i: usize) -> Xmm<C> {
        let block = with!("avx512f": match i {
            0 => _mm512_castsi512_si128(self.0),
            1 => _mm512_extracti32x4_epi32::<1>(self.0),
            2 => _mm512_extracti32x4_epi32::<2>(self.0),
            _ => _mm512_extracti32x4_epi32::<3>(self.0),
        });
        Xmm(block, self.1)
    }
}
