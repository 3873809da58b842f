//! The parts of the tweakey schedule that Deoxys-BC and SKINNY share.

use crate::base::Block;
use crate::cpu::{Cpu, NibbleMap};
use crate::engine::tweakable::Tweak;

/// The powers 0 to 7 of a permutation of bytes.
pub(crate) const fn powers(first: Block) -> [Block; 8] {
    let (mut powers, mut i) = ([[0; 16]; 8], 0);
    while i < 8 * 16 {
        let (power, byte) = (i / 16, i % 16);
        powers[power][byte] =
            if power == 0 { byte as u8 } else { powers[power - 1][first[byte] as usize] };
        i += 1;
    }
    powers
}

/// The powers 0 to 7 of LFSR2, the map that Deoxys-BC and SKINNY apply to each byte of TK2.
pub(crate) const LFSR2: [NibbleMap; 8] = {
    let mut values = [0; 256];
    let mut powers = [NibbleMap::new(&values); 8];
    let mut i = 0;
    while i < 8 * 256 {
        let x = values[i % 256];
        values[i % 256] = if i < 256 { i as u8 } else { x << 1 | (x >> 7 ^ x >> 5) & 1 };
        if i % 256 == 255 {
            powers[i / 256] = NibbleMap::new(&values);
        }
        i += 1;
    }
    powers
};

/// The inverse of LFSR2, for TK3.
pub(crate) const LFSR3: NibbleMap = byte_map!(|x| x >> 1 | (x ^ x >> 6) << 7);

/// The [`NibbleMap`] of an expression, at compile time.
macro_rules! byte_map {
    (|$x:ident| $value:expr) => {{
        let (mut values, mut i) = ([0; 256], 0);
        while i < 256 {
            let $x = i as u8;
            values[i] = $value;
            i += 1;
        }
        NibbleMap::new(&values)
    }};
}
pub(crate) use byte_map;

/// The tweak in a slice of 16 or 32 bytes.
#[cfg_attr(optimised, inline(always))]
pub(crate) fn load_tweak<C: Cpu>(cpu: C, tweak: &[u8]) -> Tweak<C::One> {
    [cpu.load(tweak), cpu.load(&tweak[tweak.len() - 16..])]
}
