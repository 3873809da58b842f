//! Wiping for a value whose layout we do not choose.

use core::mem::MaybeUninit;
use core::ops::{Deref, DerefMut};

/// A value that is overwritten whole when it is dropped, if the `zeroize` feature is on.
///
/// Fields of a caller's type, or of odd sizes, leave padding between them. A move fills that with
/// whatever was on the stack, often key material, and wiping each field would miss it.
#[allow(missing_debug_implementations)]
pub struct WipedWhole<T>(
    /// Initialised until the drop.
    MaybeUninit<T>,
);

impl<T> WipedWhole<T> {
    /// Takes over `value`.
    #[inline(always)]
    pub fn new(value: T) -> Self {
        Self(MaybeUninit::new(value))
    }
}

impl<T> Deref for WipedWhole<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: `new` initialised it, and only `drop` ends that.
        unsafe { self.0.assume_init_ref() }
    }
}

impl<T> DerefMut for WipedWhole<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: as for `deref`.
        unsafe { self.0.assume_init_mut() }
    }
}

impl<T: Clone> Clone for WipedWhole<T> {
    fn clone(&self) -> Self {
        Self::new(T::clone(self))
    }
}

impl<T> Drop for WipedWhole<T> {
    fn drop(&mut self) {
        // SAFETY: it is initialised, and is never read as a `T` again.
        unsafe { self.0.assume_init_drop() };
        #[cfg(feature = "zeroize")]
        {
            // SAFETY: these are the bytes of a `MaybeUninit`, which may hold anything. Assigning a
            // zeroed value would not do, since that is free to skip the padding.
            unsafe { self.0.as_mut_ptr().write_bytes(0, 1) };
            zeroize::optimization_barrier(&self.0);
        }
    }
}
