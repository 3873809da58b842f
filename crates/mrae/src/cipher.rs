//! One cipher type for every [`Algorithm`].

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;

use aead::rand_core::TryCryptoRng;
use mrae_primitives::Backend;
use mrae_primitives::internal::{
    Buf, move_message_to_start, move_tag_into_place, split_tag, split_tag_mut,
};

use crate::algorithm::{Facts, MAX_TAG_LEN, PaddedNonce};
use crate::buffers::{apart, unwritten};
use crate::erased::{Constructor, Erased, constructor};
#[cfg(feature = "getrandom")]
use crate::random;
use crate::{Algorithm, Error};

/// A key for an algorithm that is chosen at run time.
///
/// ```
/// use mrae::{Algorithm, Cipher};
///
/// let algorithm = Algorithm::Aes256GcmSiv;
/// let cipher = Cipher::new(algorithm, &algorithm.generate_key()?)?;
/// let sealed = cipher.seal(b"invoice 17", b"pay 40 euros")?;
/// assert_eq!(cipher.open(b"invoice 17", &sealed)?, b"pay 40 euros");
/// # Ok::<(), mrae::Error>(())
/// ```
///
/// `seal` and `open` look after the nonce, and are what most people want. `encrypt` and `decrypt`
/// take it from the caller. Each has forms that differ in where the output goes:
///
/// | Output | With a random nonce in front | With your nonce |
/// |---|---|---|
/// | A new `Vec` | `seal`, [`open`](Self::open) | [`encrypt`](Self::encrypt), [`decrypt`](Self::decrypt) |
/// | Your slice | `seal_into`, [`open_into`](Self::open_into) | [`encrypt_into`](Self::encrypt_into), [`decrypt_into`](Self::decrypt_into) |
/// | In place, in a `Vec` | | [`encrypt_in_place`](Self::encrypt_in_place), [`decrypt_in_place`](Self::decrypt_in_place) |
/// | In place, with the tag apart | | [`encrypt_detached`](Self::encrypt_detached), [`decrypt_detached`](Self::decrypt_detached) |
/// | One buffer for many messages | `seal_batch`, [`open_batch`](Self::open_batch) | [`encrypt_batch`](Self::encrypt_batch), [`decrypt_batch`](Self::decrypt_batch) |
///
/// The calls on slices allocate nothing. A wrong length is found before anything is written.
pub struct Cipher {
    pub(crate) facts: &'static Facts,
    pub(crate) keyed: Box<dyn Erased>,
}

// The calls that return a `Vec` are always inlined. Returned through memory, it would be stored word
// by word and then moved with wider loads. Those stall until the stores retire, which keeps the CPU
// from starting on the next message and costs a short one a fifth of its time.
impl Cipher {
    /// From a [`Key`](crate::Key), or any random bytes of [`Algorithm::key_len`].
    ///
    /// If `algorithm` is a constant, an optimised program links no other algorithm.
    ///
    /// # Errors
    ///
    /// If the key has another length.
    #[inline(always)]
    pub fn new(algorithm: Algorithm, key: &(impl AsRef<[u8]> + ?Sized)) -> Result<Self, Error> {
        Self::construct(algorithm, constructor(algorithm), key.as_ref(), Backend::detect())
    }

    /// So that tests and benches can run each back end.
    #[doc(hidden)]
    #[inline]
    pub fn with_backend(algorithm: Algorithm, key: &[u8], backend: Backend) -> Result<Self, Error> {
        Self::construct(algorithm, constructor(algorithm), key, backend)
    }

    fn construct(
        algorithm: Algorithm,
        new: Constructor,
        key: &[u8],
        backend: Backend,
    ) -> Result<Self, Error> {
        if key.len() != algorithm.key_len() {
            return Err(Error::KeyLength(algorithm, key.len()));
        }
        Ok(Self { facts: algorithm.facts(), keyed: new(key, backend) })
    }

