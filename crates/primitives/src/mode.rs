//! The contract that all modes share, and the trait boilerplate around it.

use aead::array::Array;
use aead::array::typenum::{U32, Unsigned};
use aead::{AeadCore, Buffer, Error, Key, KeySizeUser, Nonce, Tag};
use subtle::{Choice, ConstantTimeEq};

use crate::backend::{Backend, Cpu, Vector};
use crate::keystream::Buf;
use crate::tag_position::open_tag_slot;

/// Key set-up for a chosen back end, so that tests can run each one.
pub trait WithBackend: KeySizeUser {
    /// As `KeyInit::new`.
    fn with_backend(key: &Key<Self>, backend: Backend) -> Self;
}

/// The lengths in bytes that a mode accepts. All bounds are inclusive.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The longest associated data.
    pub max_aad: u64,
    /// The shortest message.
    pub min_message: u64,
    /// The longest message.
    pub max_message: u64,
}

impl Limits {
    /// The same upper bound for both inputs, and no lower one.
    pub const fn up_to(max: u64) -> Self {
        Self { max_aad: max, min_message: 0, max_message: max }
    }

    /// Whether associated data may have this length.
    #[inline]
    pub fn allow_aad(&self, len: usize) -> bool {
        len as u64 <= self.max_aad
    }

    /// Whether a message may have this length.
    #[inline]
    pub fn allow_message(&self, len: usize) -> bool {
        (self.min_message..=self.max_message).contains(&(len as u64))
    }

    /// Refuses lengths outside the limits.
    #[inline]
    pub fn check(&self, aad: usize, message: usize) -> Result<(), Error> {
        if self.allow_aad(aad) && self.allow_message(message) { Ok(()) } else { Err(Error) }
    }
}

/// A mode of operation. `impl_aead!` checks the limits before it calls either method.
pub trait Mode: AeadCore {
    /// The lengths that the mode accepts.
    const LIMITS: Limits;

