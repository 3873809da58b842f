//! Moving data into and out of an [`Encoder`].

use core::task::{Poll, ready};
use std::io::{self, ErrorKind, Read};

use super::transport::{Guarded, Sink, Source, Step};
use crate::stream::{ChunkSealer, Encoder, Options};

/// A new stream, with a salt straight from the system.
pub(super) fn start(
    key: &[u8; 32],
    context: &[u8],
    options: Options,
) -> io::Result<Guarded<Encoder>> {
    let salt = crate::generate_key().map_err(io::Error::other)?;
    Ok(Guarded::new(Encoder::new(ChunkSealer::with_salt(key, context, options, &salt))))
}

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

/// Sends that, and flushes the sink. Less than a chunk stays behind: only the last may be short.
pub(super) fn flush(encoder: &mut Encoder, sink: &mut dyn Sink) -> Step<()> {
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
            len => encoder.received(len)?,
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