    /// The algorithm.
    pub fn algorithm(&self) -> Algorithm {
        self.facts.algorithm
    }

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
        let mut sealed = unwritten(self.facts.sealed_len(associated_data, plaintext)?);
        self.write_sealed(&random::nonce(self.facts)?, associated_data, plaintext, &mut sealed);
        Ok(sealed)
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
        let mut sealed = unwritten(self.facts.sealed_len(associated_data, plaintext)?);
        self.write_sealed(&self.draw_nonce(rng)?, associated_data, plaintext, &mut sealed);
        Ok(sealed)
    }

    pub(crate) fn draw_nonce<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
    ) -> Result<PaddedNonce, Error> {
        let mut nonce = PaddedNonce::default();
        self.facts.draw_nonces(rng, &mut nonce[..self.facts.nonce_len]).map(|()| nonce)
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
        let sealed = start_of(output, self.facts.sealed_len(associated_data, plaintext)?)?;
        self.write_sealed(&random::nonce(self.facts)?, associated_data, plaintext, sealed);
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
        let mut ciphertext =
            unwritten(self.facts.encrypted_len(nonce, associated_data, plaintext)?);
        self.write_encrypted(nonce, associated_data, plaintext, &mut ciphertext);
        Ok(ciphertext)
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
        self.write_encrypted(nonce, associated_data, plaintext, ciphertext);
        Ok(ciphertext)
    }

    /// As [`encrypt`](Self::encrypt), within `buffer`.
    ///
    /// # Errors
    ///
    /// If a length is outside the algorithm's limits. The buffer is then as it was.
    pub fn encrypt_in_place(
        &self,
        nonce: &[u8],
        associated_data: &[u8],
        buffer: &mut Vec<u8>,
    ) -> Result<(), Error> {
        let Facts { tag_len, tag_position, .. } = *self.facts;
        self.facts.encrypted_len(nonce, associated_data, buffer)?;
        let tag = &mut [0; MAX_TAG_LEN][..tag_len];
        // Encrypted first, since a buffer that grows leaves its old content in freed memory.
        self.keyed.seal(nonce, associated_data, buffer.as_mut_slice().into(), tag);
        buffer.extend_from_slice(tag);
        move_tag_into_place(buffer, tag, tag_position);
        Ok(())
    }

    /// Encrypts `buffer` in place, and fills `tag`, which has [`Algorithm::tag_len`] bytes.
    ///
    /// ```
    /// # let cipher = mrae::Cipher::new(mrae::Algorithm::Aes256GcmSiv, &mrae::Key::generate()?)?;
    /// let (mut page, nonce) = ([7; 4096], b"page 0000012");
    /// let (body, tag) = page.split_at_mut(4096 - cipher.algorithm().tag_len());
    /// cipher.encrypt_detached(nonce, b"orders.db", body, tag)?;
    /// cipher.decrypt_detached(nonce, b"orders.db", body, tag)?;
    /// assert_eq!(body, [7; 4080]);
    /// # Ok::<(), mrae::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a length is outside the algorithm's limits. The buffer is then as it was.
    pub fn encrypt_detached(
        &self,
        nonce: &[u8],
        associated_data: &[u8],
        buffer: &mut [u8],
        tag: &mut [u8],
    ) -> Result<(), Error> {
        self.facts.encrypted_len(nonce, associated_data, buffer)?;
        self.facts.check_tag(tag)?;
        self.keyed.seal(nonce, associated_data, buffer.into(), tag);
        Ok(())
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
        let mut plaintext =
            unwritten(self.facts.decrypted_len(nonce, associated_data, ciphertext.len())?);
        self.write_decrypted(nonce, associated_data, ciphertext, &mut plaintext)?;
        Ok(plaintext)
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
        self.write_decrypted(nonce, associated_data, ciphertext, plaintext)?;
        Ok(plaintext)
    }

    /// As [`decrypt`](Self::decrypt), within `buffer`.
    ///
    /// # Errors
    ///
    /// If the nonce has the wrong length, or authentication fails. The buffer is then as it was.
    pub fn decrypt_in_place(
        &self,
        nonce: &[u8],
        associated_data: &[u8],
        buffer: &mut Vec<u8>,
    ) -> Result<(), Error> {
        let Facts { tag_len, tag_position, .. } = *self.facts;
        let len = self.facts.decrypted_len(nonce, associated_data, buffer.len())?;
        let (body, tag) = split_tag_mut(buffer, tag_len, tag_position);
        self.verify(nonce, associated_data, body.into(), tag)?;
        move_message_to_start(buffer, tag_len, tag_position);
        buffer.truncate(len);
        Ok(())
    }

    /// The inverse of [`encrypt_detached`](Self::encrypt_detached).
    ///
    /// # Errors
    ///
    /// If the nonce or tag has the wrong length, or authentication fails. The buffer is then as it
    /// was.
    pub fn decrypt_detached(
        &self,
        nonce: &[u8],
        associated_data: &[u8],
        buffer: &mut [u8],
        tag: &[u8],
    ) -> Result<(), Error> {
        self.facts.check_tag(tag)?;
        self.facts.decrypted_len(nonce, associated_data, buffer.len() + tag.len())?;
        self.verify(nonce, associated_data, buffer.into(), tag)
    }
}

/// These fill an output of exactly the length that `lengths` gave.
impl Cipher {
    #[inline]
    pub(crate) fn write_sealed(
        &self,
        nonce: &PaddedNonce,
        aad: &[u8],
        plaintext: &[u8],
        output: &mut [u8],
    ) {
        let nonce = &nonce[..self.facts.nonce_len];
        let (front, rest) = output.split_at_mut(nonce.len());
        front.copy_from_slice(nonce);
        self.write_encrypted(nonce, aad, plaintext, rest);
    }

    #[inline]
    pub(crate) fn write_encrypted(
        &self,
        nonce: &[u8],
        aad: &[u8],
        plaintext: &[u8],
        output: &mut [u8],
    ) {
        let (body, tag) = split_tag_mut(output, self.facts.tag_len, self.facts.tag_position);
        self.keyed.seal(nonce, aad, apart(plaintext, body), tag);
    }

    #[inline]
    fn write_decrypted(
        &self,
        nonce: &[u8],
        aad: &[u8],
        ciphertext: &[u8],
        output: &mut [u8],
    ) -> Result<(), Error> {
        let (body, tag) = split_tag(ciphertext, self.facts.tag_len, self.facts.tag_position);
        self.verify(nonce, aad, apart(body, output), tag)
    }

    #[inline]
    fn verify(&self, nonce: &[u8], aad: &[u8], buf: Buf<'_>, tag: &[u8]) -> Result<(), Error> {
        self.keyed.open(nonce, aad, buf, tag).map_err(|_| Error::Authentication)
    }
}

fn start_of(output: &mut [u8], needed: usize) -> Result<&mut [u8], Error> {
    let available = output.len();
    output.get_mut(..needed).ok_or(Error::OutputLength { needed, available })
}

impl Clone for Cipher {
    fn clone(&self) -> Self {
        Self { keyed: self.keyed.duplicate(), ..*self }
    }
}

impl fmt::Debug for Cipher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cipher").field("algorithm", &self.facts.algorithm).finish_non_exhaustive()
    }
}

impl zeroize::ZeroizeOnDrop for Cipher {}
