//! The masks of a burst.

use mrae_primitives::internal::{Cpu, Secret, Word, wipe};

use crate::mask::{feedback, stream};
use crate::{BLOCK, Block};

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
