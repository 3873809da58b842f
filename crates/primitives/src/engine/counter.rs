//! The ways in which counter mode counts.

use crate::cpu::{Cpu, Vector};

/// How a counter block is made from the first one.
pub trait Counter: Copy {
    /// The block `count` places on, where `count` is a little-endian integer. Two calls add up
    /// if their counts have no bit in common.
    fn advance<C: Cpu, V: Vector<C>>(block: V, count: V) -> V;
}

/// The first four bytes count, little-endian, and wrap.
#[derive(Clone, Copy, Debug)]
pub struct Le32;

impl Counter for Le32 {
    #[cfg_attr(optimised, inline(always))]
    fn advance<C: Cpu, V: Vector<C>>(block: V, count: V) -> V {
        block.add32(count)
    }
}

/// The last four bytes count from zero, big-endian.
#[derive(Clone, Copy, Debug)]
pub struct Be32;

impl Counter for Be32 {
    #[cfg_attr(optimised, inline(always))]
    fn advance<C: Cpu, V: Vector<C>>(block: V, count: V) -> V {
        block ^ count.reverse()
    }
}

/// The last four bytes count from any value, big-endian, and wrap.
#[derive(Clone, Copy, Debug)]
pub struct Be32Sum;

impl Counter for Be32Sum {
    #[cfg_attr(optimised, inline(always))]
    fn advance<C: Cpu, V: Vector<C>>(block: V, count: V) -> V {
        block.reverse().add32(count).reverse()
    }
}

/// The count is XORed in, little-endian.
#[derive(Clone, Copy, Debug)]
pub struct Xor;

impl Counter for Xor {
    #[cfg_attr(optimised, inline(always))]
    fn advance<C: Cpu, V: Vector<C>>(block: V, count: V) -> V {
        block ^ count
    }
}
