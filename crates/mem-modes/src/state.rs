//! The state of a permutation, as the words that it prefers.

use mrae_primitives::internal::Blank;

/// An array of words, which are little-endian in a block.
pub trait State: Blank {
    /// From the start of `bytes`.
    fn load(bytes: &[u8]) -> Self;
    /// Writes the start of `bytes`.
    fn store(self, bytes: &mut [u8]);
    /// XORs in the start of `bytes`.
    fn xor(self, bytes: &[u8]) -> Self;
}

macro_rules! state_of {
    ($($word:ty),+) => {$(
        impl<const N: usize> State for [$word; N] {
            #[inline(always)]
            fn load(bytes: &[u8]) -> Self {
                Self::BLANK.xor(bytes)
            }

            #[inline(always)]
            fn store(self, bytes: &mut [u8]) {
                let words = &mut bytes.as_chunks_mut().0[..N];
                for i in 0..N {
                    words[i] = self[i].to_le_bytes();
                }
            }

            #[inline(always)]
            fn xor(mut self, bytes: &[u8]) -> Self {
                let words = &bytes.as_chunks().0[..N];
                for i in 0..N {
                    self[i] ^= <$word>::from_le_bytes(words[i]);
                }
                self
            }
        }
    )+};
}
state_of!(u8, u32, u64);
