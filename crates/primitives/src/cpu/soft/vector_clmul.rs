//! Carry-less multiplication by a fixed factor, with byte shuffles.
//!
//! A shuffle looks up 16 nibbles at once in a table that lies in a register, so no address depends on
//! them. A product is the sum of the multiples of the factor for each nibble of the other operand,
//! each moved to that nibble's byte. Table `k` has byte `k` of all 16 multiples. Its look-up gives
//! bytes that all belong `k` places further up, and Horner's rule moves them there.

use crate::base::wipe_if_enabled;
use crate::cpu::vector::{ByteTables, Cpu};

/// The tables for a factor in each lane.
#[allow(missing_debug_implementations)]
pub struct Multiplier<V: Copy> {
    /// For each byte of the multiples, the tables for the low nibble and for the high one.
    tables: [[V; 2]; 16],
    zero: V,
}

impl<V: Copy> Multiplier<V> {
    /// For [`Self::fill`] to fill in place.
    #[cfg_attr(optimised, inline(always))]
    pub fn blank(zero: V) -> Self {
        Self { tables: [[zero; 2]; 16], zero }
    }

    /// From the factor times x^0 to x^7, each reduced to 128 bits.
    #[cfg_attr(optimised, inline(always))]
    pub fn fill<C: Cpu>(&mut self, cpu: C, multiples: &[V; 8])
    where
        V: ByteTables<C>,
    {
        let mut byte = self.zero;
        for tables in &mut self.tables {
            crate::unroll!(bit in [0, 1, 2, 3, 4, 5, 6, 7] {
                let term = multiples[bit].look_up(byte) & V::has_bit(cpu, bit % 4);
                tables[bit / 4] = if bit.is_multiple_of(4) { term } else { tables[bit / 4] ^ term };
            });
            byte = byte.add64(V::constant(cpu, u128::MAX / 255));
        }
    }

    /// The low and the high half of a polynomial that is congruent to the product.
    #[cfg_attr(optimised, inline(always))]
    pub fn times<C: Cpu>(&self, blocks: V) -> [V; 2]
    where
        V: ByteTables<C>,
    {
        let nibbles = blocks.nibbles();
        let (mut low, mut high) = (self.zero, self.zero);
        for [first, second] in &self.tables {
            high = high ^ (first.look_up(nibbles[0]) ^ second.look_up(nibbles[1])).pin();
            (low, high) = (low.drop_first_byte(high), high.drop_first_byte(self.zero));
        }
        [low, high]
    }
}

impl<V: Copy> Drop for Multiplier<V> {
    #[cfg_attr(optimised, inline(always))]
    fn drop(&mut self) {
        wipe_if_enabled(self.tables.as_flattened_mut(), self.zero);
    }
}
