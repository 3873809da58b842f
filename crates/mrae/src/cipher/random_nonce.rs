//! The calls that draw the nonce, and keep it in front of the ciphertext.

use alloc::vec::Vec;

use aead::rand_core::TryCryptoRng;

use super::Cipher;
use crate::base::Error;
use crate::base::algorithm::{Facts, PaddedNonce};
use crate::memory::buffers::filled;
#[cfg(feature = "getrandom")]
use crate::memory::random;

impl Facts {
    /// One request for each nonce, so that a batch gets those that single calls would.
    pub(super) fn draw_nonces<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
        nonces: &mut [u8],
    ) -> Result<(), Error> {
        let mut nonces = nonces.chunks_mut(self.nonce_len);
        nonces.try_for_each(|nonce| rng.try_fill_bytes(nonce)).map_err(|_| Error::Random)
    }
}

/// With a random nonce in front.
impl Cipher {
    /// Encrypts under a random nonce from the operating system, and puts the nonce in front.
    ///
    /// Each call asks the system, which can take longer than encrypting a short message. In a hot
    /// loop use [`seal_batch`](Self::seal_batch), which asks once for all its items.
    ///
    /// # Errors
    ///
    /// If the algorithm has no nonce, a length is outside its limits, or there is no randomness.
    #[cfg(feature = "getrandom")]
    #[inline(always)]
    pub fn seal(&self, associated_data: &[u8], plaintext: &[u8]) -> Result<Vec<u8>, Error> {
        let len = self.facts.sealed_len(associated_data, plaintext)?;
        let nonce = random::nonce(self.facts)?;
        filled(len, |output| self.write_sealed(&nonce, associated_data, plaintext, output))
    }

    /// As `seal`, with the nonce drawn from `rng`.
    ///
    /// # Errors
    ///
    /// If the algorithm has no nonce, a length is outside its limits, or `rng` fails.
    pub fn seal_with_rng<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
        associated_data: &[u8],
        plaintext: &[u8],
    ) -> Result<Vec<u8>, Error> {
        let len = self.facts.sealed_len(associated_data, plaintext)?;
        let mut nonce = PaddedNonce::default();
        self.facts.draw_nonces(rng, &mut nonce[..self.facts.nonce_len])?;
        filled(len, |output| self.write_sealed(&nonce, associated_data, plaintext, output))
    }

    /// As [`seal`](Self::seal), into the start of `output`. Gives the part that it wrote, which is
    /// longer than the plaintext by a nonce and a tag.
    ///
    /// ```
    /// # let cipher = mrae::Cipher::new(mrae::Algorithm::Aes256GcmSiv, &mrae::Key::generate()?)?;
    /// let (mut outgoing, mut incoming) = ([0; 1500], [0; 1500]);
    /// let packet = cipher.seal_into(b"session 4", b"ping", &mut outgoing)?;
    /// assert_eq!(cipher.open_into(b"session 4", packet, &mut incoming)?, b"ping");
    /// # Ok::<(), mrae::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As `seal`, or if `output` is too short.
    #[cfg(feature = "getrandom")]
    pub fn seal_into<'a>(
        &self,
        associated_data: &[u8],
        plaintext: &[u8],
        output: &'a mut [u8],
    ) -> Result<&'a mut [u8], Error> {
        let sealed = super::start_of(output, self.facts.sealed_len(associated_data, plaintext)?)?;
        let nonce = random::nonce(self.facts)?;
        self.write_sealed(&nonce, associated_data, plaintext, (&mut *sealed).into());
        Ok(sealed)
    }

    /// The inverse of `seal`.
    ///
    /// # Errors
    ///
    /// If the algorithm has no nonce, or authentication fails.
    #[inline(always)]
    pub fn open(&self, associated_data: &[u8], sealed: &[u8]) -> Result<Vec<u8>, Error> {
        let (nonce, ciphertext) = self.facts.split_nonce(sealed)?;
        self.decrypt(nonce, associated_data, ciphertext)
    }

    /// As [`open`](Self::open), into the start of `output`. Gives the part that it wrote.
    ///
    /// # Errors
    ///
    /// As `open`, or if `output` is too short. No plaintext is then left in it.
    pub fn open_into<'a>(
        &self,
        associated_data: &[u8],
        sealed: &[u8],
        output: &'a mut [u8],
    ) -> Result<&'a mut [u8], Error> {
        let (nonce, ciphertext) = self.facts.split_nonce(sealed)?;
        self.decrypt_into(nonce, associated_data, ciphertext, output)
    }
}
