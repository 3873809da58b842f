//! From blocking I/O to the async traits, and back.

use std::io::{self, BufRead, ErrorKind, Read, Seek, SeekFrom, Write};
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::task::{Context, Poll, Wake, Waker};

use mrae::stream::{AsyncReader, AsyncWriter, Damage, Options};
use tokio::io::ReadBuf;

use super::{Decrypts, Encrypts};

type Step<T> = Poll<io::Result<T>>;

/// A blocking source or sink as an async one, which is pending where that would block.
pub struct Polled<T> {
    inner: T,
    seek: Option<SeekFrom>,
    has_begun_closing: bool,
    is_closed: bool,
}

impl<T> Polled<T> {
    pub fn new(inner: T) -> Self {
        Self { inner, seek: None, has_begun_closing: false, is_closed: false }
    }

    fn poll<R>(&mut self, cx: &Context<'_>, call: impl FnOnce(&mut T) -> io::Result<R>) -> Step<R> {
        assert!(!self.is_closed && self.seek.is_none(), "a call after closing, or during a seek");
        match call(&mut self.inner) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => {
                cx.waker().wake_by_ref();
                Poll::Pending
            }
            result => Poll::Ready(result),
        }
    }
}

impl<T: Read + Unpin> futures_io::AsyncRead for Polled<T> {
    fn poll_read(mut self: Pin<&mut Self>, cx: &mut Context<'_>, buffer: &mut [u8]) -> Step<usize> {
        self.poll(cx, |inner| inner.read(buffer))
    }
}

impl<T: Read + Unpin> tokio::io::AsyncRead for Polled<T> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Step<()> {
        self.poll(cx, |inner| {
            inner.read(buffer.initialize_unfilled()).map(|len| buffer.advance(len))
        })
    }
}

impl<T: Seek + Unpin> futures_io::AsyncSeek for Polled<T> {
    fn poll_seek(mut self: Pin<&mut Self>, cx: &mut Context<'_>, target: SeekFrom) -> Step<u64> {
        assert!(self.seek.take().is_none_or(|begun| begun == target), "a seek was abandoned");
        let outcome = self.poll(cx, |inner| inner.seek(target));
        self.seek = outcome.is_pending().then_some(target);
        outcome
    }
}

impl<T: Seek + Unpin> tokio::io::AsyncSeek for Polled<T> {
    fn start_seek(mut self: Pin<&mut Self>, target: SeekFrom) -> io::Result<()> {
        assert!(self.seek.replace(target).is_none(), "a seek was abandoned");
        Ok(())
    }

