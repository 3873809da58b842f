//! Reading objects, whole or by range.

use std::ops::Range;
use std::sync::OnceLock;

use bytes::Bytes;
use futures_util::{StreamExt, TryStreamExt, stream};
use mrae::stream::Slots;
use object_store::path::Path;
use object_store::{
    Error, GetOptions, GetRange, GetResult, GetResultPayload, ObjectMeta, Result, coalesce_ranges,
};
use tokio::sync::Mutex;

use crate::decrypting::{Body, Pieces};
use crate::error::{About, failure, replaced_meanwhile};
use crate::keys::Head;
use crate::store::{EncryptedStore, Opened, is_same_version};

/// How often a range starts again because its object was replaced between two of its requests.
const ATTEMPTS: usize = 8;

/// Takes the body from a response, and leaves an empty one.
pub fn split(path: &Path, response: GetResult) -> (GetResult, Body) {
    let rest = GetResult {
        payload: GetResultPayload::Stream(stream::empty().boxed()),
        meta: response.meta.clone(),
        range: response.range.clone(),
        attributes: response.attributes.clone(),
        extensions: response.extensions.clone(),
    };
    (rest, Body::new(path, response))
}

fn answer(response: GetResult, size: u64, range: Range<u64>, pieces: Pieces) -> GetResult {
    let meta = ObjectMeta { size, ..response.meta };
    GetResult { payload: GetResultPayload::Stream(pieces), meta, range, ..response }
}

/// The inner store's verdict on the object as it is now, which no fresher head would change.
fn is_verdict(error: &Error) -> bool {
    matches!(error, Error::NotFound { .. } | Error::Precondition { .. } | Error::NotModified { .. })
}

impl EncryptedStore {
    /// In one request, so that the head and the chunks are of one version. It also gives that head, and
    /// what the inner store said of the version.
    pub(crate) async fn get_whole(
        &self,
        path: &Path,
        options: GetOptions,
    ) -> Result<(GetResult, Head, ObjectMeta)> {
        let (response, mut body) = split(path, self.inner.get_opts(path, options).await?);
        let (head, stored) = (body.take_head().await?, response.meta.clone());
        let opener = self.keys.opener(path, head.clone()).await?;
        let len = opener.options().unverified_plaintext_len(response.meta.size).about(path)?;
        if response.range != (0..response.meta.size) {
            return Err(mrae::stream::Error::Truncated).about(path);
        }
        let pieces = body.decrypt(opener, 0..len);
        // A caller may well not read an object that it takes for empty.
        let pieces = if len == 0 { with_first_verified(pieces).await? } else { pieces };
        Ok((answer(response, len, 0..len, pieces), head, stored))
    }

    /// A range, or only the object's size.
    pub(crate) async fn get_part(&self, path: &Path, options: GetOptions) -> Result<GetResult> {
        let remembered = self.opened.lock().get(path).cloned();
        if let Some(opened) = remembered {
            match self.get_from(&opened, path, options.clone()).await {
                Ok(Some(response)) => return Ok(response),
                Err(error) if is_verdict(&error) => return Err(error),
                // Any other failure may come from a head that is out of date.
                _ => _ = self.opened.lock().pop(path),
            }
        }
        for _ in 0..ATTEMPTS {
            let Some(opened) = self.open(path, &options).await? else { continue };
            self.opened.lock().put(path.clone(), opened.clone());
            if let Some(response) = self.get_from(&opened, path, options.clone()).await? {
                return Ok(response);
            }
        }
        Err(replaced_meanwhile(path))
    }

