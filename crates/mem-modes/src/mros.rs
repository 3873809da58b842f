//! MROS: the MAC of MRO, then the cipher of MRS.

use mrae_primitives::internal::{Buf, Secret, equal, release_or_restore};

use crate::key::Keyed;
use crate::lfsr::Lfsr;
use crate::passes::Passes;
use crate::{Nonce, Tag};

#[derive(Clone)]
pub(crate) struct Mode<P>(pub(crate) Keyed<P>);

impl<P: Passes<Lfsr: Lfsr<Block = [u8; B]>>, const B: usize> Mode<P> {
    fn tag(&self, nonce: &Nonce, aad: &[u8], message: &[u8]) -> Tag {
        let (key, mut base) = (&self.0, Secret([0; B]));
        key.offset_mask(nonce, &mut base);
        key.offset_mac(&base, aad, message.len(), |mask, sum| key.add(mask, message, sum))
    }

    pub(crate) fn encrypt_body(&self, nonce: &Nonce, aad: &[u8], buf: Buf<'_>) -> Tag {
        let tag = self.tag(nonce, aad, buf.get_in());
        self.0.sponge_cipher::<false>(&tag, buf);
        tag
    }

    pub(crate) fn decrypt_body(
        &self,
        nonce: &Nonce,
        aad: &[u8],
        mut buf: Buf<'_>,
        tag: &Tag,
    ) -> aead::Result<()> {
        self.0.sponge_cipher::<true>(tag, buf.reborrow());
        let expected = self.tag(nonce, aad, buf.get_out());
        release_or_restore(equal(&expected, tag), buf, |buf| {
            self.0.sponge_cipher::<false>(tag, buf)
        })
    }
}
