//! Buffers for a call's output, which are not zeroed where a keystream is about to overwrite them.

use alloc::collections::TryReserveError;
use alloc::vec::Vec;

use aead::TagPosition;
use mrae_primitives::internal::{LazyBytes, append_with};

use crate::base::Error;

/// An empty buffer. The caller's input decides a large `capacity`, so lacking that much is an error.
#[inline(always)]
pub(crate) fn allocate(capacity: usize) -> Result<Vec<u8>, TryReserveError> {
    if capacity < 1 << 12 {
        // This is a little quicker, and without so few bytes no program could go on.
        return Ok(Vec::with_capacity(capacity));
    }
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(capacity).map(|()| bytes)
}

/// A new output of `len` bytes, all of which `write` must write.
#[inline(always)]
pub(crate) fn filled(len: usize, write: impl FnOnce(LazyBytes<'_>)) -> Result<Vec<u8>, Error> {
    try_filled(len, |output| {
        write(output);
        Ok(())
    })
}

/// The same for a `write` that may fail. What it wrote is then wiped.
#[inline(always)]
pub(crate) fn try_filled<E: From<TryReserveError>>(
    len: usize,
    write: impl FnOnce(LazyBytes<'_>) -> Result<(), E>,
) -> Result<Vec<u8>, E> {
    let mut bytes = allocate(len)?;
    append_with(&mut bytes, len, write).map(|()| bytes)
}

/// The same in the allocation of `bytes`, if that is large enough.
#[inline]
pub(crate) fn refill<E: From<TryReserveError>>(
    bytes: &mut Vec<u8>,
    len: usize,
    write: impl FnOnce(LazyBytes<'_>) -> Result<(), E>,
) -> Result<(), E> {
    if len <= bytes.len() {
        bytes.truncate(len);
        return write(bytes.as_mut_slice().into());
    }
    if len > bytes.capacity() {
        *bytes = allocate(len)?;
    }
    bytes.clear();
    append_with(bytes, len, write)
}

/// Room for a ciphertext, and for its tag.
#[inline]
pub(crate) fn with_tag(
    mut output: LazyBytes<'_>,
    tag_len: usize,
    position: TagPosition,
) -> (LazyBytes<'_>, &mut [u8]) {
    let (body, tag) = match position {
        TagPosition::Postfix => (output.take(output.len() - tag_len), output),
        TagPosition::Prefix => {
            let tag = output.take(tag_len);
            (output, tag)
        }
    };
    (body, tag.into_slice())
}
