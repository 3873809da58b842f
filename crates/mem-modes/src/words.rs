//! Small operations on blocks. They go word by word to avoid store-forwarding stalls: the
//! permutation stores single words, and a load that spans several recent stores must wait for them.

use mrae_primitives::internal::{Buf, load_word, read_le};

use crate::Tag;

/// XORs as many bytes as the shorter has.
#[inline(always)]
pub(crate) fn xor(target: &mut [u8], other: &[u8]) {
    let len = target.len().min(other.len());
    let ((words, rest), others) =
        (target[..len].as_chunks_mut::<8>(), other[..len].as_chunks::<8>());
    for (a, b) in words.iter_mut().zip(others.0) {
        *a = (load_word(a) ^ load_word(b)).to_le_bytes();
    }
    for (a, b) in rest.iter_mut().zip(others.1) {
        *a ^= b;
    }
}

/// XORs in a short piece, and the byte `marker` after it.
#[inline(always)]
pub(crate) fn xor_padded(target: &mut [u8], piece: &[u8], marker: u8) {
    let (words, rest) = piece.split_at(piece.len() / 8 * 8);
    let last = read_le(rest) as u64 | u64::from(marker) << (8 * rest.len());
    xor(&mut target[..words.len()], words);
    xor(&mut target[words.len()..], &last.to_le_bytes());
}

/// XORs the start of `keystream` into `buf`, which is no longer than a block.
#[inline(always)]
pub(crate) fn xor_keystream(mut buf: Buf<'_>, mut keystream: &[u8]) {
    while buf.len() >= 8 {
        let output = load_word(buf.get_in()) ^ load_word(keystream);
        buf.get_out()[..8].copy_from_slice(&output.to_le_bytes());
        (buf, keystream) = (buf.split_at(8).1, &keystream[8..]);
    }
    buf.xor_in2out(&keystream[..buf.len()]);
}

/// Both lengths, as two words.
#[inline(always)]
pub(crate) fn lengths(aad: usize, message: usize) -> [u8; 16] {
    (aad as u128 | (message as u128) << 64).to_le_bytes()
}

#[inline(always)]
pub(crate) fn truncate(block: &[u8]) -> Tag {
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
