//! Calls of the permutation that wait for one another: single blocks, and the sponge.

use mrae_primitives::internal::{Buf, Cpu, Permutes, SerialJob, Word};

use crate::Block;
use crate::words::{xor_keystream, xor_padded};

/// Bytes that the sponge cipher takes for each call.
const RATE: usize = 96;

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

/// `P(block)`.
#[inline]
pub(crate) fn permute(permutation: &impl Permutes, block: &mut Block) {
    permutation.serial(Plain(block));
}

struct Plain<'a>(&'a mut Block);

impl SerialJob for Plain<'_> {
    #[inline(always)]
    fn run<C: Cpu, W: Word<C>, const N: usize>(self, cpu: C, permute: impl Fn(&mut [W; N])) {
        let mut words = load(cpu, self.0);
        permute(&mut words);
        store(words, self.0);
    }
}

/// `E(mask, block)`, or its inverse.
pub(crate) fn masked<const INVERSE: bool>(
    permutation: &impl Permutes,
    mask: &Block,
    block: &mut Block,
) {
    permutation.serial(Masked::<INVERSE> { mask, block });
}

struct Masked<'a, const INVERSE: bool> {
    mask: &'a Block,
    block: &'a mut Block,
}

impl<const INVERSE: bool> SerialJob for Masked<'_, INVERSE> {
    const INVERSE: bool = INVERSE;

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

/// `state = P(state ^ pad0(piece))` for each piece of `data`.
pub(crate) fn absorb(permutation: &impl Permutes, state: &mut Block, data: &[u8]) {
    let (whole, short) = data.as_chunks();
    if !whole.is_empty() {
        permutation.serial(Sponge { state, pieces: whole });
    }
    if !short.is_empty() {
        xor_padded(state, short, 0);
        permute(permutation, state);
    }
}

struct Sponge<'a> {
    state: &'a mut Block,
    pieces: &'a [Block],
}

impl SerialJob for Sponge<'_> {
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

/// The sponge cipher, in which the ciphertext replaces the outer part of the state.
pub(crate) fn duplex<const DECRYPT: bool>(
    permutation: &impl Permutes,
    state: &mut Block,
    buf: Buf<'_>,
) {
    let whole = buf.len() / RATE * RATE;
    let (parts, short) = buf.split_at(whole);
    if !parts.is_empty() {
        permutation.serial(Duplex::<DECRYPT> { state, parts });
    }
    if !short.is_empty() {
        permute(permutation, state);
        xor_keystream(short, state);
    }
}

struct Duplex<'a, const DECRYPT: bool> {
    state: &'a mut Block,
    parts: Buf<'a>,
}

impl<const DECRYPT: bool> SerialJob for Duplex<'_, DECRYPT> {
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
