//! Tokens, and registers of 128-bit blocks.

use core::ops::{BitAnd, BitOr, BitXor};

use crate::base::{Block, read_le, write_le};
use crate::cpu::nibbles::NibbleMap;
use crate::cpu::scalar::load_word;

/// Keeps other crates from implementing [`Cpu`]. Its registers store to outputs that are still
/// unwritten, so theirs could read what was freed there.
pub trait Sealed {}

/// A token: proof that a set of instructions exists.
pub trait Cpu: Copy + Sealed {
    /// A register of one block.
    type One: Vector<Self>;

    /// Runs `kernel` with the instructions enabled, as a function of its own.
    ///
    /// Kernels call it again around a long loop, so that their callers share one copy of it.
    fn with_features<R>(self, kernel: impl FnOnce() -> R) -> R;

    /// The same, but the compiler may inline `helper`, and does if it is small. It is then optimised
    /// once, where a helper that is forced inline is optimised anew at each use.
    #[cfg_attr(optimised, inline(always))]
    fn with_features_inline<R>(self, helper: impl FnOnce() -> R) -> R {
        helper()
    }

    /// The block that holds `value` in little-endian order.
    #[cfg_attr(optimised, inline(always))]
    fn block(self, value: u128) -> Self::One {
        self.load(&value.to_le_bytes())
    }

    /// As [`Self::load`], for bytes that were just stored as two words.
    #[cfg_attr(optimised, inline(always))]
    fn load_words(self, bytes: &[u8]) -> Self::One {
        self.block(u128::from(load_word(bytes)) | u128::from(load_word(&bytes[8..])) << 64)
    }

    /// The first 16 bytes of `bytes`.
    #[cfg_attr(optimised, inline(always))]
    fn load(self, bytes: &[u8]) -> Self::One {
        Self::One::load(self, bytes)
    }
}

/// Wraps the body of a small, much-used helper in [`Cpu::with_features_inline`]. The instructions
/// come out the same, and the build is quicker.
macro_rules! optimise_once {
    ($cpu:expr, $body:expr) => {
        $crate::cpu::Cpu::with_features_inline(
            $cpu,
            #[cfg_attr(optimised, inline(always))]
            move || $body,
        )
    };
}
pub(crate) use optimise_once;

