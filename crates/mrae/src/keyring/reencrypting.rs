//! Bringing values under the primary key. The caller never sees a plaintext, and all are wiped.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;

use super::Opened;
use super::keyset::Keyset;
use crate::batch::{Draw, Input, Request, Requests, Spare};
use crate::{EncryptedBatch, Error, SecretBytes};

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

impl Keyset {
    pub(super) fn reencrypt(
        &self,
        aad: &[u8],
        ciphertext: &[u8],
        encrypt: impl FnOnce(&[u8]) -> Result<Vec<u8>, Error>,
    ) -> Result<Option<Vec<u8>>, Error> {
        let Opened { plaintext, is_primary, .. } = self.open_detailed(aad, ciphertext)?;
        let plaintext = SecretBytes::from_vec(plaintext);
        (!is_primary).then(|| encrypt(&plaintext)).transpose()
    }

    pub(super) fn reencrypt_all(
        &self,
        draw: Option<Draw<'_>>,
        input: impl Input,
    ) -> Result<ReencryptedBatch, Error> {
        let mut output = ReencryptedBatch::default();
        input.lend(&mut Spare::default(), |requests| {
            let (opened, mut stale) =
                (self.open_all(requests)?, Vec::with_capacity(requests.len()));
            let verdict_of = |(index, value)| match (value, requests.get(index)) {
                (Ok(Some(plaintext)), Some(request)) if !opened.is_under_primary(index) => {
                    stale.push(Request { input: plaintext, ..request });
                    Verdict::New(stale.len() - 1)
                }
                (Ok(_), _) => Verdict::Unchanged,
                (Err(error), _) => Verdict::Failed(Box::new(error)),
            };
            output.verdicts = opened.values().enumerate().map(verdict_of).collect();
            output.new_values = self.encrypt_all(draw, Requests::Listed(&stale))?;
            Ok(())
        })?;
        Ok(output)
    }
}
