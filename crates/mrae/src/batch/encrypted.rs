//! The output of a batch of encryptions.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;
use core::ops::Range;
use core::slice::Chunks;

use mrae_primitives::internal::{Job, LazyBytes, TagSlot, in_rounds};

use super::column::value_at;
use super::requests::{Input, Request, Requests, Spare};
use super::sharing::{Share, share_out};
use super::{Column, Crypt};
use crate::base::Error;
use crate::base::algorithm::Facts;
use crate::memory::buffers::{refill, with_tag};

/// The results of encrypting a batch, in the order of its items and in one buffer.
///
/// The `_into` calls fill an existing one again. Once it is large enough, those of `Cipher` allocate
/// nothing.
#[derive(Clone, Default)]
pub struct EncryptedBatch {
    bytes: Vec<u8>,
    /// Empty, or else one more than there are items.
    offsets: Vec<i64>,
    /// Those that were drawn, one for each value that is present.
    nonces: Vec<u8>,
    spare: Spare,
}

/// Fills a slice with the nonces of all items.
pub(crate) type Draw<'a> = &'a mut dyn FnMut(&mut [u8]) -> Result<(), Error>;

/// What goes in front of each item: a prefix, and then a nonce if those are drawn.
#[derive(Default)]
pub(crate) struct Front<'p, 'a> {
    pub(crate) prefix: &'p [u8],
    pub(crate) draw: Option<Draw<'a>>,
}

impl EncryptedBatch {
    /// The number of items.
    #[must_use]
    pub fn len(&self) -> usize {
        self.offsets().len() - 1
    }

    /// Whether there are none.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// What the single call would have given for item `index`. It is empty if the value was absent.
    #[must_use]
    pub fn get(&self, index: usize) -> Option<&[u8]> {
        (index < self.len()).then(|| value_at(&self.bytes, &self.offsets, index))
    }

    /// The same for each item in turn.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[u8]> + DoubleEndedIterator + Clone {
        (0..self.len()).map(|index| value_at(&self.bytes, &self.offsets, index))
    }

    /// As [`Self::iter`], with `None` where the value of a [`Column`] was absent.
    pub fn values(
        &self,
    ) -> impl ExactSizeIterator<Item = Option<&[u8]>> + DoubleEndedIterator + Clone {
        self.iter().map(|item| (!item.is_empty()).then_some(item))
    }

    /// All items, one after another with nothing between.
    #[must_use]
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Where each item starts in those bytes, and then where the last ends, as Arrow has it.
    #[inline]
    #[must_use]
    pub fn offsets(&self) -> &[i64] {
        if self.offsets.is_empty() { &[0] } else { &self.offsets }
    }

    /// The bytes and the offsets together, as the calls on columns take them.
    #[inline]
    #[must_use]
    pub fn as_column(&self) -> Column<'_> {
        Column::of_ciphertexts(&self.bytes, self.offsets())
    }

    /// Replaces the content.
    #[inline]
    pub(crate) fn fill(
        &mut self,
        facts: &Facts,
        crypt: Crypt<'_>,
        front: Front<'_, '_>,
        input: impl Input,
    ) -> Result<(), Error> {
        let mut spare = core::mem::take(&mut self.spare);
        let result =
            input.lend(&mut spare, |requests| self.encrypt(facts, crypt, front, &requests));
        self.spare = spare;
        // The previous batch could be stored against the rows of this one.
        result.inspect_err(|_| {
            self.bytes.clear();
            self.offsets.clear();
        })
    }

    fn encrypt(
        &mut self,
        facts: &Facts,
        crypt: Crypt<'_>,
        Front { prefix, draw }: Front<'_, '_>,
        requests: &Requests<'_>,
    ) -> Result<(), Error> {
        let drawn_len = if draw.is_some() { facts.random_nonce_len()? } else { 0 };
        let mut end = 0usize;
        self.offsets.resize(requests.len() + 1, 0);
        let mut present = requests.len();
        for (index, offset) in self.offsets[1..].iter_mut().enumerate() {
            let Some(Request { nonce, aad, input }) = requests.get(index) else {
                (*offset, present) = (end as i64, present - 1);
                continue;
            };
            let len = match drawn_len {
                0 => facts.encrypted_len(nonce, aad, input),
                _ => facts.sealed_len(aad, input),
            };
            let len = len.map_err(|cause| Error::Item { index, cause: Box::new(cause) })?;
            end = end.saturating_add(prefix.len() + len);
            *offset = end as i64;
        }
        self.nonces.resize(present * drawn_len, 0);
        if let Some(draw) = draw {
            draw(&mut self.nonces)?;
        }

        let Self { bytes, offsets, nonces, .. } = self;
        let encrypt = |Share { first, output, states }: Share<'_, ()>| {
            let present_before = match present == requests.len() {
                true => first,
                false => offsets[..=first].windows(2).filter(|ends| ends[0] < ends[1]).count(),
            };
            let nonces = nonces[present_before * drawn_len..].chunks(drawn_len.max(1));
            let (items, count) = (Items { facts, prefix, requests, crypt }, states.len());
            if output.len() / LEAST_LAZY_LEN < count {
                items.encrypt(first..first + count, nonces, output.into_slice().into());
            } else {
                items.encrypt(first..first + count, nonces, output);
            }
        };
        refill(bytes, end, |output| {
            let offset = |index: usize| offsets[index] as usize;
            share_out(output, &mut alloc::vec![(); requests.len()], offset, encrypt);
            Ok(())
        })
    }
}

/// For shorter items, zeroing all at once costs less than keeping track of each.
const LEAST_LAZY_LEN: usize = 128;

struct Items<'a> {
    facts: &'a Facts,
    prefix: &'a [u8],
    requests: &'a Requests<'a>,
    crypt: Crypt<'a>,
}

impl<'a> Items<'a> {
    /// Always inlined, so that the copy for an output of zeros keeps track of nothing.
    #[inline(always)]
    fn encrypt(
        &self,
        indexes: Range<usize>,
        mut nonces: Chunks<'a, u8>,
        mut output: LazyBytes<'a>,
    ) {
        let &Self { facts: &Facts { tag_len, tag_position, .. }, prefix, requests, crypt } = self;
        let requests = *requests;
        in_rounds(
            indexes,
            #[inline(always)]
            move |index| {
                let Request { mut nonce, aad, input } = requests.get(index)?;
                if !prefix.is_empty() {
                    output.put(prefix);
                }
                if let Some(drawn) = nonces.next() {
                    output.put(drawn);
                    nonce = drawn;
                }
                let (body, tag) =
                    with_tag(output.take(input.len() + tag_len), tag_len, tag_position);
                Some(Job { nonce, aad, buf: body.for_input(input), tag: TagSlot::Write(tag) })
            },
            &|jobs| crypt(jobs),
        );
    }
}

impl fmt::Debug for EncryptedBatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("EncryptedBatch").field("len", &self.len()).finish_non_exhaustive()
    }
}
