//! Secrets whose size only a cipher's type knows.

use core::ops::{Deref, DerefMut};

use aead::array::{Array, ArraySize};
use aead::consts::U1;
use mrae_primitives::internal::wipe_if_enabled;

/// `Count` rows of `Len` bytes, which are wiped when dropped. It dereferences to all the bytes.
#[derive(Clone)]
pub(crate) struct Rows<Len: ArraySize, Count: ArraySize = U1>(
    pub(crate) Array<Array<u8, Len>, Count>,
);

impl<Len: ArraySize, Count: ArraySize> Default for Rows<Len, Count> {
    fn default() -> Self {
        Self(Array::default())
    }
}

impl<Len: ArraySize, Count: ArraySize> Deref for Rows<Len, Count> {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        Array::slice_as_flattened(&self.0)
    }
}

impl<Len: ArraySize, Count: ArraySize> DerefMut for Rows<Len, Count> {
    fn deref_mut(&mut self) -> &mut [u8] {
        Array::slice_as_flattened_mut(&mut self.0)
    }
}

impl<Len: ArraySize, Count: ArraySize> Drop for Rows<Len, Count> {
    fn drop(&mut self) {
        wipe_if_enabled(self, 0);
    }
}
