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
    let mut rows = [[half[0]; 8]; 2];
    unroll!(bit in [0, 1, 2, 3, 4, 5, 6, 7] {
        let (a, b) = (half[bit], half[8 + bit]);
        rows[0][bit] = a.shuffle32([1, NONE, 0, NONE]) | b.shuffle32([NONE, 3, NONE, 1]);
        rows[1][bit] = a.shuffle32([2, NONE, NONE, 3]) | b.shuffle32([NONE, 2, 0, NONE]);
    });
    for row in 0..2 {
        let [x0, x1, x2, x3, x4, x5, x6, x7] = rows[row];
        let next = if lfsr { [x7 ^ x5, x0, x1, x2, x3, x4, x5, x6] } else { rows[row] };
        half[8 * row..][..8].copy_from_slice(&next);
    }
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
    let mut state = [[blocks[0]; 8]; 4];
    state.as_flattened_mut().copy_from_slice(blocks);

    // The halves of a tweakey word take turns on top, so they stay where they are in memory.
    for (round, key) in keys.iter().enumerate() {
        let top = round % 2 * 16;
        let key = V::constant(cpu, u64::from_le_bytes(*key).into());
        unroll!(row in [0, 1, 2, 3] { state[row] = sub_cells(state[row]) });
        unroll!(row in [0, 1] {
            let mut order = [0x80; 16];
            for column in 0..4 {
                order[4 * column + 3] = (4 * row + column) as u8;
            }
            let key = key.shuffle(&order);
            unroll!(bit in [0, 1, 2, 3, 4, 5, 6, 7] {
                state[row][bit] = state[row][bit] ^ key.shl64(7 - bit as u32).sign32();
                for word in 0..TWEAK {
                    state[row][bit] = state[row][bit] ^ tweaks[word][top + 8 * row + bit];
                }
            });
        });
        state[2][1] = state[2][1] ^ V::constant(cpu, u32::MAX.into());
        unroll!(word in [0, 1] {
            if word < TWEAK {
                advance(&mut tweaks[word][top..top + 16], word == 1);
            }
        });
        unroll!(bit in [0, 1, 2, 3, 4, 5, 6, 7] {
            let (a, b) = (state[0][bit], state[1][bit].shuffle32([3, 0, 1, 2]));
            let (c, d) = (state[2][bit].shuffle32([2, 3, 0, 1]), state[3][bit].shuffle32([1, 2, 3, 0]));
            [state[0][bit], state[1][bit], state[2][bit], state[3][bit]] = [a ^ c ^ d, a, b ^ c, a ^ c];
        });
    }

    blocks.copy_from_slice(state.as_flattened());
    transpose::<C, V, false>(blocks);
}
