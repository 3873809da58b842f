//! A key with its permutation, and the initial blocks.

use mrae_primitives::internal::{Permutes, Secret};

use crate::{Block, Nonce, Tag, serial};

#[derive(Clone)]
pub(crate) struct Keyed<P> {
    pub(crate) permutation: P,
    key: Secret<[u8; 32]>,
}

impl<P: Permutes> Keyed<P> {
    pub(crate) fn new(permutation: P, key: &[u8; 32]) -> Self {
        Self { permutation, key: Secret(*key) }
    }

    /// Fills a blank state in place: `prefix`, zeros, three words of parameters, and the key.
    #[inline(always)]
    fn initial(&self, block: &mut Block, prefix: &[u8], parameters: [u64; 3]) {
        block[..prefix.len()].copy_from_slice(prefix);
        block[72..96].copy_from_slice(parameters.map(u64::to_le_bytes).as_flattened());
        block[96..].copy_from_slice(&*self.key);
    }

    /// Makes a blank state `P(OffsetInit(nonce))`.
    #[inline(always)]
    pub(crate) fn offset_mask(&self, nonce: &Nonce, mask: &mut Block) {
        self.initial(mask, nonce, [0, self.permutation.rounds().into(), 256]);
        serial::permute(&self.permutation, mask);
    }

    /// Makes a blank state `P(AbsorbInit(nonce))`.
    #[inline(always)]
    pub(crate) fn absorb_state(&self, nonce: &Nonce, state: &mut Block) {
        self.initial(state, nonce, [self.permutation.rounds().into(), 256, 0]);
        serial::permute(&self.permutation, state);
    }

    /// Makes a blank state `StreamInit(tag)`.
    #[inline(always)]
    pub(crate) fn stream_state(&self, tag: &Tag, state: &mut Block) {
        self.initial(state, tag, [self.permutation.rounds().into(), 256, 1]);
    }
}
