//! What the modes need from a permutation.
//!
//! The modes choose masks and pad. All that they do to whole pieces is one of these passes, which
//! `gathered` provides for any permutation, and `blake2b` with its blocks kept in registers.

use mrae_primitives::internal::Buf;

use crate::lfsr::Lfsr;
use crate::{Permutation, Tag};

/// A permutation `P` with a mask function. `E(mask, block)` is `P(block ^ mask) ^ mask`.
pub(crate) trait Passes {
    type Lfsr: Lfsr;

    /// The round count, which goes into the initial blocks.
    fn rounds(&self) -> u8;

    /// `P(block)`.
    fn permute(&self, block: &mut Block<Self>);

    /// `E(mask, block)`, or its inverse.
    fn masked<D: Direction>(&self, mask: &Block<Self>, block: &mut Block<Self>);

    /// XORs `E(mask, piece)` into `sum` for each of `pieces` and then `last`, stepping the mask by alpha.
    fn sum(
        &self,
        mask: &mut Block<Self>,
        pieces: &[Block<Self>],
        last: Option<&Block<Self>>,
        sum: &mut Block<Self>,
    );

    /// `OffsetStream(mask, tag, buf)`, where `buf` starts at piece `index` of the message.
    fn offset_stream(&self, mask: &Block<Self>, tag: &Tag, index: u64, buf: Buf<'_>);

    /// Replaces each whole piece by `E(mask, piece)` or by the inverse, stepping the mask by alpha, and
    /// XORs the plaintext into `checksum`.
    ///
    /// If that costs nothing, it also makes the blank `spare` `E(beta(mask), 0)` and gives `true`.
    fn crypt<D: Direction>(
        &self,
        mask: &mut Block<Self>,
        buf: Buf<'_>,
        checksum: &mut Block<Self>,
        spare: &mut Block<Self>,
    ) -> bool;

    /// `state = P(state ^ piece)` for each piece.
    fn absorb(&self, state: &mut Block<Self>, pieces: &[Block<Self>]);

    /// The sponge cipher on whole parts, each of which replaces the outer part of the state.
    fn duplex<const DECRYPT: bool>(&self, state: &mut Block<Self>, parts: Buf<'_>);
}

pub(crate) type Block<P> = <<P as Passes>::Lfsr as Lfsr>::Block;

/// Bytes at the end of the state that the sponge cipher never shows.
pub(crate) const CAPACITY: usize = 32;

/// The permutation or its inverse. As a type, it lets a mode compile for a permutation that has none.
pub(crate) trait Direction {
    const IS_INVERSE: bool;

    fn apply<S>(permutation: &impl Permutation<S>, states: &mut [S]);
}

pub(crate) enum Forward {}

impl Direction for Forward {
    const IS_INVERSE: bool = false;

    fn apply<S>(permutation: &impl Permutation<S>, states: &mut [S]) {
        permutation.permute_each(states);
    }
}

pub(crate) enum Inverse {}

impl Direction for Inverse {
    const IS_INVERSE: bool = true;

    fn apply<S>(permutation: &impl Permutation<S>, states: &mut [S]) {
        permutation.invert_each(states);
    }
}
