//! Buffers for a call's output.

use alloc::vec::Vec;

use mrae_primitives::internal::Buf;

/// As `vec![0; len]`. That would call `calloc`, which in glibc skips the per-thread cache of small
/// blocks and takes a lock: up to a tenth of the time of a short message.
#[inline]
pub(crate) fn zeros(len: usize) -> Vec<u8> {
    /// From here on an allocator may map fresh pages, which `calloc` need not clear.
    const LARGE: usize = 1 << 17;
    if len >= LARGE {
        return alloc::vec![0; len];
    }
    // Without `black_box`, the optimiser would turn these two steps back into `calloc`.
    let mut bytes = Vec::with_capacity(len);
    bytes.resize(len, core::hint::black_box(0));
    bytes
}

/// From `input` to an `output` of the same length.
#[inline]
pub(crate) fn apart<'a>(input: &'a [u8], output: &'a mut [u8]) -> Buf<'a> {
    Buf::new(input, output).expect("equal lengths")
}
