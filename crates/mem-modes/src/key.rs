//! A key with its permutation, and the initial blocks.

use mrae_primitives::internal::{Permutes, Secret, SerialJob, SlicedJob, Soft};

use crate::{Block, Nonce, Tag, serial};

/// A permutation of sixteen 64-bit words, for the generic modes.
///
/// The modes' proofs treat it as random. Blocks become words in little-endian order.
pub trait Permutation {
    /// The round count `l`, which the modes put into their initial blocks.
    const ROUNDS: u8;

    /// Applies the permutation.
    fn permute(&self, state: &mut [u64; 16]);

    /// Applies its inverse. Only OPP needs that, to decrypt.
    fn invert(&self, state: &mut [u64; 16]);
}

/// Runs the modes' jobs on a user's permutation, one block at a time.
#[derive(Clone)]
pub(crate) struct Scalar<P>(pub(crate) P);

impl<P: Permutation> Permutes for Scalar<P> {
    fn rounds(&self) -> u8 {
        P::ROUNDS
    }

    fn sliced<J: SlicedJob>(&self, job: J) {
        job.run(
            Soft,
            |state| if J::INVERSE { self.0.invert(state) } else { self.0.permute(state) },
        );
    }

    fn serial<J: SerialJob>(&self, job: J) {
        job.run(
            Soft,
            |state| if J::INVERSE { self.0.invert(state) } else { self.0.permute(state) },
        );
    }
}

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
