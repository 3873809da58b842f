#![doc = include_str!("../README.md")]
#![no_std]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]

mod any_size;
mod keystream;
mod lanes;
mod lengths;
mod mac;
mod rows;
mod state;
mod tweaks;
pub mod variants;
mod zae;
mod zhash;
mod zmac;

pub use aead::{self, AeadCore, AeadInOut, Error, Key, KeyInit, KeySizeUser};
pub use digest::{self, Mac};
pub use mrae_primitives::{BatchError, BatchItem};

pub use crate::mac::{
    Zmac, ZmacDeoxys256, ZmacDeoxys256Tag16, ZmacDeoxys384, ZmacDeoxys384Tag16, ZmacSkinny256,
    ZmacSkinny256Tag16, ZmacSkinny384, ZmacSkinny384Tag16, ZmacTag16,
};
pub use crate::zae::{
    Zae, ZaeDeoxys256, ZaeDeoxys384, ZaeDeoxysKey256, ZaeDeoxysMixed, ZaeSkinny256, ZaeSkinny384,
};

use mrae_primitives::internal::{Deoxys, Skinny};

type Block = [u8; 16];

type Deoxys256 = Deoxys<15, 1>;
type Deoxys384 = Deoxys<17, 2>;
type Deoxys384Key256 = Deoxys<17, 1>;
type Skinny256 = Skinny<48, 1>;
type Skinny384 = Skinny<56, 2>;

#[doc(hidden)]
pub use crate::keystream::keystream_for_tests;
