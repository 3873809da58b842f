//! Bitsliced SKINNY, for 32 registers of blocks at once.
//!
//! Register `8 * row + bit` holds that bit of that row. In each 32-bit word of it, byte `c` is
//! column `c` of eight blocks. So the S-box is logic between registers, ShiftRows rotates words,
//! and a round key is one word repeated.

use core::borrow::Borrow;
use core::hint::black_box;

use crate::base::Block;
use crate::cpu::{Cpu, Vector, WordCpu, exchange_bits, transpose_bits};
use crate::kernels::ciphers::tweakey::powers;
use crate::{repeat, unroll};

/// Registers in a burst.
pub(super) const SLICES: usize = 32;

/// Two rows that are the same in all blocks: for each bit and row, a byte of ones or zeros for each column.
pub(super) type Uniform = [[[u8; 4]; 2]; 8];

/// The state between rounds: eight bits of each row.
pub(super) type Rows<V> = [[V; 8]; 4];

/// A NOR gate would cost an extra NOT, so we let some slices hold the complement of their bit and
/// track which ones at compile time. Written as a byte, that set goes through the S-box like a
/// value: 00 becomes 65, and 65 becomes a4. The lower rows start at 00 and the upper ones at 65.
/// Complemented round keys turn a4 back into 65, and MixColumns then restores the starting sets.
const UPPER_INVERTED: u8 = 0x65;
const KEY_INVERTED: u8 = 0xa4 ^ 0x65;

macro_rules! each_bit {
    ($bit:ident $body:block) => {
        unroll!($bit in [0, 1, 2, 3, 4, 5, 6, 7] $body)
    };
}

/// Slices the two rows in the low word of `rows`.
#[cfg_attr(optimised, inline(always))]
pub(super) fn slice_rows<C: Cpu>(rows: C::One) -> Uniform {
    let (mut sliced, two_bits) = (Uniform::default(), rows.zip_low(rows.shr64(1)));
    repeat!(i in [0, 1, 2, 3] {
        let bits = two_bits.shr64(2 * i as u32) & rows.cpu().block(u128::MAX / 255);
        bits.shl64(8).sub64(bits).store(sliced[2 * i..].as_flattened_mut().as_flattened_mut());
    });
    sliced
}

/// The same for a round key.
#[cfg_attr(optimised, inline(always))]
pub(super) fn slice_key<C: Cpu>(key: C::One) -> Uniform {
    slice_rows::<C>(key ^ key.cpu().block(u128::MAX / 255 * u128::from(KEY_INVERTED)))
}

/// One bit of one of the rows, in every block of a register.
#[cfg_attr(optimised, inline(always))]
pub(super) fn splat<C: Cpu, V: Vector<C>>(cpu: C, rows: &Uniform, row: usize, bit: usize) -> V {
    V::splat32(cpu, u32::from_le_bytes(rows[bit][row]))
}

/// From blocks to slices, or back.
#[cfg_attr(optimised, inline(always))]
pub(super) fn transpose<C: Cpu, V: Vector<C>>(burst: &mut [V; SLICES]) {
    for i in 0..8 {
        let mut rows = [burst[i], burst[i + 8], burst[i + 16], burst[i + 24]];
        unroll!(j in [0, 2] { exchange_bits(&mut rows, j, j + 1, 5) });
        unroll!(j in [0, 1] {
            (burst[i + 8 * j], burst[i + 8 * j + 16]) = (rows[j].zip_low(rows[j + 2]), rows[j].zip_high(rows[j + 2]));
        });
    }
    for row in burst.as_chunks_mut::<8>().0 {
        transpose_bits(row);
    }
}

/// A slice, and whether it is kept inverted.
type Signed<V> = (V, bool);

/// `target ^ NOR(a, b)` in two instructions.
#[cfg_attr(optimised, inline(always))]
fn gate<C: Cpu, V: Vector<C>>(target: Signed<V>, a: Signed<V>, b: Signed<V>) -> Signed<V> {
    let ones = V::constant(a.0.cpu(), u128::MAX);
    match (a.1, b.1) {
        (false, false) => (target.0 ^ (a.0 | b.0), !target.1),
        (false, true) => (target.0 ^ ((a.0 ^ ones) & b.0), target.1),
        (true, false) => (target.0 ^ (a.0 & (b.0 ^ ones)), target.1),
        (true, true) => (target.0 ^ (a.0 & b.0), target.1),
    }
}

