//! Decrypting a stream from an async source.

use core::borrow::Borrow;
use core::task::{Context, Poll, ready};
use std::io::{self, SeekFrom};

use mrae_primitives::impl_opaque_debug;

use crate::memory::SecretBytes;
use crate::streaming::io::reading;
use crate::streaming::io::seeking::{Seeking, refusal};
use crate::streaming::io::transport::{Guarded, SeekableSource, Source, Step, fill};
use crate::streaming::{ChunkOpener, Damage, Decoder, HEADER_LEN, Options};

/// A [`Reader`](crate::stream::Reader) for tokio and `futures-io`, which seeks if its source does.
///
/// The first call reads the header, so that is where a wrong key shows; `fill_buf` finds out without
/// consuming anything. A call may be cancelled at any point without losing data, and a cancelled
/// seek is completed by the next call. The source must be `Unpin`; put any other in `Box::pin`.
///
/// A seek from the current position takes effect at once, so it cannot be left half done. The chunk
/// that it lands in is fetched and verified by the next read. tokio hands the result of a cancelled
/// seek to the next one, which therefore fails once if the first went from the end to before the start.
///
/// ```
/// # #[cfg(feature = "tokio")]
/// # futures_lite::future::block_on(async {
/// use tokio::io::{AsyncReadExt, AsyncSeekExt};
/// # let key = mrae::Key::generate()?;
/// # let file = std::io::Cursor::new(mrae::stream::encrypt(&key, b"notes.txt", b"any amount of data")?);
///
/// let mut reader = mrae::stream::AsyncReader::new(file, &key, b"notes.txt");
/// reader.seek(std::io::SeekFrom::End(-4)).await?;
/// let mut end = String::new();
/// reader.read_to_string(&mut end).await?;
/// assert_eq!(end, "data");
/// # Ok::<(), mrae::Error>(()) }).unwrap();
/// ```
pub struct AsyncReader<R> {
    pub(super) source: R,
    pub(super) reading: Reading,
    pub(super) seek: Option<PendingSeek<R>>,
}

impl_opaque_debug!(AsyncReader<R>);

/// A seek may have moved the source, so it must be completed before anything else is read.
pub(super) struct PendingSeek<R> {
    /// From the start or from the end.
    pub(super) target: SeekFrom,
    /// Whether its result was given already, and the source is left alone until the next read.
    /// Another seek can then simply take its place.
    pub(super) is_deferred: bool,
    pub(super) seeking: Seeking,
    /// Whether tokio's `start_seek` has been called on the source, and awaits its `poll_complete`.
    #[cfg(feature = "tokio")]
    pub(super) source_is_seeking: bool,
    /// Goes on with the seek. Through this pointer a read can, though it does not know that `R` seeks.
    resume: Resume<R>,
}

