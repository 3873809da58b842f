//! One cipher type for every [`Algorithm`].

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;
use core::panic::{RefUnwindSafe, UnwindSafe};

use aead::inout::InOutBuf;
use aead::rand_core::TryCryptoRng;
use aead::{AeadInOut, TagPosition};

use crate::{Algorithm, Error};

/// The `aead` traits on slices, which can be `dyn`. A nonce or tag of the wrong size is an error.
pub(crate) trait Erased: Send + Sync + UnwindSafe + RefUnwindSafe {
    fn duplicate(&self) -> Box<dyn Erased>;
    fn seal(
        &self,
        nonce: &[u8],
        aad: &[u8],
        buf: InOutBuf<'_, '_, u8>,
        tag: &mut [u8],
    ) -> aead::Result<()>;
    fn open(
        &self,
        nonce: &[u8],
        aad: &[u8],
        buf: InOutBuf<'_, '_, u8>,
        tag: &[u8],
    ) -> aead::Result<()>;
    fn seal_vec(&self, nonce: &[u8], aad: &[u8], buffer: &mut Vec<u8>) -> aead::Result<()>;
    fn open_vec(&self, nonce: &[u8], aad: &[u8], buffer: &mut Vec<u8>) -> aead::Result<()>;
}

fn sized<'a, T>(bytes: &'a [u8]) -> aead::Result<&'a T>
where
    &'a T: TryFrom<&'a [u8]>,
{
    bytes.try_into().map_err(|_| aead::Error)
}

impl<A: AeadInOut + Clone + Send + Sync + UnwindSafe + RefUnwindSafe + 'static> Erased for A {
    fn duplicate(&self) -> Box<dyn Erased> {
        Box::new(self.clone())
    }

    fn seal(
        &self,
        nonce: &[u8],
        aad: &[u8],
        buf: InOutBuf<'_, '_, u8>,
        tag: &mut [u8],
    ) -> aead::Result<()> {
        tag.copy_from_slice(&self.encrypt_inout_detached(sized(nonce)?, aad, buf)?);
        Ok(())
    }

    fn open(
        &self,
        nonce: &[u8],
        aad: &[u8],
        buf: InOutBuf<'_, '_, u8>,
        tag: &[u8],
    ) -> aead::Result<()> {
        self.decrypt_inout_detached(sized(nonce)?, aad, buf, sized(tag)?)
    }

    fn seal_vec(&self, nonce: &[u8], aad: &[u8], buffer: &mut Vec<u8>) -> aead::Result<()> {
        self.encrypt_in_place(sized(nonce)?, aad, buffer)
    }

    fn open_vec(&self, nonce: &[u8], aad: &[u8], buffer: &mut Vec<u8>) -> aead::Result<()> {
        self.decrypt_in_place(sized(nonce)?, aad, buffer)
    }
}

/// A key for an algorithm that is chosen at run time.
///
/// [`seal`](Self::seal) and [`open`](Self::open) look after the nonce, and are what most people
/// want. [`encrypt`](Self::encrypt) and [`decrypt`](Self::decrypt) take it from the caller.
pub struct Cipher {
    algorithm: Algorithm,
    keyed: Box<dyn Erased>,
}

impl Cipher {
    /// From a random key of [`Algorithm::key_len`] bytes.
    ///
    /// # Errors
    ///
    /// If the key has another length.
    pub fn new(algorithm: Algorithm, key: &[u8]) -> Result<Self, Error> {
        let keyed = algorithm.with_key(key).ok_or(Error::KeyLength(algorithm, key.len()))?;
        Ok(Self { algorithm, keyed })
    }

    /// The algorithm.
    pub fn algorithm(&self) -> Algorithm {
        self.algorithm
    }

    /// Encrypts under a random nonce from the operating system, and puts the nonce in front.
    ///
    /// # Errors
    ///
    /// If the algorithm has no nonce, a length is outside its limits, or there is no randomness.
    #[cfg(feature = "getrandom")]
    pub fn seal(&self, associated_data: &[u8], plaintext: &[u8]) -> Result<Vec<u8>, Error> {
        self.seal_with_rng(&mut getrandom::SysRng, associated_data, plaintext)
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
        let nonce = &mut [0; 32][..self.random_nonce_len()?];
        rng.try_fill_bytes(nonce).map_err(|_| Error::Random)?;
        self.encrypt_after(nonce, nonce, associated_data, plaintext)
    }

    /// The inverse of `seal`.
    ///
    /// # Errors
    ///
    /// If the algorithm has no nonce, or authentication fails.
    pub fn open(&self, associated_data: &[u8], sealed: &[u8]) -> Result<Vec<u8>, Error> {
        let (nonce, ciphertext) =
            sealed.split_at_checked(self.random_nonce_len()?).ok_or(Error::Authentication)?;
        self.decrypt(nonce, associated_data, ciphertext)
    }

