//! Generators whose output is known.

use aead::rand_core::{TryCryptoRng, TryRng};

/// Fills each request with the number of requests that are left, and fails when none is.
pub struct Counting(u8);

impl Counting {
    pub fn up_to(requests: u8) -> Self {
        Self(requests)
    }
}

impl TryRng for Counting {
    type Error = aead::Error;

    fn try_next_u32(&mut self) -> aead::Result<u32> {
        aead::rand_core::utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> aead::Result<u64> {
        aead::rand_core::utils::next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> aead::Result<()> {
        self.0 = self.0.checked_sub(1).ok_or(aead::Error)?;
        bytes.fill(self.0);
        Ok(())
    }
}

impl TryCryptoRng for Counting {}

/// Answers each request with the start of these bytes.
pub struct Fixed<'a>(pub &'a [u8]);

impl TryRng for Fixed<'_> {
    type Error = aead::Error;

    fn try_next_u32(&mut self) -> aead::Result<u32> {
        aead::rand_core::utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> aead::Result<u64> {
        aead::rand_core::utils::next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> aead::Result<()> {
        bytes.copy_from_slice(self.0.get(..bytes.len()).ok_or(aead::Error)?);
        Ok(())
    }
}

impl TryCryptoRng for Fixed<'_> {}