#[cfg_attr(optimised, inline(always))]
fn sub_cells<C: Cpu, V: Vector<C>>(mut cells: [V; 8], inverted: u8) -> [V; 8] {
    let mut x = [(cells[0], false); 8];
    each_bit!(bit { x[bit] = (cells[bit], inverted >> bit & 1 == 1) });
    unroll!(step in [0, 1, 2, 3] {
        let [x0, x1, x2, x3, x4, x5, x6, x7] = x;
        let (x4, x0) = (gate(x4, x7, x6), gate(x0, x3, x2));
        x = if step < 3 { [x5, x3, x0, x4, x6, x7, x1, x2] } else { [x0, x2, x1, x3, x4, x5, x6, x7] };
    });
    each_bit!(bit { cells[bit] = x[bit].0 });
    cells
}

/// Pairs up two rows, so that each register has half the blocks of both; or undoes that.
#[cfg_attr(optimised, inline(always))]
fn pair<C: Cpu, V: Vector<C>>([first, second]: [V; 2]) -> [V; 2] {
    [first.zip_low(second), first.zip_high(second)]
}

/// Two rows of a tweakey word, paired: eight bits of two registers.
type Half<V> = [[V; 2]; 8];

/// The half of a tweakey word that is on top in `round`. They take turns, so they stay where they
/// are in memory.
#[cfg_attr(optimised, inline(always))]
fn half<V>(word: &mut [V; SLICES], round: usize) -> &mut Half<V> {
    &mut word.as_chunks_mut().0.as_chunks_mut().0[round % 2]
}

/// The powers of the tweakey permutation's square, which has order 8, on paired rows.
const TWICE_PT: [Block; 8] = powers([1, 11, 0, 9, 5, 15, 4, 13, 2, 10, 8, 3, 6, 14, 12, 7]);

/// Where a bit of TK2 is after `steps` of LFSR2, which writes the new bit over the one that leaves.
#[cfg_attr(optimised, inline(always))]
fn place(bit: usize, steps: usize) -> usize {
    bit.wrapping_sub(steps) % 8
}

#[cfg_attr(optimised, inline(always))]
fn shuffle<C: Cpu, V: Vector<C>>([first, second]: [V; 2], power: usize) -> [V; 2] {
    [first.shuffle(&TWICE_PT[power % 8]), second.shuffle(&TWICE_PT[power % 8])]
}

/// Steps the LFSR of the half that is on top in `round`. With a shuffle instruction, the byte
/// permutation is put off until the half is used, where one shuffle serves the XOR of both words.
/// Software is quick only with a constant order, so there each word is permuted now.
#[cfg_attr(optimised, inline(always))]
fn advance<C: WordCpu, V: Vector<C>>(tweaks: &mut [[V; SLICES]], round: usize, steps: usize) {
    if let [_, second] = tweaks {
        let half = half(second, round);
        half[place(7, steps)] = xor(half[place(7, steps)], half[place(5, steps)]);
    }
    if !C::SHUFFLES {
        for word in tweaks {
            for bit in half(word, round) {
                *bit = shuffle(*bit, 1);
            }
        }
    }
}

#[cfg_attr(optimised, inline(always))]
fn xor<C: Cpu, V: Vector<C>>(a: [V; 2], b: [V; 2]) -> [V; 2] {
    [a[0] ^ b[0], a[1] ^ b[1]]
}

#[cfg_attr(optimised, inline(always))]
pub(super) fn invert_upper_rows<C: Cpu, V: Vector<C>>(rows: &mut Rows<V>) {
    let ones = V::constant(rows[0][0].cpu(), u128::MAX);
    each_bit!(bit {
        if UPPER_INVERTED >> bit & 1 == 1 {
            (rows[0][bit], rows[1][bit]) = (rows[0][bit] ^ ones, rows[1][bit] ^ ones);
        }
    });
}

