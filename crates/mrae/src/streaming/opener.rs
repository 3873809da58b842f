//! Decrypting chunks in any order.

use alloc::vec::Vec;
use core::borrow::Borrow;
use core::ops::{Range, RangeBounds};

use mrae_primitives::impl_opaque_debug;
use mrae_primitives::internal::LazyBytes;

use super::chunks::{Chunks, start_of};
use super::layout::bounded;
use super::{Error, Options, header};
use crate::memory::SecretBytes;
use crate::memory::buffers::try_filled;

/// Decrypts a slice that is a whole stream.
///
/// # Errors
///
/// If the key or context is wrong, or the stream was changed or cut.
pub fn decrypt(key: &[u8; 32], context: &[u8], ciphertext: &[u8]) -> Result<Vec<u8>, Error> {
    ChunkOpener::new(ciphertext, key, context)?.open_range(.., 0, ciphertext)
}

/// Decrypts the chunks of one stream by number, through `&self`: for threads and ranged downloads.
///
/// A chunk that opens is authentic and in its right place. That says nothing about the others: the
/// stream is whole only if every chunk opens, up to one that is `last`.
///
/// ```
/// use mrae::stream::{ChunkOpener, HEADER_LEN};
/// # let key = mrae::Key::generate()?;
/// # let object = mrae::stream::encrypt(&key, b"video.mp4", &vec![7; 3_000_000])?;
/// # let (size, fetch) = (object.len() as u64, |range: std::ops::Range<u64>| &object[range.start as usize..range.end as usize]);
///
/// let opener = ChunkOpener::new(fetch(0..HEADER_LEN as u64), &key, b"video.mp4")?;
/// let end = opener.options().last_chunk_range(size);
/// assert_eq!(opener.verified_len(end.start, fetch(end))?, 3_000_000);
///
/// let wanted = 1_000_000..1_000_100;
/// let stored = opener.options().ciphertext_range(wanted.clone(), size);
/// assert_eq!(opener.open_range(wanted, stored.start, fetch(stored))?, [7; 100]);
/// # Ok::<(), mrae::Error>(())
/// ```
pub struct ChunkOpener {
    pub(super) chunks: Chunks,
    key_index: usize,
}

impl_opaque_debug!(ChunkOpener);

impl ChunkOpener {
    /// Checks the header, which is the first [`HEADER_LEN`](super::HEADER_LEN) bytes of `start`.
    ///
    /// # Errors
    ///
    /// If the header is short or malformed, or the key or context is wrong.
    pub fn new(start: &[u8], key: &[u8; 32], context: &[u8]) -> Result<Self, Error> {
        Self::with_keys(start, [key], context)
    }

