//! Simpira v2 on two blocks (Gueron and Mouha), keyed as DCT keys it.
//!
//! It is a Feistel network of 15 steps on two AES states, whose function is two AES rounds. The
//! first round adds a constant, and the second takes the other half as its round key, which makes
//! the Feistel XOR free. The key is XORed into the first half before and after.

use crate::base::Block;
use crate::cpu::{AesCpu, AesVector, Vector};
use crate::unroll;

#[cfg_attr(optimised, inline(always))]
pub(crate) fn simpira<C: AesCpu>(cpu: C, key: &Block, inverse: bool, block: &mut [u8]) {
    let key = cpu.load(key);
    let mut halves = [(cpu.load(block) ^ key).to_state(), cpu.load(&block[16..]).to_state()];
    unroll!(i in [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15] {
        let c = if inverse { 16 - i } else { i };
        let constant = (c as u128 * (u128::MAX / 0xffff_ffff)) ^ 0x32_0000_0022_0000_0012_0000_0002;
        let inner = C::One::round(halves[1 - c % 2], cpu.block(constant).to_state());
        halves[c % 2] = C::One::round(inner, halves[c % 2]);
    });
    (C::One::from_state(halves[0]) ^ key).store(block);
    C::One::from_state(halves[1]).store(&mut block[16..]);
}
