//! A key with its permutation, the initial blocks, and small operations on blocks.

use mrae_primitives::internal::{Permutes, Secret, SerialJob, SlicedJob, Soft, load_word};

use crate::{BLOCK, Block, Nonce, State, Tag, serial};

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

    /// `prefix`, zeros, three words of parameters, and the key.
    #[inline(always)]
    fn initial(&self, prefix: &[u8], parameters: [u64; 3]) -> State {
        let mut block = State::BLANK;
        block[..prefix.len()].copy_from_slice(prefix);
        block[72..96].copy_from_slice(parameters.map(u64::to_le_bytes).as_flattened());
        block[96..].copy_from_slice(&*self.key);
        block
    }

    /// `P(OffsetInit(nonce))`.
    #[inline(always)]
    pub(crate) fn offset_mask(&self, nonce: &Nonce) -> State {
        let mut mask = self.initial(nonce, [0, self.permutation.rounds().into(), 256]);
        serial::permute(&self.permutation, &mut mask);
        mask
    }

    /// `P(AbsorbInit(nonce))`.
    #[inline(always)]
    pub(crate) fn absorb_state(&self, nonce: &Nonce) -> State {
        let mut state = self.initial(nonce, [self.permutation.rounds().into(), 256, 0]);
        serial::permute(&self.permutation, &mut state);
        state
    }

    /// `StreamInit(tag)`.
    #[inline(always)]
    pub(crate) fn stream_state(&self, tag: &Tag) -> State {
        self.initial(tag, [self.permutation.rounds().into(), 256, 1])
    }
}

/// XORs whole words, one by one as the permutation stores them.
#[inline(always)]
pub(crate) fn xor(target: &mut [u8], other: &[u8]) {
    for (a, b) in target.as_chunks_mut::<8>().0.iter_mut().zip(other.as_chunks::<8>().0) {
        *a = (load_word(a) ^ load_word(b)).to_le_bytes();
    }
}

/// A short piece, the byte `marker`, and zeros.
#[inline(always)]
pub(crate) fn pad(piece: &[u8], marker: u8) -> State {
    let mut block = State::BLANK;
    block[..piece.len()].copy_from_slice(piece);
    block[piece.len()] = marker;
    block
}

/// The whole pieces of `data`, and the short one with `pad1` applied if there is one.
#[inline(always)]
pub(crate) fn pieces(data: &[u8]) -> (&[Block], Option<State>) {
    let (whole, short) = data.as_chunks::<BLOCK>();
    (whole, (!short.is_empty()).then(|| pad(short, 1)))
}

/// Both lengths, as two words.
#[inline(always)]
pub(crate) fn lengths(aad: usize, message: usize) -> [u8; 16] {
    (aad as u128 | (message as u128) << 64).to_le_bytes()
}

#[inline(always)]
pub(crate) fn truncate(block: &Block) -> Tag {
    let mut tag = Tag::default();
    xor(&mut tag, block);
    tag
}
