//! Moving objects to the current keys.

use bytes::Bytes;
use futures_util::{StreamExt, TryStreamExt, stream};
use mrae::stream::{Party, SlotInfo, Slots};
use object_store::path::Path;
use object_store::{Error, ObjectMeta, ObjectStoreExt, PutMode, PutOptions, Result, UpdateVersion};

use crate::error::{About, replaced_meanwhile};
use crate::keys::Holder;
use crate::ownership::{Ownership, Slot};
use crate::reading::split;
use crate::store::{EncryptedStore, is_same_version};

/// Objects that are under way at once. Each may be held in memory.
const PARALLEL: usize = 4;

/// What [`EncryptedStore::rewrap`] did.
#[derive(Debug, Default)]
#[must_use = "an old key is still needed unless `failures` is empty"]
#[non_exhaustive]
pub struct Rewrapped {
    /// How many objects got new slots.
    pub changed: u64,
    /// How many needed none, or were deleted meanwhile.
    pub skipped: u64,
    /// The objects that are as they were, and why. `Error::Precondition` means that another writer came first.
    pub failures: Vec<(Path, Error)>,
}

impl EncryptedStore {
    /// Gives each object under `prefix` slots for this store's parties, under their primary keys.
    ///
    /// The slots of other parties stay, but the store's passphrase replaces another.
    ///
    /// No chunk is decrypted, but each is downloaded and uploaded, and tags
    /// are not kept. Objects that are current are skipped, so call it again until none fails. Only a service
    /// knows whether its key has changed, so with one among the parties nothing is skipped.
    ///
    /// An object that only a private keyring opens gets slots only for public keys, since any other would
    /// vouch for its unknown writer.
    ///
    /// # Errors
    ///
    /// If the listing fails. The failures of single objects are in the result.
    pub async fn rewrap(&self, prefix: Option<&Path>) -> Result<Rewrapped> {
        let jobs = self.inner.list(prefix).map_ok(|listed| async move {
            let outcome = self.rewrap_object(&listed).await;
            Ok((listed.location, outcome))
        });
        let (mut outcomes, mut report) =
            (jobs.try_buffer_unordered(PARALLEL), Rewrapped::default());
        while let Some((path, outcome)) = outcomes.try_next().await? {
            match outcome {
                Ok(true) => report.changed += 1,
                Ok(false) | Err(Error::NotFound { .. }) => report.skipped += 1,
                Err(error) => report.failures.push((path, error)),
            }
        }
        Ok(report)
    }

    /// Tells whether it changed the object.
    async fn rewrap_object(&self, listed: &ObjectMeta) -> Result<bool> {
        let Some((stored, head)) = self.head_of(listed).await? else { return Ok(false) };
        let path = &listed.location;
        let (keys, ownership) = (self.keys.clone(), self.keys.ownership(path, &head).await?);
        let context = keys.context(path);
        let slots = self
            .keys
            .run(async move { new_slots(&keys.holders, ownership, context.as_bytes()).await });
        let Some(slots) = slots.await.about(path)? else { return Ok(false) };

        let (response, mut body) = split(path, self.inner.get(path).await?);
        let found = body.take_head().await?;
        if !is_same_version(&response.meta, &stored)
            || found.header != head.header
            || response.range != (0..stored.size)
        {
            return Err(replaced_meanwhile(path));
        }
        let start = Bytes::from([slots.as_bytes(), &head.header].concat());
        let len = start.len() as u64 + body.len();
        let pieces = stream::iter([Ok(start)]).chain(body.into_pieces()).boxed();
        let mode = PutMode::Update(UpdateVersion {
            e_tag: response.meta.e_tag,
            version: response.meta.version,
        });
        let options = PutOptions { mode, attributes: response.attributes, ..PutOptions::default() };
        self.transfer(len, pieces, &*self.inner, path, options).await.map(|()| true)
    }
}

/// `None` if the slots are current.
async fn new_slots(
    holders: &[Holder],
    ownership: Ownership,
    context: &[u8],
) -> Result<Option<Slots>, mrae::Error> {
    let Ownership { key, held, mut others } = ownership;
    let is_current = |(index, own): &(usize, Vec<Slot>)| {
        let (holder, party) = (&holders[*index], holders[*index].party());
        let is_primary = |slot: &Slot| party.key_named_by(slot.1).is_some_and(|key| key.is_primary);
        !own.is_empty() && (holder.is_passphrase() || own.iter().all(is_primary))
    };
    if held.iter().all(is_current) {
        return Ok(None);
    }
    // A file has one passphrase, so ours replaces any other.
    let has_passphrase = held.iter().any(|(index, _)| holders[*index].is_passphrase());
    others.retain(|slot| !has_passphrase || slot.1 != SlotInfo::Passphrase);
    let ours = held.iter().map(|(index, _)| holders[*index].party());
    let parties = Vec::from_iter(ours.chain(others.iter().map(|slot| Party::Kept(slot.0))));
    Slots::new_async(&key, &parties, context).await.map(Some)
}
