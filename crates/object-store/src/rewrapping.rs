//! Moving objects to the current keys.

use bytes::Bytes;
use futures_util::{StreamExt, TryStreamExt, stream};
use mrae::ErrorKind;
use mrae::stream::{Party, Slots};
use object_store::path::Path;
use object_store::{Error, ObjectMeta, ObjectStoreExt, PutMode, PutOptions, Result, UpdateVersion};

use crate::error::{About, replaced_meanwhile};
use crate::keys::{Head, Holder};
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
    /// The slots of other parties stay. No chunk is decrypted, but each is downloaded and uploaded, and tags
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
                Ok(false) => report.skipped += 1,
                Err(error) => report.failures.push((path, error)),
            }
        }
        Ok(report)
    }

    /// Tells whether it changed the object.
    async fn rewrap_object(&self, listed: &ObjectMeta) -> Result<bool> {
        let Some((stored, head)) = self.head_of(listed).await? else { return Ok(false) };
        let (path, keys, old) = (&listed.location, self.keys.clone(), head.clone());
        let context = keys.context(path);
        let slots =
            self.keys.run(async move { new_slots(&keys.holders, &old, context.as_bytes()).await });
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
    head: &Head,
    context: &[u8],
) -> Result<Option<Slots>, mrae::Error> {
    let all = Vec::from_iter(head.slots.list().enumerate());
    let (mut key, mut refusal, mut is_vouched_for) = (None, None, false);
    // For each holder, the slots that it opens or that name one of its keys.
    let mut held = Vec::new();
    for holder in holders {
        let (party, mut others) = (holder.party(), all.clone());
        match head.slots.open_async(&head.header, &[party], context).await {
            Ok(found) => {
                others = found.other_slots(&[party]);
                is_vouched_for |= holder.vouches();
                key = Some(found);
            }
            Err(error) if error.kind() == ErrorKind::KeyUnavailable => {
                _ = refusal.get_or_insert(error)
            }
            Err(error) => return Err(error),
        }
        let is_its_own =
            |slot: &&(_, _)| !others.contains(slot) || party.key_named_by(slot.1).is_some();
        held.push((holder, Vec::from_iter(all.iter().filter(is_its_own).copied())));
    }
    let key = key.ok_or_else(|| refusal.expect("each of the holders refused"))?;
    held.retain(|(holder, _)| is_vouched_for || !holder.vouches());

    let is_current = |(holder, own): &(&Holder, Vec<_>)| match own[..] {
        [(_, slot)] => {
            holder.is_passphrase()
                || holder.party().key_named_by(slot).is_some_and(|key| key.is_primary)
        }
        _ => false,
    };
    if held.iter().all(is_current) {
        return Ok(None);
    }
    let others = all.iter().filter(|slot| !held.iter().any(|(_, own)| own.contains(slot)));
    let parties =
        held.iter().map(|(holder, _)| holder.party()).chain(others.map(|slot| Party::Kept(slot.0)));
    let parties = Vec::from_iter(parties);
    Slots::new_async(&key, &parties, context).await.map(Some)
}
