//! Multiplication by powers of x in GF(2^128), which masks and subkeys are made with.
//!
//! Each block of a register is a little-endian integer whose bit `i` is the coefficient of x^i.
//! Standards that write these big-endian need a `reverse` before and after. It takes only shifts,
//! so it also runs on CPUs without carry-less multiplication.

use crate::cpu::{Cpu, Vector};

/// Multiplies by x modulo x^128 + `low_terms`, which must have none from x^64 to x^95.
#[cfg_attr(optimised, inline(always))]
pub(crate) fn double_modulo<C: Cpu, V: Vector<C>>(value: V, low_terms: u128) -> V {
    // Adding doubles each 64-bit word. The top bit of the low word then goes to x^64, and that of
    // the high word selects the reduction.
    let carries = value.sign32().shuffle32([3, 3, 1, 3]);
    value.add64(value) ^ carries & V::constant(value.cpu(), 1 << 64 | low_terms)
}

/// Multiplies by x^`power` modulo x^128 + x^7 + x^2 + x + 1, for a constant power from 1 to 56.
#[cfg_attr(optimised, inline(always))]
pub fn times_x<C: Cpu, V: Vector<C>>(value: V, power: usize) -> V {
    if power == 1 {
        return double_modulo(value, 0x87);
    }
    let carries = value.shr64(64 - power as u32);
    let overflow = carries.word_down();
    (value.shl64(power as u32) ^ carries.swap64())
        ^ (overflow.shl64(1) ^ overflow.shl64(2) ^ overflow.shl64(7))
}
