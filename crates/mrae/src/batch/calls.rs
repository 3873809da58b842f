//! The batch calls of [`Cipher`].

use core::any::Any;

use aead::Payload;
use aead::rand_core::TryCryptoRng;
use mrae_primitives::internal::{BatchMode, Job, TagSlot};

use super::encrypted::Draw;
use super::{DecryptedBatch, EncryptedBatch, Request};
use crate::algorithm::PaddedNonce;
use crate::{Cipher, Error};

/// Many messages in one call. They work for every algorithm, and give the bytes of the single calls.
///
/// With AES-GCM-SIV, AES-SIV and `zae-deoxys-key256`, short messages share the CPU's registers, and
/// a batch is several times as fast as a loop. Items may have any lengths, in any order.
///
/// ```
/// use mrae::aead::Payload;
/// # let cipher = mrae::Cipher::new(mrae::Algorithm::Aes256GcmSiv, &mrae::generate_key::<32>()?)?;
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
        self.fill_batch(&[], Some(&mut crate::random::from_system), without_nonces(items), output)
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
        self.fill_batch(
            &[],
            Some(&mut |nonces| self.draw_nonces(rng, nonces)),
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
        let nonce_len = self.facts.random_nonce_len().inspect_err(|_| output.clear())?;
        let requests = items.into_iter().map(|Payload { msg, aad }| {
            // An item that ends within its nonce fails like one that has no room for a tag.
            let (nonce, input) =
                msg.split_at_checked(nonce_len).unwrap_or((&NO_NONCE[..nonce_len], &[]));
            Request { nonce, aad, input }
        });
        output.fill(self.facts, &|jobs| self.crypt_batch(jobs), requests);
        Ok(())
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
        self.fill_batch(
            &[],
            None,
            items.into_iter().map(|(nonce, payload)| Request::new(nonce, payload)),
            output,
        )
    }

    /// As [`decrypt`](Self::decrypt) on each item, which has its nonce first. An item that is
    /// forged, cut or malformed fails alone.
    ///
    /// # Errors
    ///
    /// None today: every failure is the verdict of one item.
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
        let requests = items.into_iter().map(|(nonce, payload)| Request::new(nonce, payload));
        output.fill(self.facts, &|jobs| self.crypt_batch(jobs), requests);
        Ok(())
    }

    pub(crate) fn fill_batch<'a>(
        &self,
        prefix: &[u8],
        draw: Option<Draw<'_>>,
        requests: impl Iterator<Item = Request<'a>>,
        output: &mut EncryptedBatch,
    ) -> Result<(), Error> {
        output.fill(self.facts, &|jobs| self.crypt_batch(jobs), prefix, draw, requests)
    }

    /// A method of `Erased` would be linked with every key, used or not. So this finds the key's
    /// type by itself, and is inline so that only a crate which calls it compiles the kernels.
    #[inline]
    pub(crate) fn crypt_batch(&self, jobs: &mut [Job<'_>]) {
        match self.facts.algorithm {
            #[cfg(feature = "aes-gcm-siv")]
            crate::Algorithm::Aes128GcmSiv => self.in_lanes::<mrae_gcm_siv::Aes128GcmSiv>(jobs),
            #[cfg(feature = "aes-gcm-siv")]
            crate::Algorithm::Aes256GcmSiv => self.in_lanes::<mrae_gcm_siv::Aes256GcmSiv>(jobs),
            #[cfg(feature = "siv")]
            crate::Algorithm::Aes128Siv => self.in_lanes::<mrae_siv::Aes128Siv>(jobs),
            #[cfg(feature = "siv")]
            crate::Algorithm::Aes256Siv => self.in_lanes::<mrae_siv::Aes256Siv>(jobs),
            #[cfg(feature = "siv")]
            crate::Algorithm::Aes128SivAead => self.in_lanes::<mrae_siv::Aes128SivAead>(jobs),
            #[cfg(feature = "siv")]
            crate::Algorithm::Aes256SivAead => self.in_lanes::<mrae_siv::Aes256SivAead>(jobs),
            #[cfg(feature = "zmac")]
            crate::Algorithm::ZaeDeoxysKey256 => self.in_lanes::<mrae_zmac::ZaeDeoxysKey256>(jobs),
            #[allow(unreachable_patterns, reason = "a build may have no other algorithm")]
            _ => self.one_by_one(jobs),
        }
    }

    #[allow(dead_code, reason = "a build may have no algorithm with lanes")]
    fn in_lanes<M: BatchMode + 'static>(&self, jobs: &mut [Job<'_>]) {
        let keyed: &dyn Any = &*self.keyed;
        keyed.downcast_ref::<M>().expect("the algorithm's type").crypt_batch(jobs);
    }

    fn one_by_one(&self, jobs: &mut [Job<'_>]) {
        for Job { nonce, aad, buf, tag } in jobs {
            match tag {
                TagSlot::Write(tag) => self.keyed.seal(nonce, aad, buf.reborrow(), tag),
                TagSlot::Check { claimed, is_authentic } => {
                    **is_authentic = self.keyed.open(nonce, aad, buf.reborrow(), claimed).is_ok();
                }
            }
        }
    }
}

const NO_NONCE: PaddedNonce = [0; _];

pub(crate) fn without_nonces<'r, 'm: 'r, 'a: 'r>(
    items: impl IntoIterator<Item = Payload<'m, 'a>>,
) -> impl Iterator<Item = Request<'r>> {
    items.into_iter().map(|payload| Request::new(&[], payload))
}