    /// Several ranges, all of one version.
    pub(crate) async fn get_several(
        &self,
        path: &Path,
        ranges: &[Range<u64>],
    ) -> Result<Vec<Bytes>> {
        /// Ranges with less between them would fetch one chunk twice.
        const GAP: u64 = 64 << 10;

        // While the head is not known, one request goes at a time, so that only the first fetches it.
        let (version, turns) = (&OnceLock::new(), &Mutex::new(()));
        let fetch = |range: Range<u64>| async move {
            let turn = Some(turns.lock().await).filter(|_| !self.opened.lock().contains(path));
            let response = self.get_part(path, GetOptions::new().with_range(Some(range))).await?;
            if !is_same_version(version.get_or_init(|| response.meta.clone()), &response.meta) {
                return Err(replaced_meanwhile(path));
            }
            drop(turn);
            // Joining would hide that one of them is empty, or starts beyond the end.
            for range in ranges {
                GetRange::Bounded(range.clone())
                    .as_range(response.meta.size)
                    .map_err(|error| failure(path, error))?;
            }
            response.bytes().await
        };
        coalesce_ranges(ranges, fetch, GAP).await
    }

    /// Opens the head, and verifies the last chunk. `None` if the object was replaced in between.
    async fn open(&self, path: &Path, of_caller: &GetOptions) -> Result<Option<Opened>> {
        let options = |range: Range<u64>| {
            let options =
                GetOptions::new().with_range(Some(range)).with_version(of_caller.version.clone());
            options.with_extensions(of_caller.extensions.clone())
        };
        let (response, mut body) =
            split(path, self.inner.get_opts(path, options(0..Slots::MAX_HEAD_LEN as u64)).await?);
        let (stored, head) = (response.meta, body.take_head().await?);
        of_caller.check_preconditions(&stored)?;
        let opener = self.keys.opener(path, head).await?;

        let end = opener.options().last_chunk_range(stored.size);
        if response.range.end < stored.size {
            let Some(response) = self.get_same(&stored, path, options(end.clone())).await? else {
                return Ok(None);
            };
            body = Body::new(path, response);
        }
        let len =
            body.len().min(Slots::MAX_HEAD_LEN.max(opener.options().sealed_chunk_len()) as u64);
        let bytes = body.take(len as usize).await?;
        let len = opener.verified_len(stored.size.saturating_sub(len), &bytes).about(path)?;
        Ok(Some(Opened { opener, stored, len }))
    }

    /// `None` if the object is no longer the one that was opened.
    async fn get_from(
        &self,
        opened: &Opened,
        path: &Path,
        options: GetOptions,
    ) -> Result<Option<GetResult>> {
        let Opened { opener, stored, len } = opened;
        let wanted = options.range.as_ref().map_or(Ok(0..*len), |range| range.as_range(*len));
        let wanted = wanted.map_err(|error| failure(path, error))?;
        let is_head = options.head;
        let range =
            (!is_head).then(|| opener.options().ciphertext_range(wanted.clone(), stored.size));
        let Some(response) = self.get_same(stored, path, options.with_range(range.clone())).await?
        else {
            return Ok(None);
        };
        let (response, body) = split(path, response);
        let pieces = match range {
            None => stream::empty().boxed(),
            Some(range) if range != response.range => {
                return Err(failure(path, "the store sent another range"));
            }
            Some(_) => with_first_verified(body.decrypt(opener.clone(), wanted.clone())).await?,
        };
        Ok(Some(answer(response, *len, wanted, pieces)))
    }

    /// The inner store's response, or `None` if the object is no longer `stored`.
    async fn get_same(
        &self,
        stored: &ObjectMeta,
        path: &Path,
        options: GetOptions,
    ) -> Result<Option<GetResult>> {
        let only_head = GetOptions { head: true, range: None, ..options.clone() };
        match self.inner.get_opts(path, options).await {
            Ok(response) => Ok(is_same_version(&response.meta, stored).then_some(response)),
            // The range may lie beyond the end of a new version, and stores have no common error for that.
            Err(error @ Error::Generic { .. }) => {
                match self.inner.get_opts(path, only_head).await {
                    Ok(now) if !is_same_version(&now.meta, stored) => Ok(None),
                    _ => Err(error),
                }
            }
            Err(error) => Err(error),
        }
    }
}

/// The same pieces, once the first has opened.
async fn with_first_verified(mut pieces: Pieces) -> Result<Pieces> {
    let first = pieces.try_next().await?;
    Ok(stream::iter(first.map(Ok)).chain(pieces).boxed())
}
