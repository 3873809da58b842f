//! The inputs of a batch, whether they come as separate items or as a column.

use alloc::vec::Vec;

use aead::Payload;
use arrayvec::ArrayVec;
use mrae_primitives::internal::{Job, LazyBytes, TagSlot, split_tag};

use super::{AssociatedData, Column};
use crate::base::Error;
use crate::base::algorithm::Facts;

/// The inputs for one item.
#[derive(Clone, Copy, Default)]
pub(crate) struct Request<'a> {
    pub(crate) nonce: &'a [u8],
    pub(crate) aad: &'a [u8],
    pub(crate) input: &'a [u8],
}

impl<'a> Request<'a> {
    /// Takes a nonce of `nonce_len` bytes from the front of the input, unless that is zero. Also gives
    /// the length of the plaintext, if the lengths are possible.
    #[inline(always)]
    pub(crate) fn parse(mut self, facts: &Facts, nonce_len: usize) -> Result<(Self, usize), Error> {
        if nonce_len > 0 {
            let Some(nonce) = self.input.split_off(..nonce_len) else {
                return Err(Error::Authentication);
            };
            self.nonce = nonce;
        }
        Ok((self, facts.decrypted_len(self.nonce, self.aad, self.input.len())?))
    }

    /// For lengths that have been checked.
    #[inline]
    pub(crate) fn opening_job(
        self,
        facts: &Facts,
        output: LazyBytes<'a>,
        is_authentic: &'a mut bool,
    ) -> Job<'a> {
        let (body, claimed) = split_tag(self.input, facts.tag_len, facts.tag_position);
        let tag = TagSlot::Check { claimed, is_authentic };
        Job { nonce: self.nonce, aad: self.aad, buf: output.for_input(body), tag }
    }
}

/// The inputs for all, by number.
#[derive(Clone, Copy)]
pub(crate) enum Requests<'a> {
    Listed(&'a [Request<'a>]),
    Column(&'a AssociatedData<'a>, &'a Column<'a>),
}

impl<'a> Requests<'a> {
    #[inline]
    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Listed(list) => list.len(),
            Self::Column(_, values) => values.len(),
        }
    }

    /// `None` if the value is absent.
    #[inline(always)]
    pub(crate) fn get(&self, index: usize) -> Option<Request<'a>> {
        let (aad, values) = match self {
            Self::Listed(list) => return Some(list[index]),
            Self::Column(AssociatedData::Shared(aad), values) => (*aad, values),
            Self::Column(AssociatedData::Each(aad), values) => (aad.get(index)?, values),
        };
        Some(Request { nonce: &[], aad, input: values.get(index)? })
    }
}

/// What a caller brings.
pub(crate) trait Input {
    /// Lends it to `run` as requests. If they need memory, that is taken from `spare`.
    fn lend(
        self,
        spare: &mut Spare,
        run: impl FnOnce(Requests<'_>) -> Result<(), Error>,
    ) -> Result<(), Error>;
}

impl Input for (AssociatedData<'_>, Column<'_>) {
    #[inline]
    fn lend(
        self,
        _: &mut Spare,
        run: impl FnOnce(Requests<'_>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (associated_data, values) = &self;
        if let AssociatedData::Each(aad) = associated_data {
            if aad.len() != values.len() {
                return Err(Error::ColumnLength {
                    values: values.len(),
                    associated_data: aad.len(),
                });
            }
            // Taking it as empty would quietly bind the value to nothing.
            let is_unbound =
                |&index: &usize| aad.get(index).is_none() && values.get(index).is_some();
            if let Some(index) = (0..values.len()).find(is_unbound) {
                return Err(Error::Item { index, cause: Error::AbsentAssociatedData.into() });
            }
        }
        run(Requests::Column(associated_data, values))
    }
}

impl Input for Requests<'_> {
    #[inline]
    fn lend(
        self,
        _: &mut Spare,
        run: impl FnOnce(Requests<'_>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        run(self)
    }
}

/// An allocation for requests, which is empty between calls and so borrows nothing.
#[derive(Clone, Default)]
pub(crate) struct Spare(Vec<Request<'static>>);

pub(crate) struct Items<I>(I);

impl<'a, I: Iterator<Item = Request<'a>>> Input for Items<I> {
    /// A few stay on the stack, since they would notice an allocation.
    #[inline]
    fn lend(
        mut self,
        spare: &mut Spare,
        run: impl FnOnce(Requests<'_>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut first = ArrayVec::<_, 16>::new();
        while !first.is_full() {
            let Some(request) = self.0.next() else { return run(Requests::Listed(&first)) };
            first.push(request);
        }
        let mut all: Vec<Request<'a>> = core::mem::take(&mut spare.0);
        all.extend(first.iter().copied().chain(self.0));
        let result = run(Requests::Listed(&all));
        // Collecting a `Vec` into one of the same layout keeps its allocation.
        all.clear();
        spare.0 = all.into_iter().map(|_| unreachable!("it is empty")).collect();
        result
    }
}

pub(crate) fn items<'r, 'n: 'r, 'm: 'r, 'a: 'r>(
    items: impl IntoIterator<Item = (&'n [u8], Payload<'m, 'a>)>,
) -> Items<impl Iterator<Item = Request<'r>>> {
    Items(items.into_iter().map(|(nonce, Payload { msg, aad })| Request { nonce, aad, input: msg }))
}

pub(crate) fn without_nonces<'r, 'm: 'r, 'a: 'r>(
    payloads: impl IntoIterator<Item = Payload<'m, 'a>>,
) -> Items<impl Iterator<Item = Request<'r>>> {
    Items(payloads.into_iter().map(|Payload { msg, aad }| Request { nonce: &[], aad, input: msg }))
}
