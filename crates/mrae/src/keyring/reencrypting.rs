//! Bringing values under the primary key. The caller never sees a plaintext, and all are wiped.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;
use core::ops::Range;

use aead::Payload;

use super::KeyringOf;
use super::entry::PREFIX_LEN;
use crate::base::Error;
use crate::batch::requests::{Input, Request, Requests, Spare, without_nonces};
use crate::batch::{AssociatedData, Column};
use crate::memory::SecretBytes;

/// So many bytes are opened at a time. Were all plaintext in one buffer as large as the result, freeing the
/// two could make glibc give their pages back, and the next call would fault each one in again. With
/// `rayon`, a slice must be worth sharing among threads.
const SLICE_LEN: usize = if cfg!(feature = "rayon") { 4 << 20 } else { 32 << 10 };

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
    new_values: Vec<u8>,
    verdicts: Vec<Verdict>,
}

#[derive(Clone)]
enum Verdict {
    Unchanged,
    /// With its place among the bytes of the new values.
    New(Range<usize>),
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
            Verdict::New(range) => Ok(Some(&self.new_values[range.clone()])),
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
            let len_of = |index| requests.get(index).map_or(0, |request| request.input.len());
            // A value grows by at most the prefix that it lacked.
            let most_len = (0..requests.len())
                .fold(0, |sum: usize, index| sum.saturating_add(len_of(index) + PREFIX_LEN));
            output.verdicts.try_reserve_exact(requests.len())?;

            let (mut first, mut slice_len) = (0, 0);
            for index in 0..requests.len() {
                slice_len += len_of(index);
                if slice_len >= SLICE_LEN || index + 1 == requests.len() {
                    self.reencrypt_slice(requests, first..index + 1, most_len, &mut output)?;
                    (first, slice_len) = (index + 1, 0);
                }
            }
            Ok(())
        })?;
        Ok(output)
    }

    /// `most_len` bounds the new values of the whole batch.
    fn reencrypt_slice(
        &self,
        requests: Requests<'_>,
        indexes: Range<usize>,
        most_len: usize,
        output: &mut ReencryptedBatch,
    ) -> Result<(), Error> {
        let slice =
            Vec::from_iter(indexes.clone().map(|index| requests.get(index).unwrap_or_default()));
        let (opened, mut stale) =
            (self.0.open_all(Requests::Listed(&slice))?, Vec::with_capacity(slice.len()));
        let verdict_of = |(position, plaintext)| match plaintext {
            Ok(_) if opened.is_under_primary(position) => Verdict::Unchanged,
            Ok(input) => {
                stale.push(Request { input, ..slice[position] });
                Verdict::New(0..0)
            }
            Err(_) if requests.get(indexes.start + position).is_none() => Verdict::Unchanged,
            Err(error) => Verdict::Failed(Box::new(error)),
        };
        output.verdicts.extend(opened.iter().enumerate().map(verdict_of));

        let (new, start) = (self.0.encrypt_all(Requests::Listed(&stale))?, output.new_values.len());
        if !new.is_empty() {
            output.new_values.try_reserve_exact(most_len.saturating_sub(start))?;
            output.new_values.extend_from_slice(new.as_bytes());
        }
        let placed = output.verdicts[indexes]
            .iter_mut()
            .filter(|verdict| matches!(verdict, Verdict::New(_)));
        for (verdict, ends) in placed.zip(new.offsets().windows(2)) {
            *verdict = Verdict::New(start + ends[0] as usize..start + ends[1] as usize);
        }
        Ok(())
    }
}
