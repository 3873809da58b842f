#![doc = include_str!("../README.md")]
#![no_std]
#![cfg_attr(docsrs, feature(doc_cfg))]

#[macro_use]
mod backend;

mod absorb;
mod adapters;
mod aes;
mod blake2b;
mod block_cipher;
mod brw;
mod clhash;
mod deoxys;
mod examples;
mod keystream;
mod mode;
mod polyval;
mod product;
mod psi3;
mod secret;
mod simpira;
mod skinny;
mod tag_position;
mod tweakable;

pub use {cipher, universal_hash};

pub use crate::aes::{Aes128, Aes256};
pub use crate::backend::Backend;
pub use crate::brw::Brw;
pub use crate::clhash::{Clhash, ClhashCompact};
pub use crate::deoxys::{DeoxysBc256, DeoxysBc384, DeoxysBc384Key256};
pub use crate::polyval::{Ghash, Polyval};
pub use crate::psi3::Psi3;
pub use crate::simpira::Simpira;
pub use crate::skinny::{Skinny256, Skinny384};

type Block = [u8; 16];

/// What the mode crates build on. None of it is stable: it may change in any release.
#[doc(hidden)]
pub mod internal {
    #[cfg(feature = "zeroize")]
    pub use zeroize;
    pub use {aead, subtle};

    pub use crate::absorb::Absorb;
    pub use crate::aes::RoundKeys;
    pub use crate::backend::*;
    pub use crate::blake2b::{Blake2b, Permutes, SerialJob, SlicedJob};
    pub use crate::block_cipher::{Be32, Cipher, Counter, Foreign, Le32, Xor};
    pub use crate::clhash::{ClhashKey, ClhashState};
    pub use crate::deoxys::Deoxys;
    pub use crate::keystream::{Buf, apply_and_absorb, apply_long};
    pub use crate::mode::*;
    pub use crate::polyval::Powers;
    pub use crate::secret::{Secret, wipe};
    pub use crate::skinny::Skinny;
    pub use crate::tag_position::*;
    pub use crate::tweakable::{Batched, Job, Tweak, TweakCounter, Tweakable};
}

/// A `for` loop over literals that is unrolled whatever the optimiser thinks of its size.
#[doc(hidden)]
#[macro_export]
macro_rules! unroll {
    ($i:ident in [$($value:literal),+] $body:block) => {$(
        #[allow(unused_assignments, reason = "the last round need not hand anything on")]
        {
            let $i: usize = $value;
            $body
        }
    )+};
}
