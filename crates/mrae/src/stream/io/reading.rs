//! Feeding a [`Decoder`] from a source.

use alloc::vec::Vec;
use core::task::{Poll, ready};
use std::io::{self, Read};

use mrae_primitives::internal::lengthen_unwritten;

use super::transport::{Source, Step, fill};
use crate::SecretBytes;
use crate::stream::Decoder;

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
    source: &mut dyn Source,
    output: &mut Vec<u8>,
) -> Step<()> {
    loop {
        if output.len() == output.capacity() {
            ready!(fill_buf(decoder, source))?;
            match decoder.plaintext().len() {
                0 => return Poll::Ready(Ok(())),
                len => grow(output, len)?,
            }
        }
        let mut filling = Filling { len: output.len(), bytes: output };
        let end = filling.bytes.capacity().min(filling.len + decoder.options().chunk_len());
        lengthen_unwritten(filling.bytes, end);
        match ready!(read(decoder, source, &mut filling.bytes[filling.len..]))? {
            0 => return Poll::Ready(Ok(())),
            len => filling.len += len,
        }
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
    unverified: core::ops::Range<usize>,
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
    let (options, room) = (decoder.options(), output.len());
    let (tag_len, is_full_size) = (options.tag_len(), room == options.chunk_len());
    let mut lent = Lent { buffer: output, unverified: 0..room };
    // Room for the tag. After a smaller output, one more byte shows that the chunk goes on.
    let overflow = &mut [0; 33][..tag_len + usize::from(!is_full_size)];

    let (mut len, mut overflow_len) = (0, 0);
    let mut progress = fill(source, lent.buffer, &mut len)?;
    if len == room {
        progress = fill(source, overflow, &mut overflow_len)?;
    }
    if progress.is_pending() || overflow_len > tag_len {
        decoder.push(&lent.buffer[..len])?;
        decoder.push(&overflow[..overflow_len])?;
        lent.unverified.end = len;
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
