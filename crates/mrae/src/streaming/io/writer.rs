//! Encrypting a stream into a blocking sink.

use std::io::{self, Write};

use mrae_primitives::impl_opaque_debug;

use super::transport::{Blocking, Guarded, completed};
use super::writing;
use crate::streaming::{ChunkSealer, Encoder, Options};

/// Encrypts what is written to it.
///
/// It holds at most two chunks: one that was written in pieces waits for the next, or for a flush.
///
/// **Call [`finish`](Self::finish).** Without that the last chunk is missing and the output does
/// not open, so an interrupted write cannot pass for a whole one. After any error but
/// `Interrupted`, which is retried, every later call fails.
///
/// ```
/// # let (key, mut upload) = (mrae::Key::generate()?, &b"any amount of data"[..]);
/// let mut writer = mrae::stream::Writer::new(Vec::new(), &key, b"notes.txt")?;
/// std::io::copy(&mut upload, &mut writer)?;
/// let file = writer.finish()?;
/// # Ok::<(), mrae::Error>(())
/// ```
#[must_use = "the stream does not open until `finish` is called"]
pub struct Writer<W> {
    sink: W,
    encoder: Guarded<Encoder>,
}

impl_opaque_debug!(Writer<W>);

impl<W: Write> Writer<W> {
    /// Writes a header with the default [`Options`].
    ///
    /// The key must be random, not a password. The `context` is associated data: it may be empty,
    /// is not stored, and must be given again to read.
    ///
    /// # Errors
    ///
    /// If the sink fails, or the system has no randomness to give.
    pub fn new(sink: W, key: &[u8; 32], context: &[u8]) -> io::Result<Self> {
        Self::with_options(sink, key, context, Options::default())
    }

    /// As [`Self::new`], with another algorithm or chunk size.
    ///
    /// # Errors
    ///
    /// If the sink fails, or the system has no randomness to give.
    pub fn with_options(
        sink: W,
        key: &[u8; 32],
        context: &[u8],
        options: Options,
    ) -> io::Result<Self> {
        Self::from_sealer(sink, ChunkSealer::new(key, context, options)?)
    }

    /// Writes the whole file of a new `sealer`, starting now with its header.
    ///
    /// # Errors
    ///
    /// If the sink fails.
    pub fn from_sealer(mut sink: W, sealer: ChunkSealer) -> io::Result<Self> {
        let mut encoder = Guarded::new(Encoder::new(sealer));
        completed(writing::drain(&mut encoder.state, &mut Blocking(&mut sink)))?;
        Ok(Self { sink, encoder })
    }

    /// Writes the last chunk, flushes, and gives the sink back.
    ///
    /// # Errors
    ///
    /// If the sink fails now, or anything failed before.
    pub fn finish(mut self) -> io::Result<W> {
        let sink = &mut Blocking(&mut self.sink);
        completed(self.encoder.run(|encoder| writing::finish(encoder, sink)))?;
        Ok(self.sink)
    }
}

impl<W: Write> Write for Writer<W> {
    fn write(&mut self, data: &[u8]) -> io::Result<usize> {
        completed(self.encoder.run(|encoder| {
            let sink = &mut Blocking(&mut self.sink);
            let len = completed(writing::write(encoder, sink, data))?;
            writing::drain(encoder, sink).map_ok(|()| len)
        }))
    }

    /// Sends every whole chunk, and flushes the sink. Less than a chunk stays behind: only the last may be short.
    fn flush(&mut self) -> io::Result<()> {
        let sink = &mut Blocking(&mut self.sink);
        completed(self.encoder.run(|encoder| writing::flush(encoder, sink)))
    }
}
