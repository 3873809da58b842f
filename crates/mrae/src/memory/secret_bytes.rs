//! Secrets on the heap.

use alloc::vec::Vec;
use core::ops::Deref;

use mrae_primitives::impl_opaque_debug;
use mrae_primitives::internal::declassify_verdict;
use mrae_primitives::internal::subtle::{Choice, ConstantTimeEq};
use zeroize::ZeroizeOnDrop;

use crate::base::Error;
use crate::memory::buffers::allocate;

/// Bytes that are wiped when dropped, and that `Debug` does not show.
///
/// `==` takes a time that depends only on the lengths.
///
/// ```
/// let key = mrae::Algorithm::Aes128GcmSiv.generate_key()?;
/// assert_eq!((key.len(), &*format!("{key:?}")), (16, "SecretBytes { .. }"));
/// assert!(key == key.to_vec() && key != [0; 16]);
/// # Ok::<(), mrae::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct SecretBytes(Vec<u8>);

#[allow(dead_code, reason = "each feature uses a part")]
impl SecretBytes {
    pub(crate) const fn new() -> Self {
        Self(Vec::new())
    }

    /// Takes over the duty to wipe these bytes. Their spare capacity must hold no secret.
    pub(crate) fn from_vec(bytes: Vec<u8>) -> Self {
        Self(bytes)
    }

    #[inline]
    pub(crate) fn zeros(len: usize) -> Self {
        Self(alloc::vec![0; len])
    }

    #[inline]
    pub(crate) fn bytes_mut(&mut self) -> &mut [u8] {
        &mut self.0
    }

    /// Hands the bytes over, and with them the duty to wipe them.
    pub(crate) fn into_vec(mut self) -> Vec<u8> {
        core::mem::take(&mut self.0)
    }

    #[inline]
    pub(crate) fn capacity(&self) -> usize {
        self.0.capacity()
    }

    /// Makes room for `capacity` bytes in all. A `Vec` that grew by itself would free its old
    /// allocation without wiping it.
    #[inline]
    pub(crate) fn reserve(&mut self, capacity: usize) {
        if capacity > self.capacity() {
            let mut larger = Vec::with_capacity(capacity);
            larger.extend_from_slice(self);
            *self = Self(larger);
        }
    }

    /// Gives it this length. It keeps its content only if its allocation is large enough.
    #[inline]
    pub(crate) fn reuse(&mut self, len: usize) -> Result<(), Error> {
        if len > self.capacity() {
            *self = Self(allocate(len)?);
        }
        self.truncate(len);
        self.0.resize(len, 0);
        Ok(())
    }

    #[inline]
    pub(crate) fn truncate(&mut self, len: usize) {
        wipe(self.0.get_mut(len..).unwrap_or_default());
        self.0.truncate(len);
    }

    pub(crate) fn append(&mut self, data: &[u8]) {
        self.reserve(self.len() + data.len());
        self.0.extend_from_slice(data);
    }
}

/// `Zeroize` would store one byte at a time. This is a `memset`, and the barrier keeps the compiler
/// from removing it as a dead store.
#[inline]
pub(crate) fn wipe(bytes: &mut [u8]) {
    // An empty `Vec` points to no page, and glibc's masked store there takes some 70 ns.
    if !bytes.is_empty() {
        bytes.fill(0);
        zeroize::optimization_barrier(bytes);
    }
}

impl Drop for SecretBytes {
    #[inline]
    fn drop(&mut self) {
        wipe(&mut self.0);
    }
}

impl ConstantTimeEq for SecretBytes {
    fn ct_eq(&self, other: &Self) -> Choice {
        self[..].ct_eq(other)
    }
}

impl<T: AsRef<[u8]> + ?Sized> PartialEq<T> for SecretBytes {
    fn eq(&self, other: &T) -> bool {
        declassify_verdict(self[..].ct_eq(other.as_ref()))
    }
}

impl Eq for SecretBytes {}

impl ZeroizeOnDrop for SecretBytes {}

impl_opaque_debug!(SecretBytes);

impl Deref for SecretBytes {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl AsRef<[u8]> for SecretBytes {
    #[inline]
    fn as_ref(&self) -> &[u8] {
        self
    }
}
