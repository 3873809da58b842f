//! **Layer 4:** one cipher type for every [`Algorithm`], and key wrap.

mod batches;
pub(crate) mod erased;
mod fields;
mod given_nonce;
mod in_place;
#[cfg(feature = "zmac")]
mod key_wrap;
#[cfg(feature = "zmac")]
mod key_wrap_batches;
mod random_nonce;

use alloc::boxed::Box;
use core::fmt;

use mrae_primitives::Backend;
use mrae_primitives::internal::{LazyBuf, LazyBytes, split_tag};

use self::erased::{Constructor, Erased, constructor};
pub use self::fields::encode_fields;
#[cfg(feature = "zmac")]
pub use self::key_wrap::KeyWrap;
use crate::base::algorithm::{Facts, PaddedNonce};
use crate::base::{Algorithm, Error};
use crate::memory::buffers::with_tag;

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
}

/// These fill an output of exactly the length that `lengths` gave.
impl Cipher {
    #[inline]
    pub(crate) fn write_sealed(
        &self,
        nonce: &PaddedNonce,
        aad: &[u8],
        plaintext: &[u8],
        mut output: LazyBytes<'_>,
    ) {
        let nonce = &nonce[..self.facts.nonce_len];
        output.put(nonce);
        self.write_encrypted(nonce, aad, plaintext, output);
    }

    #[inline]
    pub(crate) fn write_encrypted(
        &self,
        nonce: &[u8],
        aad: &[u8],
        plaintext: &[u8],
        output: LazyBytes<'_>,
    ) {
        let (body, tag) = with_tag(output, self.facts.tag_len, self.facts.tag_position);
        self.keyed.encrypt_body(nonce, aad, &mut body.for_input(plaintext), tag);
    }

    #[inline]
    fn write_decrypted(
        &self,
        nonce: &[u8],
        aad: &[u8],
        ciphertext: &[u8],
        output: LazyBytes<'_>,
    ) -> Result<(), Error> {
        let (body, tag) = split_tag(ciphertext, self.facts.tag_len, self.facts.tag_position);
        self.verify(nonce, aad, &mut output.for_input(body), tag)
    }

    #[inline]
    fn verify(
        &self,
        nonce: &[u8],
        aad: &[u8],
        buf: &mut LazyBuf<'_>,
        tag: &[u8],
    ) -> Result<(), Error> {
        self.keyed.decrypt_body(nonce, aad, buf, tag).map_err(|_| Error::Authentication)
    }
}

pub(crate) fn start_of(output: &mut [u8], needed: usize) -> Result<&mut [u8], Error> {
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
