//! MRO: a parallel MAC, then a parallel keystream from its tag.

use mrae_primitives::internal::{Buf, Permutes, cached_pieces, equal, release_or_restore};

use crate::key::Keyed;
use crate::mask::{BETA, BETA_TWICE, GAMMA, stepped};
use crate::sliced::{self, offset_stream};
use crate::words::{lengths, truncate, xor, xor_padded};
use crate::{BLOCK, Block, Nonce, State, Tag, serial};

#[derive(Clone)]
pub(crate) struct Mode<P>(pub(crate) Keyed<P>);

impl<P: Permutes> Mode<P> {
    fn add(&self, mask: &mut State, data: &[u8], sum: &mut Block) {
        let (whole, short) = data.as_chunks();
        let mut last = State::BLANK;
        xor_padded(&mut last, short, 1);
        sliced::sum(&self.0.permutation, mask, whole, (!short.is_empty()).then_some(&last), sum);
    }

    /// The tag, where `message` adds the `len` bytes of the plaintext to the sum.
    #[inline(always)]
    fn tag(
        &self,
        base: &State,
        aad: &[u8],
        len: usize,
        message: impl FnOnce(&mut State, &mut Block),
    ) -> Tag {
        let mut sum = State::BLANK;
        let mut mask = stepped::<BETA>(base);
        let tag_mask = stepped::<BETA_TWICE>(base);
        if !aad.is_empty() {
            self.add(&mut base.clone(), aad, &mut sum);
        }
        message(&mut mask, &mut sum);
        xor(&mut sum[112..], &lengths(aad.len(), len));
        serial::masked::<false>(&self.0.permutation, &tag_mask, &mut sum);
        truncate(&sum)
    }

    pub(crate) fn seal(&self, nonce: &Nonce, aad: &[u8], buf: Buf<'_>) -> Tag {
        let mut base = State::BLANK;
        self.0.offset_mask(nonce, &mut base);
        let stream_mask = stepped::<GAMMA>(&base);
        let tag = self.tag(&base, aad, buf.len(), |mask, sum| self.add(mask, buf.get_in(), sum));
        offset_stream(&self.0.permutation, &stream_mask, &tag, 0, buf);
        tag
    }

    pub(crate) fn open(
        &self,
        nonce: &Nonce,
        aad: &[u8],
        mut buf: Buf<'_>,
        tag: &Tag,
    ) -> aead::Result<()> {
        let (p, mut base) = (&self.0.permutation, State::BLANK);
        self.0.offset_mask(nonce, &mut base);
        let stream_mask = stepped::<GAMMA>(&base);
        let expected = self.tag(&base, aad, buf.len(), |mask, sum| {
            for (offset, mut piece) in cached_pieces(buf.reborrow()) {
                offset_stream(p, &stream_mask, tag, (offset / BLOCK) as u64, piece.reborrow());
                self.add(mask, piece.get_out(), sum);
            }
        });
        release_or_restore(equal(&expected, tag), buf, |buf| {
            offset_stream(p, &stream_mask, tag, 0, buf)
        })
    }
}
