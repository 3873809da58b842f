//! The output of a batch of decryptions.

use alloc::vec::Vec;
use core::fmt;
use core::ops::Range;

use mrae_primitives::internal::{Job, TagSlot, in_rounds, split_tag};

use super::{Kernel, Request, Spare, make_room};
use crate::algorithm::Facts;
use crate::buffers::apart;
use crate::{Error, SecretBytes};

/// The results of decrypting a batch, in the order of its items and in one buffer.
///
/// Each item has its own verdict. One that failed leaves nothing of its plaintext here. The
/// others are wiped when the batch is dropped or filled again.
///
/// The `_into` calls fill an existing one again. Once it is large enough, they allocate nothing.
#[derive(Clone, Default)]
pub struct DecryptedBatch {
    bytes: SecretBytes,
    slots: Vec<Slot>,
    /// The errors other than that of authentication, in the order of their items.
    malformed: Vec<(usize, Error)>,
    spare: Spare,
}

/// Where an item's plaintext is, if it is authentic.
#[derive(Clone)]
pub(crate) struct Slot {
    pub(crate) range: Range<usize>,
    /// Whether its lengths allow it to be tried.
    fits: bool,
    pub(crate) is_authentic: bool,
}

impl DecryptedBatch {
    /// The number of items.
    #[must_use]
    pub fn len(&self) -> usize {
        self.slots.len()
    }

    /// Whether there are none.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    /// What the single call would have given for item `index`.
    #[must_use]
    pub fn get(&self, index: usize) -> Option<Result<&[u8], Error>> {
        (index < self.len()).then(|| self.item(index))
    }

    /// The same for each item in turn.
    pub fn iter(
        &self,
    ) -> impl ExactSizeIterator<Item = Result<&[u8], Error>> + DoubleEndedIterator + Clone {
        (0..self.len()).map(|index| self.item(index))
    }

    #[inline]
    fn item(&self, index: usize) -> Result<&[u8], Error> {
        let Slot { range, is_authentic, .. } = &self.slots[index];
        if *is_authentic {
            return Ok(&self.bytes[range.clone()]);
        }
        let found = self.malformed.binary_search_by_key(&index, |(index, _)| *index);
        Err(found.map_or(Error::Authentication, |position| self.malformed[position].1.clone()))
    }

    pub(crate) fn clear(&mut self) {
        self.bytes.reuse(0);
        self.slots.clear();
    }

    /// Replaces the content.
    #[inline]
    pub(crate) fn fill<'a>(
        &mut self,
        facts: &Facts,
        kernel: Kernel<'_>,
        requests: impl Iterator<Item = Request<'a>>,
    ) {
        let mut spare = core::mem::take(&mut self.spare);
        spare.with_all(requests, |requests| self.decrypt(facts, kernel, requests));
        self.spare = spare;
    }

    fn decrypt(&mut self, facts: &Facts, kernel: Kernel<'_>, requests: &[Request<'_>]) {
        let (mut end, malformed) = (0usize, &mut self.malformed);
        malformed.clear();
        make_room(&mut self.slots, requests.len());
        self.slots.extend(requests.iter().enumerate().map(move |(index, request)| {
            let (start, len) =
                (end, facts.decrypted_len(request.nonce, request.aad, request.input.len()));
            let fits = len.is_ok();
            match len {
                Ok(len) => end = end.saturating_add(len),
                Err(Error::Authentication) => {}
                Err(error) => malformed.push((index, error)),
            }
            Slot { range: start..end, fits, is_authentic: false }
        }));
        self.bytes.reuse(self.slots.last().map_or(0, |slot| slot.range.end));

        let mut rest = self.bytes.bytes_mut();
        let items = requests.iter().zip(&mut self.slots).filter(|(_, slot)| slot.fits);
        let jobs = items.map(move |(request, slot)| {
            let output = rest.split_off_mut(..slot.range.len()).expect("room for each item");
            request.opening_job(facts, output, &mut slot.is_authentic)
        });
        in_rounds(jobs, &|jobs| kernel(jobs));
    }
}

/// For a keyring, which may try several keys on an item.
#[cfg(feature = "keyring")]
impl DecryptedBatch {
    /// Items that have failed so far, each with room for so many bytes.
    pub(crate) fn with_rooms(lens: impl Iterator<Item = usize>) -> Self {
        let mut end = 0usize;
        let slots = Vec::from_iter(lens.map(|len| {
            let start = end;
            end = end.saturating_add(len);
            Slot { range: start..end, fits: true, is_authentic: false }
        }));
        Self { bytes: SecretBytes::zeros(end), slots, ..Self::default() }
    }

    pub(crate) fn rooms(&mut self) -> impl Iterator<Item = (&mut [u8], &mut Slot)> {
        let mut rest = self.bytes.bytes_mut();
        self.slots.iter_mut().map(move |slot| {
            (rest.split_off_mut(..slot.range.len()).expect("room for each item"), slot)
        })
    }
}

impl<'a> Request<'a> {
    /// For lengths that have been checked.
    #[inline]
    pub(crate) fn opening_job(
        self,
        facts: &Facts,
        output: &'a mut [u8],
        is_authentic: &'a mut bool,
    ) -> Job<'a> {
        let (body, claimed) = split_tag(self.input, facts.tag_len, facts.tag_position);
        let tag = TagSlot::Check { claimed, is_authentic };
        Job { nonce: self.nonce, aad: self.aad, buf: apart(body, output), tag }
    }
}

impl fmt::Debug for DecryptedBatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DecryptedBatch").field("len", &self.len()).finish_non_exhaustive()
    }
}

impl zeroize::ZeroizeOnDrop for DecryptedBatch {}
