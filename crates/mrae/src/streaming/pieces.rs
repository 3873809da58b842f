//! A stream of unknown length, sealed on several threads in constant memory.

use alloc::sync::Arc;

use mrae_primitives::impl_opaque_debug;

use super::chunks::{Chunks, start_of};
use super::{ChunkSealer, Error};

/// The right to seal one stretch of a stream, once. So nothing need be remembered of its chunks.
pub struct Piece {
    chunks: Arc<Chunks>,
    /// Where it starts in the plaintext, and its length unless the stream ends in it.
    offset: u64,
    len: usize,
}

impl_opaque_debug!(Piece);

impl ChunkSealer {
    /// Cuts the stream into pieces of [`part_len(at_least)`](super::Options::part_len) bytes of
    /// plaintext, without end. The stream is the header, and then the pieces in order, up to the first
    /// that is given fewer bytes.
    ///
    /// ```
    /// # let key = mrae::Key::generate()?;
    /// let sealer = mrae::stream::ChunkSealer::new(&key, b"log", Default::default())?;
    /// let (mut stream, mut buffer) = (sealer.header().to_vec(), vec![0; 70_000]);
    /// for (piece, plaintext) in sealer.into_pieces(65_536)?.zip([&[7; 65_536][..], &[]]) {
    ///     stream.extend(&*piece.seal(plaintext, &mut buffer)?);
    /// }
    /// assert_eq!(mrae::stream::decrypt(&key, b"log", &stream)?, [7; 65_536]);
    /// # Ok::<(), mrae::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If this has sealed anything.
    pub fn into_pieces(self, at_least: usize) -> Result<impl Iterator<Item = Piece>, Error> {
        if self.is_used() {
            return Err(Error::UsedSealer);
        }
        let (len, chunks) = (self.options().part_len(at_least), Arc::new(self.chunks));
        Ok((0u64..).map(move |index| Piece {
            chunks: chunks.clone(),
            offset: index.saturating_mul(len as u64),
            len,
        }))
    }
}

impl Piece {
    /// Encrypts into the start of `output`, and gives the part that it wrote.
    ///
    /// # Errors
    ///
    /// If `plaintext` is longer than a piece, `output` is too short, or the stream would grow too long.
    pub fn seal<'a>(self, plaintext: &[u8], output: &'a mut [u8]) -> Result<&'a mut [u8], Error> {
        let (options, len) = (self.chunks.options, plaintext.len());
        if len > self.len {
            return Err(Error::PartBorder { offset: self.offset, len });
        }
        let count = len / options.chunk_len() + usize::from(len < self.len);
        let sealed = start_of(output, len + count * options.tag_len())?;
        self.chunks.seal_all(options.chunk_of(self.offset), plaintext, (&mut *sealed).into())?;
        Ok(sealed)
    }
}