    fn poll_complete(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Step<u64> {
        match self.seek {
            Some(target) => futures_io::AsyncSeek::poll_seek(self, cx, target),
            None => self.poll(cx, T::stream_position),
        }
    }
}

/// What is the same for both families of traits but for the names.
macro_rules! family {
    ($driver:ident, $($module:ident)::+, $close:ident) => {
        impl<T: Write + Unpin> $($module)::+::AsyncWrite for Polled<T> {
            fn poll_write(mut self: Pin<&mut Self>, cx: &mut Context<'_>, data: &[u8]) -> Step<usize> {
                assert!(!self.has_begun_closing);
                self.poll(cx, |inner| inner.write(data))
            }

            fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Step<()> {
                assert!(!self.has_begun_closing);
                self.poll(cx, T::flush)
            }

            fn $close(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Step<()> {
                self.has_begun_closing = true;
                self.poll(cx, T::flush).map_ok(|()| self.is_closed = true)
            }
        }

        /// An async reader or writer as a blocking one. It cancels each `read` and `write` that is
        /// pending, and reports that as `Interrupted`.
        pub struct $driver<A>(pub A);

        impl<A: $($module)::+::AsyncBufRead + Unpin> BufRead for $driver<A> {
            fn fill_buf(&mut self) -> io::Result<&[u8]> {
                if wait(|cx| Pin::new(&mut self.0).poll_fill_buf(cx).map_ok(<[u8]>::is_empty))? {
                    return Ok(&[]);
                }
                once(|cx| Pin::new(&mut self.0).poll_fill_buf(cx))
            }

            fn consume(&mut self, amount: usize) {
                Pin::new(&mut self.0).consume(amount);
            }
        }

        impl<A: $($module)::+::AsyncWrite + Unpin> Write for $driver<A> {
            fn write(&mut self, data: &[u8]) -> io::Result<usize> {
                once(|cx| Pin::new(&mut self.0).poll_write(cx, data))
            }

            fn flush(&mut self) -> io::Result<()> {
                wait(|cx| Pin::new(&mut self.0).poll_flush(cx))
            }
        }

        impl<T: Write + Unpin> Encrypts for $driver<AsyncWriter<Polled<T>>> {
            /// A second close must do nothing, and no write may succeed once the first has begun.
            fn finish(mut self: Box<Self>) -> io::Result<()> {
                use $($module)::+::AsyncWrite;
                for _ in 0..2 {
                    wait(|cx| {
                        let outcome = Pin::new(&mut self.0).$close(cx);
                        assert!(matches!(Pin::new(&mut self.0).poll_write(cx, b"late"), Poll::Ready(Err(_))));
                        outcome
                    })?;
                }
                self.flush()?;
                assert!(self.0.into_inner()?.is_closed);
                Ok(())
            }
        }

        impl<T: Read + Seek + Unpin> Decrypts for $driver<AsyncReader<Polled<T>>> {
            fn damage(&self) -> Option<Damage> {
                self.0.damage()
            }

            fn key_index(&self) -> Option<usize> {
                self.0.key_index()
            }

            fn options(&self) -> Option<Options> {
                self.0.options()
            }
        }
    };
}
family!(Tokio, tokio::io, poll_shutdown);
family!(Futures, futures_io, poll_close);

impl<A: tokio::io::AsyncRead + Unpin> Read for Tokio<A> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut buffer = ReadBuf::new(buffer);
        once(|cx| Pin::new(&mut self.0).poll_read(cx, &mut buffer)).map(|()| buffer.filled().len())
    }
}

impl<A: futures_io::AsyncRead + Unpin> Read for Futures<A> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        once(|cx| Pin::new(&mut self.0).poll_read(cx, buffer))
    }
}

impl<A: tokio::io::AsyncSeek + Unpin> Seek for Tokio<A> {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        // As tokio's own `seek` does.
        wait(|cx| Pin::new(&mut self.0).poll_complete(cx))?;
        Pin::new(&mut self.0).start_seek(target)?;
        wait(|cx| Pin::new(&mut self.0).poll_complete(cx))
    }
}

impl<A: futures_io::AsyncSeek + Unpin> Seek for Futures<A> {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        wait(|cx| Pin::new(&mut self.0).poll_seek(cx, target))
    }
}

struct Woken(AtomicBool);

impl Wake for Woken {
    fn wake(self: Arc<Self>) {
        self.0.store(true, Relaxed);
    }
}

/// Polls once. `Pending` becomes `Interrupted`, which our layers never give themselves.
fn once<T>(poll: impl FnOnce(&mut Context<'_>) -> Step<T>) -> io::Result<T> {
    let woken = Arc::new(Woken(AtomicBool::new(false)));
    let Poll::Ready(result) = poll(&mut Context::from_waker(&Waker::from(woken.clone()))) else {
        assert!(woken.0.load(Relaxed), "pending, with nothing to wake the task");
        return Err(ErrorKind::Interrupted.into());
    };
    assert!(result.as_ref().err().is_none_or(|error| error.kind() != ErrorKind::Interrupted));
    result
}

fn wait<T>(mut poll: impl FnMut(&mut Context<'_>) -> Step<T>) -> io::Result<T> {
    loop {
        match once(&mut poll) {
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            result => return result,
        }
    }
}
