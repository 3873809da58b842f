//! Bitsliced SKINNY with a counter in the tweak.
//!
//! Over a *stretch* of 2^16 blocks, only two bytes of the tweak change, and both are in its last
//! row. The tweakey schedule is linear, so the rest of the tweak joins the key, once for the whole
//! stretch. The last row reaches the state only in odd rounds. That leaves about a fifth less work
//! in a round than for any tweak, and nothing to transpose but the output.

use super::narrow::{self, PT};
use super::sliced::{self, SLICES, Uniform};
use crate::base::{Block, Buf, Secret, wipe_if_enabled};
use crate::cpu::{Cpu, Vector, WordCpu, transpose_bits};
use crate::engine::tweakable::TweakCounter;

/// Blocks in a stretch.
const STRETCH: u64 = 1 << 16;

/// The most times that the last row reaches the state: in every other round of SKINNY-128-384.
const MOST_VISITS: usize = 28;

/// For each visit, the shuffles that take the columns of the last row to their places in the first
/// row, and in the second. They repeat after eight visits.
const PLACES: [[Block; 2]; 8] = {
    let (mut places, mut i) = ([[[0x80; 16]; 2]; 8], 0);
    while i < 8 * 2 * 16 {
        let (visit, row, byte) = (i / 32, i / 16 % 2, i % 16);
        let (mut cell, mut round) = (4 * row + byte % 4, 0);
        while round <= 2 * visit {
            (cell, round) = (PT[cell] as usize, round + 1);
        }
        if cell >= 12 {
            places[visit][row][byte] = (byte / 4 * 4 + cell % 4) as u8;
        }
        i += 1;
    }
    places
};

/// XORs the keystream of `counter` into `buf`. `keys` are the key's shares of the round keys.
#[cfg_attr(optimised, inline(always))]
pub(super) fn apply<C: WordCpu, const ROUNDS: usize, const TWEAK: usize, const END: usize>(
    cpu: C,
    keys: &[[u8; 8]; ROUNDS],
    counter: &TweakCounter<END>,
    mut buf: Buf<'_>,
) {
    let (mut count, mut joined) = (counter.first, Secret::<[Uniform; ROUNDS]>::BLANK);
    while !buf.is_empty() {
        let low = count % STRETCH;
        let mut tweak = [cpu.load(&counter.tweak[0]), cpu.load(&counter.tweak[1])];
        tweak[TWEAK - 1] =
            tweak[TWEAK - 1] ^ cpu.block((count - low).into()).shuffle(&TweakCounter::<END>::PLACE);
        for round in 0..ROUNDS {
            let key = narrow::round_key::<C, _, TWEAK>(keys[round], &mut tweak);
            joined[round] = sliced::slice_key::<C>(key);
        }
        let len = buf.len().min(16 * (STRETCH - low) as usize);
        let (stretch, rest) = buf.split_at(len);
        apply_stretch::<C, END>(cpu, &*joined, TWEAK == 2, &counter.block, low as u32, stretch);
        (buf, count) = (rest, count.wrapping_add(STRETCH - low));
    }
}

/// The same within a stretch, from `count` on. The counter is in TK2 if `lfsr`, or else in TK1.
#[cfg_attr(optimised, inline(always))]
fn apply_stretch<C: WordCpu, const END: usize>(
    cpu: C,
    keys: &[Uniform],
    lfsr: bool,
    block: &Block,
    mut count: u32,
    mut buf: Buf<'_>,
) {
    cpu.with_features(
        #[cfg_attr(optimised, inline(always))]
        move || {
            let zero = C::Bits::constant(cpu, 0);
            let block = cpu.load(block);
            let halves = [sliced::slice_rows::<C>(block), sliced::slice_rows::<C>(block.swap64())];
            let (mut stream, mut bits) = ([zero; SLICES], [zero; 8 + MOST_VISITS]);
            while !buf.is_empty() {
                last_row::<C, _, END>(cpu, count, lfsr, &mut bits);
                let mut rows = [[zero; 8]; 4];
                for row in 0..4 {
                    for bit in 0..8 {
                        rows[row][bit] = sliced::splat(cpu, &halves[row / 2], row % 2, bit);
                    }
                }
                sliced::invert_upper_rows(&mut rows);
                for (visit, [even, odd]) in keys.as_chunks().0.iter().enumerate() {
                    let bits = &bits[if lfsr { visit + 1 } else { 0 }..][..8];
                    let places = &PLACES[visit % 8];
                    sliced::round_by_rows(
                        &mut rows,
                        #[cfg_attr(optimised, inline(always))]
                        |row, bit| sliced::splat(cpu, even, row, bit),
                    );
                    sliced::round_by_rows(
                        &mut rows,
                        #[cfg_attr(optimised, inline(always))]
                        |row, bit| {
                            bits[7 - bit].shuffle(&places[row]) ^ sliced::splat(cpu, odd, row, bit)
                        },
                    );
                }
                sliced::invert_upper_rows(&mut rows);
                stream.copy_from_slice(rows.as_flattened());
                sliced::transpose(&mut stream);
                for &register in &stream {
                    (register ^ C::Bits::load_padded(cpu, buf.get_in())).store_cut(buf.get_out());
                    let done = buf.len().min(C::Bits::BYTES);
                    buf = buf.split_at(done).1;
                    if buf.is_empty() {
                        break;
                    }
                }
                count += (SLICES * C::Bits::BLOCKS) as u32;
            }
            wipe_if_enabled(&mut stream, zero);
        },
    );
}

/// Slices the counts of a burst, from the top bit down. The LFSR moves each bit up and makes a new
/// lowest one, so after `n` steps the row is the eight slices from `bits[n]` on.
#[cfg_attr(optimised, inline(always))]
fn last_row<C: Cpu, V: Vector<C>, const END: usize>(
    cpu: C,
    first: u32,
    lfsr: bool,
    bits: &mut [V; 8 + MOST_VISITS],
) {
    let big_endian = const {
        let (mut order, mut word) = ([0x80; 16], 0);
        while word < 4 {
            order[4 * word + END - 13] = 4 * word as u8;
            order[4 * word + END - 14] = 4 * word as u8 + 1;
            word += 1;
        }
        order
    };
    // Word `w` of register `i` belongs to register `8 * w + i` of the output.
    let words = V::constant(cpu, 0x18_0000_0010_0000_0008_0000_0000 * V::BLOCKS as u128);
    let counts = words.add32(V::indices(cpu).shuffle32([0; 4])).add32(V::splat32(cpu, first));
    let mut row = [counts; 8];
    for i in 0..8 {
        row[i] = counts.add32(V::splat32(cpu, (i * V::BLOCKS) as u32)).shuffle(&big_endian);
    }
    transpose_bits(&mut row);
    for i in 0..8 {
        bits[i] = row[7 - i];
    }
    if lfsr {
        for i in 0..MOST_VISITS {
            bits[i + 8] = bits[i] ^ bits[i + 2];
        }
    }
}
