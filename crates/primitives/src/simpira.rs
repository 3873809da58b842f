//! Simpira v2 on two blocks (Gueron and Mouha), keyed as DCT keys it.

use cipher::consts::{U16, U32};

use crate::adapters::block_cipher;
use crate::backend::{AesCpu, Backend, Lanes, Vector};
use crate::secret::Secret;
use crate::{Block, impl_keyed, unroll};

/// Simpira with 32-byte blocks, and a 16-byte key XORed into the first half before and after.
///
/// With a key on one half only, this is **not a general-purpose block cipher**: `d` chosen blocks
/// and `2^128 / d` work find the key. DCT gives an attacker no such choice.
#[derive(Clone)]
pub struct Simpira {
    key: Secret<Block>,
    backend: Backend,
}

impl_keyed!(Simpira, U16, |key, backend| Self { key: Secret(key.0), backend });
block_cipher!([] Simpira, U32);

impl Simpira {
    fn encrypt(&self, block: &mut [u8]) {
        with_aes!(self.backend, |cpu| self.rounds(cpu, false, block));
    }

    fn decrypt(&self, block: &mut [u8]) {
        with_aes!(self.backend, |cpu| self.rounds(cpu, true, block));
    }

    #[inline(always)]
    fn rounds<C: AesCpu>(&self, cpu: C, inverse: bool, block: &mut [u8]) {
        let key = cpu.load(&*self.key);
        let mut halves = [(cpu.load(block) ^ key).enter(), cpu.load(&block[16..]).enter()];
        unroll!(i in [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15] {
            let c = if inverse { 16 - i } else { i };
            let constant = (c as u128 * (u128::MAX / 0xffff_ffff)) ^ 0x32_0000_0022_0000_0012_0000_0002;
            let inner = C::One::round(halves[1 - c % 2], cpu.block(constant).enter());
            halves[c % 2] = C::One::round(inner, halves[c % 2]);
        });
        (C::One::leave(halves[0]) ^ key).store(block);
        C::One::leave(halves[1]).store(&mut block[16..]);
    }
}
