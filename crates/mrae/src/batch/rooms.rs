//! The items of a batch while they are being opened.

use mrae_primitives::internal::Job;

use super::requests::{Request, Requests};
use super::sharing::Share;
use crate::base::algorithm::Facts;

#[derive(Clone, Copy, Default)]
pub(super) struct Verdict {
    pub(super) is_authentic: bool,
    pub(super) is_absent: bool,
    /// Whether a keyring's primary key opened it.
    #[cfg(feature = "keyring")]
    pub(super) is_under_primary: bool,
    /// How many bytes at the end of its room the plaintext leaves unused.
    pub(super) slack: u8,
}

impl Verdict {
    pub(super) fn has_failed(&self) -> bool {
        !self.is_authentic && !self.is_absent
    }
}

/// An item that is still to be opened, with room for its plaintext.
pub(crate) struct Room<'a> {
    pub(crate) request: Request<'a>,
    output: &'a mut [u8],
    verdict: &'a mut Verdict,
}

impl<'a> Room<'a> {
    #[cfg(feature = "keyring")]
    pub(crate) fn is_open(&self) -> bool {
        self.verdict.is_authentic
    }

    /// The same, for a try with one of a keyring's keys.
    #[cfg(feature = "keyring")]
    pub(crate) fn for_key(&mut self, is_primary: bool) -> Room<'_> {
        self.verdict.is_under_primary = is_primary;
        Room { request: self.request, output: self.output, verdict: self.verdict }
    }

    /// The job that opens `request` here, which has `len` bytes of plaintext.
    #[inline]
    pub(crate) fn job(self, facts: &Facts, request: Request<'a>, len: usize) -> Job<'a> {
        self.verdict.slack = (self.output.len() - len) as u8;
        let output = &mut self.output[..len];
        request.opening_job(facts, output.into(), &mut self.verdict.is_authentic)
    }
}

/// The rooms of neighbouring items.
pub(crate) struct Rooms<'a> {
    pub(super) requests: &'a Requests<'a>,
    pub(super) offsets: &'a [i64],
    pub(super) share: Share<'a, Verdict>,
}

impl<'a> Iterator for Rooms<'a> {
    type Item = Room<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Room<'a>> {
        let (verdict, index) = (self.share.states.split_off_first_mut()?, self.share.first);
        let len = (self.offsets[index + 1] - self.offsets[index]) as usize;
        self.share.first += 1;
        Some(Room {
            // An empty input is too short for every key, so it is never tried.
            request: self.requests.get(index).unwrap_or_default(),
            output: self.share.output.take(len).into_slice(),
            verdict,
        })
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.share.states.len(), Some(self.share.states.len()))
    }
}
