//! Buffers for a call's output.

use alloc::vec::Vec;

use mrae_primitives::internal::{Buf, lengthen_unwritten};

/// Room for an output. **Every byte must be written before any is given out**, since until then it
/// holds whatever was freed there.
#[inline]
pub(crate) fn unwritten(len: usize) -> Vec<u8> {
    /// From here on allocators map fresh pages, which are zero at no cost. They are then first touched
    /// by the threads that write them.
    const FRESH: usize = 32 << 20;
    if len >= FRESH {
        return alloc::vec![0; len];
    }
    let mut bytes = Vec::with_capacity(len);
    lengthen_unwritten(&mut bytes, len);
    bytes
}

/// As [`unwritten`], in the allocation of `bytes` if that is large enough.
#[inline]
pub(crate) fn reuse(bytes: &mut Vec<u8>, len: usize) {
    if len > bytes.capacity() {
        *bytes = unwritten(len);
    } else {
        bytes.truncate(len);
        lengthen_unwritten(bytes, len);
    }
}

/// From `input` to an `output` of the same length.
#[inline]
pub(crate) fn apart<'a>(input: &'a [u8], output: &'a mut [u8]) -> Buf<'a> {
    Buf::new(input, output).expect("equal lengths")
}
