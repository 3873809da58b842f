//! MRO: a parallel MAC, then a parallel keystream from its tag.

use mrae_primitives::internal::{Buf, Secret, cached_pieces, equal, release_or_restore};

use crate::key::Keyed;
use crate::lfsr::Lfsr;
use crate::mask::{BETA, BETA_TWICE, GAMMA, Maps};
use crate::passes::{Forward, Passes};
use crate::words::{lengths, truncate, xor, xor_padded};
use crate::{Nonce, Tag};

/// The MAC, which MROS shares.
impl<P: Passes<Lfsr = L>, L: Lfsr<Block = [u8; B]>, const B: usize> Keyed<P> {
    /// Adds the pieces of `data` to the MAC's sum.
    pub(crate) fn add(&self, mask: &mut [u8; B], data: &[u8], sum: &mut [u8; B]) {
        let (whole, short) = data.as_chunks();
        let mut last = Secret([0; B]);
        xor_padded(&mut *last, short, 1);
        self.passes.sum(mask, whole, (!short.is_empty()).then_some(&last), sum);
    }

    /// The tag, where `message` adds the `len` bytes of the plaintext to the sum.
    #[inline(always)]
    pub(crate) fn offset_mac(
        &self,
        base: &Secret<[u8; B]>,
        aad: &[u8],
        len: usize,
        message: impl FnOnce(&mut [u8; B], &mut [u8; B]),
    ) -> Tag {
        let mut sum = Secret([0; B]);
        let mut mask = L::stepped::<BETA>(base);
        let tag_mask = L::stepped::<BETA_TWICE>(base);
        if !aad.is_empty() {
            self.add(&mut base.clone(), aad, &mut sum);
        }
        message(&mut mask, &mut sum);
        xor(&mut sum[B - 16..], &lengths(aad.len(), len));
        self.passes.masked::<Forward>(&tag_mask, &mut sum);
        truncate(&*sum)
    }
}

#[derive(Clone)]
pub(crate) struct Mode<P>(pub(crate) Keyed<P>);

impl<P: Passes<Lfsr = L>, L: Lfsr<Block = [u8; B]>, const B: usize> Mode<P> {
    pub(crate) fn encrypt_body(&self, nonce: &Nonce, aad: &[u8], buf: Buf<'_>) -> Tag {
        let (key, mut base) = (&self.0, Secret([0; B]));
        key.offset_mask(nonce, &mut base);
        let stream_mask = L::stepped::<GAMMA>(&base);
        let tag =
            key.offset_mac(&base, aad, buf.len(), |mask, sum| key.add(mask, buf.get_in(), sum));
        key.passes.offset_stream(&stream_mask, &tag, 0, buf);
        tag
    }

    pub(crate) fn decrypt_body(
        &self,
        nonce: &Nonce,
        aad: &[u8],
        mut buf: Buf<'_>,
        tag: &Tag,
    ) -> aead::Result<()> {
        let (key, mut base) = (&self.0, Secret([0; B]));
        key.offset_mask(nonce, &mut base);
        let stream_mask = L::stepped::<GAMMA>(&base);
        let expected = key.offset_mac(&base, aad, buf.len(), |mask, sum| {
            for (offset, mut piece) in cached_pieces(buf.reborrow(), B) {
                key.passes.offset_stream(&stream_mask, tag, (offset / B) as u64, piece.reborrow());
                key.add(mask, piece.get_out(), sum);
            }
        });
        release_or_restore(equal(&expected, tag), buf, |buf| {
            key.passes.offset_stream(&stream_mask, tag, 0, buf)
        })
    }
}
