//! OPP: one pass, for nonces that never repeat.

use mrae_primitives::internal::{Buf, Secret, equal, release_or_restore};

use crate::key::Keyed;
use crate::lfsr::Lfsr;
use crate::mask::{BETA, BETA_TWICE, GAMMA, Maps};
use crate::passes::{Direction, Forward, Inverse, Passes};
use crate::words::{truncate, xor, xor_keystream, xor_padded};
use crate::{Nonce, Tag};

#[derive(Clone)]
pub(crate) struct Mode<P>(pub(crate) Keyed<P>);

impl<P: Passes<Lfsr = L>, L: Lfsr<Block = [u8; B]>, const B: usize> Mode<P> {
    /// Encrypts or decrypts `buf`, and gives the tag.
    fn crypt<D: Direction>(&self, nonce: &Nonce, aad: &[u8], mut buf: Buf<'_>) -> Tag {
        let passes = &self.0.passes;
        let mut aad_mask = Secret([0; B]);
        self.0.offset_mask(nonce, &mut aad_mask);
        let mut mask = L::stepped::<GAMMA>(&aad_mask);

        let mut auth = Secret([0; B]);
        let (whole, short) = aad.as_chunks();
        passes.sum(&mut aad_mask, whole, None, &mut auth);
        if !short.is_empty() {
            let mut block = Secret([0; B]);
            xor_padded(&mut *block, short, 1);
            passes.masked::<Forward>(&L::stepped::<BETA>(&aad_mask), &mut block);
            xor(&mut *auth, &*block);
        }

        let (mut checksum, mut keystream) = (Secret([0; B]), Secret([0; B]));
        let has_keystream =
            passes.crypt::<D>(&mut mask, buf.reborrow(), &mut checksum, &mut keystream);
        let whole = buf.len() / B * B;
        let mut short = buf.split_at(whole).1;
        if !short.is_empty() {
            L::step::<BETA>(&mut mask);
            if !has_keystream {
                passes.masked::<Forward>(&mask, &mut keystream);
            }
            if !D::IS_INVERSE {
                xor_padded(&mut *checksum, short.get_in(), 1);
            }
            xor_keystream(short.reborrow(), &*keystream);
            if D::IS_INVERSE {
                xor_padded(&mut *checksum, short.get_out(), 1);
            }
        }

        passes.masked::<Forward>(&L::stepped::<BETA_TWICE>(&mask), &mut checksum);
        xor(&mut checksum[..32], &*auth);
        truncate(&*checksum)
    }

    pub(crate) fn encrypt_body(&self, nonce: &Nonce, aad: &[u8], buf: Buf<'_>) -> Tag {
        self.crypt::<Forward>(nonce, aad, buf)
    }

    pub(crate) fn decrypt_body(
        &self,
        nonce: &Nonce,
        aad: &[u8],
        mut buf: Buf<'_>,
        tag: &Tag,
    ) -> aead::Result<()> {
        let expected = self.crypt::<Inverse>(nonce, aad, buf.reborrow());
        release_or_restore(equal(&expected, tag), buf, |buf| _ = self.encrypt_body(nonce, &[], buf))
    }
}
