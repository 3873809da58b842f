//! Feeding a [`Decoder`] from a source.

use alloc::vec::Vec;
use core::task::{Poll, ready};
use std::io::{self, Read};

use super::transport::{Blocking, Source, Step, completed, fill};
use crate::memory::SecretBytes;
use crate::streaming::Decoder;

/// Reads on until the decoder knows what is at this offset of the plaintext.
pub(super) fn read_up_to(decoder: &mut Decoder, source: &mut dyn Source, offset: u64) -> Step<()> {
    while !decoder.knows(offset) {
        match ready!(source.read(decoder.room()))? {
            0 => decoder.finish()?,
            len => decoder.received(len)?,
        }
    }
    Poll::Ready(Ok(()))
}

/// As `BufRead::fill_buf`, which then gives [`Decoder::plaintext`].
pub(super) fn fill_buf(decoder: &mut Decoder, source: &mut dyn Source) -> Step<()> {
    read_up_to(decoder, source, decoder.position)
}

/// As `Read::read`.
pub(super) fn read(
    decoder: &mut Decoder,
    source: &mut dyn Source,
    output: &mut [u8],
) -> Step<usize> {
    if output.is_empty() {
        return Poll::Ready(Ok(0));
    }
    if decoder.can_bypass(output.len()) {
        let len = output.len().min(decoder.options().chunk_len());
        if let Some(len) = ready!(read_in_place(decoder, source, &mut output[..len]))? {
            return Poll::Ready(Ok(len));
        }
    }
    ready!(fill_buf(decoder, source))?;
    let len = decoder.plaintext().read(output)?;
    decoder.consume(len);
    Poll::Ready(Ok(len))
}

/// As `Read::read_to_end`. Where `output` has room, chunks are read and decrypted right there.
pub(super) fn read_to_end(
    decoder: &mut Decoder,
    source: &mut dyn Read,
    output: &mut Vec<u8>,
) -> io::Result<()> {
    loop {
        let room = (output.capacity() - output.len()).min(decoder.options().chunk_len());
        if room > 0 && decoder.can_bypass(room) {
            let mut filling = Filling { len: output.len(), bytes: output };
            // Only the standard library can spare a file or a slice the zeroing of this room, and
            // still give zeros to any other source.
            source.take(room as u64).read_to_end(filling.bytes)?;
            let lent = Lent::new(&mut filling.bytes[filling.len..]);
            let opened = completed(open_in_place(decoder, &mut Blocking(source), lent, room))?;
            filling.len += opened.unwrap_or(0);
            if opened.is_some() {
                continue;
            }
        }
        completed(fill_buf(decoder, &mut Blocking(source)))?;
        match decoder.plaintext() {
            [] => return Ok(()),
            plaintext if plaintext.len() > output.capacity() - output.len() => {
                grow(output, plaintext.len())?;
            }
            _ => {}
        }
        output.extend_from_slice(decoder.plaintext());
        decoder.consume(usize::MAX);
    }
}

/// A `Vec` that grew by itself would free its old allocation without wiping it.
fn grow(bytes: &mut Vec<u8>, additional: usize) -> io::Result<()> {
    let mut larger = Vec::new();
    larger.try_reserve_exact(bytes.len() + additional.max(bytes.len()))?;
    larger.extend_from_slice(bytes);
    drop(SecretBytes::from_vec(core::mem::replace(bytes, larger)));
    Ok(())
}

/// A caller's `Vec`, which keeps only its first `len` bytes however we leave.
struct Filling<'a> {
    bytes: &'a mut Vec<u8>,
    len: usize,
}

impl Drop for Filling<'_> {
    fn drop(&mut self) {
        self.bytes.truncate(self.len);
    }
}

/// A caller's buffer that the source has written to. However we leave, by an error or a panic too,
/// the bytes in `unverified` are cleared.
struct Lent<'a> {
    buffer: &'a mut [u8],
    /// How many bytes of a chunk it has.
    filled: usize,
    unverified: core::ops::Range<usize>,
}

impl<'a> Lent<'a> {
    fn new(buffer: &'a mut [u8]) -> Self {
        Self { filled: buffer.len(), unverified: 0..buffer.len(), buffer }
    }
}

impl Drop for Lent<'_> {
    fn drop(&mut self) {
        self.buffer[self.unverified.clone()].fill(0);
    }
}

/// Reads and decrypts the next chunk within `output`, which saves a copy, and gives its length.
///
/// If the chunk turns out longer than `output`, or the source is pending, what has arrived goes to
/// the decoder's own buffer instead. The caller may not come back with the same `output`.
fn read_in_place(
    decoder: &mut Decoder,
    source: &mut dyn Source,
    output: &mut [u8],
) -> Step<Option<usize>> {
    let (room, mut lent) = (output.len(), Lent::new(output));
    lent.filled = 0;
    if fill(source, lent.buffer, &mut lent.filled)?.is_pending() {
        decoder.push(&lent.buffer[..lent.filled])?;
        lent.unverified.end = lent.filled;
        return Poll::Pending;
    }
    open_in_place(decoder, source, lent, room)
}

/// The rest of that, once the source has ended or has filled the `room` that it was given.
fn open_in_place(
    decoder: &mut Decoder,
    source: &mut dyn Source,
    mut lent: Lent<'_>,
    room: usize,
) -> Step<Option<usize>> {
    let (options, len) = (decoder.options(), lent.filled);
    let (tag_len, is_full_size) = (options.tag_len(), room == options.chunk_len());
    // Room for the tag. After a smaller output, one more byte shows that the chunk goes on.
    let overflow = &mut [0; 33][..tag_len + usize::from(!is_full_size)];

    let (mut overflow_len, mut progress) = (0, Poll::Ready(()));
    if len == room {
        progress = fill(source, overflow, &mut overflow_len)?;
    }
    if progress.is_pending() || overflow_len > tag_len {
        decoder.push(&lent.buffer[..len])?;
        decoder.push(&overflow[..overflow_len])?;
        return progress.map(|()| Ok(None));
    }

    let Some(body_len) = (len + overflow_len).checked_sub(tag_len) else {
        // Too short for a chunk, which the decoder reports.
        return Poll::Ready(decoder.finish().map(|()| None).map_err(Into::into));
    };
    let (body, tag_start) = lent.buffer[..len].split_at_mut(body_len);
    overflow.copy_within(..overflow_len, tag_start.len());
    overflow[..tag_start.len()].copy_from_slice(tag_start);
    decoder.bypass(body, &overflow[..tag_len])?;
    lent.unverified = body_len..len;
    Poll::Ready(Ok(Some(body_len)))
}
