//! Small operations on blocks. They go word by word to avoid store-forwarding stalls: the
//! permutation stores single words, and a load that spans several recent stores must wait for them.

use mrae_primitives::internal::{Buf, load_word, read_le};

use crate::{Block, Tag};

/// XORs whole words.
#[inline(always)]
pub(crate) fn xor(target: &mut [u8], other: &[u8]) {
    for (a, b) in target.as_chunks_mut::<8>().0.iter_mut().zip(other.as_chunks::<8>().0) {
        *a = (load_word(a) ^ load_word(b)).to_le_bytes();
    }
}

/// XORs in a short piece, and the byte `marker` after it.
#[inline(always)]
pub(crate) fn xor_padded(target: &mut Block, piece: &[u8], marker: u8) {
    let (words, rest) = piece.split_at(piece.len() / 8 * 8);
    let last = read_le(rest) as u64 | u64::from(marker) << (8 * rest.len());
    xor(target, words);
    xor(&mut target[words.len()..], &last.to_le_bytes());
}

/// XORs the start of `keystream` into `buf`, which is no longer than a block.
#[inline(always)]
pub(crate) fn xor_keystream(mut buf: Buf<'_>, keystream: &Block) {
    for word in keystream.as_chunks::<8>().0 {
        if buf.len() < 8 {
            return buf.xor_in2out(&word[..buf.len()]);
        }
        let output = load_word(buf.get_in()) ^ load_word(word);
        buf.get_out()[..8].copy_from_slice(&output.to_le_bytes());
        buf = buf.split_at(8).1;
    }
}

/// Both lengths, as two words.
#[inline(always)]
pub(crate) fn lengths(aad: usize, message: usize) -> [u8; 16] {
    (aad as u128 | (message as u128) << 64).to_le_bytes()
}

#[inline(always)]
pub(crate) fn truncate(block: &Block) -> Tag {
    let mut tag = Tag::default();
    xor(&mut tag, block);
    tag
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lengths_do_not_overflow() {
        for len in mrae_primitives::internal::edge_lengths() {
            let wide = len as u64;
            assert_eq!(
                lengths(len, len - 1),
                [wide, wide - 1].map(u64::to_le_bytes).as_flattened()
            );
        }
    }
}
