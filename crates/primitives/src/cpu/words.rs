//! Registers seen as 64-bit words, for algorithms that add and rotate those.

use core::ops::BitXor;

use crate::base::read_le;
use crate::cpu::scalar::load_word;
use crate::cpu::vector::{Cpu, Vector};

/// A CPU seen as integer vectors alone, for the algorithms that need no AES unit.
pub trait WordCpu: Cpu {
    /// The widest register.
    type Bits: Vector<Self>;
    /// The widest register of 64-bit words.
    type Word: Word<Self>;
    /// A register, or a pair of them, of four 64-bit words.
    type FourWords: Vector<Self>;

    /// Whether a shuffle of bytes is one instruction.
    const SHUFFLES: bool = true;
    /// Whether there are only 16 vector registers, so that 16 words leave none to work in.
    const FEW_REGISTERS: bool = false;
}

/// One or more 64-bit words, little-endian in memory.
pub trait Word<C: Cpu>: Copy + BitXor<Output = Self> {
    /// Words in the register: 1, 2, 4 or 8.
    const LANES: usize;
    /// Bytes in the register.
    const BYTES: usize = 8 * Self::LANES;

    /// `word` in every lane.
    fn splat(cpu: C, word: u64) -> Self;
    /// The first [`Self::BYTES`] of `bytes`.
    fn load(cpu: C, bytes: &[u8]) -> Self;
    /// The same, for bytes that were just stored word by word.
    #[cfg_attr(optimised, inline(always))]
    fn load_words(cpu: C, bytes: &[u8]) -> Self {
        Self::load(cpu, bytes)
    }
    /// Writes the first [`Self::BYTES`] of `bytes`.
    fn store(self, bytes: &mut [u8]);

    /// The first [`Self::LANES`] of `words`.
    #[cfg_attr(optimised, inline(always))]
    fn from_words(cpu: C, words: &[u64]) -> Self {
        let (words, mut bytes) = (&words[..Self::LANES], [[0; 8]; 8]);
        for i in 0..Self::LANES {
            bytes[i] = words[i].to_le_bytes();
        }
        Self::load(cpu, bytes.as_flattened())
    }

    /// Writes the first [`Self::LANES`] of `words`.
    #[cfg_attr(optimised, inline(always))]
    fn to_words(self, words: &mut [u64]) {
        let (words, mut bytes) = (&mut words[..Self::LANES], [[0; 8]; 8]);
        self.store(bytes.as_flattened_mut());
        for i in 0..Self::LANES {
            words[i] = u64::from_le_bytes(bytes[i]);
        }
    }

    /// Bitwise AND.
    fn and(self, other: Self) -> Self;
    /// Wrapping addition.
    fn add(self, other: Self) -> Self;
    /// Wrapping subtraction.
    fn sub(self, other: Self) -> Self;
    /// Shifts left by a constant.
    fn shl(self, bits: u32) -> Self;
    /// Rotates right by a constant from 1 to 63.
    fn rotr(self, bits: u32) -> Self;

    /// Transposes a square of [`Self::LANES`] registers.
    fn transpose(square: &mut [Self]);
}

impl<C: Cpu> Word<C> for u64 {
    const LANES: usize = 1;

    #[cfg_attr(optimised, inline(always))]
    fn splat(_: C, word: u64) -> Self {
        word
    }

    #[cfg_attr(optimised, inline(always))]
    fn load(_: C, bytes: &[u8]) -> Self {
        read_le(&bytes[..8]) as u64
    }

    #[cfg_attr(optimised, inline(always))]
    fn load_words(_: C, bytes: &[u8]) -> Self {
        load_word(bytes)
    }

    #[cfg_attr(optimised, inline(always))]
    fn store(self, bytes: &mut [u8]) {
        bytes[..8].copy_from_slice(&self.to_le_bytes());
    }

    #[cfg_attr(optimised, inline(always))]
    fn and(self, other: Self) -> Self {
        self & other
    }

    #[cfg_attr(optimised, inline(always))]
    fn add(self, other: Self) -> Self {
        self.wrapping_add(other)
    }

    #[cfg_attr(optimised, inline(always))]
    fn sub(self, other: Self) -> Self {
        self.wrapping_sub(other)
    }

    #[cfg_attr(optimised, inline(always))]
    fn shl(self, bits: u32) -> Self {
        self << bits
    }

    #[cfg_attr(optimised, inline(always))]
    fn rotr(self, bits: u32) -> Self {
        self.rotate_right(bits)
    }

    #[cfg_attr(optimised, inline(always))]
    fn transpose(_: &mut [Self]) {}
}

/// A vector register as words.
#[derive(Clone, Copy, Debug)]
pub struct Words<V>(pub V);

impl<V: BitXor<Output = V>> BitXor for Words<V> {
    type Output = Self;

    #[cfg_attr(optimised, inline(always))]
    fn bitxor(self, other: Self) -> Self {
        Self(self.0 ^ other.0)
    }
}

impl<C: Cpu, V: Vector<C>> Word<C> for Words<V> {
    const LANES: usize = 2 * V::BLOCKS;

    #[cfg_attr(optimised, inline(always))]
    fn splat(cpu: C, word: u64) -> Self {
        Self(V::constant(cpu, u128::from(word) << 64 | u128::from(word)))
    }

    #[cfg_attr(optimised, inline(always))]
    fn load(cpu: C, bytes: &[u8]) -> Self {
        Self(V::load(cpu, bytes))
    }

    #[cfg_attr(optimised, inline(always))]
    fn load_words(cpu: C, bytes: &[u8]) -> Self {
        Self(V::from_lanes(
            #[cfg_attr(optimised, inline(always))]
            |i| cpu.load_words(&bytes[16 * i..]),
        ))
    }

    #[cfg_attr(optimised, inline(always))]
    fn store(self, bytes: &mut [u8]) {
        self.0.store(bytes);
    }

    #[cfg_attr(optimised, inline(always))]
    fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    #[cfg_attr(optimised, inline(always))]
    fn add(self, other: Self) -> Self {
        Self(self.0.add64(other.0))
    }

    #[cfg_attr(optimised, inline(always))]
    fn sub(self, other: Self) -> Self {
        Self(self.0.sub64(other.0))
    }

    #[cfg_attr(optimised, inline(always))]
    fn shl(self, bits: u32) -> Self {
        Self(self.0.shl64(bits))
    }

    #[cfg_attr(optimised, inline(always))]
    fn rotr(self, bits: u32) -> Self {
        Self(self.0.rotr64(bits))
    }

    /// Each pass moves one bit of a word's position into the register's index.
    #[cfg_attr(optimised, inline(always))]
    fn transpose(square: &mut [Self]) {
        crate::unroll!(distance in [1, 2, 4] {
            for i in 0..2 * V::BLOCKS {
                if distance <= V::BLOCKS && i & distance == 0 {
                    let (a, b) = (square[i].0, square[i + distance].0);
                    let (a, b) = if distance == 1 { (a.zip_low(b), a.zip_high(b)) } else { a.unzip_lanes(b) };
                    (square[i], square[i + distance]) = (Self(a), Self(b));
                }
            }
        });
    }
}
