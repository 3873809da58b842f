//! Encrypting a stream into an async sink.

use core::task::{Poll, ready};
use std::io;

use mrae_primitives::impl_opaque_debug;

use crate::streaming::io::transport::{Guarded, Sink, Step};
use crate::streaming::io::writing;
use crate::streaming::{ChunkSealer, Encoder, Error, Options};

/// A [`Writer`](crate::stream::Writer) for tokio and `futures-io`.
///
/// **Call `shutdown` or `close`.** That writes the last chunk, once, and later writes fail. Dropping
/// writes nothing, so the output of an interrupted write does not open.
///
/// A call may be cancelled at any point: a `write` that has not returned has taken nothing. After
/// any error but `Interrupted`, every later call fails. The sink must be `Unpin`; put any other in
/// `Box::pin`.
///
/// ```
/// # #[cfg(feature = "tokio")]
/// # futures_lite::future::block_on(async {
/// use tokio::io::AsyncWriteExt;
/// # let key = mrae::Key::generate()?;
///
/// let mut writer = mrae::stream::AsyncWriter::new(Vec::new(), &key, b"notes.txt")?;
/// writer.write_all(b"any amount of data").await?;
/// writer.shutdown().await?;
/// assert_eq!(mrae::stream::decrypt(&key, b"notes.txt", &writer.into_inner()?)?, b"any amount of data");
/// # Ok::<(), mrae::Error>(()) }).unwrap();
/// ```
#[must_use = "the stream does not open until it is shut down or closed"]
pub struct AsyncWriter<W> {
    pub(super) sink: W,
    pub(super) writing: Writing,
}

impl_opaque_debug!(AsyncWriter<W>);

impl<W> AsyncWriter<W> {
    /// Starts a stream with the default [`Options`]. The header goes out with the first call.
    ///
    /// # Errors
    ///
    /// If the system has no randomness to give.
    pub fn new(sink: W, key: &[u8; 32], context: &[u8]) -> io::Result<Self> {
        Ok(Self::from_sealer(sink, ChunkSealer::new(key, context, Options::default())?))
    }

    /// The same for the file of a new `sealer`, which may have other options, or parties.
    pub fn from_sealer(sink: W, sealer: ChunkSealer) -> Self {
        Self {
            sink,
            writing: Writing { encoder: Guarded::new(Encoder::new(sealer)), stage: Stage::Open },
        }
    }

    /// Gives the sink back, with a whole stream in it. To keep the sink whatever happens, lend it to
    /// the writer as `&mut`.
    ///
    /// # Errors
    ///
    /// Unless `shutdown` or `close` has succeeded.
    pub fn into_inner(self) -> io::Result<W> {
        self.writing.encoder.check()?;
        if self.writing.stage == Stage::Closed {
            Ok(self.sink)
        } else {
            Err(Error::Unfinished.into())
        }
    }
}

pub(super) trait ClosableSink: Sink {
    fn close(&mut self) -> Step<()>;
}

pub(super) struct Writing {
    encoder: Guarded<Encoder>,
    stage: Stage,
}

/// How far closing has got.
#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Open,
    Finishing,
    /// All is flushed. A sink that has begun to close may refuse anything else.
    Flushed,
    Closed,
}

impl Writing {
    pub(super) fn write(&mut self, sink: &mut dyn Sink, data: &[u8]) -> Step<usize> {
        // Refusing a late write does the finished stream no harm, so it does not count as a failure.
        let taken = ready!(self.encoder.run(|encoder| {
            if self.stage != Stage::Open {
                return Poll::Ready(Ok(None));
            }
            writing::write(encoder, sink, data).map_ok(Some)
        }))?;
        Poll::Ready(taken.ok_or_else(|| Error::Finished.into()))
    }

    /// Once closing has begun, a flush of the sink counts for that too. Otherwise a caller who polls
    /// the two in turn, as `FramedWrite` does, would start a new flush each time and never get further.
    pub(super) fn flush(&mut self, sink: &mut dyn Sink) -> Step<()> {
        self.encoder.run(|encoder| {
            match self.stage {
                Stage::Open => ready!(writing::flush(encoder, sink))?,
                Stage::Finishing => {
                    ready!(writing::finish(encoder, sink))?;
                    self.stage = Stage::Flushed;
                }
                Stage::Flushed | Stage::Closed => {}
            }
            Poll::Ready(Ok(()))
        })
    }

    pub(super) fn close(&mut self, sink: &mut dyn ClosableSink) -> Step<()> {
        if self.stage == Stage::Open {
            self.stage = Stage::Finishing;
        }
        ready!(self.flush(sink))?;
        self.encoder.run(|_| {
            if self.stage != Stage::Closed {
                ready!(sink.close())?;
                self.stage = Stage::Closed;
            }
            Poll::Ready(Ok(()))
        })
    }
}
