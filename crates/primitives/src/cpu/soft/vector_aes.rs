//! AES on bit planes that are plain vectors, for eight registers of blocks at once.
//!
//! Byte `i` of a plane belongs to byte `i` of the blocks, and has one bit from each of the eight
//! registers. So one shuffle does any move of rows and columns.

use core::marker::PhantomData;
use core::ops::{BitAnd, BitXor};

use super::planes::{Plane, Planes, planes};
use crate::base::Block;
use crate::cpu::vector::{ByteTables, Cpu, Vector, transpose_bits};

#[derive(Clone, Copy)]
struct VectorPlane<C, V>(V, PhantomData<C>);

impl<C, V: BitXor<Output = V>> BitXor for VectorPlane<C, V> {
    type Output = Self;

    #[cfg_attr(optimised, inline(always))]
    fn bitxor(self, other: Self) -> Self {
        Self(self.0 ^ other.0, self.1)
    }
}

impl<C, V: BitAnd<Output = V>> BitAnd for VectorPlane<C, V> {
    type Output = Self;

    #[cfg_attr(optimised, inline(always))]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0, self.1)
    }
}

/// The order that fetches each byte from so many rows down, and from `columns + row * shifts` to the right.
const fn order(rows: usize, columns: usize, shifts: usize) -> Block {
    let (mut order, mut i) = ([0; 16], 0);
    while i < 16 {
        let (row, column) = (i % 4, i / 4);
        order[i] = (4 * ((column + columns + row * shifts) % 4) + (row + rows) % 4) as u8;
        i += 1;
    }
    order
}

const SHIFT_ROWS: [Block; 4] = [order(0, 0, 0), order(0, 0, 1), order(0, 0, 2), order(0, 0, 3)];

/// By one row or two, and by any number of columns.
const ROTATIONS: [[Block; 4]; 2] = [
    [order(1, 0, 0), order(1, 1, 0), order(1, 2, 0), order(1, 3, 0)],
    [order(2, 0, 0), order(2, 1, 0), order(2, 2, 0), order(2, 3, 0)],
];

impl<C: Cpu, V: Vector<C>> Plane for VectorPlane<C, V> {
    #[cfg_attr(optimised, inline(always))]
    fn complement(self) -> Self {
        Self(self.0 ^ V::constant(self.0.cpu(), u128::MAX), self.1)
    }

    #[cfg_attr(optimised, inline(always))]
    fn rotate(self, rows: u32, columns: u32) -> Self {
        Self(self.0.shuffle(&ROTATIONS[rows as usize - 1][columns as usize]), self.1)
    }

    #[cfg_attr(optimised, inline(always))]
    fn shift_rows(self, times: u32) -> Self {
        Self(self.0.shuffle(&SHIFT_ROWS[times as usize]), self.1)
    }
}

/// A round key as planes, with the skew of its round. They are made anew for each burst, since
/// keeping them all would take 2 KiB of stack.
#[cfg_attr(optimised, inline(always))]
fn key_planes<C: Cpu, V: ByteTables<C>>(
    cpu: C,
    keys: &[Block],
    round: usize,
) -> Planes<VectorPlane<C, V>> {
    let nibbles =
        V::splat(cpu.load(&keys[round])).shuffle(&SHIFT_ROWS[round.wrapping_neg() % 4]).nibbles();
    planes!(|b| VectorPlane(V::has_bit(cpu, b % 4).look_up(nibbles[b / 4]), PhantomData))
}

/// Encrypts every block of `registers` under 11 or 15 round keys.
#[cfg_attr(optimised, inline(always))]
pub fn aes_on_vectors<C: Cpu, V: ByteTables<C>>(cpu: C, keys: &[Block], registers: &mut [V; 8]) {
    transpose_bits(registers);
    let mut state =
        planes!(|b| VectorPlane(registers[b], PhantomData)).xor(key_planes(cpu, keys, 0));
    for round in 1..keys.len() {
        state = state.sub_bytes();
        if round + 1 < keys.len() {
            state = state.mix_columns(round as u32);
        }
        state = state.xor(key_planes(cpu, keys, round));
    }
    // After 10 rounds as after 14, two ShiftRows are owed.
    *registers = planes!(|b| state.0[b].shift_rows(2).0).0;
    transpose_bits(registers);
}
