//! Encrypting a stream in order, without I/O.

use alloc::vec::Vec;
use core::ops::Range;

use mrae_primitives::impl_opaque_debug;
use mrae_primitives::internal::Block;

use super::buffer::ChunkBuffer;
use super::chunks::Chunks;
use super::{ChunkSealer, Error};

/// Turns fragments of plaintext into a stream, and leaves all I/O to the caller.
///
/// It holds one chunk, so it takes no more input while that chunk's ciphertext is waiting.
///
/// ```
/// use mrae::stream::{ChunkSealer, Encoder, Options};
/// # let key = mrae::Key::generate()?;
///
/// let mut encoder = Encoder::new(ChunkSealer::new(&key, b"log", Options::default())?);
/// let (mut data, mut stream) = (&b"any amount of data"[..], Vec::new());
/// while !encoder.is_done() {
///     match encoder.push(data)? {
///         0 if data.is_empty() => encoder.finish()?,
///         taken => data = &data[taken..],
///     }
///     while let sent @ 1.. = encoder.ciphertext().len() {
///         stream.extend(encoder.ciphertext());
///         encoder.consume(sent);
///     }
/// }
/// assert_eq!(mrae::stream::decrypt(&key, b"log", &stream)?, b"any amount of data");
/// # Ok::<(), mrae::Error>(())
/// ```
pub struct Encoder {
    header: Vec<u8>,
    chunks: Chunks,
    header_sent: usize,
    /// `buffers[current]` is for chunk `index`. Only a writer uses the other, for the chunk after that.
    buffers: [ChunkBuffer; 2],
    current: usize,
    /// Bytes of plaintext in the buffers. They take none while ciphertext is waiting.
    filled: usize,
    /// The tag of chunk `index`, if it was in a buffer when the chunk before was sealed.
    previewed: Option<Block>,
    /// What is left of a sealed chunk, and which buffer has it.
    unsent: Range<usize>,
    sending: usize,
    /// The number of the chunk that is sealed next.
    index: u64,
    stage: Stage,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Open,
    /// The input has ended, but the buffer is not yet free for the last chunk.
    Finishing,
    /// The last chunk is sealed.
    Finished,
    /// Every call gives this error.
    Failed(Error),
}

impl_opaque_debug!(Encoder);

impl Encoder {
    /// Encrypts the whole stream of `sealer`. If that has sealed anything, every call fails.
    #[must_use]
    pub fn new(sealer: ChunkSealer) -> Self {
        let stage = if sealer.is_used() { Stage::Failed(Error::UsedSealer) } else { Stage::Open };
        let buffers = [(); 2].map(|()| ChunkBuffer::new(sealer.options()));
        let ChunkSealer { header, chunks, .. } = sealer;
        Self {
            header,
            chunks,
            header_sent: 0,
            buffers,
            current: 0,
            filled: 0,
            previewed: None,
            unsent: 0..0,
            sending: 0,
            index: 0,
            stage,
        }
    }

    /// Takes the start of `plaintext`, and tells how much. That is at least one byte, unless
    /// `plaintext` is empty or [`Self::ciphertext`] is not.
    ///
    /// # Errors
    ///
    /// If the stream is finished, or would grow too long.
    pub fn push(&mut self, plaintext: &[u8]) -> Result<usize, Error> {
        self.check_open()?;
        if !self.unsent.is_empty() {
            return Ok(0);
        }
        match plaintext.get(..self.chunk_len()) {
            Some(chunk) if self.filled == 0 => {
                self.seal_whole(chunk, None, None).map(|_| chunk.len())
            }
            _ => self.collect(plaintext, 1),
        }
    }

    /// Ends the plaintext, so that the last chunk follows. Calling it again does nothing.
    ///
    /// # Errors
    ///
    /// If the stream would grow too long.
    pub fn finish(&mut self) -> Result<(), Error> {
        match self.check_open() {
            Ok(()) => self.stage = Stage::Finishing,
            Err(Error::Finished) => return Ok(()),
            Err(error) => return Err(error),
        }
        // Checked now, as `consume` could not report it.
        let options = self.chunks.options;
        if options.plaintext_offset(self.index) + self.filled as u64 > options.max_plaintext_len() {
            self.stage = Stage::Failed(Error::Poisoned);
            return Err(Error::TooLong);
        }
        self.seal_last_if_due()
    }

    /// The next bytes of the stream. It is empty if more plaintext is needed, or all is done.
    #[must_use]
    pub fn ciphertext(&self) -> &[u8] {
        match &self.header[self.header_sent..] {
            [] => &self.buffers[self.sending].bytes()[self.unsent.clone()],
            header => header,
        }
    }

    /// Drops that many bytes from the start of [`Self::ciphertext`], or all if it has fewer.
    pub fn consume(&mut self, amount: usize) {
        let amount = amount.min(self.ciphertext().len());
        if self.header_sent < self.header.len() {
            self.header_sent += amount;
        } else {
            self.unsent.start += amount;
            self.seal_last_if_due().expect("`finish` checked the limits");
        }
    }

    /// Whether the whole stream has been consumed.
    #[must_use]
    pub fn is_done(&self) -> bool {
        self.stage == Stage::Finished && self.ciphertext().is_empty()
    }

    fn check_open(&self) -> Result<(), Error> {
        match self.stage {
            Stage::Open => Ok(()),
            Stage::Finishing | Stage::Finished => Err(Error::Finished),
            Stage::Failed(error) => Err(error),
        }
    }

    pub(super) fn chunk_len(&self) -> usize {
        self.chunks.options.chunk_len()
    }

