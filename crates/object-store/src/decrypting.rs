//! From the fragments of a response to pieces of plaintext.

use std::ops::Range;
use std::sync::Arc;

use bytes::Bytes;
use futures_util::stream::{self, BoxStream};
use futures_util::{StreamExt, TryStreamExt};
use mrae::stream::{ChunkOpener, Error::Truncated, Slots};
use object_store::path::Path;
use object_store::{GetResult, GetResultPayload, Result};

use crate::error::About;
use crate::keys::Head;

/// A read of up to so many bytes is one piece, which `GetResult::bytes` then need not copy.
const ONE_PIECE_LEN: u64 = 32 << 20;
/// The pieces of a longer read.
const PIECE_LEN: u64 = 1 << 20;

pub type Pieces = BoxStream<'static, Result<Bytes>>;

/// The bytes of a response, in stretches of any length.
pub struct Body {
    path: Path,
    fragment: Bytes,
    rest: Pieces,
    /// The offsets in the object that are still to be taken.
    left: Range<u64>,
}

impl Body {
    pub fn new(path: &Path, response: GetResult) -> Self {
        let left = response.range.clone();
        // A local file streams in very small reads.
        let is_local = !matches!(response.payload, GetResultPayload::Stream(_));
        let rest = match is_local && left.end - left.start <= ONE_PIECE_LEN {
            true => stream::once(response.bytes()).boxed(),
            false => response.into_stream(),
        };
        Self { path: path.clone(), fragment: Bytes::new(), rest, left }
    }

    pub fn len(&self) -> u64 {
        self.left.end.saturating_sub(self.left.start)
    }

    /// Whether the next `len` bytes lie in one fragment.
    async fn has_at_hand(&mut self, len: usize) -> Result<bool> {
        while self.fragment.is_empty() && len > 0 {
            self.fragment = self.rest.try_next().await?.ok_or(Truncated).about(&self.path)?;
        }
        Ok(self.fragment.len() >= len)
    }

    /// The next `most` bytes, or all that are left. It fails if the response ends before it said it would.
    pub async fn take(&mut self, most: usize) -> Result<Bytes> {
        let len = self.len().min(most as u64) as usize;
        self.left.start += len as u64;
        if self.has_at_hand(len).await? {
            return Ok(self.fragment.split_to(len));
        }
        let mut joined = Vec::with_capacity(len);
        while !self.has_at_hand(len - joined.len()).await? {
            joined.extend_from_slice(&std::mem::take(&mut self.fragment));
        }
        joined.extend_from_slice(&self.fragment.split_to(len - joined.len()));
        Ok(joined.into())
    }

    /// Takes the slots and the header from the start of an object.
    pub async fn take_head(&mut self) -> Result<Head> {
        let enough = self.len().min(Slots::MAX_HEAD_LEN as u64) as usize;
        if !self.has_at_hand(enough).await? {
            let joined = self.take(enough).await?;
            let later = stream::iter([Ok(std::mem::replace(&mut self.fragment, joined))]);
            self.rest =
                later.chain(std::mem::replace(&mut self.rest, stream::empty().boxed())).boxed();
            self.left.start -= enough as u64;
        }
        let head = Head::parse(&self.fragment).about(&self.path)?;
        self.take(head.slots_len() + head.header.len()).await?;
        Ok(head)
    }

    /// All that is left, as it is.
    pub fn into_pieces(self) -> Pieces {
        let next = async |mut body: Self| match body.len() {
            0 => Ok(None),
            _ => Ok(Some((body.take(PIECE_LEN as usize).await?, body))),
        };
        stream::try_unfold(self, next).boxed()
    }

    /// The plaintext at `wanted`, from the whole chunks that are left. They start with the one that has its start.
    pub fn decrypt(self, opener: Arc<ChunkOpener>, wanted: Range<u64>) -> Pieces {
        let options = opener.options();
        let chunk_len = options.chunk_len() as u64;
        let count = match wanted.end - wanted.start {
            ..=ONE_PIECE_LEN => ONE_PIECE_LEN / chunk_len + 2,
            _ => PIECE_LEN.div_ceil(chunk_len),
        };
        let first = wanted.start / chunk_len;
        let next = move |(mut body, first): (Self, u64)| {
            let (opener, wanted) = (opener.clone(), wanted.clone());
            async move {
                if body.len() == 0 {
                    return Ok(None);
                }
                let piece = Bytes::from(body.open_chunks(&opener, first, count).await?);
                let within = |offset: u64| {
                    offset.saturating_sub(first * chunk_len).min(piece.len() as u64) as usize
                };
                let piece = piece.slice(within(wanted.start)..within(wanted.end));
                Ok(Some((piece, (body, first + count))))
            }
        };
        stream::try_unfold((self, first), next).boxed()
    }

    /// Up to `most` chunks, from the one with the number `first`.
    async fn open_chunks(
        &mut self,
        opener: &ChunkOpener,
        first: u64,
        most: u64,
    ) -> Result<Vec<u8>> {
        let (chunk_len, stride) =
            (opener.options().chunk_len(), opener.options().sealed_chunk_len());
        let (offset, len) = (self.left.start, self.len().min(most * stride as u64) as usize);
        // An empty last chunk opens with those before it, since a caller that has all its bytes may stop.
        let len = if self.len() - len as u64 == (stride - chunk_len) as u64 {
            self.len() as usize
        } else {
            len
        };
        let indexes = first..first + len.div_ceil(stride) as u64;
        if self.has_at_hand(len).await? {
            let plaintext = indexes.start * chunk_len as u64..indexes.end * chunk_len as u64;
            return opener.open_range(plaintext, offset, &self.take(len).await?).about(&self.path);
        }
        // Chunk by chunk, so that only those across two fragments are copied first.
        let (mut plaintext, mut chunk) = (Vec::with_capacity(len), vec![0; chunk_len.min(len)]);
        for index in indexes {
            let sealed = self.take(stride).await?;
            let opened = opener.open_chunk_into(index, &sealed, sealed.len() < stride, &mut chunk);
            plaintext.extend_from_slice(opened.about(&self.path)?);
        }
        Ok(plaintext)
    }
}
