//! The output of a batch of encryptions.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;

use mrae_primitives::internal::{Job, TagSlot, in_rounds, split_tag_mut};

use super::{Kernel, Request, Spare, make_room, set_len};
use crate::Error;
use crate::algorithm::{Facts, PaddedNonce};
use crate::buffers::apart;

/// The results of encrypting a batch, in the order of its items and in one buffer.
///
/// The `_into` calls fill an existing one again. Once it is large enough, those of `Cipher` allocate
/// nothing.
#[derive(Clone, Default)]
pub struct EncryptedBatch {
    items: Items,
    spare: Spare,
}

#[derive(Clone, Default)]
struct Items {
    bytes: Vec<u8>,
    /// Where each item ends in `bytes`.
    ends: Vec<usize>,
}

/// Fills a slice with the nonces of all items.
pub(crate) type Draw<'a> = &'a mut dyn FnMut(&mut [u8]) -> Result<(), Error>;

impl EncryptedBatch {
    /// The number of items.
    #[must_use]
    pub fn len(&self) -> usize {
        self.items.ends.len()
    }

    /// Whether there are none.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.items.ends.is_empty()
    }

    /// What the single call would have given for item `index`.
    #[must_use]
    pub fn get(&self, index: usize) -> Option<&[u8]> {
        (index < self.len()).then(|| self.item(index))
    }

    /// The same for each item in turn.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[u8]> + DoubleEndedIterator + Clone {
        (0..self.len()).map(|index| self.item(index))
    }

    /// All items, one after another with nothing between.
    #[must_use]
    pub fn as_bytes(&self) -> &[u8] {
        &self.items.bytes
    }

    #[inline]
    fn item(&self, index: usize) -> &[u8] {
        &self.items.bytes[index.checked_sub(1).map_or(0, |before| self.items.ends[before])
            ..self.items.ends[index]]
    }

    /// Replaces the content. Each item gets `prefix` in front, and then a nonce if there is a `draw`.
    #[inline]
    pub(crate) fn fill<'a>(
        &mut self,
        facts: &Facts,
        kernel: Kernel<'_>,
        prefix: &[u8],
        draw: Option<Draw<'_>>,
        requests: impl Iterator<Item = Request<'a>>,
    ) -> Result<(), Error> {
        let Self { items, spare } = self;
        let result = spare
            .with_all(requests, |requests| items.encrypt(facts, kernel, prefix, draw, requests));
        if result.is_err() {
            // The previous batch could be stored against the rows of this one.
            items.bytes.clear();
            items.ends.clear();
        }
        result
    }
}

impl Items {
    fn encrypt(
        &mut self,
        facts: &Facts,
        kernel: Kernel<'_>,
        prefix: &[u8],
        draw: Option<Draw<'_>>,
        requests: &[Request<'_>],
    ) -> Result<(), Error> {
        let drawn_len = if draw.is_some() { facts.random_nonce_len()? } else { 0 };
        let mut total = 0usize;
        for (index, &Request { nonce, aad, input }) in requests.iter().enumerate() {
            let len = match drawn_len {
                0 => facts.encrypted_len(nonce, aad, input),
                _ => facts.sealed_len(aad, input),
            };
            let len = len.map_err(|cause| Error::Item { index, cause: Box::new(cause) })?;
            total = total.saturating_add(prefix.len() + len);
        }

        set_len(&mut self.bytes, total);
        let front_len = prefix.len() + drawn_len;
        let (overhead, mut end) = (front_len + facts.tag_len, 0);
        make_room(&mut self.ends, requests.len());
        self.ends.extend(requests.iter().map(|request| {
            end += overhead + request.input.len();
            end
        }));
        if front_len > 0 {
            self.write_fronts(prefix, drawn_len, draw)?;
        }

        let (mut rest, &Facts { tag_len, tag_position, .. }) = (&mut self.bytes[..], facts);
        let jobs = requests.iter().map(move |&Request { nonce, aad, input }| {
            let item = rest.split_off_mut(..overhead + input.len()).expect("room for each item");
            let (front, output) = item.split_at_mut(front_len);
            let nonce = if drawn_len > 0 { &front[front_len - drawn_len..] } else { nonce };
            let (body, tag) = split_tag_mut(output, tag_len, tag_position);
            Job { nonce, aad, buf: apart(input, body), tag: TagSlot::Write(tag) }
        });
        in_rounds(jobs, &|jobs| kernel(jobs));
        Ok(())
    }

    /// The nonces are drawn into the start of the buffer, and move to their items from the last to
    /// the first. No item starts before its own nonce, so none is overwritten before it has moved.
    fn write_fronts(
        &mut self,
        prefix: &[u8],
        nonce_len: usize,
        draw: Option<Draw<'_>>,
    ) -> Result<(), Error> {
        let count = self.ends.len();
        if let Some(draw) = draw {
            draw(&mut self.bytes[..count * nonce_len])?;
        }
        for index in (0..count).rev() {
            let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
            // A copy of fixed size is quicker. What follows the nonce is overwritten later.
            let nonce: PaddedNonce =
                *self.bytes[index * nonce_len..].first_chunk().expect("an item");
            let (front, rest) = self.bytes[start..].split_at_mut(prefix.len());
            *rest.first_chunk_mut().expect("room for a tag") = nonce;
            if !prefix.is_empty() {
                front.copy_from_slice(prefix);
            }
        }
        Ok(())
    }
}

impl fmt::Debug for EncryptedBatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("EncryptedBatch").field("len", &self.len()).finish_non_exhaustive()
    }
}
