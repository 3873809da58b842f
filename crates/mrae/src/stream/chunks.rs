//! The STREAM construction on single chunks.

use alloc::boxed::Box;

use mrae_primitives::Backend;
use mrae_primitives::internal::Buf;

use super::options::ALGORITHMS;
use super::{Error, Options};
use crate::algorithm::PaddedNonce;
use crate::erased::{Constructor, Erased, constructor};

/// Chosen at compile time, so that streams link only the algorithms that they can name.
const CONSTRUCTORS: [Option<Constructor>; ALGORITHMS.len()] = {
    let (mut constructors, mut i) = ([None; _], 0);
    while i < ALGORITHMS.len() {
        if let Ok(algorithm) = ALGORITHMS[i] {
            constructors[i] = Some(constructor(algorithm));
        }
        i += 1;
    }
    constructors
};

/// The keyed cipher of one stream. To it, a chunk is the last if it is short.
pub(super) struct Chunks {
    pub(super) options: Options,
    cipher: Box<dyn Erased>,
    /// The prefix, then zeros where a chunk's number and its flag go.
    nonce: PaddedNonce,
    nonce_len: usize,
}

impl Chunks {
    /// From the chunk key followed by the nonce prefix.
    pub(super) fn new(options: Options, derived: &[u8]) -> Self {
        let algorithm = options.chosen_algorithm();
        let (key, prefix) = derived.split_at(algorithm.key_len());
        let (mut nonce, nonce_len) = (PaddedNonce::default(), algorithm.nonce_len());
        nonce[..nonce_len - 5].copy_from_slice(&prefix[..nonce_len - 5]);
        let new = CONSTRUCTORS[usize::from(options.id) - 1].expect("the build has the algorithm");
        Self { options, cipher: new(key, Backend::detect()), nonce, nonce_len }
    }

    /// Refuses a chunk whose length contradicts what the caller says of it.
    pub(super) fn check_declared(&self, len: usize, last: bool) -> Result<(), Error> {
        let full = self.options.chunk_len();
        let fits = if last { len < full } else { len == full };
        if fits { Ok(()) } else { Err(Error::ChunkLength { len, last }) }
    }

    /// The nonce of chunk `index`, unless with `len` bytes it would pass the limits.
    fn nonce(&self, index: u64, len: usize) -> Result<PaddedNonce, Error> {
        let number = u32::try_from(index).map_err(|_| Error::TooLong)?;
        if self.options.plaintext_offset(index) + len as u64 > 1 << 46 {
            return Err(Error::TooLong);
        }
        let mut nonce = self.nonce;
        nonce[self.nonce_len - 5..][..4].copy_from_slice(&number.to_be_bytes());
        nonce[self.nonce_len - 1] = u8::from(len < self.options.chunk_len());
        Ok(nonce)
    }

    pub(super) fn seal(&self, index: u64, buf: Buf<'_>, tag: &mut [u8]) -> Result<(), Error> {
        let nonce = self.nonce(index, buf.len())?;
        self.cipher.seal(&nonce[..self.nonce_len], &[], buf, tag);
        Ok(())
    }

    pub(super) fn open(&self, index: u64, buf: Buf<'_>, tag: &[u8]) -> Result<(), Error> {
        let nonce = self.nonce(index, buf.len())?;
        self.cipher.open(&nonce[..self.nonce_len], &[], buf, tag).map_err(|_| Error::Authentication)
    }

    /// A nonce that no chunk has, since a chunk's flag is 0 or 1.
    fn ticket_nonce(&self) -> PaddedNonce {
        let mut nonce = self.nonce;
        nonce[self.nonce_len - 1] = 2;
        nonce
    }

    /// Authenticates what an upload's ticket says.
    pub(super) fn tag_ticket(&self, claims: &[u8], tag: &mut [u8]) {
        self.cipher.seal(&self.ticket_nonce()[..self.nonce_len], claims, (&mut [][..]).into(), tag);
    }

    pub(super) fn accepts_ticket(&self, claims: &[u8], tag: &[u8]) -> bool {
        let nonce = &self.ticket_nonce()[..self.nonce_len];
        self.cipher.open(nonce, claims, (&mut [][..]).into(), tag).is_ok()
    }
}

/// The first `needed` bytes of the caller's buffer.
pub(super) fn start_of(output: &mut [u8], needed: usize) -> Result<&mut [u8], Error> {
    let available = output.len();
    output.get_mut(..needed).ok_or(Error::OutputLength { needed, available })
}
