//! Secrets on the heap.

use alloc::vec::Vec;
use core::ops::Deref;

use mrae_primitives::impl_opaque_debug;
use zeroize::ZeroizeOnDrop;

/// Bytes that are wiped when dropped, whatever the features, and that `Debug` does not show.
///
/// ```
/// let key = mrae::Algorithm::Aes128GcmSiv.generate_key()?;
/// assert_eq!((key.len(), &*format!("{key:?}")), (16, "SecretBytes { .. }"));
/// # Ok::<(), mrae::Error>(())
/// ```
#[derive(Clone)]
pub struct SecretBytes(Vec<u8>);

#[allow(dead_code, reason = "each feature uses a part")]
impl SecretBytes {
    pub(crate) const fn new() -> Self {
        Self(Vec::new())
    }

    /// Takes over the duty to wipe these bytes.
    pub(crate) fn from_vec(bytes: Vec<u8>) -> Self {
        Self(bytes)
    }

    #[inline]
    pub(crate) fn zeros(len: usize) -> Self {
        Self(crate::buffers::zeros(len))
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

    /// Adds zeros until there are at least `len` bytes.
    #[inline]
    pub(crate) fn lengthen(&mut self, len: usize) {
        self.reserve(len);
        self.0.resize(len.max(self.len()), 0);
    }

    /// Copies `data` to offset `at`, which is at most the length, and lengthens as needed.
    #[inline]
    pub(crate) fn put(&mut self, at: usize, data: &[u8]) {
        self.reserve(at + data.len());
        let (over, beyond) = data.split_at(data.len().min(self.len() - at));
        self.0[at..][..over.len()].copy_from_slice(over);
        self.0.extend_from_slice(beyond);
    }
}

/// Empties `bytes`, and overwrites all of its allocation.
///
/// `Zeroizing<Vec<u8>>` would store one byte at a time. This is a `memset`, and the barrier keeps the
/// compiler from removing it as a dead store.
#[inline]
pub(crate) fn wipe(bytes: &mut Vec<u8>) {
    bytes.clear();
    bytes.resize(bytes.capacity(), 0);
    zeroize::optimization_barrier(bytes.as_slice());
    bytes.clear();
}

impl Drop for SecretBytes {
    #[inline]
    fn drop(&mut self) {
        wipe(&mut self.0);
    }
}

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