/// One bit of the round key, for the top two rows.
#[cfg_attr(optimised, inline(always))]
fn round_key<C: WordCpu, V: Vector<C>, const TWEAK: usize>(
    key: &Uniform,
    tweaks: &mut [[V; SLICES]; TWEAK],
    round: usize,
    bit: usize,
) -> [V; 2] {
    let (mut tweak, steps) = (half(&mut tweaks[0], round)[bit], round.div_ceil(2));
    if TWEAK == 2 {
        tweak = xor(tweak, half(&mut tweaks[TWEAK - 1], round)[place(bit, steps)]);
    }
    let [first, second] = pair(if C::SHUFFLES { shuffle(tweak, steps) } else { tweak });
    [first ^ splat(first.cpu(), key, 0, bit), second ^ splat(first.cpu(), key, 1, bit)]
}

/// The third row after the S-box and its constant, which is the same in every round.
#[cfg_attr(optimised, inline(always))]
fn third_row<C: Cpu, V: Vector<C>>(rows: &Rows<V>) -> [V; 8] {
    let mut row = sub_cells(rows[2], 0);
    row[1] = row[1] ^ V::splat32(row[1].cpu(), 0xff);
    row
}

/// ShiftRows and MixColumns on one bit of the four rows.
#[cfg_attr(optimised, inline(always))]
fn mix<C: Cpu, V: Vector<C>>([a, b]: [V; 2], [c, d]: [V; 2]) -> [V; 4] {
    let (b, c, d) = (b.rotl32(8), c.rotl32(16), d.rotl32(24));
    [a ^ c ^ d, a, b ^ c, a ^ c]
}

/// The same round as in [`encrypt`], for a key that costs little to make: `key(row, bit)`.
///
/// The state passes through the registers a row at a time, so that less of it spills. Only the
/// third row, which MixColumns adds to the others, is held meanwhile.
#[cfg_attr(optimised, inline(always))]
pub(super) fn round_by_rows<C: Cpu, V: Vector<C>>(
    rows: &mut Rows<V>,
    key: impl Fn(usize, usize) -> V,
) {
    if V::BLOCKS < 4 {
        // With 16 registers, a state that the compiler keeps in variables spills twice in a round.
        black_box(&mut *rows);
    }
    let mut sum = third_row(rows);
    each_bit!(bit { sum[bit] = sum[bit].rotl32(16) });

    let second = sub_cells(rows[1], UPPER_INVERTED);
    each_bit!(bit { rows[2][bit] = (second[bit] ^ key(1, bit)).rotl32(8) ^ sum[bit] });

    let first = sub_cells(rows[0], UPPER_INVERTED);
    each_bit!(bit { rows[1][bit] = first[bit] ^ key(0, bit) });

    let last = sub_cells(rows[3], 0);
    each_bit!(bit {
        rows[3][bit] = sum[bit] ^ rows[1][bit];
        rows[0][bit] = last[bit].rotl32(24) ^ rows[3][bit];
    });
}

/// Encrypts `blocks` in place, and spoils `tweaks`.
#[cfg_attr(optimised, inline(always))]
pub(super) fn encrypt<C: WordCpu, V: Vector<C>, const TWEAK: usize>(
    keys: impl Iterator<Item: Borrow<Uniform>>,
    tweaks: &mut [[V; SLICES]; TWEAK],
    blocks: &mut [V; SLICES],
) {
    transpose(blocks);
    for word in 0..TWEAK {
        transpose(&mut tweaks[word]);
        let rows = tweaks[word];
        for (i, slot) in tweaks[word].as_chunks_mut().0.iter_mut().enumerate() {
            *slot = pair([rows[i / 8 * 8 + i], rows[i / 8 * 8 + i + 8]]);
        }
    }
    advance(tweaks, 1, 0);
    let mut rows = [[blocks[0]; 8]; 4];
    rows.as_flattened_mut().copy_from_slice(blocks);
    invert_upper_rows(&mut rows);

    for (round, key) in keys.enumerate() {
        let (a, b) = (sub_cells(rows[0], UPPER_INVERTED), sub_cells(rows[1], UPPER_INVERTED));
        let (c, d) = (third_row(&rows), sub_cells(rows[3], 0));
        each_bit!(bit {
            let keys = round_key(key.borrow(), tweaks, round, bit);
            [rows[0][bit], rows[1][bit], rows[2][bit], rows[3][bit]] = mix(xor([a[bit], b[bit]], keys), [c[bit], d[bit]]);
        });
        advance(tweaks, round, round.div_ceil(2));
    }

    invert_upper_rows(&mut rows);
    blocks.copy_from_slice(rows.as_flattened());
    transpose(blocks);
}
