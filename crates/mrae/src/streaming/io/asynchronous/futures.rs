//! The traits of `futures-io`.

use core::pin::Pin;
use core::task::{Context, Poll, ready};
use std::io::SeekFrom;

use futures_io::{AsyncBufRead, AsyncRead, AsyncSeek, AsyncWrite};

use super::polled::Polled;
use super::writer::ClosableSink;
use super::{AsyncEncryptingReader, AsyncReader, AsyncWriter};
use crate::streaming::io::transport::{SeekableSource, Sink, Source, Step};
use crate::streaming::io::writing;

struct Futures;

impl<T: AsyncRead + Unpin> Source for Polled<'_, '_, T, Futures> {
    fn read(&mut self, buffer: &mut [u8]) -> Step<usize> {
        self.call(|inner, cx| inner.poll_read(cx, buffer))
    }
}

impl<T: AsyncRead + AsyncSeek + Unpin> SeekableSource for Polled<'_, '_, T, Futures> {
    fn seek(&mut self, target: SeekFrom) -> Step<u64> {
        self.call(|inner, cx| inner.poll_seek(cx, target))
    }
}

impl<T: AsyncWrite + Unpin> Sink for Polled<'_, '_, T, Futures> {
    fn write(&mut self, data: &[u8]) -> Step<usize> {
        self.call(|inner, cx| inner.poll_write(cx, data))
    }

    fn flush(&mut self) -> Step<()> {
        self.call(|inner, cx| inner.poll_flush(cx))
    }
}

impl<T: AsyncWrite + Unpin> ClosableSink for Polled<'_, '_, T, Futures> {
    fn close(&mut self) -> Step<()> {
        self.call(|inner, cx| inner.poll_close(cx))
    }
}

impl<R: AsyncRead + Unpin> AsyncRead for AsyncReader<R> {
    fn poll_read(self: Pin<&mut Self>, cx: &mut Context<'_>, output: &mut [u8]) -> Step<usize> {
        let this = self.get_mut();
        if !output.is_empty() {
            ready!(this.complete_earlier_seek(cx))?;
        }
        this.reading.read(&mut Polled(&mut this.source, cx, Futures), output)
    }
}

impl<R: AsyncRead + Unpin> AsyncBufRead for AsyncReader<R> {
    fn poll_fill_buf(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Step<&[u8]> {
        let this = self.get_mut();
        ready!(this.complete_earlier_seek(cx))?;
        this.reading.fill_buf(&mut Polled(&mut this.source, cx, Futures))
    }

    fn consume(mut self: Pin<&mut Self>, amount: usize) {
        self.reading.consume(amount);
    }
}

impl<R: AsyncRead + AsyncSeek + Unpin> AsyncSeek for AsyncReader<R> {
    fn poll_seek(mut self: Pin<&mut Self>, cx: &mut Context<'_>, target: SeekFrom) -> Step<u64> {
        // The same target again is the same seek, polled again. One from the current position is
        // never pending, and so never polled again.
        if self.seek.as_ref().is_none_or(|seek| seek.is_deferred || seek.target != target) {
            if self.seek.as_ref().is_some_and(|seek| !seek.is_deferred) {
                ready!(self.complete_earlier_seek(cx))?;
            }
            self.begin_seek(target, |source, cx, reading, seek| {
                reading.seek(&mut Polled(source, cx, Futures), &mut seek.seeking)
            })?;
        }
        self.poll_seek_result(cx)
    }
}

impl<W: AsyncWrite + Unpin> AsyncWrite for AsyncWriter<W> {
    fn poll_write(self: Pin<&mut Self>, cx: &mut Context<'_>, data: &[u8]) -> Step<usize> {
        let Self { sink, writing } = self.get_mut();
        writing.write(&mut Polled(sink, cx, Futures), data)
    }

    fn poll_flush(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Step<()> {
        let Self { sink, writing } = self.get_mut();
        writing.flush(&mut Polled(sink, cx, Futures))
    }

    fn poll_close(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Step<()> {
        let Self { sink, writing } = self.get_mut();
        writing.close(&mut Polled(sink, cx, Futures))
    }
}

impl<R: AsyncRead + Unpin> AsyncRead for AsyncEncryptingReader<R> {
    fn poll_read(self: Pin<&mut Self>, cx: &mut Context<'_>, output: &mut [u8]) -> Step<usize> {
        let Self { source, encoder } = self.get_mut();
        encoder.run(|encoder| writing::pull_into(encoder, &mut Polled(source, cx, Futures), output))
    }
}

impl<R: AsyncRead + Unpin> AsyncBufRead for AsyncEncryptingReader<R> {
    fn poll_fill_buf(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Step<&[u8]> {
        let Self { source, encoder } = self.get_mut();
        ready!(encoder.run(|encoder| writing::pull(encoder, &mut Polled(source, cx, Futures))))?;
        Poll::Ready(Ok(encoder.state.ciphertext()))
    }

    fn consume(mut self: Pin<&mut Self>, amount: usize) {
        self.encoder.state.consume(amount);
    }
}
