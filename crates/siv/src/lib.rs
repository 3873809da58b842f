#![doc = include_str!("../README.md")]
#![no_std]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]

#[cfg(feature = "alloc")]
extern crate alloc;

mod fields;
mod generic;
mod lanes;
mod s2v;
mod siv;
mod tuned;

pub use aead::{self, AeadCore, AeadInOut, Error, Key, KeyInit, KeySizeUser};
pub use mrae_primitives::{BatchError, BatchItem};

pub use crate::fields::FieldsError;
pub use crate::generic::Siv;
pub use crate::tuned::{Aes128Siv, Aes128SivAead, Aes256Siv, Aes256SivAead};

/// A nonce of the `Aead` types: 16 bytes.
pub type Nonce = aead::array::Array<u8, aead::consts::U16>;

/// A tag, which is the synthetic IV: 16 bytes.
pub type Tag = aead::array::Array<u8, aead::consts::U16>;
