//! Bringing values under the primary key. The caller never sees a plaintext, and all are wiped.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;

use aead::Payload;

use super::KeyringOf;
use crate::base::Error;
use crate::batch::requests::{Input, Request, Requests, Spare, without_nonces};
use crate::batch::{AssociatedData, Column, EncryptedBatch};
use crate::memory::SecretBytes;

/// The results of re-encrypting a batch, in the order of its items.
///
/// ```
/// # let mut keyring = mrae::keyring::Keyring::generate()?;
/// let old = keyring.seal(b"", b"old")?;
/// let new_key = keyring.add()?;
/// keyring.make_primary(new_key)?;
/// let rows = [old, keyring.seal(b"", b"recent")?, b"damaged".to_vec()];
///
/// let batch = keyring.reencrypt_batch(rows.iter().map(|row| row[..].into()))?;
/// assert!(matches!(Vec::from_iter(batch.iter())[..], [Ok(Some(_)), Ok(None), Err(_)]));
/// # Ok::<(), mrae::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct ReencryptedBatch {
    new_values: EncryptedBatch,
    verdicts: Vec<Verdict>,
}

#[derive(Clone)]
enum Verdict {
    Unchanged,
    /// With its position among the new values.
    New(usize),
    Failed(Box<Error>),
}

impl ReencryptedBatch {
    /// For each item, what `reencrypt` would have given: the new value; `None` if it is under the
    /// primary already, or absent; or why it does not open.
    pub fn iter(
        &self,
    ) -> impl ExactSizeIterator<Item = Result<Option<&[u8]>, Error>> + DoubleEndedIterator + Clone
    {
        self.verdicts.iter().map(|verdict| match verdict {
            Verdict::Unchanged => Ok(None),
            Verdict::New(position) => Ok(self.new_values.get(*position)),
            Verdict::Failed(error) => Err(Error::clone(error)),
        })
    }
}

impl fmt::Debug for ReencryptedBatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ReencryptedBatch")
            .field("len", &self.verdicts.len())
            .finish_non_exhaustive()
    }
}

impl<K> KeyringOf<K> {
    /// The same value under the primary key, or `None` if it opens under that already.
    ///
    /// # Errors
    ///
    /// If it does not open, or the primary cannot encrypt.
    pub fn reencrypt(
        &self,
        associated_data: &[u8],
        ciphertext: &[u8],
    ) -> Result<Option<Vec<u8>>, Error> {
        let (plaintext, key) = self.0.open(associated_data, ciphertext)?;
        let (plaintext, primary) = (SecretBytes::from_vec(plaintext), self.0.primary());
        (key.id() != primary.id()).then(|| primary.encrypt(associated_data, &plaintext)).transpose()
    }

    /// As [`reencrypt`](Self::reencrypt) on each item. One that does not open fails alone.
    ///
    /// # Errors
    ///
    /// If the primary cannot encrypt.
    pub fn reencrypt_batch<'m, 'a>(
        &self,
        items: impl IntoIterator<Item = Payload<'m, 'a>>,
    ) -> Result<ReencryptedBatch, Error> {
        self.reencrypt_all(without_nonces(items))
    }

    /// As [`reencrypt_batch`](Self::reencrypt_batch) on each value of a [`Column`].
    ///
    /// # Errors
    ///
    /// As that, or if the associated data is a column of another length.
    pub fn reencrypt_column<'a>(
        &self,
        associated_data: impl Into<AssociatedData<'a>>,
        ciphertexts: Column<'_>,
    ) -> Result<ReencryptedBatch, Error> {
        self.reencrypt_all((associated_data.into(), ciphertexts))
    }

    fn reencrypt_all(&self, input: impl Input) -> Result<ReencryptedBatch, Error> {
        let mut output = ReencryptedBatch::default();
        input.lend(&mut Spare::default(), |requests| {
            let (opened, mut stale) =
                (self.0.open_all(requests)?, Vec::with_capacity(requests.len()));
            let verdict_of = |(index, value)| match (value, requests.get(index)) {
                (Ok(Some(plaintext)), Some(request)) if !opened.is_under_primary(index) => {
                    stale.push(Request { input: plaintext, ..request });
                    Verdict::New(stale.len() - 1)
                }
                (Ok(_), _) => Verdict::Unchanged,
                (Err(error), _) => Verdict::Failed(Box::new(error)),
            };
            output.verdicts = opened.values().enumerate().map(verdict_of).collect();
            output.new_values = self.0.encrypt_all(Requests::Listed(&stale))?;
            Ok(())
        })?;
        Ok(output)
    }
}
