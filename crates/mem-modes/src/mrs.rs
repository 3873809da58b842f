//! MRS and MRSO: a sponge MAC, then a sponge cipher or MRO's keystream.

use mrae_primitives::internal::{Buf, Secret, equal, release_or_restore};

use crate::key::Keyed;
use crate::lfsr::Lfsr;
use crate::mask::{ALPHA, Maps};
use crate::passes::Passes;
use crate::{Nonce, Tag};

/// MRSO if `OFFSET`, else MRS.
#[derive(Clone)]
pub(crate) struct Mode<P, const OFFSET: bool>(pub(crate) Keyed<P>);

impl<P, L, const B: usize, const OFFSET: bool> Mode<P, OFFSET>
where
    P: Passes<Lfsr = L>,
    L: Lfsr<Block = [u8; B]>,
{
    fn crypt<const DECRYPT: bool>(&self, base: &[u8; B], tag: &Tag, buf: Buf<'_>) {
        if OFFSET {
            self.0.passes.offset_stream(&L::stepped::<ALPHA>(base), tag, 0, buf);
        } else {
            self.0.sponge_cipher::<DECRYPT>(tag, buf);
        }
    }

    pub(crate) fn encrypt_body(&self, nonce: &Nonce, aad: &[u8], buf: Buf<'_>) -> Tag {
        let mut base = Secret([0; B]);
        self.0.absorb_state(nonce, &mut base);
        let tag = self.0.sponge_mac(&base, aad, buf.get_in());
        self.crypt::<false>(&base, &tag, buf);
        tag
    }

    pub(crate) fn decrypt_body(
        &self,
        nonce: &Nonce,
        aad: &[u8],
        mut buf: Buf<'_>,
        tag: &Tag,
    ) -> aead::Result<()> {
        let mut base = Secret([0; B]);
        self.0.absorb_state(nonce, &mut base);
        self.crypt::<true>(&base, tag, buf.reborrow());
        let expected = self.0.sponge_mac(&base, aad, buf.get_out());
        release_or_restore(equal(&expected, tag), buf, |buf| self.crypt::<false>(&base, tag, buf))
    }
}