/// A register of 128-bit blocks. Words in it are little-endian, and no operation but those that
/// name blocks moves data from one block to another.
pub trait Vector<C: Cpu>:
    Copy + BitXor<Output = Self> + BitAnd<Output = Self> + BitOr<Output = Self>
{
    /// Blocks in a register: 1, 2 or 4.
    const BLOCKS: usize;
    /// Bytes in a register.
    const BYTES: usize = 16 * Self::BLOCKS;

    /// The token.
    fn cpu(self) -> C;
    /// The first [`Self::BYTES`] of `bytes`.
    fn load(cpu: C, bytes: &[u8]) -> Self;
    /// Writes the first [`Self::BYTES`] of `bytes`.
    fn store(self, bytes: &mut [u8]);
    /// The register whose block `i` is `block(i)`, which is called in order.
    fn from_lanes(block: impl FnMut(usize) -> C::One) -> Self;
    /// Block `i`, for a constant `i`.
    fn lane(self, i: usize) -> C::One;

    /// Adds 32-bit words.
    fn add32(self, other: Self) -> Self;
    /// Adds 64-bit words.
    fn add64(self, other: Self) -> Self;
    /// Subtracts 64-bit words.
    fn sub64(self, other: Self) -> Self;
    /// Shifts 64-bit words left by a constant below 64.
    fn shl64(self, bits: u32) -> Self;
    /// Shifts 64-bit words right by a constant below 64.
    fn shr64(self, bits: u32) -> Self;
    /// Shifts 32-bit words left by a constant below 32.
    fn shl32(self, bits: u32) -> Self;
    /// Shifts 32-bit words right by a constant below 32.
    fn shr32(self, bits: u32) -> Self;
    /// Fills each 32-bit word with copies of its top bit.
    fn sign32(self) -> Self;
    /// The low 64-bit word of `self`, then that of `other`.
    fn zip_low(self, other: Self) -> Self;
    /// The high 64-bit word of `self`, then that of `other`.
    fn zip_high(self, other: Self) -> Self;
    /// Byte `i` becomes byte `order[i]`, or zero where that is from `0x80` up. The order is public.
    fn shuffle(self, order: &Block) -> Self;
    /// Applies a function to every byte.
    fn map_bytes(self, map: &NibbleMap) -> Self;

    /// Hides the value from the optimiser, and keeps it in program order with other pinned values.
    /// Otherwise sums are reordered until they spill, and interleaved work is pulled apart.
    #[cfg_attr(optimised, inline(always))]
    fn pin(self) -> Self {
        self
    }

    /// At most [`Self::BYTES`] bytes, then zeros.
    #[cfg_attr(optimised, inline(always))]
    fn load_partial(cpu: C, bytes: &[u8]) -> Self {
        load_by_blocks(cpu, bytes)
    }

    /// The first register of `bytes`, padded with zeros if they are too few.
    #[cfg_attr(optimised, inline(always))]
    fn load_padded(cpu: C, bytes: &[u8]) -> Self {
        if bytes.len() >= Self::BYTES {
            Self::load(cpu, bytes)
        } else {
            Self::load_partial(cpu, bytes)
        }
    }

    /// Fills `bytes`, which are at most [`Self::BYTES`].
    #[cfg_attr(optimised, inline(always))]
    fn store_partial(self, bytes: &mut [u8]) {
        store_by_blocks(self, bytes);
    }

    /// Writes the start of `bytes`, or all of them if they are fewer than a register.
    #[cfg_attr(optimised, inline(always))]
    fn store_cut(self, bytes: &mut [u8]) {
        if bytes.len() >= Self::BYTES { self.store(bytes) } else { self.store_partial(bytes) }
    }

    /// `block` in every position.
    #[cfg_attr(optimised, inline(always))]
    fn splat(block: C::One) -> Self {
        Self::from_lanes(
            #[cfg_attr(optimised, inline(always))]
            |_| block,
        )
    }

    /// `value` in every position.
    #[cfg_attr(optimised, inline(always))]
    fn constant(cpu: C, value: u128) -> Self {
        Self::splat(cpu.block(value))
    }

    /// `block`, then zeros.
    #[cfg_attr(optimised, inline(always))]
    fn widen(block: C::One) -> Self {
        Self::from_lanes(
            #[cfg_attr(optimised, inline(always))]
            |i| if i == 0 { block } else { block.cpu().block(0) },
        )
    }

    /// The register whose block `i` is the integer `i`.
    #[cfg_attr(optimised, inline(always))]
    fn indices(cpu: C) -> Self {
        Self::from_lanes(
            #[cfg_attr(optimised, inline(always))]
            |i| cpu.block(i as u128),
        )
    }

    /// The XOR of the blocks.
    #[cfg_attr(optimised, inline(always))]
    fn fold(self) -> C::One {
        match Self::BLOCKS {
            1 => self.lane(0),
            2 => self.lane(0) ^ self.lane(1),
            _ => (self.lane(0) ^ self.lane(1)) ^ (self.lane(2) ^ self.lane(3)),
        }
    }

    /// The bytes of the first block.
    #[cfg_attr(optimised, inline(always))]
    fn to_bytes(self) -> Block {
        let mut bytes = [0; 16];
        self.lane(0).store(&mut bytes);
        bytes
    }

    /// 32-bit word `i` becomes word `order[i]`, or zero where that is 4.
    #[cfg_attr(optimised, inline(always))]
    fn shuffle32(self, order: [u8; 4]) -> Self {
        optimise_once!(self.cpu(), {
            let mut bytes = 0;
            crate::unroll!(i in [0, 1, 2, 3] {
                let first = if order[i] < 4 { 4 * order[i] } else { 0x80 };
                bytes |= (u128::from(first) * 0x0101_0101 + 0x0302_0100) << (32 * i);
            });
            self.shuffle(&bytes.to_le_bytes())
        })
    }

    /// As [`Self::shuffle`], for an order that keeps every byte in its 64-bit word.
    #[cfg_attr(optimised, inline(always))]
    fn shuffle_within_words(self, order: &Block) -> Self {
        self.shuffle(order)
    }

    /// Rotates 32-bit words left by a constant from 1 to 31.
    #[cfg_attr(optimised, inline(always))]
    fn rotl32(self, bits: u32) -> Self {
        if !bits.is_multiple_of(8) {
            return self.shl32(bits) | self.shr32(32 - bits);
        }
        optimise_once!(self.cpu(), {
            let words = u128::from(0x0302_0100_u32.rotate_left(bits)) * (u128::MAX / 0xffff_ffff);
            self.shuffle_within_words(
                &(words + 0x0c0c_0c0c_0808_0808_0404_0404_0000_0000).to_le_bytes(),
            )
        })
    }

    /// `word` in every 32 bits.
    #[cfg_attr(optimised, inline(always))]
    fn splat32(cpu: C, word: u32) -> Self {
        optimise_once!(cpu, Self::splat(cpu.block(word.into()).shuffle32([0; 4])))
    }

    /// Rotates 64-bit words right by a constant from 1 to 63.
    #[cfg_attr(optimised, inline(always))]
    fn rotr64(self, bits: u32) -> Self {
        if !bits.is_multiple_of(8) {
            return self.shr64(bits) | self.shl64(64 - bits);
        }
        if bits == 32 {
            return self.shuffle32([1, 0, 3, 2]);
        }
        let low = u128::from(0x0706_0504_0302_0100_u64.rotate_right(bits));
        self.shuffle_within_words(&(low | (low + 0x0808_0808_0808_0808) << 64).to_le_bytes())
    }

    /// The even blocks of `self` and then of `other`; and likewise the odd ones.
    #[cfg_attr(optimised, inline(always))]
    fn unzip_lanes(self, other: Self) -> (Self, Self) {
        let mut halves = [self; 2];
        for odd in 0..2 {
            halves[odd] = Self::from_lanes(
                #[cfg_attr(optimised, inline(always))]
                |i| [self, other][(2 * i + odd) / Self::BLOCKS].lane((2 * i + odd) % Self::BLOCKS),
            );
        }
        (halves[0], halves[1])
    }

    /// Exchanges the two 64-bit words.
    #[cfg_attr(optimised, inline(always))]
    fn swap64(self) -> Self {
        optimise_once!(self.cpu(), self.shuffle32([2, 3, 0, 1]))
    }

    /// Moves the low 64-bit word up, and puts zero in its place.
    #[cfg_attr(optimised, inline(always))]
    fn word_up(self) -> Self {
        Self::constant(self.cpu(), 0).zip_low(self)
    }

    /// Moves the high 64-bit word down, and puts zero in its place.
    #[cfg_attr(optimised, inline(always))]
    fn word_down(self) -> Self {
        self.zip_high(Self::constant(self.cpu(), 0))
    }

    /// Reverses the 16 bytes.
    #[cfg_attr(optimised, inline(always))]
    fn reverse(self) -> Self {
        self.shuffle(&[15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0])
    }
}

