//! The masks: a word-based LFSR, stepped singly, many at a time, or by a jump.

use mrae_primitives::internal::{Cpu, Secret, Soft, Word, load_word, wipe};

use crate::words::xor;
use crate::{BLOCK, Block, State};

/// Word `k + 16` of the stream, from words `k` and `k + 5`.
#[inline(always)]
fn feedback<C: Cpu, W: Word<C>>(oldest: W, fifth: W) -> W {
    oldest.rotr(64 - 53) ^ fifth.shl(13)
}

/// The first `LEN` words of the stream that starts with `mask`.
#[inline(always)]
fn stream<const LEN: usize>(mask: &Block) -> [u64; LEN] {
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

/// The exponents below 1024 in the minimal polynomial of alpha.
const TERMS: [usize; 8] = [901, 695, 572, 409, 366, 203, 163, 0];

/// `x^steps` modulo that polynomial. It is public, so branches are fine.
fn power_of_x(steps: u128) -> [u64; 16] {
    let mut power = [0; 32];
    power[0] = 1;
    for bit in (0..u128::BITS - steps.leading_zeros()).rev() {
        // Squaring spreads the bits apart, and multiplying by x takes the odd places.
        let odd = (steps >> bit & 1) as u32;
        for i in (0..32).rev() {
            let half = power[i / 2] >> (i % 2 * 32);
            power[i] = (0..32).fold(0, |spread, j| spread | (half >> j & 1) << (2 * j + odd));
        }
        for i in (16..32).rev() {
            let high = u128::from(core::mem::take(&mut power[i]));
            for term in TERMS {
                let (at, shifted) = (i - 16 + term / 64, high << (term % 64));
                power[at] ^= shifted as u64;
                power[at + 1] ^= (shifted >> 64) as u64;
            }
        }
    }
    core::array::from_fn(|i| power[i])
}

/// `steps` applications of alpha, in time logarithmic in `steps`.
pub(crate) fn jump(mask: &Block, steps: u128) -> State {
    let power = power_of_x(steps);
    let mut sum = State::BLANK;
    let coefficients = (0..1024).rev().map(|k| power[k / 64] >> (k % 64) & 1 == 1);
    for coefficient in coefficients.skip_while(|set| !set) {
        step::<ALPHA>(&mut sum);
        if coefficient {
            xor(&mut *sum, mask);
        }
    }
    sum
}

/// The masks of as many consecutive blocks as a register has lanes. Register `j` holds word `j` of
/// each, which is the stream from word `j` on.
pub(crate) struct SlicedMasks<W>(pub(crate) [W; 16]);

/// The longest window of the stream that sliced masks cover, and a word to spare.
type Window = Secret<[u8; 8 * (16 + 8)]>;

impl<W: Copy> SlicedMasks<W> {
    #[inline(always)]
    pub(crate) fn new<C: Cpu>(cpu: C, first: &Block) -> Self
    where
        W: Word<C>,
    {
        let (words, mut stream) = (stream::<23>(first), Window::BLANK);
        for k in 0..15 + W::LANES {
            stream[8 * k..][..8].copy_from_slice(&words[k].to_le_bytes());
        }
        let mut masks = [W::splat(cpu, 0); 16];
        for j in 0..16 {
            masks[j] = W::load(cpu, &stream[8 * j..]);
        }
        Self(masks)
    }

    /// Moves on by a whole burst. Most registers only change places.
    #[inline(always)]
    pub(crate) fn advance<C: Cpu>(&mut self)
    where
        W: Word<C>,
    {
        let old = self.0;
        for j in 0..16 {
            self.0[j] = match (j + W::LANES).checked_sub(16) {
                None => old[j + W::LANES],
                Some(k) => feedback(old[k], old[k + 5]),
            };
        }
    }

    /// Applies beta in the lanes where `chosen` is all ones. The masks cannot advance after that.
    #[inline(always)]
    pub(crate) fn apply_beta<C: Cpu>(&mut self, chosen: W)
    where
        W: Word<C>,
    {
        let beyond = feedback(self.0[0], self.0[5]);
        for j in 0..16 {
            self.0[j] = self.0[j] ^ chosen.and(if j < 15 { self.0[j + 1] } else { beyond });
        }
    }

    /// Writes the mask of block `index`, which is in this burst.
    #[inline(always)]
    pub(crate) fn write<C: Cpu>(&self, index: usize, mask: &mut Block)
    where
        W: Word<C>,
    {
        let mut stream = Window::BLANK;
        self.0[15].store(&mut stream[8 * 15..]);
        for j in 0..16 / W::LANES {
            self.0[j * W::LANES].store(&mut stream[j * W::BYTES..]);
        }
        mask.copy_from_slice(&stream[8 * (index % W::LANES)..][..BLOCK]);
    }

    #[inline(always)]
    pub(crate) fn wipe<C: Cpu>(mut self, cpu: C)
    where
        W: Word<C>,
    {
        wipe(&mut self.0, W::splat(cpu, 0));
    }
}
