//! MRS and MRSO: a sponge MAC, then a sponge cipher or MRO's keystream.

use mrae_primitives::internal::{Buf, Permutes, equal, release_or_restore};

use crate::key::Keyed;
use crate::mask::{ALPHA, stepped};
use crate::sliced::offset_stream;
use crate::words::{lengths, truncate};
use crate::{Nonce, State, Tag, serial};

/// MRSO if `OFFSET`, else MRS.
#[derive(Clone)]
pub(crate) struct Mode<P, const OFFSET: bool>(pub(crate) Keyed<P>);

impl<P: Permutes, const OFFSET: bool> Mode<P, OFFSET> {
    fn sponge_mac(&self, base: &State, aad: &[u8], message: &[u8]) -> Tag {
        let mut state = base.clone();
        for data in [aad, message, &lengths(aad.len(), message.len())] {
            serial::absorb(&self.0.permutation, &mut state, data);
        }
        truncate(&state)
    }

    fn crypt<const DECRYPT: bool>(&self, base: &State, tag: &Tag, buf: Buf<'_>) {
        if OFFSET {
            offset_stream(&self.0.permutation, &stepped::<ALPHA>(base), tag, 0, buf);
        } else {
            let mut state = State::BLANK;
            self.0.stream_state(tag, &mut state);
            serial::duplex::<DECRYPT>(&self.0.permutation, &mut state, buf);
        }
    }

    pub(crate) fn seal(&self, nonce: &Nonce, aad: &[u8], buf: Buf<'_>) -> Tag {
        let mut base = State::BLANK;
        self.0.absorb_state(nonce, &mut base);
        let tag = self.sponge_mac(&base, aad, buf.get_in());
        self.crypt::<false>(&base, &tag, buf);
        tag
    }

    pub(crate) fn open(
        &self,
        nonce: &Nonce,
        aad: &[u8],
        mut buf: Buf<'_>,
        tag: &Tag,
    ) -> aead::Result<()> {
        let mut base = State::BLANK;
        self.0.absorb_state(nonce, &mut base);
        self.crypt::<true>(&base, tag, buf.reborrow());
        let expected = self.sponge_mac(&base, aad, buf.get_out());
        release_or_restore(equal(&expected, tag), buf, |buf| self.crypt::<false>(&base, tag, buf))
    }
}
