//! The traits of tokio.

use core::pin::Pin;
use core::task::{Context, Poll, ready};
use std::io::{self, SeekFrom};

use tokio::io::{AsyncBufRead, AsyncRead, AsyncSeek, AsyncWrite, ReadBuf};

use super::writer::ClosableSink;
use super::{AsyncEncryptingReader, AsyncReader, AsyncWriter};
use crate::stream::io::transport::{SeekableSource, Sink, Source, Step};
use crate::stream::io::writing;

/// A source or sink, with the task that polls it.
struct Polled<'a, 'b, T>(&'a mut T, &'a mut Context<'b>);

impl<T: AsyncRead + Unpin> Source for Polled<'_, '_, T> {
    fn read(&mut self, buffer: &mut [u8]) -> Step<usize> {
        let mut buffer = ReadBuf::new(buffer);
        Pin::new(&mut *self.0).poll_read(self.1, &mut buffer).map_ok(|()| buffer.filled().len())
    }
}

/// tokio seeks in two calls, so this also remembers whether the first has been made.
struct Seeker<'a, 'b, T> {
    polled: Polled<'a, 'b, T>,
    has_started: &'a mut bool,
}

impl<T: AsyncRead + Unpin> Source for Seeker<'_, '_, T> {
    fn read(&mut self, buffer: &mut [u8]) -> Step<usize> {
        self.polled.read(buffer)
    }
}

impl<T: AsyncRead + AsyncSeek + Unpin> SeekableSource for Seeker<'_, '_, T> {
    fn seek(&mut self, target: SeekFrom) -> Step<u64> {
        let (mut source, cx) = (Pin::new(&mut *self.polled.0), &mut *self.polled.1);
        if !*self.has_started {
            // A file refuses to seek while a cancelled read is still under way.
            ready!(source.as_mut().poll_complete(cx))?;
            source.as_mut().start_seek(target)?;
        }
        let outcome = source.poll_complete(cx);
        *self.has_started = outcome.is_pending();
        outcome
    }
}

impl<T: AsyncWrite + Unpin> Sink for Polled<'_, '_, T> {
    fn write(&mut self, data: &[u8]) -> Step<usize> {
        Pin::new(&mut *self.0).poll_write(self.1, data)
    }

    fn flush(&mut self) -> Step<()> {
        Pin::new(&mut *self.0).poll_flush(self.1)
    }
}

impl<T: AsyncWrite + Unpin> ClosableSink for Polled<'_, '_, T> {
    fn close(&mut self) -> Step<()> {
        Pin::new(&mut *self.0).poll_shutdown(self.1)
    }
}

impl<R: AsyncRead + Unpin> AsyncRead for AsyncReader<R> {
    fn poll_read(self: Pin<&mut Self>, cx: &mut Context<'_>, output: &mut ReadBuf<'_>) -> Step<()> {
        let this = self.get_mut();
        if output.remaining() > 0 {
            ready!(this.complete_cancelled_seek(cx))?;
        }
        let room = output.initialize_unfilled_to(output.remaining().min(this.reading.useful_len()));
        let len = ready!(this.reading.read(&mut Polled(&mut this.source, cx), room))?;
        output.advance(len);
        Poll::Ready(Ok(()))
    }
}

impl<R: AsyncRead + Unpin> AsyncBufRead for AsyncReader<R> {
    fn poll_fill_buf(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Step<&[u8]> {
        let this = self.get_mut();
        ready!(this.complete_cancelled_seek(cx))?;
        this.reading.fill_buf(&mut Polled(&mut this.source, cx))
    }

    fn consume(mut self: Pin<&mut Self>, amount: usize) {
        self.reading.consume(amount);
    }
}

impl<R: AsyncRead + AsyncSeek + Unpin> AsyncSeek for AsyncReader<R> {
    fn start_seek(mut self: Pin<&mut Self>, target: SeekFrom) -> io::Result<()> {
        if self.seek.is_some() {
            return Err(io::Error::other("a seek is under way; call poll_complete first"));
        }
        self.begin_seek(target, |source, cx, reading, seek| {
            let has_started = &mut seek.source_is_seeking;
            reading.seek(&mut Seeker { polled: Polled(source, cx), has_started }, &mut seek.seeking)
        });
        Ok(())
    }

    fn poll_complete(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Step<u64> {
        Poll::Ready(ready!(self.complete_seek(cx))?)
    }
}

impl<W: AsyncWrite + Unpin> AsyncWrite for AsyncWriter<W> {
    fn poll_write(self: Pin<&mut Self>, cx: &mut Context<'_>, data: &[u8]) -> Step<usize> {
        let Self { sink, writing } = self.get_mut();
        writing.write(&mut Polled(sink, cx), data)
    }

    fn poll_flush(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Step<()> {
        let Self { sink, writing } = self.get_mut();
        writing.flush(&mut Polled(sink, cx))
    }

    fn poll_shutdown(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Step<()> {
        let Self { sink, writing } = self.get_mut();
        writing.close(&mut Polled(sink, cx))
    }
}

impl<R: AsyncRead + Unpin> AsyncRead for AsyncEncryptingReader<R> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        output: &mut ReadBuf<'_>,
    ) -> Step<()> {
        if output.remaining() == 0 {
            return self.encoder.run(|_| Poll::Ready(Ok(())));
        }
        let ciphertext = ready!(self.as_mut().poll_fill_buf(cx))?;
        let len = ciphertext.len().min(output.remaining());
        output.put_slice(&ciphertext[..len]);
        self.consume(len);
        Poll::Ready(Ok(()))
    }
}

impl<R: AsyncRead + Unpin> AsyncBufRead for AsyncEncryptingReader<R> {
    fn poll_fill_buf(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Step<&[u8]> {
        let Self { source, encoder } = self.get_mut();
        ready!(encoder.run(|encoder| writing::pull(encoder, &mut Polled(source, cx))))?;
        Poll::Ready(Ok(encoder.state.ciphertext()))
    }

    fn consume(mut self: Pin<&mut Self>, amount: usize) {
        self.encoder.state.consume(amount);
    }
}
