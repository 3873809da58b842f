//! The masks: the state of an LFSR on sixteen 64-bit words, one step of which is called alpha.

use mrae_primitives::internal::{Cpu, Soft, Word, load_word};

use crate::{Block, State};

/// Word `k + 16` of the stream, from words `k` and `k + 5`.
#[inline(always)]
pub(crate) fn feedback<C: Cpu, W: Word<C>>(oldest: W, fifth: W) -> W {
    oldest.rotr(64 - 53) ^ fifth.shl(13)
}

/// The first `LEN` words of the stream that starts with `mask`.
#[inline(always)]
pub(crate) fn stream<const LEN: usize>(mask: &Block) -> [u64; LEN] {
    let mut words = [0; LEN];
    for k in 0..16 {
        words[k] = load_word(&mask[8 * k..]);
    }
    for k in 16..LEN {
        words[k] = feedback::<Soft, u64>(words[k - 16], words[k - 11]);
    }
    words
}

/// Maps on masks, as polynomials in alpha: bit `k` is the coefficient of alpha^k.
pub(crate) const ALPHA: u32 = 0b10;
pub(crate) const BETA: u32 = 0b11;
pub(crate) const BETA_TWICE: u32 = 0b101;
pub(crate) const GAMMA: u32 = 0b111;

/// Writes the image of a stream under a map of degree at most two.
#[inline(always)]
fn write<const MAP: u32>(words: [u64; 18], image: &mut Block) {
    for (j, word) in image.as_chunks_mut().0.iter_mut().enumerate() {
        let term = |k: usize| if MAP >> k & 1 == 1 { words[j + k] } else { 0 };
        *word = (term(0) ^ term(1) ^ term(2)).to_le_bytes();
    }
}

/// Applies a map.
#[inline]
pub(crate) fn step<const MAP: u32>(mask: &mut Block) {
    write::<MAP>(stream(mask), mask);
}

/// The image under a map.
#[inline(always)]
pub(crate) fn stepped<const MAP: u32>(mask: &Block) -> State {
    let mut image = State::BLANK;
    write::<MAP>(stream(mask), &mut image);
    image
}
