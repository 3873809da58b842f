//! Byte functions that every back end can evaluate without indexing memory.

use crate::base::Block;

/// A function on bytes of the form `low[x & 15] ^ high[x >> 4]`, which covers all linear maps.
#[derive(Clone, Copy, Debug)]
#[allow(dead_code, reason = "each back end reads one of the forms")]
pub struct NibbleMap {
    /// For back ends that look bytes up in a register.
    pub(super) tables: [Block; 2],
    /// For the soft one: entry `m` is the coefficient of the product of the bits set in `m`.
    pub(super) coefficients: [Block; 2],
}

impl NibbleMap {
    /// From the function's values. Meant for constants: it panics if they lack the form above.
    pub const fn new(values: &[u8; 256]) -> Self {
        let mut tables = [[0; 16]; 2];
        let mut x = 0;
        while x < 256 {
            assert!(values[x] == values[x & 15] ^ values[x & 0xf0] ^ values[0]);
            tables[0][x % 16] = values[x % 16];
            tables[1][x / 16] = values[x & 0xf0] ^ values[0];
            x += 1;
        }
        Self { tables, coefficients: [normal_form(tables[0]), normal_form(tables[1])] }
    }
}

/// The Möbius transform, which turns a truth table into its algebraic normal form.
const fn normal_form(mut table: Block) -> Block {
    let mut i = 0;
    while i < 64 {
        let (bit, m) = (1 << (i / 16), i % 16);
        if m & bit != 0 {
            table[m] ^= table[m ^ bit];
        }
        i += 1;
    }
    table
}
