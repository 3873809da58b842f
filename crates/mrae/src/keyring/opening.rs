//! Finding the key that opens a ciphertext: the one that its prefix names, then each raw one.

use alloc::vec::Vec;
use core::fmt;

use mrae_primitives::internal::in_rounds;

use super::entry::{Entry, PREFIX_LEN, unverified_key_id};
use super::keyset::Keyset;
use super::{Error, KeyFault, Status};
use crate::base::algorithm::Facts;
use crate::batch::DecryptedBatch;
use crate::batch::requests::{Input, Request};
use crate::batch::rooms::Room;
use crate::cipher::start_of;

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
fn split<'a>(facts: &Facts, key: &Entry, request: Request<'a>) -> Option<(Request<'a>, usize)> {
    Request { input: request.input.get(key.prefix_len()..)?, ..request }
        .parse(facts, facts.nonce_len)
        .ok()
}

impl Keyset {
    /// Always inlined, as the calls of `Cipher` are and for their reason.
    #[inline(always)]
    pub(super) fn open(&self, aad: &[u8], ciphertext: &[u8]) -> Result<(Vec<u8>, &Entry), Error> {
        for key in self.by_prefix(ciphertext).into_iter().chain(self.enabled_raw()) {
            if let (Some(cipher), Some(input)) = (&key.cipher, ciphertext.get(key.prefix_len()..))
                && let Some(plaintext) = cipher.open_one(aad, input)?
            {
                return Ok((plaintext, key));
            }
        }
        Err(self.why_not_opened(ciphertext))
    }

    /// The same into the start of `output`, which needs room for the longest plaintext that a key might give.
    pub(super) fn open_into<'a>(
        &self,
        aad: &[u8],
        input: &[u8],
        output: &'a mut [u8],
    ) -> Result<&'a mut [u8], Error> {
        let candidates = || {
            self.by_prefix(input).into_iter().chain(self.enabled_raw()).filter_map(|key| {
                let cipher = key.cipher.as_ref()?;
                Some((cipher, split(cipher.facts(), key, Request { nonce: &[], aad, input })?))
            })
        };
        let output = start_of(output, candidates().map(|(_, (_, len))| len).max().unwrap_or(0))?;
        for (cipher, (request, len)) in candidates() {
            let mut is_authentic = false;
            cipher.open(&mut request.opening_job(
                cipher.facts(),
                (&mut output[..len]).into(),
                &mut is_authentic,
            ));
            if is_authentic {
                return Ok(&mut output[..len]);
            }
        }
        Err(self.why_not_opened(input))
    }

    /// It looks only at what is public: the length, the prefix, and which keys there are.
    #[cold]
    fn why_not_opened(&self, ciphertext: &[u8]) -> Error {
        let (named, has_raw) = (self.by_prefix(ciphertext), self.enabled_raw().next().is_some());
        let overhead = match named.and_then(|key| key.cipher.as_ref()) {
            Some(cipher) if !has_raw => {
                PREFIX_LEN + cipher.facts().nonce_len + cipher.facts().tag_len
            }
            _ => self.least_overhead(),
        };
        if ciphertext.len() < overhead {
            return Error::TooShort;
        }
        match (named.map(|key| key.status), unverified_key_id(ciphertext)) {
            (Some(Status::Disabled), Some(id)) => KeyFault::Disabled.of(id),
            (Some(Status::Destroyed), Some(id)) => KeyFault::Destroyed.of(id),
            // Under a raw key, what looks like an id may be the start of a nonce.
            (None, Some(id)) if !has_raw && self.by_id(id).is_none() => KeyFault::NotFound.of(id),
            _ => Error::Authentication,
        }
    }

    /// The fewest bytes that an enabled key can add to a plaintext.
    fn least_overhead(&self) -> usize {
        let prefix_len = if self.enabled_raw().next().is_some() { 0 } else { PREFIX_LEN };
        prefix_len + self.kind.facts().nonce_len + self.kind.facts().tag_len
    }

    /// Items are sorted by key, so that those of one key share registers wherever they stand.
    pub(super) fn open_all(&self, input: impl Input) -> Result<DecryptedBatch, Error> {
        let (overhead, mut output) = (self.least_overhead(), DecryptedBatch::default());
        output.fill_rooms(
            input,
            |request| request.input.len().saturating_sub(overhead),
            |rooms| {
                let mut rooms =
                    Vec::from_iter(rooms.map(|room| (self.by_prefix(room.request.input), room)));
                rooms.sort_unstable_by_key(|(key, _)| key.map(Entry::id));
                for run in rooms.chunk_by_mut(|(a, _), (b, _)| a.map(Entry::id) == b.map(Entry::id))
                {
                    if let Some(key) = run[0].0 {
                        self.try_key(key, run);
                    }
                }
                for key in self.enabled_raw() {
                    rooms.retain(|(_, room)| !room.is_open());
                    self.try_key(key, &mut rooms);
                }
            },
            |request| self.why_not_opened(request.input),
        )?;
        Ok(output)
    }

    #[inline]
    fn try_key(&self, key: &Entry, rooms: &mut [(Option<&Entry>, Room<'_>)]) {
        let Some(cipher) = &key.cipher else { return };
        let (facts, is_primary) = (cipher.facts(), key.id() == self.primary().id());
        in_rounds(
            rooms.iter_mut(),
            #[inline(always)]
            |(_, room)| {
                let (request, len) = split(facts, key, room.request)?;
                Some(room.for_key(is_primary).job(facts, request, len))
            },
            &|jobs| cipher.open_batch(jobs),
        );
    }
}
