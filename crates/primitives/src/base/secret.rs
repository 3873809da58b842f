//! Key material that is wiped when dropped, if the `zeroize` feature is on.

use core::fmt;
use core::ops::{Deref, DerefMut};

/// Plain data with an all-zero value.
pub trait Blank: Copy {
    /// That value.
    const BLANK: Self;
}

impl Blank for u8 {
    const BLANK: Self = 0;
}

impl Blank for u32 {
    const BLANK: Self = 0;
}

impl Blank for u64 {
    const BLANK: Self = 0;
}

impl<T: Blank, const N: usize> Blank for [T; N] {
    const BLANK: Self = [T::BLANK; N];
}

/// Holds secrets.
///
/// A keyed type must have no padding: a move fills that with whatever was on the stack, often key
/// material, and wiping the fields misses it. So each of its fields is a whole number of machine words,
/// or else the type is a `WipedWhole`.
#[derive(Clone)]
#[cfg_attr(target_pointer_width = "64", repr(align(8)))]
pub struct Secret<T: Blank>(pub T);

impl<T: Blank> Secret<T> {
    /// All zeros.
    pub const BLANK: Self = Self(T::BLANK);
}

impl<T: Blank> Default for Secret<T> {
    #[inline(always)]
    fn default() -> Self {
        Self::BLANK
    }
}

#[cfg(feature = "zeroize")]
impl<T: Blank> Drop for Secret<T> {
    #[inline]
    fn drop(&mut self) {
        // Whole-register stores: `Zeroize` on an array would write it byte by byte.
        self.0 = T::BLANK;
        zeroize::optimization_barrier(&self.0);
    }
}

impl<T: Blank> Deref for Secret<T> {
    type Target = T;

    #[cfg_attr(optimised, inline(always))]
    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: Blank> DerefMut for Secret<T> {
    #[cfg_attr(optimised, inline(always))]
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

impl<T: Blank> fmt::Debug for Secret<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}

/// Overwrites a buffer of registers, if the `zeroize` feature is on.
#[cfg_attr(optimised, inline(always))]
pub fn wipe_if_enabled<T: Copy>(buffer: &mut [T], zero: T) {
    #[cfg(feature = "zeroize")]
    {
        buffer.fill(zero);
        zeroize::optimization_barrier(buffer);
    }
    #[cfg(not(feature = "zeroize"))]
    let _ = (buffer, zero);
}
