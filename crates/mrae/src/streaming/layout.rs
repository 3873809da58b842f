//! Where the chunks of a stream lie.

use core::ops::{Bound, Range, RangeBounds};

use super::{Error, HEADER_LEN, Options};

/// The range as a start and an end. No stream is long enough for saturation to matter.
pub(super) fn bounded(range: impl RangeBounds<u64>) -> Range<u64> {
    let start = match range.start_bound() {
        Bound::Included(&start) => start,
        Bound::Excluded(&before) => before.saturating_add(1),
        Bound::Unbounded => 0,
    };
    let end = match range.end_bound() {
        Bound::Included(&last) => last.saturating_add(1),
        Bound::Excluded(&end) => end,
        Bound::Unbounded => u64::MAX,
    };
    start..end.max(start)
}

/// The arithmetic of a stream with these options. No input overflows.
///
/// ```
/// let options = mrae::stream::Options::default();
/// assert_eq!(options.ciphertext_len(1000)?, 1088);
/// assert_eq!(options.unverified_plaintext_len(1088)?, 1000);
/// assert_eq!(options.ciphertext_range(100..200, 1088), 72..1088);
/// # Ok::<(), mrae::stream::Error>(())
/// ```
impl Options {
    /// Bytes of plaintext in every chunk but the last, which has fewer.
    #[must_use]
    pub fn chunk_len(self) -> usize {
        1 << self.log
    }

    /// Bytes in such a chunk once it is encrypted. They follow the header without gaps.
    #[must_use]
    pub fn sealed_chunk_len(self) -> usize {
        self.chunk_len() + self.tag_len()
    }

    /// The length of the whole file for a plaintext of this length, as for `Content-Length`.
    ///
    /// # Errors
    ///
    /// If no stream holds so much.
    pub fn ciphertext_len(self, plaintext_len: u64) -> Result<u64, Error> {
        if plaintext_len > self.max_plaintext_len() {
            return Err(Error::TooLong);
        }
        let chunks = self.chunk_of(plaintext_len) + 1;
        Ok(self.head_len() + plaintext_len + chunks * self.tag_len() as u64)
    }

    /// The inverse of [`Self::ciphertext_len`], as for a progress bar. Whoever cuts the stream chooses
    /// this number; [`ChunkOpener::verified_len`](super::ChunkOpener::verified_len) gives the true one.
    ///
    /// # Errors
    ///
    /// If no whole stream has this length.
    pub fn unverified_plaintext_len(self, ciphertext_len: u64) -> Result<u64, Error> {
        let body = ciphertext_len.checked_sub(self.head_len()).ok_or(Error::ShortHeader)?;
        let stride = self.sealed_chunk_len() as u64;
        let last = (body % stride).checked_sub(self.tag_len() as u64).ok_or(Error::Truncated)?;
        let len = self.plaintext_offset(body / stride) + last;
        if len <= self.max_plaintext_len() { Ok(len) } else { Err(Error::TooLong) }
    }

    /// The bytes to fetch for a range of the plaintext, from a stream that seems to have
    /// `ciphertext_len` bytes. They lie within those, and are never none unless the stream is empty.
    ///
    /// A range that reaches or starts past the end includes the last chunk, so that
    /// [`ChunkOpener::open_range`](super::ChunkOpener::open_range) can verify the end.
    #[must_use]
    pub fn ciphertext_range(
        self,
        wanted: impl RangeBounds<u64>,
        ciphertext_len: u64,
    ) -> Range<u64> {
        if ciphertext_len <= self.head_len() {
            return 0..ciphertext_len;
        }
        let Range { start, end } = bounded(wanted);
        let last = self.chunk_at(ciphertext_len - 1);
        let start_chunk = self.chunk_of(start).min(last);
        let end_chunk = self.chunk_of(end.saturating_sub(1)).clamp(start_chunk, last) + 1;
        self.ciphertext_offset(start_chunk)..self.ciphertext_offset(end_chunk).min(ciphertext_len)
    }

    /// The bytes to fetch for [`ChunkOpener::verified_len`](super::ChunkOpener::verified_len), from a
    /// stream that seems to have `ciphertext_len` bytes.
    #[must_use]
    pub fn last_chunk_range(self, ciphertext_len: u64) -> Range<u64> {
        self.ciphertext_range(u64::MAX.., ciphertext_len)
    }

    /// The smallest length of plaintext, from `at_least` up, that suits
    /// [`ChunkSealer::seal_part`](super::ChunkSealer::seal_part): a whole number of chunks.
    /// If no `usize` is large enough, the largest that is.
    #[must_use]
    pub fn part_len(self, at_least: usize) -> usize {
        let largest = usize::MAX - (self.chunk_len() - 1);
        at_least.clamp(1, largest).next_multiple_of(self.chunk_len())
    }

    /// The bytes before the first chunk.
    pub(super) fn head_len(self) -> u64 {
        u64::from(self.slots_len) + HEADER_LEN as u64
    }

    pub(super) fn tag_len(self) -> usize {
        self.chosen_algorithm().tag_len()
    }

    /// The limits are 2^46 bytes, and 2^32 chunks of which the last is short.
    pub(super) fn max_plaintext_len(self) -> u64 {
        (self.plaintext_offset(1 << 32) - 1).min(1 << 46)
    }

    /// The chunk that holds this offset of the plaintext.
    pub(super) fn chunk_of(self, plaintext_offset: u64) -> u64 {
        plaintext_offset >> self.log
    }

    /// The chunk that holds this offset of the stream.
    pub(super) fn chunk_at(self, ciphertext_offset: u64) -> u64 {
        ciphertext_offset.saturating_sub(self.head_len()) / self.sealed_chunk_len() as u64
    }

    /// Where chunk `index` starts in the plaintext.
    pub(super) fn plaintext_offset(self, index: u64) -> u64 {
        index.saturating_mul(self.chunk_len() as u64)
    }

    /// Where chunk `index` starts in the stream.
    pub(super) fn ciphertext_offset(self, index: u64) -> u64 {
        index.saturating_mul(self.sealed_chunk_len() as u64).saturating_add(self.head_len())
    }
}