type Resume<R> =
    fn(&mut R, &mut Context<'_>, &mut Reading, &mut PendingSeek<R>) -> Step<SeekResult>;

/// A seek can be refused without harm to the stream.
pub(super) type SeekResult = io::Result<u64>;

impl<R> AsyncReader<R> {
    /// For the stream that runs from the position of `source` to its end. It reads nothing yet.
    pub fn new(source: R, key: &[u8; 32], context: &[u8]) -> Self {
        Self::with_keys(source, [key], context)
    }

    /// As [`Self::new`], with whichever of `keys` the stream was encrypted under.
    pub fn with_keys<'k>(
        source: R,
        keys: impl IntoIterator<Item = &'k (impl Borrow<[u8; 32]> + 'k)>,
        context: &[u8],
    ) -> Self {
        let (keys, mut secrets) = (keys.into_iter(), SecretBytes::new());
        secrets.reserve(context.len() + 32 * keys.size_hint().0.min(1 << 10));
        secrets.append(context);
        keys.for_each(|key| secrets.append(key.borrow()));
        let opening = Opening { secrets, context_len: context.len(), header: [0; _], filled: 0 };
        Self { source, reading: Reading(Guarded::new(Stage::Header(opening))), seek: None }
    }

    /// As [`Self::new`], for a `source` whose `header` has been read from it already.
    ///
    /// # Errors
    ///
    /// If the header is malformed, or the key or context is wrong.
    pub fn after_header(
        source: R,
        header: &[u8; HEADER_LEN],
        key: &[u8; 32],
        context: &[u8],
    ) -> io::Result<Self> {
        Ok(Self::from_opener(source, ChunkOpener::new(header, key, context)?))
    }

    /// For a `source` that stands at the first chunk, after the header that `opener` has checked.
    pub fn from_opener(source: R, opener: ChunkOpener) -> Self {
        Self {
            source,
            reading: Reading(Guarded::new(Stage::Chunks(Decoder::new(opener)))),
            seek: None,
        }
    }

    /// Which of the keys or parties was right, counted from 0, once the header has been checked.
    pub fn key_index(&self) -> Option<usize> {
        self.reading.decoder().map(|decoder| decoder.opener.key_index())
    }

    /// The options in the header, once it has been checked.
    pub fn options(&self) -> Option<Options> {
        self.reading.decoder().map(Decoder::options)
    }

    /// Which chunk failed, if one has. An error of the source is not damage.
    pub fn damage(&self) -> Option<Damage> {
        self.reading.decoder()?.damage()
    }

    /// Gives the source back.
    pub fn into_inner(self) -> R {
        self.source
    }

    fn position(&self) -> u64 {
        match &self.seek {
            Some(PendingSeek { target: SeekFrom::Start(position), .. }) => *position,
            _ => self.reading.decoder().map_or(0, |decoder| decoder.position),
        }
    }

    /// Neither family of traits can tell a seek that is polled again from one that was cancelled and
    /// is now retried. From the start or the end both land in one place. From the current position
    /// they would not, so that kind must never be pending.
    pub(super) fn begin_seek(&mut self, target: SeekFrom, resume: Resume<R>) -> io::Result<()> {
        self.reading.0.check()?;
        let (target, is_deferred) = match target {
            SeekFrom::Current(0) => return Ok(()),
            SeekFrom::Current(offset) => (
                SeekFrom::Start(self.position().checked_add_signed(offset).ok_or_else(refusal)?),
                true,
            ),
            _ => (target, false),
        };
        self.seek = Some(PendingSeek {
            target,
            is_deferred,
            seeking: Seeking::new(target),
            #[cfg(feature = "tokio")]
            source_is_seeking: false,
            resume,
        });
        Ok(())
    }

    /// The outcome of the latest seek, for the caller who asked for it.
    pub(super) fn poll_seek_result(&mut self, cx: &mut Context<'_>) -> Step<u64> {
        match &self.seek {
            Some(seek) if seek.is_deferred => Poll::Ready(Ok(self.position())),
            _ => Poll::Ready(ready!(self.complete_seek(cx))?),
        }
    }

    /// Completes a seek that was cancelled or deferred, so that nobody waits to hear of a refusal.
    pub(super) fn complete_earlier_seek(&mut self, cx: &mut Context<'_>) -> Step<()> {
        self.complete_seek(cx).map_ok(drop)
    }

    /// Completes the seek that is under way, if any, and gives the position.
    fn complete_seek(&mut self, cx: &mut Context<'_>) -> Step<SeekResult> {
        let Some(seek) = &mut self.seek else {
            return Poll::Ready(self.reading.0.check().map(|()| Ok(self.position())));
        };
        seek.is_deferred = false;
        let outcome = ready!((seek.resume)(&mut self.source, cx, &mut self.reading, seek));
        self.seek = None;
        Poll::Ready(outcome)
    }
}

pub(super) struct Reading(Guarded<Stage>);

enum Stage {
    Header(Opening),
    Chunks(Decoder),
}

struct Opening {
    /// The context, then the keys.
    secrets: SecretBytes,
    context_len: usize,
    header: [u8; HEADER_LEN],
    filled: usize,
}

impl Stage {
    /// The decoder, after reading the header if that is still to do.
    fn open(&mut self, source: &mut dyn Source) -> Step<&mut Decoder> {
        if let Self::Header(Opening { secrets, context_len, header, filled }) = self {
            ready!(fill(source, header, filled))?;
            let (context, keys) = secrets.split_at(*context_len);
            let opener = ChunkOpener::with_keys(&header[..*filled], keys.as_chunks().0, context)?;
            *self = Self::Chunks(Decoder::new(opener));
        }
        let Self::Chunks(decoder) = self else { unreachable!("the header has been read") };
        Poll::Ready(Ok(decoder))
    }
}

impl Reading {
    fn decoder(&self) -> Option<&Decoder> {
        match &self.0.state {
            Stage::Header(_) => None,
            Stage::Chunks(decoder) => Some(decoder),
        }
    }

    pub(super) fn read(&mut self, source: &mut dyn Source, output: &mut [u8]) -> Step<usize> {
        self.0.run(|stage| match output {
            [] => Poll::Ready(Ok(0)),
            _ => reading::read(ready!(stage.open(source))?, source, output),
        })
    }

    pub(super) fn fill_buf(&mut self, source: &mut dyn Source) -> Step<&[u8]> {
        ready!(self.0.run(|stage| reading::fill_buf(ready!(stage.open(source))?, source)))?;
        Poll::Ready(Ok(self.decoder().map_or(&[], Decoder::plaintext)))
    }

    pub(super) fn consume(&mut self, amount: usize) {
        if let Stage::Chunks(decoder) = &mut self.0.state {
            decoder.consume(amount);
        }
    }

    pub(super) fn seek(
        &mut self,
        source: &mut dyn SeekableSource,
        seeking: &mut Seeking,
    ) -> Step<SeekResult> {
        self.0.run(|stage| seeking.resume(ready!(stage.open(source))?, source))
    }
}
