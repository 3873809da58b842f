//! Calls of the permutation that wait for one another: single blocks, and the sponge.

use core::marker::PhantomData;

use mrae_primitives::internal::{Blake2b, Buf, Cpu, SerialRoutine, Word};

use super::{BLOCK, Block};
use crate::passes::{CAPACITY, Direction};

/// Bytes that the sponge cipher takes for each call.
const RATE: usize = BLOCK - CAPACITY;

#[inline(always)]
fn load<C: Cpu, W: Word<C>, const N: usize>(cpu: C, block: &Block) -> [W; N] {
    let mut words = [W::splat(cpu, 0); N];
    for i in 0..N {
        words[i] = W::load_words(cpu, &block[i * W::BYTES..]);
    }
    words
}

#[inline(always)]
fn add<C: Cpu, W: Word<C>, const N: usize>(cpu: C, words: &mut [W; N], block: &Block) {
    for i in 0..N {
        words[i] = words[i] ^ W::load(cpu, &block[i * W::BYTES..]);
    }
}

#[inline(always)]
fn store<C: Cpu, W: Word<C>, const N: usize>(words: [W; N], block: &mut Block) {
    for i in 0..N {
        words[i].store(&mut block[i * W::BYTES..]);
    }
}

#[inline]
pub(crate) fn permute(permutation: &Blake2b, block: &mut Block) {
    permutation.serial(Plain(block));
}

struct Plain<'a>(&'a mut Block);

impl SerialRoutine for Plain<'_> {
    #[inline(always)]
    fn run<C: Cpu, W: Word<C>, const N: usize>(self, cpu: C, permute: impl Fn(&mut [W; N])) {
        let mut words = load(cpu, self.0);
        permute(&mut words);
        store(words, self.0);
    }
}

pub(crate) fn masked<D: Direction>(permutation: &Blake2b, mask: &Block, block: &mut Block) {
    permutation.serial(Masked::<D> { mask, block, direction: PhantomData });
}

struct Masked<'a, D> {
    mask: &'a Block,
    block: &'a mut Block,
    direction: PhantomData<D>,
}

impl<D: Direction> SerialRoutine for Masked<'_, D> {
    const INVERSE: bool = D::IS_INVERSE;

    #[inline(always)]
    fn run<C: Cpu, W: Word<C>, const N: usize>(self, cpu: C, permute: impl Fn(&mut [W; N])) {
        // Word by word, since there are no registers to spare.
        let mut words = [W::splat(cpu, 0); N];
        for i in 0..N {
            words[i] = W::load_words(cpu, &self.block[i * W::BYTES..])
                ^ W::load_words(cpu, &self.mask[i * W::BYTES..]);
        }
        permute(&mut words);
        for i in 0..N {
            (words[i] ^ W::load(cpu, &self.mask[i * W::BYTES..]))
                .store(&mut self.block[i * W::BYTES..]);
        }
    }
}

pub(crate) fn absorb(permutation: &Blake2b, state: &mut Block, pieces: &[Block]) {
    permutation.serial(Sponge { state, pieces });
}

struct Sponge<'a> {
    state: &'a mut Block,
    pieces: &'a [Block],
}

impl SerialRoutine for Sponge<'_> {
    #[inline(always)]
    fn run<C: Cpu, W: Word<C>, const N: usize>(self, cpu: C, permute: impl Fn(&mut [W; N])) {
        let mut words = load(cpu, self.state);
        for piece in self.pieces {
            add(cpu, &mut words, piece);
            permute(&mut words);
        }
        store(words, self.state);
    }
}

pub(crate) fn duplex<const DECRYPT: bool>(
    permutation: &Blake2b,
    state: &mut Block,
    parts: Buf<'_>,
) {
    permutation.serial(Duplex::<DECRYPT> { state, parts });
}

struct Duplex<'a, const DECRYPT: bool> {
    state: &'a mut Block,
    parts: Buf<'a>,
}

impl<const DECRYPT: bool> SerialRoutine for Duplex<'_, DECRYPT> {
    #[inline(always)]
    fn run<C: Cpu, W: Word<C>, const N: usize>(self, cpu: C, permute: impl Fn(&mut [W; N])) {
        let (mut words, mut parts) = (load(cpu, self.state), self.parts);
        while parts.len() >= RATE {
            permute(&mut words);
            for i in 0..RATE / W::BYTES {
                let input = W::load(cpu, &parts.get_in()[i * W::BYTES..]);
                let output = input ^ words[i];
                output.store(&mut parts.get_out()[i * W::BYTES..]);
                words[i] = if DECRYPT { input } else { output };
            }
            parts = parts.split_at(RATE).1;
        }
        store(words, self.state);
    }
}
