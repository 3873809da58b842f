//! Moving a [`Decoder`] and its source to another offset of the plaintext.

use core::task::{Poll, ready};
use std::io::{self, ErrorKind, SeekFrom};

use super::reading::read_up_to;
use super::transport::{SeekableSource, Step};
use crate::streaming::Decoder;

pub(super) fn refusal() -> io::Error {
    io::Error::new(ErrorKind::InvalidInput, "seek to a negative or overflowing position")
}

/// A seek under way. It verifies the chunk that it lands in, or the last if it is past the end.
pub(super) struct Seeking {
    /// Until the new position is known.
    target: Option<SeekFrom>,
    is_valid: bool,
    stage: Stage,
}

/// How far the loading of a chunk has got.
#[derive(Clone, Copy)]
enum Stage {
    Start,
    /// The stream may start in the middle of its source, at `origin`.
    Measure {
        origin: u64,
    },
    Move {
        origin: u64,
        chunk: u64,
    },
    Read,
}

impl Seeking {
    pub(super) fn new(target: SeekFrom) -> Self {
        Self { target: Some(target), is_valid: true, stage: Stage::Start }
    }

    /// Goes on as far as the source allows. The outer result tells whether the stream failed, and
    /// the inner one is that of the seek, whose refusal does the stream no harm.
    pub(super) fn resume(
        &mut self,
        decoder: &mut Decoder,
        source: &mut dyn SeekableSource,
    ) -> Step<io::Result<u64>> {
        if let Some(target) = self.target {
            let position = match target {
                SeekFrom::Start(position) => Some(position),
                SeekFrom::Current(offset) => decoder.position.checked_add_signed(offset),
                SeekFrom::End(offset) => {
                    ready!(self.load(decoder, source, u64::MAX))?;
                    decoder.len().and_then(|len| len.checked_add_signed(offset))
                }
            };
            // A refused seek leaves the position as it was, so that chunk must be held again.
            decoder.position = position.unwrap_or(decoder.position);
            (self.target, self.is_valid) = (None, position.is_some());
        }
        ready!(self.load(decoder, source, decoder.position))?;
        Poll::Ready(Ok(if self.is_valid { Ok(decoder.position) } else { Err(refusal()) }))
    }

    /// Makes the decoder know what is at this offset of the plaintext.
    fn load(
        &mut self,
        decoder: &mut Decoder,
        source: &mut dyn SeekableSource,
        offset: u64,
    ) -> Step<()> {
        let options = decoder.options();
        loop {
            self.stage = match self.stage {
                Stage::Start if decoder.knows(offset) => return Poll::Ready(Ok(())),
                Stage::Start => {
                    let here = ready!(source.seek(SeekFrom::Current(0)))?;
                    Stage::Measure { origin: here.saturating_sub(decoder.ciphertext_position()) }
                }
                Stage::Measure { origin } => {
                    // The size is not authentic. It only says where to look for the last chunk.
                    let size = ready!(source.seek(SeekFrom::End(0)))?;
                    let last = options.chunk_at(size.saturating_sub(origin));
                    Stage::Move { origin, chunk: options.chunk_of(offset).min(last) }
                }
                Stage::Move { origin, chunk } => {
                    let start = origin.saturating_add(options.ciphertext_offset(chunk));
                    ready!(source.seek(SeekFrom::Start(start)))?;
                    decoder.restart_at(chunk);
                    Stage::Read
                }
                Stage::Read => {
                    // This takes several chunks if the source has grown since it was measured.
                    ready!(read_up_to(decoder, source, offset))?;
                    Stage::Start
                }
            };
        }
    }
}