    fn seal_last_if_due(&mut self) -> Result<(), Error> {
        if self.stage == Stage::Finishing && self.unsent.is_empty() {
            if self.filled < self.chunk_len() {
                self.stage = Stage::Finished;
            }
            self.seal_buffered(None)?;
        }
        Ok(())
    }
}

/// These need an open stream with no ciphertext waiting.
impl Encoder {
    /// Copies the start of `plaintext`, up to the end of a chunk, and tells how much. Once the buffers
    /// hold `count` whole chunks, the first is sealed.
    pub(super) fn collect(&mut self, plaintext: &[u8], count: usize) -> Result<usize, Error> {
        let full = self.chunk_len();
        let (buffer, at) =
            (self.current ^ usize::from(self.filled >= full), self.filled & (full - 1));
        let len = plaintext.len().min(full - at);
        self.buffers[buffer].for_plaintext(at + len)[at..].copy_from_slice(&plaintext[..len]);
        self.received(len, count).map(|()| len)
    }

    /// Counts plaintext that was put into the buffers.
    pub(super) fn received(&mut self, len: usize, count: usize) -> Result<(), Error> {
        self.filled += len;
        if self.filled == count * self.chunk_len() {
            self.seal_buffered(None)?;
        }
        Ok(())
    }

    /// Seals a chunk of the caller's, which spares copying it, while the buffers are empty. The other
    /// arguments and the result are those of [`Chunks::seal`].
    pub(super) fn seal_whole(
        &mut self,
        chunk: &[u8],
        previewed: Option<Block>,
        next: Option<&[u8]>,
    ) -> Result<Option<Block>, Error> {
        let mut next_tag = None;
        let result = self.buffers[self.current].overwrite(|mut output| {
            let (body, tag) = (output.take(chunk.len()).for_input(chunk), output.into_slice());
            self.chunks.seal(self.index, body, tag, previewed, next).map(|tag| next_tag = tag)
        });
        self.advance(result.map(|()| next_tag), self.chunks.options.sealed_chunk_len())
    }

    /// Seals the first chunk in the buffers, and previews the second if that is whole. Otherwise it
    /// previews `next`, and gives the result to the caller.
    fn seal_buffered(&mut self, next: Option<&[u8]>) -> Result<Option<Block>, Error> {
        let (full, len) = (self.chunk_len(), self.filled.min(self.chunk_len()));
        let sealed_len = len + self.chunks.options.tag_len();
        let [buffer, other] =
            self.buffers.get_disjoint_mut([self.current, self.current ^ 1]).expect("two buffers");
        let second = (self.filled == 2 * full).then(|| &other.bytes()[..full]);
        let has_second = second.is_some();
        let (body, tag) = buffer.for_ciphertext(sealed_len).split_at_mut(len);
        let result =
            self.chunks.seal(self.index, body.into(), tag, self.previewed.take(), second.or(next));

        let mut next_tag = self.advance(result, sealed_len)?;
        self.filled -= len;
        self.current ^= usize::from(self.filled > 0);
        if has_second {
            self.previewed = next_tag.take();
        }
        Ok(next_tag)
    }

    /// Moves past the chunk in the current buffer, or records that sealing it failed.
    fn advance<T>(&mut self, result: Result<T, Error>, sealed_len: usize) -> Result<T, Error> {
        let value = result.inspect_err(|_| self.stage = Stage::Failed(Error::Poisoned))?;
        self.buffers[self.current].set_sealed(sealed_len);
        (self.index, self.unsent, self.sending) = (self.index + 1, 0..sealed_len, self.current);
        Ok(value)
    }
}

/// What readers and writers need besides.
#[cfg(feature = "stream")]
impl Encoder {
    /// Room for plaintext, which saves [`Self::push`] its copy.
    pub(super) fn room(&mut self) -> &mut [u8] {
        let (full, buffer) = (self.chunks.options.chunk_len(), &mut self.buffers[self.current]);
        let end = buffer.end_of_room(self.filled, full);
        &mut buffer.for_plaintext(end)[self.filled..]
    }

    pub(super) fn is_at_border(&self) -> bool {
        self.filled & (self.chunk_len() - 1) == 0
    }

    /// Seals the whole chunk that was held back, if there is one, and may give the tag of `next`.
    pub(super) fn release(&mut self, next: Option<&[u8]>) -> Result<Option<Block>, Error> {
        if self.filled >= self.chunk_len() { self.seal_buffered(next) } else { Ok(None) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::streaming::{HEADER_LEN, Options};

    /// An encoder that has sent all chunks before `index`.
    fn at(log: u8, index: u64) -> Encoder {
        let options = Options::default().chunk_size_log2(log).unwrap();
        let sealer = ChunkSealer::new(&[1; 32], b"", options).unwrap();
        Encoder { index, header_sent: HEADER_LEN, ..Encoder::new(sealer) }
    }

    #[test]
    fn a_stream_ends_at_its_limits() {
        // With small chunks the count ends a stream, and with large ones the size.
        for (log, index, fits) in [(10, u32::MAX.into(), 1023), (16, 1 << 30, 0)] {
            for (len, result) in [(fits, Ok(())), (fits + 1, Err(Error::TooLong))] {
                let mut encoder = at(log, index);
                assert_eq!(encoder.push(&[0; 1024][..len]), Ok(len));
                assert_eq!(encoder.finish(), result);
                encoder.consume(usize::MAX);
                assert_eq!(encoder.is_done(), result.is_ok());
                assert_eq!(encoder.finish(), result.map_err(|_| Error::Poisoned));
            }
        }
    }
}
