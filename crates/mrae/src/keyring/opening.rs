//! Finding the key that opens a ciphertext: the one that its prefix names, then each raw one.

use alloc::vec::Vec;
use core::fmt;

use mrae_primitives::internal::in_rounds;

use super::Error;
use super::key::{Key, PREFIX_LEN};
use super::keyset::Keyset;
use crate::algorithm::Facts;
use crate::batch::{Input, Request, Room};
use crate::buffers::unwritten;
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
fn split<'a>(facts: &Facts, key: &Key, request: Request<'a>) -> Option<(Request<'a>, usize)> {
    Request { input: request.input.get(key.prefix_len()..)?, ..request }
        .parse(facts, facts.nonce_len)
        .ok()
}

impl Keyset {
    /// Always inlined, as the calls of `Cipher` are and for their reason.
    #[inline(always)]
    pub(super) fn open(&self, aad: &[u8], ciphertext: &[u8]) -> Result<(Vec<u8>, &Key), Error> {
        let facts = self.kind.facts();
        for key in self.by_prefix(ciphertext).into_iter().chain(self.enabled_raw()) {
            if let (Some(cipher), Some((request, len))) =
                (&key.cipher, split(facts, key, Request { nonce: &[], aad, input: ciphertext }))
            {
                let (mut plaintext, mut is_authentic) = (unwritten(len), false);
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
    pub(super) fn open_all(&self, input: impl Input) -> Result<DecryptedBatch, Error> {
        let (facts, mut output) = (self.kind.facts(), DecryptedBatch::default());
        // Under a raw key, the same bytes hold a longer plaintext.
        let least_prefix = if self.enabled_raw().next().is_some() { 0 } else { PREFIX_LEN };
        let overhead = least_prefix + facts.nonce_len + facts.tag_len;
        output.fill_rooms(
            input,
            |request| Ok(request.input.len().saturating_sub(overhead)),
            |rooms| {
                let mut rooms =
                    Vec::from_iter(rooms.map(|room| (self.by_prefix(room.request.input), room)));
                rooms.sort_unstable_by_key(|(key, _)| key.map(Key::id));
                for run in rooms.chunk_by_mut(|(a, _), (b, _)| a.map(Key::id) == b.map(Key::id)) {
                    if let Some(key) = run[0].0 {
                        try_key(facts, key, run);
                    }
                }
                for key in self.enabled_raw() {
                    rooms.retain(|(_, room)| !room.is_open());
                    try_key(facts, key, &mut rooms);
                }
            },
        )?;
        Ok(output)
    }
}

#[inline]
fn try_key(facts: &Facts, key: &Key, rooms: &mut [(Option<&Key>, Room<'_>)]) {
    let Some(cipher) = &key.cipher else { return };
    in_rounds(
        rooms.iter_mut(),
        #[inline(always)]
        |(_, room)| {
            let (request, len) = split(facts, key, room.request)?;
            Some(room.reborrow().job(facts, request, len))
        },
        &|jobs| cipher.open_batch(jobs),
    );
}
