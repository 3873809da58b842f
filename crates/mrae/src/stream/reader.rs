//! Decrypting a stream.

use core::ops::Range;
use std::io::{self, BufRead, Read, Seek, SeekFrom};

use mrae_primitives::impl_opaque_debug;

use super::chunks::Chunks;
use super::error::Poisonable;
use super::{Error, header};
use crate::SecretBytes;

/// Decrypts a stream, and hands out each chunk only after it verifies.
///
/// What has been read is authentic, but only a prefix until a read returns 0: the end is reported
/// only after the last chunk verifies. After any error but `Interrupted`, which is retried, every
/// later call fails.
///
/// ```
/// use std::io::{Cursor, Read, Seek, SeekFrom, Write};
/// # let key = mrae::generate_key()?;
/// # let mut writer = mrae::stream::Writer::new(Vec::new(), &key, b"notes.txt")?;
/// # writer.write_all(b"any amount of data")?;
/// # let file = Cursor::new(writer.finish()?);
///
/// let mut reader = mrae::stream::Reader::new(file, &key, b"notes.txt")?;
/// reader.seek(SeekFrom::End(-4))?;
/// assert_eq!(std::io::read_to_string(reader)?, "data");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Reader<R> {
    source: R,
    chunks: Chunks,
    /// Room for a chunk and its tag.
    buffer: SecretBytes,
    /// The part of the plaintext that is at the start of the buffer.
    held: Range<u64>,
    /// Whether that is the last chunk. If not, the source is at the chunk after it.
    ended: bool,
    position: u64,
    /// How far the source is from the end of the header.
    consumed: u64,
    failed: bool,
}

impl_opaque_debug!(Reader<R>);

impl<R> Poisonable for Reader<R> {
    fn failed(&mut self) -> &mut bool {
        &mut self.failed
    }
}

/// Reads until `buffer` is full or the source ends.
fn fill(source: &mut impl Read, buffer: &mut [u8]) -> io::Result<usize> {
    let mut len = 0;
    while len < buffer.len() {
        match source.read(&mut buffer[len..]) {
            Ok(0) => break,
            Ok(count) => len += count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(len)
}

impl<R: Read> Reader<R> {
    /// Reads and checks the header. The stream runs from there to the end of `source`.
    ///
    /// # Errors
    ///
    /// If the source fails, the header is malformed, or the key or context is wrong. No buffer is
    /// allocated before the header has proved authentic.
    pub fn new(mut source: R, key: &[u8; 32], context: &[u8]) -> io::Result<Self> {
        let mut start = [0; header::LEN];
        let len = fill(&mut source, &mut start)?;
        let chunks = header::open(&start[..len], key, context)?;
        let buffer = SecretBytes::zeros(chunks.len + chunks.tag_len);
        Ok(Self {
            source,
            chunks,
            buffer,
            held: 0..0,
            ended: false,
            position: 0,
            consumed: 0,
            failed: false,
        })
    }

    /// Gives the source back.
    pub fn into_inner(self) -> R {
        self.source
    }

    /// Decrypts the next chunk into the buffer, which has its first `have` bytes already.
    fn finish_chunk(&mut self, have: usize) -> io::Result<()> {
        let (start, full) = (self.held.end, self.chunks.len);
        let read = have + fill(&mut self.source, &mut self.buffer.bytes_mut()[have..])?;
        self.consumed += read as u64;
        let len = read.checked_sub(self.chunks.tag_len).ok_or(Error::Truncated)?;
        let (body, tag) = self.buffer.bytes_mut()[..read].split_at_mut(len);
        self.chunks.open(start / full as u64, body.into(), tag)?;
        (self.held, self.ended) = (start..start + len as u64, len < full);
        Ok(())
    }

    fn next_chunk(&mut self) -> io::Result<()> {
        self.finish_chunk(0)
    }

    /// Reads and decrypts the next chunk within `output`, which has its size, to save a copy.
    /// Tells whether it did; the last chunk goes to the buffer instead.
    fn next_chunk_into(&mut self, output: &mut [u8]) -> io::Result<bool> {
        let mut have = fill(&mut self.source, output)?;
        if have == output.len() {
            have += fill(&mut self.source, &mut self.buffer.bytes_mut()[have..])?;
        }
        if have < self.buffer.len() {
            let len = have.min(output.len());
            self.buffer.bytes_mut()[..len].copy_from_slice(&output[..len]);
            return self.finish_chunk(have).map(|()| false);
        }
        self.consumed += have as u64;
        let (index, end) =
            (self.held.end / output.len() as u64, self.held.end + output.len() as u64);
        self.chunks.open(index, output.into(), &self.buffer[self.chunks.len..])?;
        (self.held, self.position) = (end..end, end);
        Ok(true)
    }
}

impl<R: Read> BufRead for Reader<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.guarded(|reader| {
            while reader.position >= reader.held.end && !reader.ended {
                reader.next_chunk()?;
            }
            Ok(())
        })?;
        let Range { start, end } = self.held;
        Ok(&self.buffer[(self.position.min(end) - start) as usize..(end - start) as usize])
    }

    fn consume(&mut self, amount: usize) {
        self.position += self.held.end.saturating_sub(self.position).min(amount as u64);
    }
}

impl<R: Read> Read for Reader<R> {
    fn read(&mut self, output: &mut [u8]) -> io::Result<usize> {
        if self.position == self.held.end
            && !self.ended
            && let Some(output) = output.get_mut(..self.chunks.len)
            && self.guarded(|reader| reader.next_chunk_into(output))?
        {
            return Ok(output.len());
        }
        let len = self.fill_buf()?.read(output)?;
        self.consume(len);
        Ok(len)
    }
}

impl<R: Read + Seek> Reader<R> {
    /// Holds the chunk that `position` is in, or the last one if it lies beyond.
    fn load(&mut self, position: u64) -> io::Result<()> {
        if self.held.contains(&position) || self.ended && position >= self.held.start {
            return Ok(());
        }
        let (full, stride) = (self.chunks.len as u64, self.buffer.len() as u64);
        let origin = self.source.stream_position()?.saturating_sub(self.consumed);
        // The size is not authentic. It only says where to look for the last chunk.
        let last = self.source.seek(SeekFrom::End(0))?.saturating_sub(origin) / stride;
        let index = last.min(position / full);
        self.source.seek(SeekFrom::Start(origin + index * stride))?;
        (self.consumed, self.held, self.ended) =
            (index * stride, index * full..index * full, false);
        self.next_chunk()?;
        // The source may have grown since it was measured.
        while position >= self.held.end && !self.ended {
            self.next_chunk()?;
        }
        Ok(())
    }
}

/// Positions count plaintext. A seek verifies the chunk that it lands in, and one from the end or
/// past it verifies the last.
impl<R: Read + Seek> Seek for Reader<R> {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        let position = match target {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
            SeekFrom::End(offset) => {
                self.guarded(|reader| reader.load(u64::MAX))?;
                self.held.end.checked_add_signed(offset)
            }
        };
        // A refused seek leaves the position as it was, so that chunk must be held again.
        self.position = position.unwrap_or(self.position);
        self.guarded(|reader| reader.load(reader.position))?;
        position.ok_or_else(|| {
            io::Error::new(
                io::ErrorKind::InvalidInput,
                "seek to a negative or overflowing position",
            )
        })
    }

    fn stream_position(&mut self) -> io::Result<u64> {
        self.guarded(|reader| Ok(reader.position))
    }
}