/// A register in which each block can serve as a table of 16 bytes.
pub trait ByteTables<C: Cpu>: Vector<C> {
    /// Byte `i` is the byte of `self` that byte `i` of `indices` names. They may be secret, and are below 16.
    fn look_up(self, indices: Self) -> Self;
    /// Bytes 1 to 15 of `self`, and then the first of `next`.
    fn drop_first_byte(self, next: Self) -> Self;

    /// The low and the high nibble of each byte, as indices.
    #[cfg_attr(optimised, inline(always))]
    fn nibbles(self) -> [Self; 2] {
        let mask = Self::constant(self.cpu(), u128::MAX / 17);
        [self & mask, self.shr64(4) & mask]
    }

    /// The table that gives all ones for a nibble with this bit set, and zero for the others.
    #[cfg_attr(optimised, inline(always))]
    fn has_bit(cpu: C, bit: usize) -> Self {
        Self::constant(cpu, !(u128::MAX / ((1 << (8 << bit)) + 1)))
    }

    /// [`Vector::map_bytes`] by two look-ups.
    #[cfg_attr(optimised, inline(always))]
    fn map_nibbles(self, map: &NibbleMap) -> Self {
        optimise_once!(self.cpu(), {
            let (cpu, [low, high]) = (self.cpu(), self.nibbles());
            Self::splat(cpu.load(&map.tables[0])).look_up(low)
                ^ Self::splat(cpu.load(&map.tables[1])).look_up(high)
        })
    }
}

/// Exchanges bit `log` of the position in a word with the choice between two registers.
#[cfg_attr(optimised, inline(always))]
pub fn exchange_bits<C: Cpu, V: Vector<C>>(
    registers: &mut [V],
    low: usize,
    high: usize,
    log: usize,
) {
    let (a, b, distance) = (registers[low], registers[high], 1 << log);
    let mask = V::constant(a.cpu(), u128::MAX / ((1 << distance) + 1));
    let moved = (a.shr64(distance) ^ b) & mask;
    (registers[low], registers[high]) = (a ^ moved.shl64(distance), b ^ moved);
}

/// Bit `b` of a byte in register `r` trades places with bit `r` of that byte in register `b`.
#[cfg_attr(optimised, inline(always))]
pub fn transpose_bits<C: Cpu, V: Vector<C>>(registers: &mut [V; 8]) {
    crate::unroll!(log in [0, 1, 2] {
        crate::repeat!(i in [0, 1, 2, 3, 4, 5, 6, 7] {
            if i >> log & 1 == 0 {
                exchange_bits(registers, i, i + (1 << log), log);
            }
        });
    });
}

#[cfg_attr(optimised, inline(always))]
pub(super) fn load_by_blocks<C: Cpu, V: Vector<C>>(cpu: C, bytes: &[u8]) -> V {
    V::from_lanes(
        #[cfg_attr(optimised, inline(always))]
        |i| match bytes.get(16 * i..) {
            Some(rest) if rest.len() >= 16 => cpu.load(rest),
            Some(rest) => cpu.block(read_le(rest)),
            None => cpu.block(0),
        },
    )
}

#[cfg_attr(optimised, inline(always))]
pub(super) fn store_by_blocks<C: Cpu, V: Vector<C>>(value: V, bytes: &mut [u8]) {
    for i in 0..V::BLOCKS {
        let rest = &mut bytes[16 * i..];
        if rest.len() < 16 {
            return write_le(u128::from_le_bytes(value.lane(i).to_bytes()), rest);
        }
        value.lane(i).store(rest);
    }
}
