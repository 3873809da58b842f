//! The traits of `futures-io`.

use core::pin::Pin;
use core::task::{Context, Poll, ready};
use std::io::SeekFrom;

use futures_io::{AsyncBufRead, AsyncRead, AsyncSeek, AsyncWrite};

use super::writer::ClosableSink;
use super::{AsyncEncryptingReader, AsyncReader, AsyncWriter};
use crate::stream::io::transport::{SeekableSource, Sink, Source, Step};
use crate::stream::io::writing;

/// A source or sink, with the task that polls it.
struct Polled<'a, 'b, T>(&'a mut T, &'a mut Context<'b>);

impl<T: AsyncRead + Unpin> Source for Polled<'_, '_, T> {
    fn read(&mut self, buffer: &mut [u8]) -> Step<usize> {
        Pin::new(&mut *self.0).poll_read(self.1, buffer)
    }
}

impl<T: AsyncRead + AsyncSeek + Unpin> SeekableSource for Polled<'_, '_, T> {
    fn seek(&mut self, target: SeekFrom) -> Step<u64> {
        Pin::new(&mut *self.0).poll_seek(self.1, target)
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
        Pin::new(&mut *self.0).poll_close(self.1)
    }
}

impl<R: AsyncRead + Unpin> AsyncRead for AsyncReader<R> {
    fn poll_read(self: Pin<&mut Self>, cx: &mut Context<'_>, output: &mut [u8]) -> Step<usize> {
        let this = self.get_mut();
        if !output.is_empty() {
            ready!(this.complete_cancelled_seek(cx))?;
        }
        this.reading.read(&mut Polled(&mut this.source, cx), output)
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
    fn poll_seek(mut self: Pin<&mut Self>, cx: &mut Context<'_>, target: SeekFrom) -> Step<u64> {
        if self.seek.as_ref().is_none_or(|seek| seek.target != target) {
            ready!(self.complete_cancelled_seek(cx))?;
            self.begin_seek(target, |source, cx, reading, seek| {
                reading.seek(&mut Polled(source, cx), &mut seek.seeking)
            });
        }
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

    fn poll_close(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Step<()> {
        let Self { sink, writing } = self.get_mut();
        writing.close(&mut Polled(sink, cx))
    }
}

impl<R: AsyncRead + Unpin> AsyncRead for AsyncEncryptingReader<R> {
    fn poll_read(self: Pin<&mut Self>, cx: &mut Context<'_>, output: &mut [u8]) -> Step<usize> {
        let Self { source, encoder } = self.get_mut();
        encoder.run(|encoder| writing::pull_into(encoder, &mut Polled(source, cx), output))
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
