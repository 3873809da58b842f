//! AES-GCM-SIV with random nonces.

use alloc::vec::Vec;

use aead::Payload;

use super::{Error, KeyringOf, Opened, Randomised};
use crate::batch::requests::without_nonces;
use crate::batch::{AssociatedData, Column, DecryptedBatch, EncryptedBatch};

/// Keys of AES-GCM-SIV, which seal with random nonces. Tink calls this an `Aead`.
///
/// A ciphertext is 33 bytes longer than its plaintext, or 28 under a raw key. The
/// [module](super) has an example.
pub type Keyring = KeyringOf<Randomised>;

impl Keyring {
    /// Encrypts under the primary key, with a nonce drawn as [`Cipher::seal`](crate::Cipher::seal) draws it.
    ///
    /// # Errors
    ///
    /// If the primary is of a type that only opens, a length is over 64 GiB, or there is no randomness.
    #[inline(always)]
    pub fn seal(&self, associated_data: &[u8], plaintext: &[u8]) -> Result<Vec<u8>, Error> {
        self.0.primary().encrypt(associated_data, plaintext)
    }

    /// Decrypts with whichever enabled key is right.
    ///
    /// # Errors
    ///
    /// [`Error::TooShort`] if the input cannot be a ciphertext, [`Error::Key`] if it names a key that
    /// is missing, disabled or destroyed, and otherwise [`Error::Authentication`]. While a raw key is
    /// enabled, any value may be meant for that, so no key is reported as missing.
    #[inline(always)]
    pub fn open(&self, associated_data: &[u8], sealed: &[u8]) -> Result<Vec<u8>, Error> {
        Ok(self.0.open(associated_data, sealed)?.0)
    }

    /// As [`seal`](Self::seal), into the start of `output`. It gives the part that it wrote.
    ///
    /// # Errors
    ///
    /// As `seal`, or [`Error::OutputLength`], which tells how much room is needed.
    pub fn seal_into<'a>(
        &self,
        associated_data: &[u8],
        plaintext: &[u8],
        output: &'a mut [u8],
    ) -> Result<&'a mut [u8], Error> {
        self.0.primary().encrypt_into(associated_data, plaintext, output)
    }

    /// As [`open`](Self::open), into the start of `output`. After a failure that has no plaintext.
    ///
    /// # Errors
    ///
    /// As `open`, or [`Error::OutputLength`], which tells how much room is needed.
    pub fn open_into<'a>(
        &self,
        associated_data: &[u8],
        sealed: &[u8],
        output: &'a mut [u8],
    ) -> Result<&'a mut [u8], Error> {
        self.0.open_into(associated_data, sealed, output)
    }

    /// As [`open`](Self::open), and tells which key that was.
    ///
    /// # Errors
    ///
    /// As `open`.
    pub fn open_detailed(&self, associated_data: &[u8], sealed: &[u8]) -> Result<Opened, Error> {
        let (plaintext, key) = self.0.open(associated_data, sealed)?;
        Ok(Opened { plaintext, key_id: key.id(), is_primary: key.id() == self.primary() })
    }

    /// As [`seal`](Self::seal) on each item, at the speed of [`Cipher::seal_batch`](crate::Cipher::seal_batch).
    ///
    /// # Errors
    ///
    /// As `seal`.
    pub fn seal_batch<'m, 'a>(
        &self,
        items: impl IntoIterator<Item = Payload<'m, 'a>>,
    ) -> Result<EncryptedBatch, Error> {
        self.0.encrypt_all(without_nonces(items))
    }

    /// As [`open`](Self::open) on each item. The items may be under any mix of keys, and one that
    /// does not open fails alone.
    ///
    /// # Errors
    ///
    /// If memory is short. Any other failure is the verdict of one item.
    pub fn open_batch<'m, 'a>(
        &self,
        items: impl IntoIterator<Item = Payload<'m, 'a>>,
    ) -> Result<DecryptedBatch, Error> {
        self.0.open_all(without_nonces(items))
    }

    /// As [`seal_batch`](Self::seal_batch) on each value of a [`Column`].
    ///
    /// # Errors
    ///
    /// As `seal`, or if the associated data is a column of another length.
    pub fn seal_column<'a>(
        &self,
        associated_data: impl Into<AssociatedData<'a>>,
        plaintexts: Column<'_>,
    ) -> Result<EncryptedBatch, Error> {
        self.0.encrypt_all((associated_data.into(), plaintexts))
    }

    /// As [`open_batch`](Self::open_batch) on each value of a [`Column`].
    ///
    /// # Errors
    ///
    /// If the associated data is a column of another length.
    pub fn open_column<'a>(
        &self,
        associated_data: impl Into<AssociatedData<'a>>,
        sealed: Column<'_>,
    ) -> Result<DecryptedBatch, Error> {
        self.0.open_all((associated_data.into(), sealed))
    }

    /// The enabled raw keys of 32 bytes, any of which may be that of a stream without slots.
    #[cfg(feature = "stream")]
    pub(crate) fn raw_keys(&self) -> impl Iterator<Item = crate::memory::Key> {
        self.0.enabled_raw().filter_map(|key| {
            let value = &key.stored.key_data.as_ref()?.value;
            (*super::proto::read_secret(value, key.stored.key_type()?)?.1).try_into().ok()
        })
    }
}
