//! Room for one chunk, which grows with the bytes that are used.

use alloc::vec::Vec;

use mrae_primitives::internal::LazyBytes;

use super::{Error, Options};
use crate::memory::buffers::refill;
use crate::memory::secret_bytes::wipe;

/// A small stream should not pay for allocating a whole chunk, and none for wiping ciphertext.
pub(super) struct ChunkBuffer {
    bytes: Vec<u8>,
    /// How many at the start may be plaintext.
    secret_len: usize,
    /// A full chunk with its tag.
    limit: usize,
    tag_len: usize,
}

impl ChunkBuffer {
    pub(super) fn new(options: Options) -> Self {
        Self {
            bytes: Vec::new(),
            secret_len: 0,
            limit: options.sealed_chunk_len(),
            tag_len: options.tag_len(),
        }
    }

    pub(super) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The first `len` bytes, for ciphertext. If it grows, there is room for a tag after them.
    pub(super) fn for_ciphertext(&mut self, len: usize) -> &mut [u8] {
        if len > self.bytes.len() {
            self.reserve(len);
            self.bytes.resize(len, 0);
        }
        &mut self.bytes[..len]
    }

    fn reserve(&mut self, len: usize) {
        if len > self.bytes.capacity() {
            // The old and the new allocation exist together for a moment. Skipping the sizes near
            // the limit keeps their sum close to one chunk.
            let size = (len + self.tag_len).max(4 * self.bytes.capacity());
            let mut larger =
                Vec::with_capacity(if size > self.limit / 3 { self.limit } else { size });
            larger.extend_from_slice(&self.bytes);
            wipe(&mut self.bytes[..self.secret_len]);
            self.bytes = larger;
        }
    }

    /// Replaces all its content by a full sealed chunk, which `seal` writes.
    pub(super) fn overwrite(
        &mut self,
        seal: impl FnOnce(LazyBytes<'_>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        if self.bytes.len() < self.limit {
            wipe(&mut self.bytes[..core::mem::take(&mut self.secret_len)]);
        }
        refill(&mut self.bytes, self.limit, seal)
    }

    /// The same for bytes that must be wiped.
    pub(super) fn for_plaintext(&mut self, len: usize) -> &mut [u8] {
        self.for_ciphertext(len);
        self.secret_len = self.secret_len.max(len);
        &mut self.bytes[..len]
    }

    /// Says that the first `len` bytes have become ciphertext.
    pub(super) fn set_sealed(&mut self, len: usize) {
        if len >= self.secret_len {
            self.secret_len = 0;
        }
    }

    /// Where a source that reads on from offset `at` should stop: at `end`, or sooner if that spares
    /// growing.
    #[cfg(feature = "stream")]
    pub(super) fn end_of_room(&mut self, at: usize, end: usize) -> usize {
        const LEAST: usize = 1 << 11;
        self.reserve((at + 1).max(LEAST.min(end)));
        // A source must get zeros, and a small stream should not pay for a whole chunk of them.
        self.bytes.capacity().min(end).min(self.bytes.len().max(4 * at).max(LEAST))
    }
}

impl Drop for ChunkBuffer {
    fn drop(&mut self) {
        wipe(&mut self.bytes[..self.secret_len]);
    }
}
