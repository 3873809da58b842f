//! Buffers for a call's output, which are not zeroed where a keystream is about to overwrite them.

use alloc::vec::Vec;

use aead::TagPosition;
use mrae_primitives::internal::{LazyBytes, append_with};

/// A new output of `len` bytes, all of which `write` must write.
#[inline(always)]
pub(crate) fn filled(len: usize, write: impl FnOnce(LazyBytes<'_>)) -> Vec<u8> {
    let Ok(bytes) = try_filled(len, |output| {
        write(output);
        Ok::<_, core::convert::Infallible>(())
    });
    bytes
}

/// The same for a `write` that may fail. What it wrote is then wiped.
#[inline(always)]
pub(crate) fn try_filled<E>(
    len: usize,
    write: impl FnOnce(LazyBytes<'_>) -> Result<(), E>,
) -> Result<Vec<u8>, E> {
    let mut bytes = Vec::with_capacity(len);
    append_with(&mut bytes, len, write).map(|()| bytes)
}

/// The same in the allocation of `bytes`, if that is large enough.
#[inline]
pub(crate) fn refill<E>(
    bytes: &mut Vec<u8>,
    len: usize,
    write: impl FnOnce(LazyBytes<'_>) -> Result<(), E>,
) -> Result<(), E> {
    if len <= bytes.len() {
        bytes.truncate(len);
        return write(bytes.as_mut_slice().into());
    }
    if len > bytes.capacity() {
        *bytes = Vec::with_capacity(len);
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
