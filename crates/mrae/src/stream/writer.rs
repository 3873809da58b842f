//! Encrypting a stream.

use std::io::{self, Write};

use mrae_primitives::impl_opaque_debug;

use super::chunks::Chunks;
use super::error::Poisonable;
use super::{Error, Options};
use crate::SecretBytes;
use crate::buffers::apart;

/// Encrypts what is written to it.
///
/// **Call [`finish`](Self::finish).** Without that the last chunk is missing and the output does
/// not open, so an interrupted job cannot pass for a whole one. After any error but
/// `Interrupted`, which is retried, every later call fails.
///
/// ```
/// # let (key, mut upload) = (mrae::generate_key()?, &b"any amount of data"[..]);
/// let mut writer = mrae::stream::Writer::new(Vec::new(), &key, b"notes.txt")?;
/// std::io::copy(&mut upload, &mut writer)?;
/// let file = writer.finish()?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use = "the stream does not open until `finish` is called"]
pub struct Writer<W> {
    sink: W,
    chunks: Chunks,
    /// Room for a chunk and its tag, with `filled` bytes of plaintext in it.
    buffer: SecretBytes,
    filled: usize,
    index: u64,
    failed: bool,
}

impl_opaque_debug!(Writer<W>);

impl<W> Poisonable for Writer<W> {
    fn failed(&mut self) -> &mut bool {
        &mut self.failed
    }
}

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
        Self::with_salt(
            sink,
            key,
            context,
            options,
            &crate::generate_key().map_err(io::Error::other)?,
        )
    }

    /// For known answers only: streams with the same salt can be spliced.
    #[doc(hidden)]
    pub fn with_salt(
        mut sink: W,
        key: &[u8; 32],
        context: &[u8],
        options: Options,
        salt: &[u8; 32],
    ) -> io::Result<Self> {
        let (header, chunks) = options.derive(salt, key, context);
        sink.write_all(&header)?;
        let buffer = SecretBytes::zeros(chunks.len + chunks.tag_len);
        Ok(Self { sink, chunks, buffer, filled: 0, index: 0, failed: false })
    }

    /// Writes the last chunk, flushes, and gives the sink back.
    ///
    /// # Errors
    ///
    /// If the sink fails now, or anything failed before.
    pub fn finish(mut self) -> io::Result<W> {
        self.guarded(|writer| writer.emit(None))?;
        self.sink.flush()?;
        Ok(self.sink)
    }

    /// Sends a whole chunk of the caller's, or else what is in the buffer.
    fn emit(&mut self, whole: Option<&[u8]>) -> io::Result<()> {
        let len = whole.map_or(self.filled, <[u8]>::len);
        let output = &mut self.buffer.bytes_mut()[..len + self.chunks.tag_len];
        let (body, tag) = output.split_at_mut(len);
        let buf = match whole {
            Some(input) => apart(input, body),
            None => body.into(),
        };
        tag.copy_from_slice(self.chunks.seal(self.index, buf)?);
        (self.index, self.filled) = (self.index + 1, 0);
        self.sink.write_all(output)
    }
}

impl<W: Write> Write for Writer<W> {
    fn write(&mut self, data: &[u8]) -> io::Result<usize> {
        self.guarded(|writer| {
            let data = &data[..data.len().min(writer.chunks.len - writer.filled)];
            if data.len() == writer.chunks.len {
                writer.emit(Some(data))?;
            } else {
                writer.buffer.bytes_mut()[writer.filled..][..data.len()].copy_from_slice(data);
                writer.filled += data.len();
                if writer.filled == writer.chunks.len {
                    writer.emit(None)?;
                }
            }
            Ok(data.len())
        })
    }

    /// Flushes the sink. Less than a chunk stays behind: only the last may be short.
    fn flush(&mut self) -> io::Result<()> {
        if self.failed { Err(Error::Poisoned.into()) } else { self.sink.flush() }
    }
}
