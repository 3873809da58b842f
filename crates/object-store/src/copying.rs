//! Copies, which must be encrypted again since an object is bound to its path.

use object_store::path::Path;
use object_store::{
    CopyMode, CopyOptions, Error, GetOptions, ObjectMeta, ObjectStoreExt, PutMode, PutOptions,
    Result,
};

use crate::store::{EncryptedStore, is_same_version};

impl EncryptedStore {
    /// Gives the version of the source that was copied, as the inner store has it.
    pub(crate) async fn copy_object(
        &self,
        from: &Path,
        to: &Path,
        options: CopyOptions,
        is_rename: bool,
    ) -> Result<ObjectMeta> {
        let reading = GetOptions::new().with_extensions(options.extensions.clone());
        let (source, head, stored) = self.get_whole(from, reading).await?;
        let mut target = self.clone();
        // Finding out may call a service, and is needless where there is only one holder and one slot.
        if self.keys.holders.len() > 1 || head.slots.list().count() > 1 {
            let ownership = self.keys.ownership(from, &head).await?;
            if let (true, Some((_, slot))) = (is_rename || from == to, ownership.others.first()) {
                let text = format!(
                    "{:?} has a slot for {slot} (unverified), who would be locked out; if you mean that, copy it and delete it",
                    from.as_ref()
                );
                return Err(Error::NotSupported { source: text.into() });
            }
            target.keys.holders =
                ownership.held.iter().map(|(index, _)| self.keys.holders[*index].clone()).collect();
        }
        let mode = match options.mode {
            CopyMode::Overwrite => PutMode::Overwrite,
            CopyMode::Create => PutMode::Create,
        };
        let (attributes, extensions) = (source.attributes.clone(), options.extensions);
        let writing = PutOptions { mode, attributes, extensions, ..PutOptions::default() };
        self.transfer(source.meta.size, source.into_stream(), &target, to, writing).await?;
        Ok(stored)
    }

    pub(crate) async fn rename_object(
        &self,
        from: &Path,
        to: &Path,
        options: CopyOptions,
    ) -> Result<()> {
        let copied = self.copy_object(from, to, options, true).await?;
        // If it has changed, it is another writer's, or is the copy itself under a second name.
        match self.inner.head(from).await {
            Ok(now) if from != to && is_same_version(&now, &copied) => {
                self.inner.delete(from).await
            }
            Ok(_) | Err(Error::NotFound { .. }) => Ok(()),
            Err(error) => Err(error),
        }
    }
}
