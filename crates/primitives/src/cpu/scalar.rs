//! Loads of single words.

use crate::base::read_le;

/// The first eight bytes, by a load that the optimiser cannot merge with its neighbours. A wider
/// load of words that were just stored one by one would stall.
#[cfg_attr(optimised, inline(always))]
pub fn load_word(bytes: &[u8]) -> u64 {
    #[derive(Clone, Copy)]
    #[repr(C, packed)]
    struct Unaligned(u64);

    if cfg!(target_arch = "x86_64") {
        // SAFETY: the slice has eight bytes, and the type needs no alignment.
        unsafe { bytes[..8].as_ptr().cast::<Unaligned>().read_volatile().0 }
    } else {
        read_le(&bytes[..8]) as u64
    }
}
