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

impl SecretBytes {
    #[allow(dead_code, reason = "unused without a feature that makes secrets")]
    #[inline]
    pub(crate) fn zeros(len: usize) -> Self {
        Self(crate::buffers::zeros(len))
    }

    #[allow(dead_code, reason = "unused without a feature that makes secrets")]
    #[inline]
    pub(crate) fn bytes_mut(&mut self) -> &mut [u8] {
        &mut self.0
    }
}

impl Drop for SecretBytes {
    /// `Zeroizing<Vec<u8>>` would store one byte at a time. This is a `memset` of the whole
    /// allocation, and the barrier keeps the compiler from removing it as a dead store.
    #[inline]
    fn drop(&mut self) {
        self.0.clear();
        self.0.resize(self.0.capacity(), 0);
        zeroize::optimization_barrier(self.0.as_slice());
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
