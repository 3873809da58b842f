//! The 20 rounds of ChaCha20 (RFC 8439), without its constants and its final addition.
//!
//! The state is a 4 × 4 matrix of 32-bit words, and the rounds have the shape of BLAKE2b's. In
//! vectors, a register holds the same row of as many states as it has blocks, and the rows rotate to
//! line the diagonals up.
//!
//! Like BLAKE2b's, this permutation is symmetric and safe only inside the MEM modes.

use super::blake2b::{COLUMNS, DIAGONALS};
use crate::cpu::{Backend, Cpu, Vector, WordCpu};
use crate::{repeat, unroll};

type State = [u32; 16];

/// Each has a round on the columns and one on the diagonals.
const DOUBLE_ROUNDS: usize = 10;

/// The rotation in each of the four steps of a quarter round.
const ROTATIONS: [u32; 4] = [16, 12, 8, 7];

/// The permutation on a back end.
#[derive(Clone, Copy, Debug)]
pub struct ChaCha20(pub Backend);

impl ChaCha20 {
    /// Applies it to each state.
    #[cfg_attr(optimised, inline(always))]
    pub fn permute_each(self, states: &mut [State]) {
        with_words!(self.0, |cpu| permute_on(cpu, states));
    }

    /// Applies the inverse, which no named type needs.
    #[inline]
    pub fn invert(state: &mut State) {
        for _ in 0..DOUBLE_ROUNDS {
            for words in DIAGONALS.into_iter().chain(COLUMNS) {
                for step in (0..4).rev() {
                    let [sum, addend, rotated] = roles(words, step);
                    state[rotated] = state[rotated].rotate_right(ROTATIONS[step]) ^ state[sum];
                    state[sum] = state[sum].wrapping_sub(state[addend]);
                }
            }
        }
    }
}

/// In a step, one word is added to another, and that sum goes into a third, which is then rotated.
#[cfg_attr(optimised, inline(always))]
fn roles([a, b, c, d]: [usize; 4], step: usize) -> [usize; 3] {
    if step.is_multiple_of(2) { [a, b, d] } else { [c, d, b] }
}

#[cfg_attr(optimised, inline(always))]
fn permute_on<C: WordCpu>(cpu: C, mut states: &mut [State]) {
    if const { !C::SHUFFLES } {
        return states.iter_mut().for_each(permute_words);
    }
    // Each step waits for the one before, so it takes several sets of rows to keep the CPU busy.
    if const { C::Bits::BLOCKS < 4 } {
        while let Some(burst) = states.split_off_mut(..4 * C::Bits::BLOCKS) {
            permute_rows::<C, C::Bits, 4>(cpu, burst);
        }
    }
    for burst in states.chunks_mut(2 * C::Bits::BLOCKS) {
        match burst.len() {
            1 => permute_rows::<C, C::One, 1>(cpu, burst),
            _ => permute_rows::<C, C::Bits, 2>(cpu, burst),
        }
    }
}

#[cfg_attr(optimised, inline(always))]
fn permute_words(state: &mut State) {
    let mut s = *state;
    for _ in 0..DOUBLE_ROUNDS {
        repeat!(quarter in [0, 1, 2, 3, 4, 5, 6, 7] {
            let words = [COLUMNS, DIAGONALS].as_flattened()[quarter];
            unroll!(step in [0, 1, 2, 3] {
                let [sum, addend, rotated] = roles(words, step);
                s[sum] = s[sum].wrapping_add(s[addend]);
                s[rotated] = (s[rotated] ^ s[sum]).rotate_left(ROTATIONS[step]);
            });
        });
    }
    *state = s;
}

/// Permutes up to `SETS` sets of four registers. If the states are too few, the last fills the lanes.
#[cfg_attr(optimised, inline(always))]
fn permute_rows<C: Cpu, V: Vector<C>, const SETS: usize>(cpu: C, states: &mut [State]) {
    let mut sets = [[V::constant(cpu, 0); 4]; SETS];
    for set in 0..SETS {
        for row in 0..4 {
            sets[set][row] = V::from_lanes(
                #[cfg_attr(optimised, inline(always))]
                |lane| {
                    let words = &states[(set * V::BLOCKS + lane).min(states.len() - 1)][4 * row..];
                    let mut bytes = [[0; 4]; 4];
                    for i in 0..4 {
                        bytes[i] = words[i].to_le_bytes();
                    }
                    cpu.load(bytes.as_flattened())
                },
            );
        }
    }
    for _ in 0..DOUBLE_ROUNDS {
        // Row 1 is the last that a round writes and the first that it reads, so the others move.
        round(&mut sets, [[3, 0, 1, 2], [1, 2, 3, 0], [2, 3, 0, 1]]);
        round(&mut sets, [[1, 2, 3, 0], [3, 0, 1, 2], [2, 3, 0, 1]]);
    }
    for set in 0..SETS {
        for lane in 0..V::BLOCKS {
            let Some(state) = states.get_mut(set * V::BLOCKS + lane) else { return };
            for row in 0..4 {
                let bytes = sets[set][row].lane(lane).to_bytes();
                for i in 0..4 {
                    state[4 * row + i] = u32::from_le_bytes(bytes.as_chunks().0[i]);
                }
            }
        }
    }
}

/// A round on the columns. Then the words of rows 0, 2 and 3 take these orders.
#[cfg_attr(optimised, inline(always))]
fn round<C: Cpu, V: Vector<C>, const SETS: usize>(sets: &mut [[V; 4]; SETS], orders: [[u8; 4]; 3]) {
    unroll!(step in [0, 1, 2, 3] {
        let [sum, addend, rotated] = roles([0, 1, 2, 3], step);
        for rows in &mut *sets {
            rows[sum] = rows[sum].add32(rows[addend]);
            rows[rotated] = (rows[rotated] ^ rows[sum]).rotl32(ROTATIONS[step]);
        }
    });
    for [a, _, c, d] in sets {
        (*a, *c, *d) = (a.shuffle32(orders[0]), c.shuffle32(orders[1]), d.shuffle32(orders[2]));
    }
}
