//! The batch calls of [`Cipher`].

use aead::Payload;
use aead::rand_core::TryCryptoRng;
use mrae_primitives::internal::Job;

use super::Cipher;
use super::erased::kernel;
use crate::base::Error;
use crate::batch::requests::{self, Input, without_nonces};
use crate::batch::{AssociatedData, Column, DecryptedBatch, Draw, EncryptedBatch, Front};

/// Many messages in one call. They work for every algorithm, and give the bytes of the single calls.
///
/// With AES-GCM-SIV, AES-SIV and `zae-deoxys-key256`, short messages share the CPU's registers, and
/// a batch is several times as fast as a loop. AES-GCM-SIV also seals long ones faster. Items may have
/// any lengths, in any order.
///
/// ```
/// use mrae::aead::Payload;
/// # let cipher = mrae::Cipher::new(mrae::Algorithm::Aes256GcmSiv, &mrae::Key::generate()?)?;
///
/// let cells = ["first", "second", "third"].map(str::as_bytes);
/// let sealed = cipher.seal_batch(cells.map(|msg| Payload { msg, aad: b"users.name" }))?;
/// let opened = cipher.open_batch(sealed.iter().map(|msg| Payload { msg, aad: b"users.name" }))?;
/// assert_eq!(opened.iter().collect::<Result<Vec<_>, _>>()?, cells);
/// # Ok::<(), mrae::Error>(())
/// ```
impl Cipher {
    /// As [`seal`](Self::seal) on each item, with one request to the system for all the nonces.
    ///
    /// # Errors
    ///
    /// If the algorithm has no nonce, or there is no randomness; or [`Error::Item`] if a length is
    /// outside the limits.
    #[cfg(feature = "getrandom")]
    #[inline(always)]
    pub fn seal_batch<'m, 'a>(
        &self,
        items: impl IntoIterator<Item = Payload<'m, 'a>>,
    ) -> Result<EncryptedBatch, Error> {
        let mut output = EncryptedBatch::default();
        self.seal_batch_into(items, &mut output).map(|()| output)
    }

    /// As [`seal_batch`](Self::seal_batch), in the buffers of an earlier `output`.
    ///
    /// # Errors
    ///
    /// As `seal_batch`. `output` is then empty.
    #[cfg(feature = "getrandom")]
    pub fn seal_batch_into<'m, 'a>(
        &self,
        items: impl IntoIterator<Item = Payload<'m, 'a>>,
        output: &mut EncryptedBatch,
    ) -> Result<(), Error> {
        self.seal_all(&mut crate::memory::random::for_batch, without_nonces(items), output)
    }

