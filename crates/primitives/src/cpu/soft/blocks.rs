//! The portable token, and its registers of 64-bit integers.
//!
//! No method needs CPU features, so most are plain `#[inline]`. The compiler then unrolls each one's
//! loop once, and not at each of its thousands of uses. Only those that are quick just for a constant
//! argument are forced inline.

use core::ops::{BitAnd, BitOr, BitXor};

use crate::base::Block;
use crate::cpu::arch::VectorToken;
use crate::cpu::nibbles::NibbleMap;
use crate::cpu::vector::{Cpu, Vector};
use crate::cpu::words::WordCpu;

/// The token that needs no detection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Soft {
    /// Plain vectors for the long loops of AES and POLYVAL. Registers do not carry them, so code on
    /// the way to those loops must pass on the token that it was given.
    pub(in crate::cpu) vectors: Option<VectorToken>,
}

impl Soft {
    /// With integers alone.
    pub const SCALAR: Self = Self { vectors: None };
}

impl crate::cpu::vector::Sealed for Soft {}

impl Cpu for Soft {
    type One = Blocks<1>;

    #[inline(never)]
    fn with_features<R>(self, kernel: impl FnOnce() -> R) -> R {
        kernel()
    }
}

impl WordCpu for Soft {
    type Bits = Blocks<1>;
    type Word = u64;
    type FourWords = Blocks<2>;
    const SHUFFLES: bool = false;
}

/// The block that code around another crate's primitives computes with.
pub type SoftBlock = Blocks<1>;

/// One block as its low and high word.
pub(super) type Words = [u64; 2];

/// `N` blocks, at most four.
#[derive(Clone, Copy, Debug)]
pub struct Blocks<const N: usize>(pub(super) [Words; N]);

impl<const N: usize> Blocks<N> {
    #[inline]
    pub(super) fn zip(mut self, other: Self, f: impl Fn(Words, Words) -> Words) -> Self {
        // When it optimises for size, the compiler would keep even a loop of one turn.
        self.0[0] = f(self.0[0], other.0[0]);
        for i in 1..N {
            self.0[i] = f(self.0[i], other.0[i]);
        }
        self
    }

    #[inline]
    fn zip_words(self, other: Self, f: impl Fn(u64, u64) -> u64) -> Self {
        self.zip(other, |a, b| [f(a[0], b[0]), f(a[1], b[1])])
    }

    #[inline]
    fn map(self, f: impl Fn(Words) -> Words) -> Self {
        self.zip(self, |a, _| f(a))
    }

    #[inline]
    fn map_words(self, f: impl Fn(u64) -> u64) -> Self {
        self.zip_words(self, |a, _| f(a))
    }
}

#[inline]
pub(crate) fn split(value: u128) -> Words {
    [value as u64, (value >> 64) as u64]
}

#[inline]
fn join([low, high]: Words) -> u128 {
    u128::from(low) | u128::from(high) << 64
}

macro_rules! operators {
    ($($trait:ident::$name:ident),+) => {$(
        impl<const N: usize> $trait for Blocks<N> {
            type Output = Self;

            #[inline]
            fn $name(self, other: Self) -> Self {
                self.zip_words(other, u64::$name)
            }
        }
    )+};
}
operators!(BitXor::bitxor, BitAnd::bitand, BitOr::bitor);

impl<const N: usize> Vector<Soft> for Blocks<N> {
    const BLOCKS: usize = N;

    #[inline]
    fn cpu(self) -> Soft {
        Soft::SCALAR
    }

    #[inline]
    fn load(_: Soft, bytes: &[u8]) -> Self {
        let (blocks, _) = bytes[..16 * N].as_chunks();
        Self::from_lanes(|i| Blocks([split(u128::from_le_bytes(blocks[i]))]))
    }

    #[inline]
    fn store(self, bytes: &mut [u8]) {
        let (blocks, _) = bytes[..16 * N].as_chunks_mut();
        for i in 0..N {
            blocks[i] = join(self.0[i]).to_le_bytes();
        }
    }

    #[cfg(compact)]
    fn load_partial(cpu: Soft, bytes: &[u8]) -> Self {
        let mut padded = [[0; 16]; N];
        padded.as_flattened_mut()[..bytes.len()].copy_from_slice(bytes);
        Self::load(cpu, padded.as_flattened())
    }

    #[cfg(compact)]
    fn store_partial(self, bytes: &mut [u8]) {
        let mut whole = [[0; 16]; N];
        self.store(whole.as_flattened_mut());
        bytes.copy_from_slice(&whole.as_flattened()[..bytes.len()]);
    }

