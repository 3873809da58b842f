//! Room for one chunk, which grows with the bytes that are used.

use super::Options;
use crate::SecretBytes;

/// A small stream should not pay for allocating and wiping a whole chunk.
pub(super) struct ChunkBuffer {
    bytes: SecretBytes,
    /// A full chunk with its tag.
    limit: usize,
    tag_len: usize,
}

impl ChunkBuffer {
    pub(super) fn new(options: Options) -> Self {
        let (limit, tag_len) = (options.sealed_chunk_len(), options.tag_len());
        Self { bytes: SecretBytes::new(), limit, tag_len }
    }

    pub(super) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Makes room for `len` bytes, and for a tag after them if the limit allows.
    fn reserve(&mut self, len: usize) {
        if len > self.bytes.capacity() {
            // The old and the new allocation exist together for a moment. Skipping the sizes near
            // the limit keeps their sum close to one chunk.
            let capacity = (len + self.tag_len).max(4 * self.bytes.capacity());
            self.bytes.reserve(if capacity > self.limit / 3 { self.limit } else { capacity });
        }
    }

    /// Copies `data` to offset `at`, up to which the buffer is in use.
    pub(super) fn put(&mut self, at: usize, data: &[u8]) {
        self.reserve(at + data.len());
        self.bytes.put(at, data);
    }

    /// The first `len` bytes.
    pub(super) fn first(&mut self, len: usize) -> &mut [u8] {
        self.reserve(len);
        self.bytes.lengthen(len);
        &mut self.bytes.bytes_mut()[..len]
    }

    /// Some room for a source to read into, from offset `at` up to at most `end`.
    #[cfg(feature = "stream")]
    pub(super) fn room(&mut self, at: usize, end: usize) -> &mut [u8] {
        const LEAST: usize = 1 << 11;
        self.reserve((at + 1).max(LEAST.min(end)));
        &mut self.first(self.bytes.capacity().min(end))[at..]
    }
}
