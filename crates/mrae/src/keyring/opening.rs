//! Finding the key that opens a ciphertext: the one that its prefix names, then each raw one.

use alloc::vec::Vec;
use core::fmt;

use aead::Payload;
use mrae_primitives::internal::in_rounds;

use super::Error;
use super::key::Key;
use super::keyset::Keyset;
use crate::algorithm::Facts;
use crate::batch::{Request, Slot};
use crate::buffers::zeros;
use crate::{DecryptedBatch, SecretBytes};

/// A plaintext, and the key that opened it.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Opened {
    /// The plaintext.
    pub plaintext: Vec<u8>,
    /// The id of the key.
    pub key_id: u32,
    /// Whether that is the primary. If not, the value still has to be encrypted again.
    pub is_primary: bool,
}

impl fmt::Debug for Opened {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Opened")
            .field("key_id", &self.key_id)
            .field("is_primary", &self.is_primary)
            .finish_non_exhaustive()
    }
}

/// The parts of a ciphertext under `key`, and the length of its plaintext, if its lengths are possible.
#[inline]
fn split<'a>(
    facts: &Facts,
    key: &Key,
    aad: &'a [u8],
    ciphertext: &'a [u8],
) -> Option<(Request<'a>, usize)> {
    let (nonce, input) = ciphertext.get(key.prefix_len()..)?.split_at_checked(facts.nonce_len)?;
    Some((Request { nonce, aad, input }, facts.decrypted_len(nonce, aad, input.len()).ok()?))
}

/// An item of a batch that has not opened yet.
struct Pending<'a> {
    aad: &'a [u8],
    ciphertext: &'a [u8],
    /// Enough for its plaintext under any key.
    room: &'a mut [u8],
    slot: &'a mut Slot,
}

impl Keyset {
    /// Always inlined, as the calls of `Cipher` are and for their reason.
    #[inline(always)]
    pub(super) fn open(&self, aad: &[u8], ciphertext: &[u8]) -> Result<(Vec<u8>, &Key), Error> {
        let facts = self.kind.facts();
        for key in self.by_prefix(ciphertext).into_iter().chain(self.enabled_raw()) {
            if let (Some(cipher), Some((request, len))) =
                (&key.cipher, split(facts, key, aad, ciphertext))
            {
                let (mut plaintext, mut is_authentic) = (zeros(len), false);
                cipher.open(&mut request.opening_job(facts, &mut plaintext, &mut is_authentic));
                if is_authentic {
                    return Ok((plaintext, key));
                }
            }
        }
        Err(Error::Authentication)
    }

    pub(super) fn open_detailed(&self, aad: &[u8], ciphertext: &[u8]) -> Result<Opened, Error> {
        let (plaintext, key) = self.open(aad, ciphertext)?;
        Ok(Opened { plaintext, key_id: key.id(), is_primary: key.id() == self.primary().id() })
    }

    pub(super) fn reencrypt(
        &self,
        aad: &[u8],
        ciphertext: &[u8],
        encrypt: impl FnOnce(&[u8]) -> Result<Vec<u8>, Error>,
    ) -> Result<Option<Vec<u8>>, Error> {
        let Opened { plaintext, is_primary, .. } = self.open_detailed(aad, ciphertext)?;
        // The caller never sees it, and so could not wipe it.
        let plaintext = SecretBytes::from_vec(plaintext);
        (!is_primary).then(|| encrypt(&plaintext)).transpose()
    }

    /// Items are sorted by key, so that those of one key share registers wherever they stand.
    #[inline]
    pub(super) fn open_batch(&self, items: &[Payload<'_, '_>]) -> DecryptedBatch {
        let facts = self.kind.facts();
        let room_len =
            |item: &Payload<'_, '_>| item.msg.len().saturating_sub(facts.nonce_len + facts.tag_len);
        let mut output = DecryptedBatch::with_rooms(items.iter().map(room_len));
        let rooms = items.iter().zip(output.rooms());
        let mut pending = Vec::from_iter(rooms.map(|(item, (room, slot))| {
            (self.by_prefix(item.msg), Pending { aad: item.aad, ciphertext: item.msg, room, slot })
        }));
        pending.sort_unstable_by_key(|(key, _)| key.map(Key::id));
        for run in pending.chunk_by_mut(|(a, _), (b, _)| a.map(Key::id) == b.map(Key::id)) {
            if let Some(key) = run[0].0 {
                try_key(facts, key, run.iter_mut().map(|(_, item)| item));
            }
        }
        for key in self.enabled_raw() {
            pending.retain(|(_, item)| !item.slot.is_authentic);
            try_key(facts, key, pending.iter_mut().map(|(_, item)| item));
        }
        output
    }
}

#[inline]
fn try_key<'p, 'a: 'p>(facts: &Facts, key: &Key, items: impl Iterator<Item = &'p mut Pending<'a>>) {
    let Some(cipher) = &key.cipher else { return };
    let jobs = items.filter_map(|Pending { aad, ciphertext, room, slot }| {
        let (request, len) = split(facts, key, aad, ciphertext)?;
        slot.range.end = slot.range.start + len;
        Some(request.opening_job(facts, &mut room[..len], &mut slot.is_authentic))
    });
    in_rounds(jobs, &|jobs| cipher.open_batch(jobs));
}