    /// As [`Self::new`], with whichever of `keys` the stream was encrypted under.
    ///
    /// # Errors
    ///
    /// If the header is short or malformed, or none of the keys is right for this context.
    pub fn with_keys<'k>(
        start: &[u8],
        keys: impl IntoIterator<Item = &'k (impl Borrow<[u8; 32]> + 'k)>,
        context: &[u8],
    ) -> Result<Self, Error> {
        let (key_index, chunks) = header::open(start, keys, context)?;
        Ok(Self { chunks, key_index })
    }

    /// The same for a file with so many bytes of key slots in front.
    #[cfg(all(feature = "keyring", feature = "stream"))]
    pub(crate) fn behind_slots(mut self, len: usize) -> Self {
        self.chunks.options.slots_len = len as u32;
        self
    }

    #[cfg(all(feature = "keyring", feature = "stream"))]
    pub(crate) fn with_key_index(self, key_index: usize) -> Self {
        Self { key_index, ..self }
    }

    /// Which of the keys or parties was right, counted from 0.
    #[must_use]
    pub fn key_index(&self) -> usize {
        self.key_index
    }

    /// The options in the header, which know where the chunks lie.
    #[must_use]
    pub fn options(&self) -> Options {
        self.chunks.options
    }

    /// Decrypts chunk `index`, counted from 0, into the start of `output`. Gives the part that it wrote.
    ///
    /// # Errors
    ///
    /// If the chunk is short but not `last`, or `last` but not short; if `output` is too short; or if
    /// authentication fails. No plaintext is then left in it.
    pub fn open_chunk_into<'a>(
        &self,
        index: u64,
        sealed: &[u8],
        last: bool,
        output: &'a mut [u8],
    ) -> Result<&'a mut [u8], Error> {
        let len = sealed.len().checked_sub(self.options().tag_len()).ok_or(Error::Truncated)?;
        if len > self.options().chunk_len() || last == (len == self.options().chunk_len()) {
            return Err(Error::ChunkLength { len, last });
        }
        let (body, tag) = sealed.split_at(len);
        let plaintext = start_of(output, body.len())?;
        self.chunks.open(index, LazyBytes::from(&mut *plaintext).for_input(body), tag)?;
        Ok(plaintext)
    }

    /// Decrypts the `wanted` range of the plaintext from `ciphertext`, which is the file from
    /// `offset` on. [`Options::ciphertext_range`] tells what to fetch; more does no harm.
    ///
    /// The result is shorter than the range, or empty, only if the stream ends there and its last
    /// chunk has verified.
    ///
    /// # Errors
    ///
    /// If a chunk that it needs fails authentication, or is not in `ciphertext`.
    pub fn open_range(
        &self,
        wanted: impl RangeBounds<u64>,
        offset: u64,
        ciphertext: &[u8],
    ) -> Result<Vec<u8>, Error> {
        self.open_bounded(bounded(wanted), offset, ciphertext)
    }

    /// The length of the plaintext, once the last chunk has verified. `ciphertext` is the file from
    /// `offset` to its end, and [`Options::last_chunk_range`] tells what to fetch.
    ///
    /// # Errors
    ///
    /// If the stream was cut, or its last chunk was changed.
    pub fn verified_len(&self, offset: u64, ciphertext: &[u8]) -> Result<u64, Error> {
        // A range past the end opens only if the last chunk does, which fixes the stream's size.
        self.open_range(u64::MAX.., offset, ciphertext)?;
        self.options().unverified_plaintext_len(offset + ciphertext.len() as u64)
    }

    fn open_bounded(
        &self,
        wanted: Range<u64>,
        offset: u64,
        ciphertext: &[u8],
    ) -> Result<Vec<u8>, Error> {
        let options = self.options();
        let (full, stride, tag_len) =
            (options.chunk_len(), options.sealed_chunk_len(), options.tag_len());
        let first = options
            .chunk_of(wanted.start)
            .min(options.chunk_at(offset.saturating_add(ciphertext.len() as u64)));
        let after = options.chunk_of(wanted.end.saturating_sub(1).max(wanted.start)) + 1;
        let at = |index| options.ciphertext_offset(index).checked_sub(offset);
        let (start, end) = at(first).zip(at(after)).ok_or(Error::Truncated)?;
        let sealed = ciphertext
            .get(start as usize..end.min(ciphertext.len() as u64) as usize)
            .ok_or(Error::Truncated)?;

        // If the input ends among the chunks that are needed, it must end with the last chunk.
        let (whole, rest) = (sealed.len() / stride, sealed.len() % stride);
        let is_cut = end > ciphertext.len() as u64 && rest < tag_len;
        let (count, len) =
            (whole + usize::from(rest >= tag_len), whole * full + rest.saturating_sub(tag_len));
        let within = |offset: u64| {
            offset.saturating_sub(options.plaintext_offset(first)).min(len as u64) as usize
        };
        let wanted = within(wanted.start)..within(wanted.end);

        // Only the chunk at either edge can be wanted in part. After a failure all is wiped.
        let inner_start = usize::from(wanted.start > 0);
        let inner_end = (count - usize::from(wanted.end < len)).max(inner_start);
        try_filled(wanted.len(), |mut output| {
            for chunks in [0..inner_start, inner_start..inner_end, inner_end..count] {
                if chunks.is_empty() {
                    continue;
                }
                let sealed = &sealed[chunks.start * stride..sealed.len().min(chunks.end * stride)];
                let held = chunks.start * full..len.min(chunks.end * full);
                let kept = held.start.max(wanted.start)..held.end.min(wanted.end);
                let index = first + chunks.start as u64;
                if kept == held {
                    self.chunks.open_all(index, sealed, output.take(kept.len()))?;
                } else {
                    let edge =
                        try_filled(held.len(), |edge| self.chunks.open_all(index, sealed, edge))?;
                    output
                        .put(&SecretBytes::from_vec(edge)[kept.start - held.start..][..kept.len()]);
                }
            }
            if is_cut { Err(Error::Truncated) } else { Ok(()) }
        })
    }
}
