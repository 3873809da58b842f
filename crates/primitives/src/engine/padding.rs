//! Blocks that end early. The lengths are public, so they may index a table.

use crate::cpu::{Cpu, Vector};

/// A window of 16 bytes into this is the order of a shuffle that shifts a block.
const SLIDE: [[u8; 16]; 3] =
    [[0x80; 16], [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15], [0x80; 16]];

/// The two blocks that `block` covers if it starts at byte `at` of the first, with zeros around it.
#[cfg_attr(optimised, inline(always))]
pub fn straddle<C: Cpu>(block: C::One, at: usize) -> [C::One; 2] {
    let order =
        |start: usize| SLIDE.as_flattened()[start..].first_chunk().expect("at most 16 bytes on");
    [block.shuffle(order(16 - at)), block.shuffle(order(32 - at))]
}

/// The first block of `data`, then the byte 80 and zeros if it is short.
#[cfg_attr(optimised, inline(always))]
pub fn load_marked<C: Cpu>(cpu: C, data: &[u8]) -> C::One {
    const MARKER: [u8; 32] = {
        let mut marker = [0; 32];
        marker[16] = 0x80;
        marker
    };
    if data.len() >= 16 {
        return cpu.load(data);
    }
    C::One::load_partial(cpu, data) ^ cpu.load(&MARKER[16 - data.len()..])
}
