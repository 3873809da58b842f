//! The last block of what ZAE authenticates.

use aead::array::{Array, ArraySize};

/// Both lengths in bits, each big-endian in half a block.
#[inline(always)]
pub(crate) fn length_block<N: ArraySize>(aad: usize, message: usize) -> Array<u8, N> {
    let mut block = Array::<u8, N>::default();
    for (end, len) in [(N::USIZE / 2, aad), (N::USIZE, message)] {
        block[end - 8..end].copy_from_slice(&(8 * len as u64).to_be_bytes());
    }
    block
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lengths_do_not_overflow() {
        for len in mrae_primitives::internal::edge_lengths() {
            let wide = len as u64;
            let expected = [8 * wide, 8 * (wide - 1)].map(u64::to_be_bytes);
            assert_eq!(
                &length_block::<aead::consts::U16>(len, len - 1)[..],
                expected.as_flattened()
            );
        }
    }
}
