//! The last byte of every tweak, which keeps the uses of one key apart.

use mrae_primitives::internal::{Tweak, Tweakable};

use crate::Block;

/// The low half of the tweak's last byte. The high half is the [`Family`].
pub(crate) mod domain {
    pub(crate) const FINISH_WHOLE: u8 = 0;
    pub(crate) const FINISH_PADDED: u8 = 4;
    pub(crate) const HASH: u8 = 8;
    pub(crate) const MASKS: u8 = 9;
    pub(crate) const KEYSTREAM: u8 = 10;
    pub(crate) const DERIVE: u8 = 11;
}

/// Each mode has its own tweaks, so that one key in two of them does no harm.
#[derive(Clone, Copy)]
#[repr(usize)]
pub(crate) enum Family {
    Zmac = 0x00,
    Zae = 0x10,
    Mixed = 0x20,
    Indexed = 0x30,
    Birthday = 0x40,
}

impl Family {
    /// A tweak for the cipher `T`: `first` if it has two blocks, 15 bytes of `last`, and the domain.
    #[inline(always)]
    pub(crate) fn tweak<T: Tweakable>(self, domain: u8, first: Block, last: u128) -> Tweak<Block> {
        let last = (last << 8 | u128::from(self as u8 + domain)).to_be_bytes();
        [if T::TWEAK_BLOCKS == 1 { last } else { first }, last]
    }
}
