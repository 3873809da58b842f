//! The calls that take the caller's nonce, and write to another buffer.

use alloc::vec::Vec;

use super::{Cipher, start_of};
use crate::base::Error;
use crate::memory::buffers::{filled, try_filled};

/// With your nonce.
impl Cipher {
    /// Gives the ciphertext with its tag. The nonce is not part of it.
    ///
    /// # Errors
    ///
    /// If a length is outside the algorithm's limits.
    #[inline(always)]
    pub fn encrypt(
        &self,
        nonce: &[u8],
        associated_data: &[u8],
        plaintext: &[u8],
    ) -> Result<Vec<u8>, Error> {
        let len = self.facts.encrypted_len(nonce, associated_data, plaintext)?;
        filled(len, |output| self.write_encrypted(nonce, associated_data, plaintext, output))
    }

    /// As [`encrypt`](Self::encrypt), into the start of `output`. Gives the part that it wrote,
    /// which is longer than the plaintext by a tag.
    ///
    /// # Errors
    ///
    /// If a length is outside the algorithm's limits, or `output` is too short.
    pub fn encrypt_into<'a>(
        &self,
        nonce: &[u8],
        associated_data: &[u8],
        plaintext: &[u8],
        output: &'a mut [u8],
    ) -> Result<&'a mut [u8], Error> {
        let ciphertext =
            start_of(output, self.facts.encrypted_len(nonce, associated_data, plaintext)?)?;
        self.write_encrypted(nonce, associated_data, plaintext, (&mut *ciphertext).into());
        Ok(ciphertext)
    }

    /// The inverse of [`encrypt`](Self::encrypt).
    ///
    /// # Errors
    ///
    /// If the nonce has the wrong length, or authentication fails.
    #[inline(always)]
    pub fn decrypt(
        &self,
        nonce: &[u8],
        associated_data: &[u8],
        ciphertext: &[u8],
    ) -> Result<Vec<u8>, Error> {
        let len = self.facts.decrypted_len(nonce, associated_data, ciphertext.len())?;
        try_filled(len, |output| self.write_decrypted(nonce, associated_data, ciphertext, output))
    }

    /// As [`decrypt`](Self::decrypt), into the start of `output`. Gives the part that it wrote.
    ///
    /// # Errors
    ///
    /// As `decrypt`, or if `output` is too short. No plaintext is then left in it.
    pub fn decrypt_into<'a>(
        &self,
        nonce: &[u8],
        associated_data: &[u8],
        ciphertext: &[u8],
        output: &'a mut [u8],
    ) -> Result<&'a mut [u8], Error> {
        let len = self.facts.decrypted_len(nonce, associated_data, ciphertext.len())?;
        let plaintext = start_of(output, len)?;
        self.write_decrypted(nonce, associated_data, ciphertext, (&mut *plaintext).into())?;
        Ok(plaintext)
    }
}
