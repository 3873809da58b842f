//! A key with its permutation, and the initial blocks.

use mrae_primitives::internal::Secret;

use crate::lfsr::Lfsr;
use crate::passes::Passes;
use crate::{Nonce, Tag};

/// The bits of a tag, which the initial blocks state.
const TAG_BITS: u64 = 256;

#[derive(Clone)]
pub(crate) struct Keyed<P> {
    pub(crate) passes: P,
    /// A short key is followed by zeros.
    key: Secret<[u8; 32]>,
}

impl<P: Passes<Lfsr: Lfsr<Block = [u8; B]>>, const B: usize> Keyed<P> {
    #[inline(always)]
    pub(crate) fn new(passes: P, key: &[u8]) -> Self {
        let mut keyed = Self { passes, key: Secret::BLANK };
        keyed.key[..key.len()].copy_from_slice(key);
        keyed
    }

    /// Fills a blank state in place: `prefix`, zeros, the parameters, and the key.
    #[inline(always)]
    fn initial<const N: usize>(&self, block: &mut [u8; B], prefix: &[u8], parameters: [u64; N]) {
        let key_len = size_of::<aead::array::Array<u8, <P::Lfsr as Lfsr>::KeySize>>();
        let (front, key) = block.split_at_mut(B - key_len);
        front[..prefix.len()].copy_from_slice(prefix);
        front[B - key_len - 8 * N..]
            .copy_from_slice(parameters.map(u64::to_le_bytes).as_flattened());
        key.copy_from_slice(&self.key[..key_len]);
    }

    /// Makes a blank state `P(OffsetInit(nonce))`. The smallest blocks have no room for parameters.
    #[inline(always)]
    pub(crate) fn offset_mask(&self, nonce: &[u8], mask: &mut [u8; B]) {
        match B {
            ..=32 => self.initial(mask, nonce, []),
            _ => self.initial(mask, nonce, [self.passes.rounds().into(), TAG_BITS]),
        }
        self.passes.permute(mask);
    }

    /// Makes a blank state `P(AbsorbInit(nonce))`.
    #[inline(always)]
    pub(crate) fn absorb_state(&self, nonce: &Nonce, state: &mut [u8; B]) {
        self.initial(state, nonce, [self.passes.rounds().into(), TAG_BITS, 0]);
        self.passes.permute(state);
    }

    /// Makes a blank state `StreamInit(tag)`.
    #[inline(always)]
    pub(crate) fn stream_state(&self, tag: &Tag, state: &mut [u8; B]) {
        self.initial(state, tag, [self.passes.rounds().into(), TAG_BITS, 1]);
    }
}
