//! The output of a batch of decryptions.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;

use mrae_primitives::internal::in_rounds;

use super::Crypt;
use super::column::value_at;
use super::requests::{Input, Request, Requests, Spare};
use super::rooms::{Rooms, Verdict};
use super::sharing::share_out;
use crate::base::Error;
use crate::base::algorithm::Facts;
use crate::memory::SecretBytes;

/// The results of decrypting a batch, in the order of its items and in one buffer.
///
/// Each item has its own verdict. One that failed leaves nothing of its plaintext here. The others
/// are wiped when the batch is dropped or filled again.
///
/// The `_into` calls fill an existing one again. Once it is large enough, they allocate nothing.
#[derive(Clone, Default)]
pub struct DecryptedBatch {
    bytes: SecretBytes,
    /// Empty, or else one more than there are items.
    offsets: Vec<i64>,
    verdicts: Vec<Verdict>,
    /// Why items failed, in their order, unless it was authentication.
    failures: Vec<(usize, Error)>,
    spare: Spare,
}

impl DecryptedBatch {
    /// The number of items.
    #[must_use]
    pub fn len(&self) -> usize {
        self.verdicts.len()
    }

    /// Whether there are none.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.verdicts.is_empty()
    }

    /// What the single call would have given for item `index`, or [`Error::Absent`].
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

    /// As [`Self::iter`], with `None` where the value of a [`Column`](super::Column) was absent.
    pub fn values(
        &self,
    ) -> impl ExactSizeIterator<Item = Result<Option<&[u8]>, Error>> + DoubleEndedIterator + Clone
    {
        (0..self.len())
            .map(|index| (!self.verdicts[index].is_absent).then(|| self.item(index)).transpose())
    }

    /// All plaintexts, one after another with nothing between. An absent value has no bytes.
    ///
    /// # Errors
    ///
    /// [`Error::Item`] if any failed, so that it cannot pass for an empty value.
    pub fn as_bytes(&self) -> Result<&[u8], Error> {
        match self.verdicts.iter().position(Verdict::has_failed) {
            Some(index) => Err(Error::Item { index, cause: Box::new(self.error(index)) }),
            None => Ok(&self.bytes),
        }
    }

    /// Where each item starts in those bytes, and then where the last ends, as Arrow has it.
    #[inline]
    #[must_use]
    pub fn offsets(&self) -> &[i64] {
        if self.offsets.is_empty() { &[0] } else { &self.offsets }
    }

    #[inline]
    fn item(&self, index: usize) -> Result<&[u8], Error> {
        if !self.verdicts[index].is_authentic {
            return Err(self.error(index));
        }
        Ok(value_at(&self.bytes, &self.offsets, index))
    }

    /// For an item that opened.
    #[cfg(feature = "keyring")]
    pub(crate) fn is_under_primary(&self, index: usize) -> bool {
        self.verdicts[index].is_under_primary
    }

    fn error(&self, index: usize) -> Error {
        if self.verdicts[index].is_absent {
            return Error::Absent;
        }
        let found = self.failures.binary_search_by_key(&index, |(index, _)| *index);
        found.map_or(Error::Authentication, |position| self.failures[position].1.clone())
    }

    pub(crate) fn clear(&mut self) {
        self.bytes.truncate(0);
        self.offsets.clear();
        self.verdicts.clear();
    }

    /// Replaces the content, for one key. Each input has `nonce_len` bytes of its nonce in front.
    #[inline]
    pub(crate) fn fill(
        &mut self,
        facts: &Facts,
        crypt: Crypt<'_>,
        nonce_len: usize,
        input: impl Input,
    ) -> Result<(), Error> {
        // A copy, which the compiler knows that no store changes.
        let facts = &{ *facts };
        self.fill_rooms(
            input,
            |request| request.parse(facts, nonce_len).map_or(0, |(_, len)| len),
            |rooms| {
                in_rounds(
                    rooms,
                    #[inline(always)]
                    |room| {
                        let (request, len) = room.request.parse(facts, nonce_len).ok()?;
                        Some(room.job(facts, request, len))
                    },
                    &|jobs| crypt(jobs),
                );
            },
            |request| request.parse(facts, nonce_len).err().unwrap_or(Error::Authentication),
        )
    }

    /// Replaces the content. Each item gets a room of `room_len` bytes, which `open` may fill.
    /// If it does not, `cause` tells why.
    #[inline]
    pub(crate) fn fill_rooms(
        &mut self,
        input: impl Input,
        room_len: impl Fn(Request<'_>) -> usize,
        open: impl Fn(Rooms<'_>) + Sync,
        cause: impl Fn(Request<'_>) -> Error,
    ) -> Result<(), Error> {
        let mut spare = core::mem::take(&mut self.spare);
        let result = input.lend(&mut spare, |requests| {
            self.lay_out(&requests, room_len)?;
            let (requests, offsets) = (&requests, &self.offsets[..]);
            let offset = |index: usize| offsets[index] as usize;
            share_out(self.bytes.bytes_mut().into(), &mut self.verdicts, offset, |share| {
                open(Rooms { requests, offsets, share })
            });
            // Usually all opened and filled their rooms, which one quick pass shows.
            if self
                .verdicts
                .iter()
                .fold(0, |odd, verdict| odd | u8::from(!verdict.is_authentic) | verdict.slack)
                > 0
            {
                self.note_unopened(requests, &cause);
                self.close_gaps();
            }
            Ok(())
        });
        self.spare = spare;
        result.inspect_err(|_| self.clear())
    }

    #[inline]
    fn lay_out(
        &mut self,
        requests: &Requests<'_>,
        room_len: impl Fn(Request<'_>) -> usize,
    ) -> Result<(), Error> {
        let mut end = 0usize;
        self.failures.clear();
        self.offsets.resize(requests.len() + 1, 0);
        for (index, offset) in self.offsets[1..].iter_mut().enumerate() {
            end = end.saturating_add(requests.get(index).map_or(0, &room_len));
            *offset = end as i64;
        }
        self.verdicts.clear();
        self.verdicts.resize(requests.len(), Verdict::default());
        self.bytes.reuse(end)
    }

    fn note_unopened(&mut self, requests: &Requests<'_>, cause: &dyn Fn(Request<'_>) -> Error) {
        for (index, verdict) in
            self.verdicts.iter_mut().enumerate().filter(|(_, verdict)| !verdict.is_authentic)
        {
            match requests.get(index).map(cause) {
                None => verdict.is_absent = true,
                Some(Error::Authentication) => {}
                Some(error) => self.failures.push((index, error)),
            }
        }
    }

    /// Takes out the rooms of failed items, and what a plaintext left unused.
    fn close_gaps(&mut self) {
        let has_gap = |verdict: &Verdict| verdict.has_failed() || verdict.slack > 0;
        let Some(first) = self.verdicts.iter().position(has_gap) else { return };
        let mut start = self.offsets[first] as usize;
        let mut end = start;
        for (verdict, offset) in self.verdicts.iter().zip(&mut self.offsets[1..]).skip(first) {
            if verdict.is_authentic {
                let plaintext = start..*offset as usize - usize::from(verdict.slack);
                self.bytes.bytes_mut().copy_within(plaintext.clone(), end);
                end += plaintext.len();
            }
            (start, *offset) = (*offset as usize, end as i64);
        }
        self.bytes.truncate(end);
    }
}

impl fmt::Debug for DecryptedBatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DecryptedBatch").field("len", &self.len()).finish_non_exhaustive()
    }
}

impl zeroize::ZeroizeOnDrop for DecryptedBatch {}
