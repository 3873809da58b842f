//! Multipart uploads: encrypting parts of any size, and cutting the result into equal ones.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use async_trait::async_trait;
use bytes::Bytes;
use futures_util::{FutureExt, TryFutureExt, future};
use mrae::stream::{ChunkSealer, Encoder, PartLimits};
use object_store::path::Path;
use object_store::{MultipartUpload, PutPayload, PutResult, Result, UploadPart};

use crate::error::{About, failure};

/// Well above the least that S3 takes, so that its 10,000 parts hold 156 GiB.
pub const LEAST_PART_LEN: usize = 16 << 20;

/// Sends parts of one length, as R2 demands, and completes only if each of them arrived.
#[derive(Debug)]
pub struct EqualParts {
    path: Path,
    inner: Box<dyn MultipartUpload>,
    /// Until it is known, the caller's first part sets it.
    part_len: Option<usize>,
    waiting: Vec<Bytes>,
    waiting_len: usize,
    sent: u32,
    arrived: Arc<AtomicUsize>,
}

impl EqualParts {
    pub fn new(path: &Path, inner: Box<dyn MultipartUpload>, part_len: Option<usize>) -> Self {
        Self {
            path: path.clone(),
            inner,
            part_len,
            waiting: Vec::new(),
            waiting_len: 0,
            sent: 0,
            arrived: Arc::default(),
        }
    }

    fn send_waiting(&mut self) -> UploadPart {
        let (part, most) =
            (PutPayload::from_iter(self.waiting.drain(..)), PartLimits::default().most_parts);
        (self.waiting_len, self.sent) = (0, self.sent.saturating_add(1));
        if self.sent > most {
            let cause =
                format!("it needs more than {most} parts; start the upload with a larger one");
            return future::err(failure(&self.path, cause)).boxed();
        }
        let arrived = self.arrived.clone();
        self.inner.put_part(part).map_ok(move |()| _ = arrived.fetch_add(1, SeqCst)).boxed()
    }
}

#[async_trait]
impl MultipartUpload for EqualParts {
    fn put_part(&mut self, payload: PutPayload) -> UploadPart {
        // A little more than the caller's, so that we need no more parts than they would have.
        let roomy = payload.content_length().saturating_add(payload.content_length() / 64);
        let most = PartLimits::default().most_len as usize;
        let (part_len, mut parts) =
            (*self.part_len.get_or_insert(roomy.clamp(LEAST_PART_LEN, most)), Vec::new());
        for mut bytes in payload {
            while !bytes.is_empty() {
                let taken = bytes.split_to(bytes.len().min(part_len - self.waiting_len));
                self.waiting_len += taken.len();
                self.waiting.push(taken);
                if self.waiting_len == part_len {
                    parts.push(self.send_waiting());
                }
            }
        }
        future::try_join_all(parts).map_ok(drop).boxed()
    }

    async fn complete(&mut self) -> Result<PutResult> {
        if self.waiting_len > 0 {
            self.send_waiting().await?;
        }
        // Some stores would complete it with a hole.
        if self.arrived.load(SeqCst) != self.sent as usize {
            return Err(failure(&self.path, "a part of the upload failed, or was not awaited"));
        }
        self.inner.complete().await
    }

    async fn abort(&mut self) -> Result<()> {
        // The part that is missing keeps it from ever being completed.
        (self.waiting, self.waiting_len, self.sent) = (Vec::new(), 0, self.sent.saturating_add(1));
        self.inner.abort().await
    }
}

#[derive(Debug)]
pub struct Encrypting {
    encoder: Encoder,
    parts: EqualParts,
}

impl Encrypting {
    pub fn new(path: &Path, sealer: ChunkSealer, inner: Box<dyn MultipartUpload>) -> Self {
        Self { encoder: Encoder::new(sealer), parts: EqualParts::new(path, inner, None) }
    }

    fn drain(&mut self, sealed: &mut Vec<u8>) {
        while let ready @ [_, ..] = self.encoder.ciphertext() {
            sealed.extend_from_slice(ready);
            self.encoder.consume(ready.len());
        }
    }

    /// The chunks that `payload` completes. The encoder keeps the rest.
    fn encrypt(&mut self, payload: &PutPayload) -> Result<Vec<u8>> {
        let len = payload.content_length();
        // For the tags, and the chunk that was begun before.
        let mut sealed = Vec::with_capacity(len + len / 1024 + (72 << 10));
        for mut rest in payload.iter().map(|bytes| &bytes[..]) {
            while !rest.is_empty() {
                rest = &rest[self.encoder.push(rest).about(&self.parts.path)?..];
                self.drain(&mut sealed);
            }
        }
        // It may wait a while for its part to fill.
        sealed.shrink_to_fit();
        Ok(sealed)
    }
}

#[async_trait]
impl MultipartUpload for Encrypting {
    fn put_part(&mut self, payload: PutPayload) -> UploadPart {
        match self.encrypt(&payload) {
            Ok(sealed) => self.parts.put_part(sealed.into()),
            Err(error) => future::err(error).boxed(),
        }
    }

    async fn complete(&mut self) -> Result<PutResult> {
        let mut sealed = Vec::new();
        self.encoder.finish().about(&self.parts.path)?;
        self.drain(&mut sealed);
        self.parts.put_part(sealed.into()).await?;
        self.parts.complete().await
    }

    async fn abort(&mut self) -> Result<()> {
        self.parts.abort().await
    }
}
