//! Slots from a source, and the readers and writers that look after them.

use core::future::poll_fn;
use core::task::{Context, Poll};
use std::io::{self, ErrorKind, Read, Write};

use super::layout::START_LEN;
use super::{Party, Slots};
use crate::base::{Error, stream};
use crate::streaming::{ChunkSealer, HEADER_LEN, Options, Reader, Writer};

/// The slots of a file, and the header of its stream.
type Head = (Slots, [u8; HEADER_LEN]);

/// It takes no byte past the header.
async fn read_head(
    mut read: impl FnMut(&mut Context<'_>, &mut [u8]) -> Poll<io::Result<usize>>,
) -> io::Result<Head> {
    let (mut bytes, mut filled) = (alloc::vec![0; START_LEN], 0);
    while filled < bytes.len() {
        let len = poll_fn(|cx| match read(cx, &mut bytes[filled..]) {
            // Trying again at once could keep an executor from its other tasks.
            Poll::Ready(Err(error)) if error.kind() == ErrorKind::Interrupted => {
                cx.waker().wake_by_ref();
                Poll::Pending
            }
            step => step,
        });
        match len.await? {
            0 => break,
            len => filled += len,
        }
        if filled == START_LEN {
            bytes.resize(Slots::len_from(&bytes)? + HEADER_LEN, 0);
        }
    }
    let (slots, header) = Slots::split(&bytes[..filled])?;
    Ok((slots, header.try_into().or(Err(stream::Error::ShortHeader))?))
}

/// These read a file's slots, if it has any, and the header of its stream. They leave `source` at the
/// first chunk, and fail if it fails, ends too soon or is malformed. If one is cancelled, what it has read
/// is lost.
#[allow(clippy::missing_errors_doc)]
impl Slots {
    /// From a blocking source.
    pub fn read(source: &mut impl Read) -> io::Result<Head> {
        pollster::block_on(read_head(|_, buffer| Poll::Ready(source.read(buffer))))
    }

    /// From a source of tokio.
    #[cfg(feature = "tokio")]
    pub async fn read_tokio(source: &mut (impl tokio::io::AsyncRead + Unpin)) -> io::Result<Head> {
        let read = |cx: &mut Context<'_>, buffer: &mut [u8]| {
            let mut buffer = tokio::io::ReadBuf::new(buffer);
            let step = core::pin::Pin::new(&mut *source).poll_read(cx, &mut buffer);
            step.map_ok(|()| buffer.filled().len())
        };
        read_head(read).await
    }

    /// From a source of `futures-io`.
    #[cfg(feature = "futures-io")]
    pub async fn read_futures(
        source: &mut (impl futures_io::AsyncRead + Unpin),
    ) -> io::Result<Head> {
        read_head(|cx, buffer| core::pin::Pin::new(&mut *source).poll_read(cx, buffer)).await
    }
}

impl<W: Write> Writer<W> {
    /// Starts a file for `parties`, with the default [`Options`].
    ///
    /// # Errors
    ///
    /// As [`ChunkSealer::for_parties`], or if the sink fails.
    pub fn with_slots(sink: W, parties: &[Party<'_>], context: &[u8]) -> Result<Self, Error> {
        Ok(Self::from_sealer(
            sink,
            ChunkSealer::for_parties(parties, context, Options::default())?,
        )?)
    }
}

impl<R: Read> Reader<R> {
    /// Opens a file as any of `parties`.
    ///
    /// # Errors
    ///
    /// As [`Slots::read`] and [`Slots::open`].
    pub fn with_slots(mut source: R, parties: &[Party<'_>], context: &[u8]) -> Result<Self, Error> {
        let (slots, header) = Slots::read(&mut source)?;
        Ok(Self::from_opener(source, slots.open(&header, parties, context)?.into_opener()))
    }
}
