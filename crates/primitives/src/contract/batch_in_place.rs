//! The public calls for a batch in place, which need no allocator.

use core::fmt;

use aead::{AeadCore, Nonce, Tag};

use crate::contract::batch::BatchMode;
use crate::engine::batch::{Job, TagSlot, in_rounds};

/// One message of a batch that the cipher `A` encrypts or decrypts in place.
pub struct BatchItem<'a, A: AeadCore> {
    /// The nonce, which is empty for a deterministic cipher.
    pub nonce: Nonce<A>,
    /// The associated data.
    pub associated_data: &'a [u8],
    /// The message, or its ciphertext without the tag.
    pub buffer: &'a mut [u8],
    /// Encryption writes it, and decryption checks it.
    pub tag: Tag<A>,
    is_authentic: bool,
}

impl<'a, A: AeadCore> BatchItem<'a, A> {
    /// An item to encrypt.
    pub fn new(nonce: Nonce<A>, associated_data: &'a [u8], buffer: &'a mut [u8]) -> Self {
        Self::with_tag(nonce, associated_data, buffer, Tag::<A>::default())
    }

    /// An item to decrypt.
    pub fn with_tag(
        nonce: Nonce<A>,
        associated_data: &'a [u8],
        buffer: &'a mut [u8],
        tag: Tag<A>,
    ) -> Self {
        Self { nonce, associated_data, buffer, tag, is_authentic: false }
    }

    /// The verdict: whether the last call decrypted this item, so that `buffer` has its plaintext.
    #[must_use]
    pub fn is_authentic(&self) -> bool {
        self.is_authentic
    }

    fn fits(&self) -> bool
    where
        A: BatchMode,
    {
        A::LIMITS.check(self.associated_data.len(), self.buffer.len()).is_ok()
    }
}

impl<A: AeadCore> fmt::Debug for BatchItem<'_, A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BatchItem")
            .field("is_authentic", &self.is_authentic)
            .finish_non_exhaustive()
    }
}

/// Why a batch in place failed. Items are counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BatchError {
    /// An item is too long to encrypt. No item was changed.
    TooLong {
        /// The first such item.
        index: usize,
    },
    /// Some items failed authentication, and hold their ciphertext again. The others are decrypted;
    /// [`BatchItem::is_authentic`] has each verdict.
    Authentication {
        /// The first item that failed.
        first: usize,
        /// How many did.
        count: usize,
    },
}

impl fmt::Display for BatchError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooLong { index } => write!(f, "item {index} of the batch is too long"),
            Self::Authentication { first, count } => {
                write!(
                    f,
                    "authentication failed for {count} of the batch's items, from item {first} on"
                )
            }
        }
    }
}

impl core::error::Error for BatchError {}

impl From<BatchError> for aead::Error {
    fn from(_: BatchError) -> Self {
        Self
    }
}

/// The body of `encrypt_batch_in_place`.
pub fn encrypt_items<A: BatchMode>(
    mode: &A,
    items: &mut [BatchItem<'_, A>],
) -> Result<(), BatchError> {
    if let Some(index) = items.iter().position(|item| !item.fits()) {
        return Err(BatchError::TooLong { index });
    }
    in_rounds(
        items.iter_mut(),
        |BatchItem { nonce, associated_data, buffer, tag, is_authentic }| {
            *is_authentic = false;
            Some(Job {
                nonce,
                aad: associated_data,
                buf: (&mut **buffer).into(),
                tag: TagSlot::Write(tag),
            })
        },
        &|jobs| mode.crypt_batch(jobs),
    );
    Ok(())
}

/// The body of `decrypt_batch_in_place`. Nothing too long was ever encrypted, so that is a forgery.
pub fn decrypt_items<A: BatchMode>(
    mode: &A,
    items: &mut [BatchItem<'_, A>],
) -> Result<(), BatchError> {
    in_rounds(
        items.iter_mut(),
        |item| {
            item.is_authentic = false;
            let BatchItem { nonce, associated_data, buffer, tag, is_authentic } =
                item.fits().then_some(item)?;
            let tag = TagSlot::Check { claimed: tag, is_authentic };
            Some(Job { nonce, aad: associated_data, buf: (&mut **buffer).into(), tag })
        },
        &|jobs| mode.crypt_batch(jobs),
    );
    let mut failed = (0..items.len()).filter(|&index| !items[index].is_authentic);
    match failed.next() {
        None => Ok(()),
        Some(first) => Err(BatchError::Authentication { first, count: 1 + failed.count() }),
    }
}

/// Implements [`BatchMode`] and the calls in place, for a newtype whose field has a method
/// `crypt_batch(jobs, single)`. The kernels are compiled only in a crate that calls them.
#[doc(hidden)]
#[macro_export]
macro_rules! impl_batch {
    ($name:ident) => {
        #[doc(hidden)]
        impl $crate::internal::BatchMode for $name {
            $crate::on_demand! {
                fn crypt_batch(&self, jobs: &mut [$crate::internal::Job<'_>]) {
                    self.0.crypt_batch(jobs, &|job| $crate::internal::crypt_single(self, job));
                }
            }
        }

        impl $name {
            /// Encrypts many messages in place, and gives each its tag. They share the CPU's registers
            /// and units, which for short ones is several times as fast as a loop. The bytes are the same.
            ///
            /// # Errors
            ///
            /// If an item is too long. Nothing is changed then.
            #[inline]
            pub fn encrypt_batch_in_place(
                &self,
                items: &mut [$crate::BatchItem<'_, Self>],
            ) -> Result<(), $crate::BatchError> {
                $crate::internal::encrypt_items(self, items)
            }

            /// Decrypts many messages in place, and gives each its verdict.
            ///
            /// # Errors
            ///
            /// If any item fails authentication. Such items hold their ciphertext again, and all
            /// others are decrypted.
            #[inline]
            pub fn decrypt_batch_in_place(
                &self,
                items: &mut [$crate::BatchItem<'_, Self>],
            ) -> Result<(), $crate::BatchError> {
                $crate::internal::decrypt_items(self, items)
            }
        }
    };
}
