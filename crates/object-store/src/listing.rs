//! The sizes of listed objects, which take their heads and no key.

use futures_util::stream::BoxStream;
use futures_util::{StreamExt, TryStreamExt, future};
use mrae::stream::{self, Options, Slots};
use object_store::{Error, GetOptions, ObjectMeta, Result};

use crate::error::About;
use crate::keys::Head;
use crate::reading::split;
use crate::store::{EncryptedStore, is_same_version};

/// Requests that are under way at once.
const PARALLEL: usize = 16;
/// Enough for the head of nearly any object: a slot for a public key, the longest kind, has 1,176 bytes.
const USUAL_HEAD_LEN: usize = 4 << 10;

impl EncryptedStore {
    pub(crate) fn with_plaintext_sizes(
        &self,
        listed: BoxStream<'static, Result<ObjectMeta>>,
    ) -> BoxStream<'static, Result<ObjectMeta>> {
        let store = self.clone();
        let sized = listed.map(move |stored| {
            let store = store.clone();
            async move { store.with_plaintext_size(stored?).await }
        });
        sized.buffered(PARALLEL).try_filter_map(future::ok).boxed()
    }

    /// `None` if the object is gone.
    async fn with_plaintext_size(&self, listed: ObjectMeta) -> Result<Option<ObjectMeta>> {
        let remembered = self.opened.lock().peek(&listed.location).cloned();
        if let Some(opened) = remembered.filter(|opened| is_same_version(&opened.stored, &listed)) {
            return Ok(Some(ObjectMeta { size: opened.len, ..listed }));
        }
        let Some((stored, head)) = self.head_of(&listed).await? else { return Ok(None) };
        let stream_len = stored.size.saturating_sub(head.slots_len() as u64);
        let size = Options::from_header(&head.header)
            .and_then(|options| options.unverified_plaintext_len(stream_len));
        let size = size.about(&listed.location)?;
        Ok(Some(ObjectMeta {
            size,
            ..if is_same_version(&stored, &listed) { listed } else { stored }
        }))
    }

    /// The object as it is now, and its head. `None` if it is gone, or only marks a folder.
    pub(crate) async fn head_of(&self, listed: &ObjectMeta) -> Result<Option<(ObjectMeta, Head)>> {
        let (path, mut len) = (&listed.location, USUAL_HEAD_LEN);
        loop {
            // An empty object has no range.
            let options = GetOptions::new().with_range((listed.size > 0).then_some(0..len as u64));
            let (response, mut body) = match self.inner.get_opts(path, options).await {
                Err(Error::NotFound { .. }) => return Ok(None),
                response => split(path, response?),
            };
            match Head::parse(&body.take(len).await?) {
                Err(stream::Error::ShortSlots | stream::Error::ShortHeader)
                    if len < Slots::MAX_HEAD_LEN =>
                {
                    len = Slots::MAX_HEAD_LEN;
                }
                head => return Ok(Some((response.meta, head.about(path)?))),
            }
        }
    }
}
