//! OPP: one pass, for nonces that never repeat.

use mrae_primitives::internal::{Buf, Permutes, equal, release_or_restore};

use crate::key::Keyed;
use crate::mask::{BETA, BETA_TWICE, GAMMA, stepped};
use crate::words::{truncate, xor, xor_keystream, xor_padded};
use crate::{BLOCK, Nonce, State, Tag, serial, sliced};

#[derive(Clone)]
pub(crate) struct Mode<P>(pub(crate) Keyed<P>);

impl<P: Permutes> Mode<P> {
    /// Encrypts or decrypts `buf`, and gives the tag.
    fn crypt<const DECRYPT: bool>(&self, nonce: &Nonce, aad: &[u8], mut buf: Buf<'_>) -> Tag {
        let p = &self.0.permutation;
        let mut aad_mask = State::BLANK;
        self.0.offset_mask(nonce, &mut aad_mask);
        let mut mask = stepped::<GAMMA>(&aad_mask);

        let mut auth = State::BLANK;
        let (whole, short) = aad.as_chunks();
        sliced::sum(p, &mut aad_mask, whole, None, &mut auth);
        if !short.is_empty() {
            let mut block = State::BLANK;
            xor_padded(&mut block, short, 1);
            serial::masked::<false>(p, &stepped::<BETA>(&aad_mask), &mut block);
            xor(&mut *auth, &*block);
        }

        let (mut checksum, mut z) = (State::BLANK, State::BLANK);
        sliced::crypt::<DECRYPT>(p, &mut mask, buf.reborrow(), &mut checksum, &mut z);
        let whole = buf.len() / BLOCK * BLOCK;
        let mut short = buf.split_at(whole).1;
        if !short.is_empty() {
            if !DECRYPT {
                xor_padded(&mut checksum, short.get_in(), 1);
            }
            xor_keystream(short.reborrow(), &z);
            if DECRYPT {
                xor_padded(&mut checksum, short.get_out(), 1);
            }
        }

        serial::masked::<false>(p, &stepped::<BETA_TWICE>(&mask), &mut checksum);
        xor(&mut checksum[..32], &*auth);
        truncate(&checksum)
    }

    pub(crate) fn seal(&self, nonce: &Nonce, aad: &[u8], buf: Buf<'_>) -> Tag {
        self.crypt::<false>(nonce, aad, buf)
    }

    pub(crate) fn open(
        &self,
        nonce: &Nonce,
        aad: &[u8],
        mut buf: Buf<'_>,
        tag: &Tag,
    ) -> aead::Result<()> {
        let expected = self.crypt::<true>(nonce, aad, buf.reborrow());
        release_or_restore(equal(&expected, tag), buf, |buf| _ = self.seal(nonce, &[], buf))
    }
}
