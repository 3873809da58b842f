//! Checking a tag, and what happens when that fails.

use aead::Error;
use aead::array::{Array, ArraySize};
use subtle::{Choice, ConstantTimeEq};

use crate::base::Buf;
use crate::cpu::{Cpu, Vector};

/// Whether all 16 bytes are zero, in constant time.
#[cfg_attr(optimised, inline(always))]
pub fn is_zero<C: Cpu>(block: C::One) -> Choice {
    let folded = u128::from_le_bytes((block | block.swap64()).to_bytes());
    (folded as u64).ct_eq(&0)
}

/// Whether two tags of whole words are equal, in constant time.
#[inline]
pub fn equal<N: ArraySize>(a: &Array<u8, N>, b: &Array<u8, N>) -> Choice {
    const { assert!(N::USIZE.is_multiple_of(8)) };
    let words = a.as_chunks().0.iter().zip(b.as_chunks().0);
    words.fold(0, |sum, (a, b)| sum | u64::from_ne_bytes(*a) ^ u64::from_ne_bytes(*b)).ct_eq(&0)
}

/// Marks a tag that is about to be sent as public, so that code may branch on it.
#[cfg_attr(optimised, inline(always))]
pub fn declassify(tag: &mut [u8]) {
    crate::cpu::valgrind::mark_public(tag);
}

/// The verdict of a comparison, which is public.
#[cfg_attr(optimised, inline(always))]
pub fn declassify_verdict(verdict: Choice) -> bool {
    let mut verdict = [verdict.unwrap_u8()];
    declassify(&mut verdict);
    verdict[0] == 1
}

/// Ends a decryption. If it was not `valid`, a buffer used in place gets its ciphertext back
/// through `encrypt_again`, and a separate output is cleared.
#[cfg_attr(optimised, inline(always))]
pub fn release_or_restore(
    valid: Choice,
    mut buf: Buf<'_>,
    encrypt_again: impl FnOnce(Buf<'_>),
) -> aead::Result<()> {
    if declassify_verdict(valid) {
        return Ok(());
    }
    if core::ptr::eq(buf.get_in().as_ptr(), buf.get_out().as_ptr()) {
        encrypt_again(buf);
    } else {
        buf.get_out().fill(0);
    }
    Err(Error)
}
