//! A store in memory that answers late and in odd fragments, keeps a log, and fails when told to.

use std::sync::{Arc, Mutex, MutexGuard};

use async_trait::async_trait;
use bytes::Bytes;
use futures_util::stream::{self, BoxStream};
use futures_util::{FutureExt, StreamExt};
use object_store::memory::InMemory;
use object_store::path::Path;
use object_store::*;

#[derive(Debug, Default)]
pub struct Script {
    /// The length of each response's body.
    pub gets: Vec<u64>,
    pub parts: Vec<usize>,
    pub aborts: usize,
    /// Bodies end after so many bytes, in silence or with an error.
    pub cut: Option<(usize, bool)>,
    pub failing_part: Option<usize>,
    /// Another writer puts these bytes, when so many more requests have been served.
    pub intruder: Option<(usize, Bytes)>,
    pub lacks_conditions: bool,
    pub has_one_e_tag: bool,
}

#[derive(Debug, Default)]
pub struct Unreliable {
    pub memory: InMemory,
    script: Arc<Mutex<Script>>,
}

fn outage() -> Error {
    Error::Generic { store: "test", source: "an outage".into() }
}

impl Unreliable {
    pub fn script(&self) -> MutexGuard<'_, Script> {
        self.script.lock().unwrap()
    }

    async fn before_request(&self, path: &Path) {
        tokio::task::yield_now().await;
        let intruder = self.script().intruder.take();
        match intruder {
            Some((0, bytes)) => _ = self.memory.put(path, bytes.into()).await.unwrap(),
            later => self.script().intruder = later.map(|(count, bytes)| (count - 1, bytes)),
        }
    }
}

impl std::fmt::Display for Unreliable {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Unreliable")
    }
}

#[derive(Debug)]
struct Upload(Box<dyn MultipartUpload>, Arc<Mutex<Script>>);

#[async_trait]
impl MultipartUpload for Upload {
    fn put_part(&mut self, payload: PutPayload) -> UploadPart {
        let mut script = self.1.lock().unwrap();
        script.parts.push(payload.content_length());
        match script.failing_part == Some(script.parts.len() - 1) {
            true => async { Err(outage()) }.boxed(),
            false => self.0.put_part(payload),
        }
    }

    async fn complete(&mut self) -> Result<PutResult> {
        self.0.complete().await
    }

    async fn abort(&mut self) -> Result<()> {
        self.1.lock().unwrap().aborts += 1;
        self.0.abort().await
    }
}

#[async_trait]
impl ObjectStore for Unreliable {
    async fn put_opts(
        &self,
        path: &Path,
        payload: PutPayload,
        options: PutOptions,
    ) -> Result<PutResult> {
        self.before_request(path).await;
        if self.script().lacks_conditions && options.mode != PutMode::Overwrite {
            return Err(Error::NotImplemented {
                operation: "a condition".into(),
                implementer: "test".into(),
            });
        }
        self.memory.put_opts(path, payload, options).await
    }

    async fn put_multipart_opts(
        &self,
        path: &Path,
        options: PutMultipartOptions,
    ) -> Result<Box<dyn MultipartUpload>> {
        Ok(Box::new(Upload(
            self.memory.put_multipart_opts(path, options).await?,
            self.script.clone(),
        )))
    }

    async fn get_opts(&self, path: &Path, options: GetOptions) -> Result<GetResult> {
        self.before_request(path).await;
        let (mut response, is_head) =
            (self.memory.get_opts(path, options.clone()).await?, options.head);
        let mut body = self.memory.get_opts(path, options).await?.bytes().await?;
        let mut script = self.script();
        script.gets.push(if is_head { 0 } else { body.len() as u64 });
        if script.has_one_e_tag {
            response.meta.e_tag = Some("the same".into());
        }
        let cut = script.cut.filter(|&(len, _)| len < body.len());
        body.truncate(cut.map_or(usize::MAX, |(len, _)| len));
        let mut sizes = [1, 0, 7, 100_000, 300, 200_001].into_iter().cycle();
        let fragments = std::iter::from_fn(move || {
            (!body.is_empty()).then(|| Ok(body.split_to(sizes.next().unwrap().min(body.len()))))
        });
        let end = cut.filter(|&(_, is_loud)| is_loud).map(|_| Err(outage()));
        let late = stream::iter(fragments.chain(end))
            .then(|fragment| tokio::task::yield_now().map(|()| fragment));
        Ok(GetResult { payload: GetResultPayload::Stream(late.boxed()), ..response })
    }

    fn delete_stream(
        &self,
        paths: BoxStream<'static, Result<Path>>,
    ) -> BoxStream<'static, Result<Path>> {
        self.memory.delete_stream(paths)
    }

    fn list(&self, prefix: Option<&Path>) -> BoxStream<'static, Result<ObjectMeta>> {
        self.memory.list(prefix)
    }

    async fn list_with_delimiter(&self, prefix: Option<&Path>) -> Result<ListResult> {
        self.memory.list_with_delimiter(prefix).await
    }

    async fn copy_opts(&self, _: &Path, _: &Path, _: CopyOptions) -> Result<()> {
        panic!("a copy of the ciphertext would not open")
    }
}