    /// As [`seal_with_rng`](Self::seal_with_rng) on each item.
    ///
    /// # Errors
    ///
    /// If the algorithm has no nonce, or `rng` fails; or [`Error::Item`] if a length is outside the
    /// limits.
    pub fn seal_batch_with_rng<'m, 'a, R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
        items: impl IntoIterator<Item = Payload<'m, 'a>>,
    ) -> Result<EncryptedBatch, Error> {
        let mut output = EncryptedBatch::default();
        self.seal_all(
            &mut |nonces| self.facts.draw_nonces(rng, nonces),
            without_nonces(items),
            &mut output,
        )
        .map(|()| output)
    }

    /// As [`open`](Self::open) on each item. An item that does not open fails alone.
    ///
    /// # Errors
    ///
    /// If the algorithm has no nonce.
    #[inline(always)]
    pub fn open_batch<'m, 'a>(
        &self,
        items: impl IntoIterator<Item = Payload<'m, 'a>>,
    ) -> Result<DecryptedBatch, Error> {
        let mut output = DecryptedBatch::default();
        self.open_batch_into(items, &mut output).map(|()| output)
    }

    /// As [`open_batch`](Self::open_batch), in the buffers of an earlier `output`.
    ///
    /// # Errors
    ///
    /// If the algorithm has no nonce. `output` is then empty.
    pub fn open_batch_into<'m, 'a>(
        &self,
        items: impl IntoIterator<Item = Payload<'m, 'a>>,
        output: &mut DecryptedBatch,
    ) -> Result<(), Error> {
        self.open_all(without_nonces(items), output)
    }

    /// As [`encrypt`](Self::encrypt) on each item, which has its nonce first.
    ///
    /// # Errors
    ///
    /// [`Error::Item`] if a length is outside the algorithm's limits.
    #[inline(always)]
    pub fn encrypt_batch<'n, 'm, 'a>(
        &self,
        items: impl IntoIterator<Item = (&'n [u8], Payload<'m, 'a>)>,
    ) -> Result<EncryptedBatch, Error> {
        let mut output = EncryptedBatch::default();
        self.encrypt_batch_into(items, &mut output).map(|()| output)
    }

    /// As [`encrypt_batch`](Self::encrypt_batch), in the buffers of an earlier `output`.
    ///
    /// # Errors
    ///
    /// As `encrypt_batch`. `output` is then empty.
    pub fn encrypt_batch_into<'n, 'm, 'a>(
        &self,
        items: impl IntoIterator<Item = (&'n [u8], Payload<'m, 'a>)>,
        output: &mut EncryptedBatch,
    ) -> Result<(), Error> {
        self.encrypt_all(Front::default(), requests::items(items), output)
    }

    /// As [`decrypt`](Self::decrypt) on each item, which has its nonce first. An item that is
    /// forged, cut or malformed fails alone.
    ///
    /// # Errors
    ///
    /// If memory is short. Any other failure is the verdict of one item.
    #[inline(always)]
    pub fn decrypt_batch<'n, 'm, 'a>(
        &self,
        items: impl IntoIterator<Item = (&'n [u8], Payload<'m, 'a>)>,
    ) -> Result<DecryptedBatch, Error> {
        let mut output = DecryptedBatch::default();
        self.decrypt_batch_into(items, &mut output).map(|()| output)
    }

    /// As [`decrypt_batch`](Self::decrypt_batch), in the buffers of an earlier `output`.
    ///
    /// # Errors
    ///
    /// As `decrypt_batch`.
    pub fn decrypt_batch_into<'n, 'm, 'a>(
        &self,
        items: impl IntoIterator<Item = (&'n [u8], Payload<'m, 'a>)>,
        output: &mut DecryptedBatch,
    ) -> Result<(), Error> {
        output.fill(self.facts, &|jobs| self.crypt_batch(jobs), 0, requests::items(items))
    }
}

/// The same for values that lie in one buffer, or may be absent. [`Column`] has examples.
impl Cipher {
    /// As [`seal_batch`](Self::seal_batch) on each value.
    ///
    /// # Errors
    ///
    /// As `seal_batch`, or if the associated data is a column of another length.
    #[cfg(feature = "getrandom")]
    pub fn seal_column<'a>(
        &self,
        associated_data: impl Into<AssociatedData<'a>>,
        plaintexts: Column<'_>,
    ) -> Result<EncryptedBatch, Error> {
        let mut output = EncryptedBatch::default();
        self.seal_all(
            &mut crate::memory::random::for_batch,
            (associated_data.into(), plaintexts),
            &mut output,
        )
        .map(|()| output)
    }

    /// As [`open_batch`](Self::open_batch) on each value.
    ///
    /// # Errors
    ///
    /// If the algorithm has no nonce, or the associated data is a column of another length.
    pub fn open_column<'a>(
        &self,
        associated_data: impl Into<AssociatedData<'a>>,
        sealed: Column<'_>,
    ) -> Result<DecryptedBatch, Error> {
        let mut output = DecryptedBatch::default();
        self.open_all((associated_data.into(), sealed), &mut output).map(|()| output)
    }
}

impl Cipher {
    fn seal_all(
        &self,
        draw: Draw<'_>,
        input: impl Input,
        output: &mut EncryptedBatch,
    ) -> Result<(), Error> {
        self.encrypt_all(Front { prefix: &[], draw: Some(draw) }, input, output)
    }

    pub(crate) fn encrypt_all(
        &self,
        front: Front<'_, '_>,
        input: impl Input,
        output: &mut EncryptedBatch,
    ) -> Result<(), Error> {
        output.fill(self.facts, &|jobs| self.crypt_batch(jobs), front, input)
    }

    fn open_all(&self, input: impl Input, output: &mut DecryptedBatch) -> Result<(), Error> {
        let nonce_len = self.facts.random_nonce_len().inspect_err(|_| output.clear())?;
        output.fill(self.facts, &|jobs| self.crypt_batch(jobs), nonce_len, input)
    }

    /// Inline, so that only a crate which calls it compiles the kernels.
    #[inline]
    pub(crate) fn crypt_batch(&self, jobs: &mut [Job<'_>]) {
        kernel(self.facts.algorithm)(&*self.keyed, jobs);
    }
}
