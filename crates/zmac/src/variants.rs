//! The two variants that the ZMAC paper sketches in its section 4.5.
//!
//! **These are for study.** Their field sizes are ours, and neither is faster than ZMAC.

use aead::consts::{U16, U32};

use crate::mac::{Incremental, named};
use crate::tweaks::Family;
use crate::zhash::Variant;
use crate::{Deoxys256, Deoxys384};

#[derive(Clone)]
struct Indexed;

impl Variant for Indexed {
    const INDEXED: bool = true;
}

#[derive(Clone)]
struct Birthday;

impl Variant for Birthday {
    const BIRTHDAY: bool = true;
}

named! {
    on_demand "mrae_zmac::variants"
    /// For study: the block's number replaces the masks. A 16-byte key and a 32-byte tag.
    ///
    /// # Panics
    ///
    /// From 2^56 blocks of 40 bytes on, which take decades to absorb. `Mac` has no way to refuse.
    ZmacIndexedDeoxys384: Deoxys384, Indexed, Indexed, U32;
    /// For study: a plain sum, secure only to the birthday bound. A 16-byte key and a 16-byte tag.
    ZmacBirthdayDeoxys256: Deoxys256, Birthday, Birthday, U16;
}
