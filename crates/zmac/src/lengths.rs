//! The last block of what ZAE authenticates.

/// Both lengths in bits, big-endian.
#[inline(always)]
pub(crate) fn length_block(aad: usize, message: usize) -> [u8; 16] {
    (((8 * aad as u128) << 64) | (8 * message as u128)).to_be_bytes()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lengths_do_not_overflow() {
        for len in mrae_primitives::internal::edge_lengths() {
            let wide = len as u64;
            let expected = [8 * wide, 8 * (wide - 1)].map(u64::to_be_bytes);
            assert_eq!(length_block(len, len - 1), expected.as_flattened());
        }
    }
}
