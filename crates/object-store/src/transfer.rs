//! Writing a stream as an object, under a condition if the store can keep one.

use futures_util::TryStreamExt;
use mrae::stream::PartLimits;
use object_store::path::Path;
use object_store::{
    Error, MultipartUpload, ObjectStore, ObjectStoreExt, PutMode, PutMultipartOptions, PutOptions,
    PutPayload, Result,
};

use crate::EncryptedStore;
use crate::decrypting::Pieces;
use crate::upload::{EqualParts, LEAST_PART_LEN};

impl EncryptedStore {
    /// Writes the `len` bytes of `pieces` to `target`, which is this store or the inner one.
    pub(crate) async fn transfer(
        &self,
        len: u64,
        pieces: Pieces,
        target: &dyn ObjectStore,
        path: &Path,
        options: PutOptions,
    ) -> Result<()> {
        let is_conditional = options.mode != PutMode::Overwrite;
        let limit = if is_conditional { self.conditional_limit } else { LEAST_PART_LEN as u64 };
        if len > limit {
            let why = format!("it has more than the {limit} bytes of one conditional put");
            self.go_without(&options.mode, path, &why).await?;
            return upload(len, pieces, target, path, options).await;
        }
        let payload = PutPayload::from_iter(pieces.try_collect::<Vec<_>>().await?);
        // Some stores would take an update that names no version for a plain write.
        let has_no_version = matches!(&options.mode, PutMode::Update(old) if old.e_tag.is_none() && old.version.is_none());
        if !has_no_version {
            match target.put_opts(path, payload.clone(), options.clone()).await {
                Err(Error::NotImplemented { .. } | Error::NotSupported { .. })
                    if is_conditional => {}
                done => return done.map(drop),
            }
        }
        self.go_without(&options.mode, path, "the inner store has no such conditional put").await?;
        target
            .put_opts(path, payload, PutOptions { mode: PutMode::Overwrite, ..options })
            .await
            .map(drop)
    }

    /// Whether a write may go ahead although the store will not check its condition.
    async fn go_without(&self, mode: &PutMode, path: &Path, why: &str) -> Result<()> {
        match mode {
            PutMode::Overwrite => Ok(()),
            _ if !self.is_sole_writer => {
                let text = format!(
                    "{:?} might overwrite another writer's change, since {why}; if nobody else writes, say so by `with_sole_writer`",
                    path.as_ref()
                );
                Err(Error::NotSupported { source: text.into() })
            }
            PutMode::Update(_) => Ok(()),
            PutMode::Create => match self.inner.head(path).await {
                Ok(_) => Err(Error::AlreadyExists {
                    path: path.to_string(),
                    source: "it was found".into(),
                }),
                Err(Error::NotFound { .. }) => Ok(()),
                Err(error) => Err(error),
            },
        }
    }
}

async fn upload(
    len: u64,
    mut pieces: Pieces,
    target: &dyn ObjectStore,
    path: &Path,
    options: PutOptions,
) -> Result<()> {
    let PutOptions { tags, attributes, extensions, .. } = options;
    let inner = target
        .put_multipart_opts(path, PutMultipartOptions { tags, attributes, extensions })
        .await?;
    let part_len = len.div_ceil(PartLimits::default().most_parts.into()) as usize;
    let mut parts = EqualParts::new(path, inner, Some(part_len.max(LEAST_PART_LEN)));
    let sent = async {
        while let Some(piece) = pieces.try_next().await? {
            parts.put_part(piece.into()).await?;
        }
        parts.complete().await.map(drop)
    }
    .await;
    // A store keeps the parts of an unfinished upload, and charges for them.
    if sent.is_err() {
        _ = parts.abort().await;
    }
    sent
}