    #[cfg_attr(optimised, inline(always))]
    fn from_lanes(mut block: impl FnMut(usize) -> Blocks<1>) -> Self {
        let mut blocks = [[0; 2]; N];
        for i in 0..N {
            [blocks[i]] = block(i).0;
        }
        Self(blocks)
    }

    #[inline]
    fn lane(self, i: usize) -> Blocks<1> {
        Blocks([self.0[i]])
    }

    #[inline]
    fn add32(self, other: Self) -> Self {
        self.zip_words(other, |a, b| {
            u64::from((a as u32).wrapping_add(b as u32)) | (a >> 32).wrapping_add(b >> 32) << 32
        })
    }

    #[inline]
    fn add64(self, other: Self) -> Self {
        self.zip_words(other, u64::wrapping_add)
    }

    #[inline]
    fn sub64(self, other: Self) -> Self {
        self.zip_words(other, u64::wrapping_sub)
    }

    #[inline]
    fn shl64(self, bits: u32) -> Self {
        self.map_words(|word| word << bits)
    }

    #[inline]
    fn shr64(self, bits: u32) -> Self {
        self.map_words(|word| word >> bits)
    }

    #[inline]
    fn shl32(self, bits: u32) -> Self {
        self.map_words(|word| word << bits & !(((1 << bits) - 1) << 32))
    }

    #[inline]
    fn shr32(self, bits: u32) -> Self {
        self.map_words(|word| (word & !(((1 << bits) - 1) << 32)) >> bits)
    }

    #[inline]
    fn sign32(self) -> Self {
        self.map_words(|word| {
            let signs = word >> 31 & 0x1_0000_0001;
            (signs << 32).wrapping_sub(signs)
        })
    }

    #[inline]
    fn zip_low(self, other: Self) -> Self {
        self.zip(other, |a, b| [a[0], b[0]])
    }

    #[inline]
    fn zip_high(self, other: Self) -> Self {
        self.zip(other, |a, b| [a[1], b[1]])
    }

    #[cfg_attr(optimised, inline(always))]
    fn shuffle(mut self, order: &Block) -> Self {
        for block in &mut self.0 {
            let [low, high] = *block;
            *block = [0; 2];
            // Unrolled even when optimising for size: for a constant order, little is left of it.
            crate::unroll!(to in [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15] {
                let (from, place) = (u32::from(order[to]), to as u32 % 8);
                let word = if from < 8 { low } else if from < 16 { high } else { 0 };
                block[to / 8] |= word.rotate_right(8 * (8 + from - place)) & 0xff << (8 * place);
            });
        }
        self
    }

    #[cfg_attr(optimised, inline(always))]
    fn shuffle32(mut self, order: [u8; 4]) -> Self {
        for block in &mut self.0 {
            let old = core::mem::take(block);
            crate::unroll!(i in [0, 1, 2, 3] {
                if let Some(word) = old.get(usize::from(order[i] / 2)) {
                    block[i / 2] |= (word >> (order[i] % 2 * 32) & 0xffff_ffff) << (i % 2 * 32);
                }
            });
        }
        self
    }

    #[inline]
    fn rotl32(self, bits: u32) -> Self {
        if cfg!(words_of_32_bits) {
            let rotate = |half: u64| u64::from((half as u32).rotate_left(bits));
            return self.map_words(|word| rotate(word) | rotate(word >> 32) << 32);
        }
        let wrapped = ((1 << bits) - 1) * 0x1_0000_0001;
        self.map_words(|word| word << bits & !wrapped | word >> (32 - bits) & wrapped)
    }

    #[inline]
    fn swap64(self) -> Self {
        self.map(|[low, high]| [high, low])
    }

    #[inline]
    fn reverse(self) -> Self {
        self.swap64().map_words(u64::swap_bytes)
    }

    /// Sums the terms of the algebraic normal form; those with a zero coefficient compile away.
    #[cfg_attr(optimised, inline(always))]
    fn map_bytes(mut self, map: &NibbleMap) -> Self {
        const ONES: u64 = u64::MAX / 255;
        for word in self.0.as_flattened_mut() {
            let input = core::mem::take(word);
            for half in 0..2 {
                let nibbles = input >> (4 * half);
                crate::unroll!(term in [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15] {
                    let mut product = ONES;
                    for bit in 0..4 {
                        if term >> bit & 1 == 1 {
                            product &= nibbles >> bit;
                        }
                    }
                    let coefficient = u64::from(map.coefficients[half][term]) * ONES;
                    *word ^= (product << 8).wrapping_sub(product) & coefficient;
                });
            }
        }
        self
    }
}
