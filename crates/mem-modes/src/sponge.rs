//! The sponge as a MAC and as a cipher.

use mrae_primitives::internal::{Buf, Secret};

use crate::Tag;
use crate::key::Keyed;
use crate::lfsr::Lfsr;
use crate::passes::{CAPACITY, Passes};
use crate::words::{lengths, truncate, xor_keystream, xor_padded};

impl<P: Passes<Lfsr: Lfsr<Block = [u8; B]>>, const B: usize> Keyed<P> {
    pub(crate) fn sponge_mac(&self, base: &Secret<[u8; B]>, aad: &[u8], message: &[u8]) -> Tag {
        let mut state = base.clone();
        for data in [aad, message, &lengths(aad.len(), message.len())] {
            let (whole, short) = data.as_chunks();
            if !whole.is_empty() {
                self.passes.absorb(&mut state, whole);
            }
            if !short.is_empty() {
                xor_padded(&mut *state, short, 0);
                self.passes.permute(&mut state);
            }
        }
        truncate(&*state)
    }

    pub(crate) fn sponge_cipher<const DECRYPT: bool>(&self, tag: &Tag, buf: Buf<'_>) {
        let mut state = Secret([0; B]);
        self.stream_state(tag, &mut state);
        let whole = buf.len() - buf.len() % (B - CAPACITY);
        let (parts, short) = buf.split_at(whole);
        if !parts.is_empty() {
            self.passes.duplex::<DECRYPT>(&mut state, parts);
        }
        if !short.is_empty() {
            self.passes.permute(&mut state);
            xor_keystream(short, &*state);
        }
    }
}
