//! Bitsliced SKINNY, for 32 registers of blocks at once.
//!
//! Register `8 * row + bit` holds that bit of that row. In each 128 bits of it, word `c` is column
//! `c` of 32 blocks. So the S-box is logic between registers, and ShiftRows moves whole words.

use crate::backend::{Cpu, Vector};
use crate::unroll;

/// Registers in a batch.
pub(super) const BATCH: usize = 32;

/// Selects no word in [`Vector::shuffle32`].
const NONE: u8 = 4;

macro_rules! each_bit {
    ($bit:ident $body:block) => {
        unroll!($bit in [0, 1, 2, 3, 4, 5, 6, 7] $body)
    };
}

/// Exchanges bit `log` of the position in a word with the choice between two registers.
#[inline(always)]
fn exchange<C: Cpu, V: Vector<C>>(registers: &mut [V], low: usize, high: usize, log: usize) {
    let (a, b, distance) = (registers[low], registers[high], 1 << log);
    let moved = (a.shr64(distance) ^ b) & V::constant(a.cpu(), u128::MAX / ((1 << distance) + 1));
    (registers[low], registers[high]) = (a ^ moved.shl64(distance), b ^ moved);
}

/// Puts the four bytes of each column into one word, or back.
const COLUMNS: [u8; 16] = [0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15];

/// From blocks to slices if `FORWARD`, else back: a 32 by 32 transposition in every word.
#[inline(always)]
fn transpose<C: Cpu, V: Vector<C>, const FORWARD: bool>(batch: &mut [V; BATCH]) {
    if !FORWARD {
        transpose_bits(batch);
    }
    for i in 0..8 {
        let mut group = [batch[i], batch[i + 8], batch[i + 16], batch[i + 24]];
        for j in 0..4 {
            group[j] = if FORWARD { group[j].shuffle(&COLUMNS) } else { group[j] };
        }
        unroll!(j in [0, 1] { exchange(&mut group, 2 * j, 2 * j + 1, 3) });
        unroll!(j in [0, 1] { exchange(&mut group, j, j + 2, 4) });
        for j in 0..4 {
            batch[i + 8 * j] = if FORWARD { group[j] } else { group[j].shuffle(&COLUMNS) };
        }
    }
    if FORWARD {
        transpose_bits(batch);
    }
}

#[inline(always)]
fn transpose_bits<C: Cpu, V: Vector<C>>(batch: &mut [V; BATCH]) {
    for row in batch.as_chunks_mut::<8>().0 {
        unroll!(log in [0, 1, 2] {
            for i in 0..8 {
                if i >> log & 1 == 0 {
                    exchange(row, i, i + (1 << log), log);
                }
            }
        });
    }
}

#[inline(always)]
fn sub_cells<C: Cpu, V: Vector<C>>(mut x: [V; 8]) -> [V; 8] {
    let ones = V::constant(x[0].cpu(), u128::MAX);
    unroll!(step in [0, 1, 2, 3] {
        let [x0, x1, x2, x3, x4, x5, x6, x7] = x;
        let (x4, x0) = (x4 ^ (x7 | x6) ^ ones, x0 ^ (x3 | x2) ^ ones);
        x = if step < 3 { [x5, x3, x0, x4, x6, x7, x1, x2] } else { [x0, x2, x1, x3, x4, x5, x6, x7] };
    });
    x
}

/// Two rows of a tweakey word, from one use to their next: the permutation, and LFSR2 on TK2.
#[inline(always)]
fn advance<C: Cpu, V: Vector<C>>(half: &mut [V], lfsr: bool) {
    let (first, second) = half.split_at_mut(8);
    let mut below = [first[7] ^ first[5], second[7] ^ second[5]];
    each_bit!(bit {
        let own = [first[bit], second[bit]];
        let [a, b] = if lfsr { core::mem::replace(&mut below, own) } else { own };
        first[bit] = a.shuffle32([1, NONE, 0, NONE]) | b.shuffle32([NONE, 3, NONE, 1]);
        second[bit] = a.shuffle32([2, NONE, NONE, 3]) | b.shuffle32([NONE, 2, 0, NONE]);
    });
}

/// Adds the key and the tweak to row 0 or 1. Each bit of the key is spread over a word on the fly.
#[inline(always)]
fn add_round_key<C: Cpu, V: Vector<C>, const TWEAK: usize>(
    mut cells: [V; 8],
    row: usize,
    key: V,
    tweaks: &[[V; BATCH]; TWEAK],
    top: usize,
) -> [V; 8] {
    let mut order = [0x80; 16];
    for column in 0..4 {
        order[4 * column + 3] = (4 * row + column) as u8;
    }
    let key = key.shuffle(&order);
    each_bit!(bit {
        cells[bit] = cells[bit] ^ key.shl64(7 - bit as u32).sign32();
        for word in 0..TWEAK {
            cells[bit] = cells[bit] ^ tweaks[word][top + 8 * row + bit];
        }
    });
    cells
}

/// Encrypts `blocks` in place, and spoils `tweaks`.
#[inline(always)]
pub(super) fn encrypt<C: Cpu, V: Vector<C>, const TWEAK: usize>(
    keys: &[[u8; 8]],
    tweaks: &mut [[V; BATCH]; TWEAK],
    blocks: &mut [V; BATCH],
) {
    let cpu = blocks[0].cpu();
    transpose::<C, V, true>(blocks);
    for word in 0..TWEAK {
        transpose::<C, V, true>(&mut tweaks[word]);
        advance(&mut tweaks[word][16..], word == 1);
    }

    // Nothing moves in memory: the halves of a tweakey word take turns on top, and MixColumns
    // leaves each row where the one above was. All round counts are multiples of four.
    let rows = blocks.as_chunks_mut::<8>().0;
    for (round, key) in keys.iter().enumerate() {
        let (top, key) = (round % 2 * 16, V::constant(cpu, u64::from_le_bytes(*key).into()));
        let a = 3 * round % 4;
        let (b, c, d) = ((a + 1) % 4, (a + 2) % 4, (a + 3) % 4);

        let mut row = sub_cells(rows[c]);
        row[1] = row[1] ^ V::constant(cpu, u32::MAX.into());
        each_bit!(bit { rows[c][bit] = row[bit].shuffle32([2, 3, 0, 1]) });

        let row = add_round_key(sub_cells(rows[b]), 1, key, tweaks, top);
        each_bit!(bit { rows[b][bit] = row[bit].shuffle32([3, 0, 1, 2]) ^ rows[c][bit] });

        let row = add_round_key(sub_cells(rows[a]), 0, key, tweaks, top);
        each_bit!(bit { (rows[a][bit], rows[c][bit]) = (row[bit], row[bit] ^ rows[c][bit]) });

        let row = sub_cells(rows[d]);
        each_bit!(bit { rows[d][bit] = row[bit].shuffle32([1, 2, 3, 0]) ^ rows[c][bit] });

        unroll!(word in [0, 1] {
            if word < TWEAK {
                advance(&mut tweaks[word][top..top + 16], word == 1);
            }
        });
    }

    transpose::<C, V, false>(blocks);
}
