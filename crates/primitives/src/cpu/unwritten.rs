//! Room for an output, without the pass that would fill it with zeros.

use alloc::vec::Vec;

/// Lengthens `bytes` to `len`, within its capacity, for a caller who is about to write the new bytes.
/// Until then they have arbitrary values, such as what was freed there, so none may be given out.
///
/// # Panics
///
/// If `len` is below the length, or above the capacity.
#[inline]
pub fn lengthen_unwritten(bytes: &mut Vec<u8>, len: usize) {
    let added = len.checked_sub(bytes.len()).expect("not a shorter length");
    let room = &mut bytes.spare_capacity_mut()[..added];

    #[cfg(any(mrae_arch = "x86", mrae_arch = "aarch64"))]
    {
        /// No system has smaller pages.
        const PAGE: usize = 4096;
        // An allocator may have told the system that it can take a page back, whose bytes would then
        // turn to zeros under a reader's eyes. A write withdraws that offer.
        for page in room.chunks_mut(PAGE) {
            page[0].write(0);
        }
        if let Some(last) = room.last_mut() {
            last.write(0);
        }
        // SAFETY: the template is only a comment. The compiler must assume that it wrote any bytes to
        // `room`, and that is what the memory holds: some bytes, which stay as they are.
        unsafe {
            core::arch::asm!("/* {} */", in(reg) room.as_mut_ptr(), options(nostack, preserves_flags))
        }
    }
    #[cfg(not(any(mrae_arch = "x86", mrae_arch = "aarch64")))]
    room.fill(core::mem::MaybeUninit::new(0));

    // SAFETY: `room` is the capacity up to `len`, and all of it has just been initialised.
    unsafe { bytes.set_len(len) }
}
