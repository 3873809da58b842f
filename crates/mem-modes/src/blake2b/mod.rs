//! The passes over BLAKE2b, which keep their blocks in registers from the input to the output.

mod permutation;
mod serial;
mod sliced;

use mrae_primitives::internal::{Blake2b, Buf};
pub use permutation::Blake2bPermutation;

use crate::Tag;
use crate::lfsr::B1024W64;
use crate::passes::{Direction, Passes};

/// Bytes in a block.
const BLOCK: usize = 128;

type Block = [u8; BLOCK];

impl Passes for Blake2b {
    type Lfsr = B1024W64;

    #[inline(always)]
    fn rounds(&self) -> u8 {
        Blake2b::rounds(self)
    }

    #[inline(always)]
    fn permute(&self, block: &mut Block) {
        serial::permute(self, block);
    }

    #[inline(always)]
    fn masked<D: Direction>(&self, mask: &Block, block: &mut Block) {
        serial::masked::<D>(self, mask, block);
    }

    #[inline(always)]
    fn sum(&self, mask: &mut Block, pieces: &[Block], last: Option<&Block>, sum: &mut Block) {
        sliced::sum(self, mask, pieces, last, sum);
    }

    #[inline(always)]
    fn offset_stream(&self, mask: &Block, tag: &Tag, index: u64, buf: Buf<'_>) {
        sliced::offset_stream(self, mask, tag, index, buf);
    }

    #[inline(always)]
    fn crypt<D: Direction>(
        &self,
        mask: &mut Block,
        buf: Buf<'_>,
        checksum: &mut Block,
        spare: &mut Block,
    ) -> bool {
        sliced::crypt::<D>(self, mask, buf, checksum, spare)
    }

    #[inline(always)]
    fn absorb(&self, state: &mut Block, pieces: &[Block]) {
        serial::absorb(self, state, pieces);
    }

    #[inline(always)]
    fn duplex<const DECRYPT: bool>(&self, state: &mut Block, parts: Buf<'_>) {
        serial::duplex::<DECRYPT>(self, state, parts);
    }
}
