//! AES-SIV without a nonce.

use alloc::vec::Vec;

use aead::Payload;

use super::{Deterministic, Error, KeyringOf};
use crate::batch::requests::without_nonces;
use crate::batch::{AssociatedData, Column, DecryptedBatch, EncryptedBatch};

/// Keys of AES-256-SIV, for values that you search for. Tink calls this a `DeterministicAead`.
///
/// Under one key, equal inputs give equal ciphertexts. That lets a database index them, and it
/// shows an observer which values are equal. A ciphertext is 21 bytes longer than its plaintext, or
/// 16 under a raw key.
///
/// ```
/// let mut keyring = mrae::keyring::DeterministicKeyring::generate()?;
/// let stored = keyring.encrypt(b"users.email", b"someone@example.org")?;
///
/// // During a rotation, a value may be stored under either key.
/// let new_key = keyring.add()?;
/// keyring.make_primary(new_key)?;
/// assert!(keyring.encrypt_under_each_key(b"users.email", b"someone@example.org")?.contains(&stored));
/// # Ok::<(), mrae::Error>(())
/// ```
pub type DeterministicKeyring = KeyringOf<Deterministic>;

impl DeterministicKeyring {
    /// Encrypts under the primary key.
    ///
    /// # Errors
    ///
    /// If a length is outside the limits of AES-SIV.
    #[inline(always)]
    pub fn encrypt(&self, associated_data: &[u8], plaintext: &[u8]) -> Result<Vec<u8>, Error> {
        self.0.primary().encrypt(associated_data, plaintext)
    }

    /// The ciphertext under each enabled key, the primary's first. To find a value while a
    /// rotation is under way, search for all of these.
    ///
    /// # Errors
    ///
    /// As [`encrypt`](Self::encrypt).
    pub fn encrypt_under_each_key(
        &self,
        associated_data: &[u8],
        plaintext: &[u8],
    ) -> Result<Vec<Vec<u8>>, Error> {
        let enabled = self.0.primary_first().filter(|key| key.cipher.is_some());
        enabled.map(|key| key.encrypt(associated_data, plaintext)).collect()
    }

    /// Decrypts with whichever enabled key is right.
    ///
    /// # Errors
    ///
    /// [`Error::TooShort`] if the input cannot be a ciphertext, [`Error::Key`] if it names a key that
    /// is missing, disabled or destroyed, and otherwise [`Error::Authentication`]. While a raw key is
    /// enabled, any value may be meant for that, so no key is reported as missing.
    #[inline(always)]
    pub fn decrypt(&self, associated_data: &[u8], ciphertext: &[u8]) -> Result<Vec<u8>, Error> {
        Ok(self.0.open(associated_data, ciphertext)?.0)
    }

    /// As [`encrypt`](Self::encrypt), into the start of `output`. It gives the part that it wrote.
    ///
    /// # Errors
    ///
    /// As `encrypt`, or [`Error::OutputLength`], which tells how much room is needed.
    pub fn encrypt_into<'a>(
        &self,
        associated_data: &[u8],
        plaintext: &[u8],
        output: &'a mut [u8],
    ) -> Result<&'a mut [u8], Error> {
        self.0.primary().encrypt_into(associated_data, plaintext, output)
    }

    /// As [`decrypt`](Self::decrypt), into the start of `output`. After a failure that has no plaintext.
    ///
    /// # Errors
    ///
    /// As `decrypt`, or [`Error::OutputLength`], which tells how much room is needed.
    pub fn decrypt_into<'a>(
        &self,
        associated_data: &[u8],
        ciphertext: &[u8],
        output: &'a mut [u8],
    ) -> Result<&'a mut [u8], Error> {
        self.0.open_into(associated_data, ciphertext, output)
    }

    /// As [`encrypt`](Self::encrypt) on each item, at the speed of [`Cipher::encrypt_batch`](crate::Cipher::encrypt_batch).
    ///
    /// # Errors
    ///
    /// As `encrypt`.
    pub fn encrypt_batch<'m, 'a>(
        &self,
        items: impl IntoIterator<Item = Payload<'m, 'a>>,
    ) -> Result<EncryptedBatch, Error> {
        self.0.encrypt_all(without_nonces(items))
    }

    /// As [`decrypt`](Self::decrypt) on each item. The items may be under any mix of keys, and one
    /// that does not decrypt fails alone.
    ///
    /// # Errors
    ///
    /// If memory is short. Any other failure is the verdict of one item.
    pub fn decrypt_batch<'m, 'a>(
        &self,
        items: impl IntoIterator<Item = Payload<'m, 'a>>,
    ) -> Result<DecryptedBatch, Error> {
        self.0.open_all(without_nonces(items))
    }

    /// As [`encrypt_batch`](Self::encrypt_batch) on each value of a [`Column`].
    ///
    /// # Errors
    ///
    /// As `encrypt`, or if the associated data is a column of another length.
    pub fn encrypt_column<'a>(
        &self,
        associated_data: impl Into<AssociatedData<'a>>,
        plaintexts: Column<'_>,
    ) -> Result<EncryptedBatch, Error> {
        self.0.encrypt_all((associated_data.into(), plaintexts))
    }

    /// As [`decrypt_batch`](Self::decrypt_batch) on each value of a [`Column`].
    ///
    /// # Errors
    ///
    /// If the associated data is a column of another length.
    pub fn decrypt_column<'a>(
        &self,
        associated_data: impl Into<AssociatedData<'a>>,
        ciphertexts: Column<'_>,
    ) -> Result<DecryptedBatch, Error> {
        self.0.open_all((associated_data.into(), ciphertexts))
    }
}
