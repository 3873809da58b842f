//! Finding a file's key again.

use alloc::vec::Vec;
use core::ops::Deref;

use mrae_primitives::impl_opaque_debug;

use super::layout::{KEYRING, PASSPHRASE, PUBLIC_KEY, SERVICE, describe};
use super::{Party, Slots};
use crate::base::{Error, KeyFault, SlotInfo, stream};
use crate::keyring::{KeyService, Status};
use crate::memory::Key;
use crate::streaming::{ChunkOpener, Options};

/// The key of one file, with the slots and the context that it was found by. Nothing else can be given
/// [new slots](Slots::new), so no party is ever handed a key that opens other files.
///
/// It is also a [`Key`], to resume an upload with, or to open a stream whose slots are kept apart.
pub struct FileKey {
    key: Key,
    opener: ChunkOpener,
    pub(super) slots: Slots,
    /// The position of the slot that gave it.
    position: Option<usize>,
    pub(super) context: Vec<u8>,
}

impl_opaque_debug!(FileKey);

impl Deref for FileKey {
    type Target = Key;

    fn deref(&self) -> &Key {
        &self.key
    }
}

impl FileKey {
    /// Which of the given parties opened the file. Readers and openers tell it too, as their `key_index`.
    #[must_use]
    pub fn party_index(&self) -> usize {
        self.opener.key_index()
    }

    /// For a file that has the slots in front. All its offsets count from the start of those.
    #[must_use]
    pub fn into_opener(self) -> ChunkOpener {
        self.opener.behind_slots(self.slots.0.len())
    }

    /// The slots that would be lost if `parties` replaced whoever opened the file, with their positions
    /// for [`Party::Kept`]. A keyring replaces the slots that it opens, a public one those that name its
    /// keys, and a passphrase the old one.
    #[must_use]
    pub fn other_slots(&self, parties: &[Party<'_>]) -> Vec<(usize, SlotInfo)> {
        let replaces = |party: &Party<'_>, (kind, body)| match kind {
            _ if party.kind() != Some(kind) => false,
            _ if party.only_writes() => party.key_named_by(describe(kind, body)).is_some(),
            KEYRING | PUBLIC_KEY => pollster::block_on(party.unwrap(kind, body, &self.context))
                .is_ok_and(|found| found.as_ref() == Some(&self.key)),
            _ => kind == PASSPHRASE,
        };
        let is_other = |(position, (_, slot)): &(usize, _)| {
            Some(*position) != self.position && !parties.iter().any(|party| replaces(party, *slot))
        };
        let all = self.slots.list().zip(self.slots.all()).enumerate();
        all.filter(is_other).map(|(position, (info, _))| (position, info)).collect()
    }
}

/// Why a slot gave no key, if it names one of this party's. Those are random, so unlike a passphrase they
/// cannot be guessed from the answer.
fn why_not(party: &Party<'_>, slot: SlotInfo, has_unwrapped: bool) -> Option<Error> {
    if has_unwrapped && matches!(slot, SlotInfo::Keyring(_) | SlotInfo::PublicKey(_)) {
        return Some(stream::Error::ChangedHeader.into());
    }
    let key = party.key_named_by(slot)?;
    Some(match key.status {
        Status::Enabled => stream::Error::WrongContext(key.id).into(),
        Status::Disabled => KeyFault::Disabled.of(key.id),
        Status::Destroyed => KeyFault::Destroyed.of(key.id),
    })
}

/// Of several causes, the least is reported. A service that failed may have held the key.
fn rank(cause: &Error) -> u8 {
    match cause {
        Error::Service(_) => 0,
        Error::Stream(stream::Error::ChangedHeader) => 1,
        Error::Stream(_) => 2,
        _ => 3,
    }
}

impl Slots {
    /// The key of the stream that starts with `header`, if any of `parties` has it.
    ///
    /// # Errors
    ///
    /// [`Error::NoSlotOpens`] if none has, unless more is known: a service failed, the header was
    /// changed, the context is wrong, or a key is disabled. Also if the header is malformed, or the slot
    /// of a passphrase that was needed is outside the limits.
    pub fn open(
        &self,
        header: &[u8],
        parties: &[Party<'_>],
        context: &[u8],
    ) -> Result<FileKey, Error> {
        pollster::block_on(self.open_async(header, parties, context))
    }

    /// As [`Self::open`], without blocking on a service.
    ///
    /// # Errors
    ///
    /// As `open`.
    pub async fn open_async(
        &self,
        header: &[u8],
        parties: &[Party<'_>],
        context: &[u8],
    ) -> Result<FileKey, Error> {
        Options::from_header(header)?;
        // A key counts only if the stream commits to it. Under a passphrase or a service, another key must
        // look like a slot that does not unwrap, or one forged slot could test several passphrases at once.
        let committed = |key: Key, index, position| {
            let opener = ChunkOpener::new(header, &key, context).ok()?.with_key_index(index);
            Some(FileKey { key, opener, slots: self.clone(), position, context: context.into() })
        };
        if !parties.is_empty() && parties.iter().all(Party::only_writes) {
            return Err(stream::Error::PublicCannotOpen.into());
        }
        if self.0.is_empty() {
            let found = parties.iter().enumerate().find_map(|(index, party)| match party {
                Party::Keyring(keyring) => {
                    keyring.raw_keys().find_map(|key| committed(key, index, None))
                }
                Party::Key(key) => committed(Key::try_from(&key[..]).ok()?, index, None),
                _ => None,
            });
            return found.ok_or(stream::Error::WrongKey.into());
        }
        let (slots, mut causes) = (Vec::from_iter(self.all()), Vec::new());
        // The cheapest first.
        for kind in [KEYRING, PUBLIC_KEY, SERVICE, PASSPHRASE] {
            for (index, party) in parties.iter().enumerate() {
                for (position, &(found, body)) in slots.iter().enumerate() {
                    if found != kind || party.kind() != Some(kind) || party.only_writes() {
                        continue;
                    }
                    let unwrapped = party.unwrap(kind, body, context).await;
                    match unwrapped.map(|key| key.map(|key| committed(key, index, Some(position))))
                    {
                        Ok(Some(Some(key))) => return Ok(key),
                        Ok(other) => {
                            causes.extend(why_not(party, describe(kind, body), other.is_some()))
                        }
                        Err(failure) => causes.push(failure),
                    }
                }
            }
        }
        Err(causes
            .into_iter()
            .min_by_key(rank)
            .unwrap_or_else(|| Error::NoSlotOpens(self.list().collect())))
    }

    /// As [`Self::open_async`], for one service.
    ///
    /// # Errors
    ///
    /// As `open`.
    pub async fn open_with_service(
        &self,
        header: &[u8],
        service: &impl KeyService,
        context: &[u8],
    ) -> Result<FileKey, Error> {
        self.open_async(header, &[Party::Service(service)], context).await
    }
}
