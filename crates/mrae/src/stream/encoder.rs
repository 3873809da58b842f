//! Encrypting a stream in order, without I/O.

use core::ops::Range;

use mrae_primitives::impl_opaque_debug;

use super::buffer::ChunkBuffer;
use super::chunks::Chunks;
use super::header::Header;
use super::{ChunkSealer, Error, HEADER_LEN};
use crate::buffers::apart;

/// Turns fragments of plaintext into a stream, and leaves all I/O to the caller.
///
/// It holds one chunk, so it takes no more input while that chunk's ciphertext is waiting.
///
/// ```
/// use mrae::stream::{ChunkSealer, Encoder, Options};
/// # let key = mrae::generate_key()?;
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
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Encoder {
    header: Header,
    chunks: Chunks,
    header_sent: usize,
    /// Holds `filled` bytes of plaintext, or else the sealed chunk of which `unsent` is left.
    buffer: ChunkBuffer,
    filled: usize,
    unsent: Range<usize>,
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
        let (header, buffer) = (*sealer.header(), ChunkBuffer::new(sealer.options()));
        Self {
            header,
            chunks: sealer.chunks,
            header_sent: 0,
            buffer,
            filled: 0,
            unsent: 0..0,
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
        let full = self.chunks.options.chunk_len();
        let taken = &plaintext[..plaintext.len().min(full - self.filled)];
        if taken.len() == full {
            self.seal(Some(taken))?;
        } else {
            self.buffer.put(self.filled, taken);
            self.received(taken.len())?;
        }
        Ok(taken.len())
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
        if options.plaintext_offset(self.index) > options.max_plaintext_len() {
            self.stage = Stage::Failed(Error::Poisoned);
            return Err(Error::TooLong);
        }
        self.seal_last_if_due()
    }

    /// The next bytes of the stream. It is empty if more plaintext is needed, or all is done.
    #[must_use]
    pub fn ciphertext(&self) -> &[u8] {
        match &self.header[self.header_sent..] {
            [] => &self.buffer.bytes()[self.unsent.clone()],
            header => header,
        }
    }

    /// Drops that many bytes from the start of [`Self::ciphertext`], or all if it has fewer.
    pub fn consume(&mut self, amount: usize) {
        let amount = amount.min(self.ciphertext().len());
        if self.header_sent < HEADER_LEN {
            self.header_sent += amount;
        } else {
            self.unsent.start += amount;
            self.seal_last_if_due().expect("an empty chunk within the limits");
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

    /// Room for plaintext, once no ciphertext is waiting. It saves [`Self::push`] its copy.
    #[cfg(feature = "stream")]
    pub(super) fn room(&mut self) -> &mut [u8] {
        self.buffer.room(self.filled, self.chunks.options.chunk_len())
    }

    /// Counts plaintext that was put into the buffer.
    pub(super) fn received(&mut self, len: usize) -> Result<(), Error> {
        self.filled += len;
        if self.filled == self.chunks.options.chunk_len() { self.seal(None) } else { Ok(()) }
    }

    fn seal_last_if_due(&mut self) -> Result<(), Error> {
        if self.stage == Stage::Finishing && self.unsent.is_empty() {
            self.stage = Stage::Finished;
            self.seal(None)?;
        }
        Ok(())
    }

    /// Seals a whole chunk of the caller's, or else what is in the buffer.
    fn seal(&mut self, whole: Option<&[u8]>) -> Result<(), Error> {
        let len = whole.map_or(self.filled, <[u8]>::len);
        let sealed_len = len + self.chunks.options.tag_len();
        let (body, tag) = self.buffer.first(sealed_len).split_at_mut(len);
        let buf = match whole {
            Some(plaintext) => apart(plaintext, body),
            None => body.into(),
        };
        self.chunks
            .seal(self.index, buf, tag)
            .inspect_err(|_| self.stage = Stage::Failed(Error::Poisoned))?;
        (self.index, self.filled, self.unsent) = (self.index + 1, 0, 0..sealed_len);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stream::Options;

    /// An encoder that has sent all chunks before `index`.
    fn at(log: u8, index: u64) -> Encoder {
        let options = Options::default().chunk_size_log2(log).unwrap();
        let sealer = ChunkSealer::with_salt(&[1; 32], b"", options, &[2; 32]);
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
