//! The traits of tokio.

use core::pin::Pin;
use core::task::{Context, Poll, ready};
use std::io::{self, SeekFrom};

use tokio::io::{AsyncBufRead, AsyncRead, AsyncSeek, AsyncWrite, ReadBuf};

use super::polled::Polled;
use super::writer::ClosableSink;
use super::{AsyncEncryptingReader, AsyncReader, AsyncWriter};
use crate::streaming::io::transport::{SeekableSource, Sink, Source, Step};
use crate::streaming::io::writing;

struct Tokio;

impl<T: AsyncRead + Unpin> Source for Polled<'_, '_, T, Tokio> {
    fn read(&mut self, buffer: &mut [u8]) -> Step<usize> {
        let mut buffer = ReadBuf::new(buffer);
        self.call(|inner, cx| inner.poll_read(cx, &mut buffer)).map_ok(|()| buffer.filled().len())
    }
}

/// tokio seeks in two calls, so this also remembers whether the first has been made.
struct Seeker<'a, 'b, T> {
    polled: Polled<'a, 'b, T, Tokio>,
    has_started: &'a mut bool,
}

impl<T: AsyncRead + Unpin> Source for Seeker<'_, '_, T> {
    fn read(&mut self, buffer: &mut [u8]) -> Step<usize> {
        self.polled.read(buffer)
    }
}

impl<T: AsyncRead + AsyncSeek + Unpin> SeekableSource for Seeker<'_, '_, T> {
    fn seek(&mut self, target: SeekFrom) -> Step<u64> {
        self.polled.call(|mut source, cx| {
            if !*self.has_started {
                // A file refuses to seek while a cancelled read is still under way.
                ready!(source.as_mut().poll_complete(cx))?;
                source.as_mut().start_seek(target)?;
            }
            let outcome = source.poll_complete(cx);
            *self.has_started = outcome.is_pending();
            outcome
        })
    }
}

impl<T: AsyncWrite + Unpin> Sink for Polled<'_, '_, T, Tokio> {
    fn write(&mut self, data: &[u8]) -> Step<usize> {
        self.call(|inner, cx| inner.poll_write(cx, data))
    }

    fn flush(&mut self) -> Step<()> {
        self.call(|inner, cx| inner.poll_flush(cx))
    }
}

impl<T: AsyncWrite + Unpin> ClosableSink for Polled<'_, '_, T, Tokio> {
    fn close(&mut self) -> Step<()> {
        self.call(|inner, cx| inner.poll_shutdown(cx))
    }
}

impl<R: AsyncRead + Unpin> AsyncRead for AsyncReader<R> {
    fn poll_read(self: Pin<&mut Self>, cx: &mut Context<'_>, output: &mut ReadBuf<'_>) -> Step<()> {
        // Decrypting in the caller's buffer would first take zeroing it, and again at every poll.
        if output.initialized().len() < output.capacity() {
            return copy_buffered(self, cx, output);
        }
        let this = self.get_mut();
        if output.remaining() > 0 {
            ready!(this.complete_earlier_seek(cx))?;
        }
        let len = ready!(
            this.reading
                .read(&mut Polled(&mut this.source, cx, Tokio), output.initialize_unfilled())
        )?;
        output.advance(len);
        Poll::Ready(Ok(()))
    }
}

fn copy_buffered(
    mut reader: Pin<&mut impl AsyncBufRead>,
    cx: &mut Context<'_>,
    output: &mut ReadBuf<'_>,
) -> Step<()> {
    let buffered = ready!(reader.as_mut().poll_fill_buf(cx))?;
    let len = buffered.len().min(output.remaining());
    output.put_slice(&buffered[..len]);
    reader.consume(len);
    Poll::Ready(Ok(()))
}

impl<R: AsyncRead + Unpin> AsyncBufRead for AsyncReader<R> {
    fn poll_fill_buf(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Step<&[u8]> {
        let this = self.get_mut();
        ready!(this.complete_earlier_seek(cx))?;
        this.reading.fill_buf(&mut Polled(&mut this.source, cx, Tokio))
    }

    fn consume(mut self: Pin<&mut Self>, amount: usize) {
        self.reading.consume(amount);
    }
}

impl<R: AsyncRead + AsyncSeek + Unpin> AsyncSeek for AsyncReader<R> {
    fn start_seek(mut self: Pin<&mut Self>, target: SeekFrom) -> io::Result<()> {
        if self.seek.as_ref().is_some_and(|seek| !seek.is_deferred) {
            return Err(io::Error::other("a seek is under way; call poll_complete first"));
        }
        self.begin_seek(target, |source, cx, reading, seek| {
            let has_started = &mut seek.source_is_seeking;
            reading.seek(
                &mut Seeker { polled: Polled(source, cx, Tokio), has_started },
                &mut seek.seeking,
            )
        })
    }

    fn poll_complete(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Step<u64> {
        self.poll_seek_result(cx)
    }
}

impl<W: AsyncWrite + Unpin> AsyncWrite for AsyncWriter<W> {
    fn poll_write(self: Pin<&mut Self>, cx: &mut Context<'_>, data: &[u8]) -> Step<usize> {
        let Self { sink, writing } = self.get_mut();
        writing.write(&mut Polled(sink, cx, Tokio), data)
    }

    fn poll_flush(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Step<()> {
        let Self { sink, writing } = self.get_mut();
        writing.flush(&mut Polled(sink, cx, Tokio))
    }

    fn poll_shutdown(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Step<()> {
        let Self { sink, writing } = self.get_mut();
        writing.close(&mut Polled(sink, cx, Tokio))
    }
}

impl<R: AsyncRead + Unpin> AsyncRead for AsyncEncryptingReader<R> {
    fn poll_read(self: Pin<&mut Self>, cx: &mut Context<'_>, output: &mut ReadBuf<'_>) -> Step<()> {
        if output.remaining() == 0 {
            return Poll::Ready(self.encoder.check());
        }
        copy_buffered(self, cx, output)
    }
}

impl<R: AsyncRead + Unpin> AsyncBufRead for AsyncEncryptingReader<R> {
    fn poll_fill_buf(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Step<&[u8]> {
        let Self { source, encoder } = self.get_mut();
        ready!(encoder.run(|encoder| writing::pull(encoder, &mut Polled(source, cx, Tokio))))?;
        Poll::Ready(Ok(encoder.state.ciphertext()))
    }

    fn consume(mut self: Pin<&mut Self>, amount: usize) {
        self.encoder.state.consume(amount);
    }
}
