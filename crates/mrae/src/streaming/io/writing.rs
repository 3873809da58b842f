//! Moving data into and out of an [`Encoder`].

use core::task::{Poll, ready};
use std::io::{ErrorKind, Read};

use super::transport::{Sink, Source, Step};
use crate::streaming::Encoder;

/// Sends all the ciphertext that is waiting.
pub(super) fn drain(encoder: &mut Encoder, sink: &mut dyn Sink) -> Step<()> {
    while !encoder.ciphertext().is_empty() {
        match ready!(sink.write(encoder.ciphertext()))? {
            0 => return Poll::Ready(Err(ErrorKind::WriteZero.into())),
            len => encoder.consume(len),
        }
    }
    Poll::Ready(Ok(()))
}

/// Takes the start of `data`, and tells how much. A call that is pending has taken nothing.
///
/// A chunk is sealed quickest while the next one is at hand. So pieces are collected until there are
/// two chunks, and the caller's own whole chunks go in a row for as long as the sink takes them.
pub(super) fn write(encoder: &mut Encoder, sink: &mut dyn Sink, data: &[u8]) -> Step<usize> {
    ready!(drain(encoder, sink))?;
    if data.len() < encoder.chunk_len() || !encoder.is_at_border() {
        return Poll::Ready(Ok(encoder.collect(data, 2)?));
    }
    // A previewed tag must not outlive this call, since the next may bring other bytes.
    let mut chunks = data.chunks_exact(encoder.chunk_len()).peekable();
    let (mut tag, mut taken) = (encoder.release(chunks.peek().copied())?, 0);
    while let Some(chunk) = chunks.next()
        && drain(encoder, sink)?.is_ready()
    {
        tag = encoder.seal_whole(chunk, tag, chunks.peek().copied())?;
        taken += chunk.len();
    }
    if taken == 0 { Poll::Pending } else { Poll::Ready(Ok(taken)) }
}

/// Sends every whole chunk, and flushes the sink. The rest stays behind: only the last may be short.
pub(super) fn flush(encoder: &mut Encoder, sink: &mut dyn Sink) -> Step<()> {
    ready!(drain(encoder, sink))?;
    encoder.release(None)?;
    ready!(drain(encoder, sink))?;
    sink.flush()
}

/// Ends the stream, and sends and flushes all of it.
pub(super) fn finish(encoder: &mut Encoder, sink: &mut dyn Sink) -> Step<()> {
    encoder.finish()?;
    flush(encoder, sink)
}

/// Reads plaintext until there is ciphertext to give, or the stream is done.
pub(super) fn pull(encoder: &mut Encoder, source: &mut dyn Source) -> Step<()> {
    while encoder.ciphertext().is_empty() && !encoder.is_done() {
        match ready!(source.read(encoder.room()))? {
            0 => encoder.finish()?,
            len => encoder.received(len, 1)?,
        }
    }
    Poll::Ready(Ok(()))
}

/// The same as `Read::read`.
pub(super) fn pull_into(
    encoder: &mut Encoder,
    source: &mut dyn Source,
    output: &mut [u8],
) -> Step<usize> {
    if !output.is_empty() {
        ready!(pull(encoder, source))?;
    }
    let len = encoder.ciphertext().read(output)?;
    encoder.consume(len);
    Poll::Ready(Ok(len))
}
