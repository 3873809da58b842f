//! The masks of consecutive blocks.

use core::ops::Range;

use mrae_primitives::internal::{Cpu, LONGEST_SWEEP, Secret, Soft, Word};

use crate::blake2b::{BLOCK, Block};

/// Words of the LFSR's stream. The mask of block `i` is the 16 words from word `i` on. So word `j` of
/// consecutive masks is consecutive too, and one load gives a register.
#[derive(Clone, Copy)]
pub(super) struct Masks<'a>(&'a [u8]);

impl<'a> Masks<'a> {
    /// The masks from block `index` on, which may be the first after the window.
    #[inline(always)]
    pub(super) fn skip(self, index: usize) -> Self {
        Self(&self.0[8 * index..])
    }

    /// The first mask.
    #[inline(always)]
    pub(super) fn first(self) -> &'a Block {
        self.0.first_chunk().expect("the mask is in the window")
    }

    /// The first masks as a burst: a function from `j` to register `j`.
    #[inline(always)]
    pub(super) fn burst<C: Cpu, W: Word<C>>(self, cpu: C) -> impl Fn(usize) -> W {
        let stream = &self.0[..8 * 15 + W::BYTES];
        #[inline(always)]
        move |j| W::load(cpu, &stream[8 * j..])
    }
}

/// A stretch of the stream, with the masks for the longest sweep or for several shorter ones.
type Window = Secret<[u8; 8 * (16 + LONGEST_SWEEP)]>;

/// The recurrence of `B1024W64` in each lane: word `k + 16` of the stream, from words `k` and `k + 5`.
#[inline(always)]
fn feedback<C: Cpu, W: Word<C>>(oldest: W, fifth: W) -> W {
    oldest.rotr(64 - 53) ^ fifth.shl(13)
}

/// Starts with the mask `first`, and makes `count` more.
#[inline(always)]
fn fill<C: Cpu, W: Word<C>>(cpu: C, window: &mut Window, first: &Block, count: usize) {
    for part in 0..16 / W::LANES {
        W::load_words(cpu, &first[part * W::BYTES..]).store(&mut window[part * W::BYTES..]);
    }
    for register in 0..count / W::LANES {
        let stream = &mut window[register * W::BYTES..];
        feedback(W::load(cpu, stream), W::load(cpu, &stream[8 * 5..])).store(&mut stream[BLOCK..]);
    }
}

/// Gives `work` the indices of `blocks` blocks and their masks, a window at a time. It steps `mask`
/// by alpha for each block.
#[inline(always)]
pub(super) fn each_window<C: Cpu, W: Word<C>>(
    cpu: C,
    mask: &mut Block,
    blocks: usize,
    mut work: impl FnMut(Range<usize>, Masks<'_>),
) {
    let mut windows = [Window::BLANK; 2];
    let [mut current, mut next] = windows.each_mut();
    // The first mask was just stored word by word. OPP's spare lane needs one mask more.
    fill::<Soft, u64>(Soft::SCALAR, current, mask, LONGEST_SWEEP.min(blocks + 1));
    for start in (0..blocks).step_by(LONGEST_SWEEP) {
        let (masks, end) = (Masks(&**current), blocks.min(start + LONGEST_SWEEP));
        if end < blocks {
            // Well ahead of their use, since loads that span recent stores would stall.
            fill::<C, W>(cpu, next, masks.skip(LONGEST_SWEEP).first(), LONGEST_SWEEP);
        } else {
            *mask = *masks.skip(end - start).first();
        }
        work(start..end, masks);
        (current, next) = (next, current);
    }
}