    /// Encrypts `buf`.
    fn seal(&self, nonce: &Nonce<Self>, aad: &[u8], buf: Buf<'_>) -> Tag<Self>;

    /// Decrypts `buf`, and ends with [`settle`].
    fn open(
        &self,
        nonce: &Nonce<Self>,
        aad: &[u8],
        buf: Buf<'_>,
        tag: &Tag<Self>,
    ) -> aead::Result<()>;
}

/// Checks the limits and makes room for the tag before anything is encrypted.
#[inline]
pub fn encrypt_in_place<M: Mode>(
    mode: &M,
    nonce: &Nonce<M>,
    aad: &[u8],
    buffer: &mut dyn Buffer,
) -> aead::Result<()> {
    let (len, tag_len) = (buffer.len(), M::TagSize::USIZE);
    M::LIMITS.check(aad.len(), len)?;
    if let Err(error) = buffer.extend_from_slice(&Tag::<M>::default()) {
        // A buffer may have taken the part that fitted.
        buffer.truncate(len);
        return Err(error);
    }
    let (message, tag) = open_tag_slot(buffer.as_mut(), tag_len, M::TAG_POSITION);
    tag.copy_from_slice(&mode.seal(nonce, aad, message.into()));
    Ok(())
}

/// Cuts `buf` into pieces that stay in the cache between two passes, and gives their offsets.
#[inline(always)]
pub fn cached_pieces(buf: Buf<'_>) -> impl Iterator<Item = (usize, Buf<'_>)> {
    const PIECE: usize = 1 << 14;
    let mut rest = Some(buf);
    (0..).step_by(PIECE).map_while(move |offset| {
        let buf = rest.take()?;
        let len = buf.len().min(PIECE);
        let (piece, after) = buf.split_at(len);
        rest = (!after.is_empty()).then_some(after);
        Some((offset, piece))
    })
}

/// Whether all 16 bytes are zero, in constant time.
#[inline(always)]
pub fn is_zero<C: Cpu>(block: C::One) -> Choice {
    let folded = u128::from_le_bytes((block | block.swap64()).to_bytes());
    (folded as u64).ct_eq(&0)
}

/// Whether two 32-byte tags are equal, in constant time.
#[inline]
pub fn equal(a: &Array<u8, U32>, b: &Array<u8, U32>) -> Choice {
    let words = a.as_chunks().0.iter().zip(b.as_chunks().0);
    words.fold(0, |sum, (a, b)| sum | u64::from_ne_bytes(*a) ^ u64::from_ne_bytes(*b)).ct_eq(&0)
}

/// Marks a tag that is about to be sent as public, so that code may branch on it.
#[inline(always)]
pub fn publish(tag: &mut [u8]) {
    crate::backend::valgrind::mark_public(tag);
}

/// The verdict of a comparison, which is public.
#[inline(always)]
pub fn reveal(verdict: Choice) -> bool {
    let mut verdict = [verdict.unwrap_u8()];
    publish(&mut verdict);
    verdict[0] == 1
}

/// Ends a decryption. If it was not `valid`, a buffer used in place gets its ciphertext back
/// through `encrypt_again`, and a separate output is cleared.
#[inline(always)]
pub fn settle(
    valid: Choice,
    mut buf: Buf<'_>,
    encrypt_again: impl FnOnce(Buf<'_>),
) -> aead::Result<()> {
    if reveal(valid) {
        return Ok(());
    }
    if core::ptr::eq(buf.get_in().as_ptr(), buf.get_out().as_ptr()) {
        encrypt_again(buf);
    } else {
        buf.get_out().fill(0);
    }
    Err(Error)
}

/// Implements a `Debug` that shows only the type's name.
#[doc(hidden)]
#[macro_export]
macro_rules! impl_opaque_debug {
    ($name:ident $(<$($param:ident $(: $bound:path)?),+>)?) => {
        impl $(<$($param $(: $bound)?),+>)? core::fmt::Debug for $name $(<$($param),+>)? {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                f.debug_struct(stringify!($name)).finish_non_exhaustive()
            }
        }
    };
}

/// Implements `KeyInit`, `Debug` and `ZeroizeOnDrop` for a type whose secrets are all in
/// `Secret`s, given how to make it from a key and a back end.
#[doc(hidden)]
#[macro_export]
macro_rules! impl_keyed {
    ($name:ident, $size:ty, |$key:ident, $backend:ident| $new:expr) => {
        $crate::impl_opaque_debug!($name);

        impl $crate::internal::aead::KeySizeUser for $name {
            type KeySize = $size;
        }

        impl $crate::internal::aead::KeyInit for $name {
            #[inline]
            fn new(key: &$crate::internal::aead::Key<Self>) -> Self {
                $crate::internal::WithBackend::with_backend(key, $crate::Backend::detect())
            }
        }

        #[doc(hidden)]
        impl $crate::internal::WithBackend for $name {
            fn with_backend(
                $key: &$crate::internal::aead::Key<Self>,
                $backend: $crate::Backend,
            ) -> Self {
                $new
            }
        }

        #[cfg(feature = "zeroize")]
        impl $crate::internal::zeroize::ZeroizeOnDrop for $name {}
    };
}

/// Implements `Debug` and `ZeroizeOnDrop` for a type whose secrets are all in its type parameters
/// or in `Secret`s.
#[doc(hidden)]
#[macro_export]
macro_rules! impl_generic {
    ($name:ident<$($part:ident $(: $bound:path)?),+>) => {
        $crate::impl_opaque_debug!($name<$($part $(: $bound)?),+>);

        #[cfg(feature = "zeroize")]
        impl<$($part: $($bound +)? $crate::internal::zeroize::ZeroizeOnDrop),+>
            $crate::internal::zeroize::ZeroizeOnDrop for $name<$($part),+> {}
    };
}

/// Implements `AeadInOut` for a newtype whose field has the methods of [`Mode`].
///
/// For a type without parameters those are compiled here, under this crate's profile.
#[doc(hidden)]
#[macro_export]
macro_rules! impl_aead {
    ([$($generics:tt)*] $type:ty, nonce: $nonce:ty, tag: $tag:ty, $position:ident, $limits:expr) => {
        const _: () = {
            use $crate::internal::aead::inout::InOutBuf;
            use $crate::internal::aead::{self, Nonce, Tag};
            use $crate::internal::{Buf, Mode};

            #[doc(hidden)]
            impl<$($generics)*> Mode for $type {
                const LIMITS: $crate::internal::Limits = $limits;

                fn seal(&self, nonce: &Nonce<Self>, aad: &[u8], buf: Buf<'_>) -> Tag<Self> {
                    self.0.seal(nonce, aad, buf)
                }

                fn open(&self, nonce: &Nonce<Self>, aad: &[u8], buf: Buf<'_>, tag: &Tag<Self>) -> aead::Result<()> {
                    self.0.open(nonce, aad, buf, tag)
                }
            }

            impl<$($generics)*> aead::AeadCore for $type {
                type NonceSize = $nonce;
                type TagSize = $tag;
                const TAG_POSITION: aead::TagPosition = aead::TagPosition::$position;
            }

            impl<$($generics)*> aead::AeadInOut for $type {
                #[inline]
                fn encrypt_inout_detached(
                    &self,
                    nonce: &Nonce<Self>,
                    associated_data: &[u8],
                    buffer: InOutBuf<'_, '_, u8>,
                ) -> aead::Result<Tag<Self>> {
                    Self::LIMITS.check(associated_data.len(), buffer.len())?;
                    Ok(Mode::seal(self, nonce, associated_data, buffer))
                }

                #[inline]
                fn decrypt_inout_detached(
                    &self,
                    nonce: &Nonce<Self>,
                    associated_data: &[u8],
                    buffer: InOutBuf<'_, '_, u8>,
                    tag: &Tag<Self>,
                ) -> aead::Result<()> {
                    Self::LIMITS.check(associated_data.len(), buffer.len())?;
                    Mode::open(self, nonce, associated_data, buffer, tag)
                }

                #[inline]
                fn encrypt_in_place(
                    &self,
                    nonce: &Nonce<Self>,
                    associated_data: &[u8],
                    buffer: &mut dyn aead::Buffer,
                ) -> aead::Result<()> {
                    $crate::internal::encrypt_in_place(self, nonce, associated_data, buffer)
                }
            }
        };
    };
}

/// For tests: the lengths around 2^29 and 2^32, where counts of bits and bytes outgrow 32 bits.
pub fn edge_lengths() -> impl Iterator<Item = usize> {
    let edges = [1u64 << 29, 1 << 32].into_iter().flat_map(|edge| edge - 1..=edge + 1);
    edges.filter_map(|len| len.try_into().ok())
}
