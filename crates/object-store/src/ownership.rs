//! Which of an object's slots are those of the store's parties.

use mrae::ErrorKind;
use mrae::stream::{FileKey, SlotInfo};
use object_store::Result;
use object_store::path::Path;

use crate::error::About;
use crate::keys::{Head, Keys};

/// A slot, with its position.
pub type Slot = (usize, SlotInfo);

pub struct Ownership {
    pub key: FileKey,
    /// For each holder that may give this content a slot: its index, and the slots that it opens or that
    /// name one of its keys. If only a private key opens the object, its writer is unknown, and holders
    /// whose slot would vouch for it are left out.
    pub held: Vec<(usize, Vec<Slot>)>,
    pub others: Vec<Slot>,
}

impl Keys {
    pub async fn ownership(&self, path: &Path, head: &Head) -> Result<Ownership> {
        let (keys, head, context) = (self.clone(), head.clone(), self.context(path));
        self.run(async move { find(&keys, &head, context.as_bytes()).await }).await.about(path)
    }
}

async fn find(keys: &Keys, head: &Head, context: &[u8]) -> Result<Ownership, mrae::Error> {
    let all = Vec::from_iter(head.slots.list().enumerate());
    let (mut key, mut refusal, mut is_vouched_for, mut held) = (None, None, false, Vec::new());
    for (index, holder) in keys.holders.iter().enumerate() {
        let (party, mut unopened) = (holder.party(), all.clone());
        match head.slots.open_async(&head.header, &[party], context).await {
            Ok(found) => {
                unopened = found.other_slots(&[party]);
                is_vouched_for |= holder.vouches();
                key = Some(found);
            }
            Err(error) if error.kind() == ErrorKind::KeyUnavailable => {
                _ = refusal.get_or_insert(error)
            }
            Err(error) => return Err(error),
        }
        let is_its_own =
            |slot: &Slot| !unopened.contains(slot) || party.key_named_by(slot.1).is_some();
        held.push((index, Vec::from_iter(all.iter().copied().filter(is_its_own))));
    }
    let key = key.ok_or_else(|| refusal.expect("each of the holders refused"))?;
    held.retain(|&(index, _)| is_vouched_for || !keys.holders[index].vouches());
    let others =
        all.into_iter().filter(|slot| !held.iter().any(|(_, own)| own.contains(slot))).collect();
    Ok(Ownership { key, held, others })
}