    /// Gives the ciphertext with its tag. The nonce is not part of it.
    ///
    /// # Errors
    ///
    /// If a length is outside the algorithm's limits.
    pub fn encrypt(
        &self,
        nonce: &[u8],
        associated_data: &[u8],
        plaintext: &[u8],
    ) -> Result<Vec<u8>, Error> {
        self.encrypt_after(&[], nonce, associated_data, plaintext)
    }

    /// The inverse of [`Self::encrypt`].
    ///
    /// # Errors
    ///
    /// If the nonce has the wrong length, or authentication fails.
    pub fn decrypt(
        &self,
        nonce: &[u8],
        associated_data: &[u8],
        ciphertext: &[u8],
    ) -> Result<Vec<u8>, Error> {
        self.check_nonce(nonce)?;
        let len =
            ciphertext.len().checked_sub(self.algorithm.tag_len()).ok_or(Error::Authentication)?;
        let (body, tag) = match self.algorithm.tag_position() {
            TagPosition::Postfix => ciphertext.split_at(len),
            TagPosition::Prefix => {
                (&ciphertext[ciphertext.len() - len..], &ciphertext[..ciphertext.len() - len])
            }
        };
        let mut plaintext = alloc::vec![0; len];
        self.keyed
            .open(nonce, associated_data, apart(body, &mut plaintext), tag)
            .map_err(|_| Error::Authentication)?;
        Ok(plaintext)
    }

    /// As [`Self::encrypt`], within `buffer`.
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
        self.check(nonce, associated_data, buffer)?;
        self.keyed.seal_vec(nonce, associated_data, buffer).expect("the lengths were checked");
        Ok(())
    }

    /// As [`Self::decrypt`], within `buffer`.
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
        self.check_nonce(nonce)?;
        self.keyed.open_vec(nonce, associated_data, buffer).map_err(|_| Error::Authentication)
    }

    fn encrypt_after(
        &self,
        prefix: &[u8],
        nonce: &[u8],
        aad: &[u8],
        plaintext: &[u8],
    ) -> Result<Vec<u8>, Error> {
        self.check(nonce, aad, plaintext)?;
        let tag_len = self.algorithm.tag_len();
        let mut output = alloc::vec![0; prefix.len() + plaintext.len() + tag_len];
        let (front, rest) = output.split_at_mut(prefix.len());
        front.copy_from_slice(prefix);
        let (body, tag) = match self.algorithm.tag_position() {
            TagPosition::Postfix => rest.split_at_mut(plaintext.len()),
            TagPosition::Prefix => {
                let (tag, body) = rest.split_at_mut(tag_len);
                (body, tag)
            }
        };
        self.keyed.seal(nonce, aad, apart(plaintext, body), tag).expect("the lengths were checked");
        Ok(output)
    }

    fn random_nonce_len(&self) -> Result<usize, Error> {
        if self.algorithm.is_deterministic() {
            Err(Error::NoNonce(self.algorithm))
        } else {
            Ok(self.algorithm.nonce_len())
        }
    }

    fn check_nonce(&self, nonce: &[u8]) -> Result<(), Error> {
        if nonce.len() == self.algorithm.nonce_len() {
            Ok(())
        } else {
            Err(Error::NonceLength(self.algorithm, nonce.len()))
        }
    }

    fn check(&self, nonce: &[u8], aad: &[u8], plaintext: &[u8]) -> Result<(), Error> {
        let algorithm = self.algorithm;
        if !(algorithm.min_message_len()..=algorithm.max_message_len())
            .contains(&(plaintext.len() as u64))
        {
            return Err(Error::MessageLength(algorithm, plaintext.len()));
        }
        if aad.len() as u64 > algorithm.max_associated_data_len() {
            return Err(Error::AssociatedDataLength(algorithm, aad.len()));
        }
        self.check_nonce(nonce)
    }
}

/// From `input` to an `output` of the same length.
pub(crate) fn apart<'a>(input: &'a [u8], output: &'a mut [u8]) -> InOutBuf<'a, 'a, u8> {
    InOutBuf::new(input, output).expect("equal lengths")
}

impl Clone for Cipher {
    fn clone(&self) -> Self {
        Self { algorithm: self.algorithm, keyed: self.keyed.duplicate() }
    }
}

impl fmt::Debug for Cipher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cipher").field("algorithm", &self.algorithm).finish_non_exhaustive()
    }
}

#[cfg(feature = "zeroize")]
impl zeroize::ZeroizeOnDrop for Cipher {}
