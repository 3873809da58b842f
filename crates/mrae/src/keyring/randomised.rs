//! AES-GCM-SIV with random nonces.

use alloc::vec::Vec;

use aead::Payload;
use aead::rand_core::TryCryptoRng;

use super::common::impl_keyring;
use super::entry::Kind;
use super::keyset::Keyset;
use super::{Error, Opened, ReencryptedBatch};
use crate::algorithm::PaddedNonce;
use crate::batch::without_nonces;
use crate::buffers::filled;
use crate::{AssociatedData, Cipher, Column, DecryptedBatch, EncryptedBatch, random};

/// Keys of AES-GCM-SIV, which seal with random nonces. Tink calls this an `Aead`.
///
/// A ciphertext is 33 bytes longer than its plaintext, or 28 under a raw key. The
/// [module](super) has an example.
#[derive(Clone)]
pub struct Keyring(Keyset);

impl Keyring {
    /// Encrypts under the primary key, with a nonce drawn as [`Cipher::seal`] draws it.
    ///
    /// # Errors
    ///
    /// If the primary is of a type that only opens, a length is over 64 GiB, or there is no randomness.
    #[inline(always)]
    pub fn seal(&self, associated_data: &[u8], plaintext: &[u8]) -> Result<Vec<u8>, Error> {
        self.seal_drawing(|cipher| random::nonce(cipher.facts), associated_data, plaintext)
    }

    /// As [`seal`](Self::seal), with the nonce drawn from `rng`.
    ///
    /// # Errors
    ///
    /// As `seal`.
    pub fn seal_with_rng<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
        associated_data: &[u8],
        plaintext: &[u8],
    ) -> Result<Vec<u8>, Error> {
        self.seal_drawing(|cipher| cipher.draw_nonce(rng), associated_data, plaintext)
    }

    #[inline(always)]
    fn seal_drawing(
        &self,
        draw: impl FnOnce(&Cipher) -> Result<PaddedNonce, Error>,
        aad: &[u8],
        plaintext: &[u8],
    ) -> Result<Vec<u8>, Error> {
        let (key, cipher) = self.0.encrypter()?;
        let len = key.prefix_len() + cipher.facts.sealed_len(aad, plaintext)?;
        let nonce = draw(cipher)?;
        filled(len, |mut output| {
            key.put_prefix(&mut output);
            cipher.write_sealed(&nonce, aad, plaintext, output);
        })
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

    /// As [`open`](Self::open), and tells which key that was.
    ///
    /// # Errors
    ///
    /// As `open`.
    pub fn open_detailed(&self, associated_data: &[u8], sealed: &[u8]) -> Result<Opened, Error> {
        self.0.open_detailed(associated_data, sealed)
    }

    /// The same value under the primary key, or `None` if it opens under that already.
    ///
    /// # Errors
    ///
    /// As [`open`](Self::open) and [`seal`](Self::seal).
    pub fn reencrypt(
        &self,
        associated_data: &[u8],
        sealed: &[u8],
    ) -> Result<Option<Vec<u8>>, Error> {
        self.0.reencrypt(associated_data, sealed, |plaintext| self.seal(associated_data, plaintext))
    }

    /// As [`seal`](Self::seal) on each item, at the speed of [`Cipher::seal_batch`].
    ///
    /// # Errors
    ///
    /// As `seal`.
    pub fn seal_batch<'m, 'a>(
        &self,
        items: impl IntoIterator<Item = Payload<'m, 'a>>,
    ) -> Result<EncryptedBatch, Error> {
        self.0.encrypt_all(Some(&mut random::from_system), without_nonces(items))
    }

    /// As [`seal_with_rng`](Self::seal_with_rng) on each item.
    ///
    /// # Errors
    ///
    /// As `seal`.
    pub fn seal_batch_with_rng<'m, 'a, R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
        items: impl IntoIterator<Item = Payload<'m, 'a>>,
    ) -> Result<EncryptedBatch, Error> {
        let facts = self.0.kind.facts();
        self.0
            .encrypt_all(Some(&mut |nonces| facts.draw_nonces(rng, nonces)), without_nonces(items))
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
        self.0.encrypt_all(Some(&mut random::from_system), (associated_data.into(), plaintexts))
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

    /// As [`reencrypt`](Self::reencrypt) on each item. One that does not open fails alone.
    ///
    /// # Errors
    ///
    /// As [`seal`](Self::seal).
    pub fn reencrypt_batch<'m, 'a>(
        &self,
        items: impl IntoIterator<Item = Payload<'m, 'a>>,
    ) -> Result<ReencryptedBatch, Error> {
        self.0.reencrypt_all(Some(&mut random::from_system), without_nonces(items))
    }

    /// As [`reencrypt_batch`](Self::reencrypt_batch) on each value of a [`Column`].
    ///
    /// # Errors
    ///
    /// As [`seal_column`](Self::seal_column).
    pub fn reencrypt_column<'a>(
        &self,
        associated_data: impl Into<AssociatedData<'a>>,
        ciphertexts: Column<'_>,
    ) -> Result<ReencryptedBatch, Error> {
        self.0.reencrypt_all(Some(&mut random::from_system), (associated_data.into(), ciphertexts))
    }
}

#[cfg(feature = "stream-core")]
impl Keyring {
    /// The key of a stream that has no slots, if it was [imported](Self::import) here as a raw key and
    /// is enabled. `header` is the start of the stream. New files should have slots instead.
    ///
    /// # Errors
    ///
    /// If the header is malformed, or no such key is right for this context.
    pub fn imported_stream_key(&self, header: &[u8], context: &[u8]) -> Result<crate::Key, Error> {
        let as_key = |entry: &super::entry::Entry| {
            let data = entry.stored.key_data.as_ref()?;
            crate::Key::try_from(&*super::proto::read_secret(&data.value, entry.key_type()?)?.1)
                .ok()
        };
        let mut keys = Vec::from_iter(self.0.enabled_raw().filter_map(as_key));
        let opener = crate::stream::ChunkOpener::with_keys(header, &keys, context)?;
        Ok(keys.swap_remove(opener.key_index()))
    }
}

impl_keyring!(Keyring, Kind::Randomised);
