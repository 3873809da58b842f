#![doc = include_str!("../README.md")]
#![no_std]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]

#[cfg(feature = "ccs2015")]
pub mod ccs2015;
mod lanes;
mod per_nonce;
mod pipeline;
mod rfc8452;
mod siv;

pub use aead::{self, AeadCore, AeadInOut, Error, Key, KeyInit, KeySizeUser};
#[cfg(feature = "aes")]
pub use aes;

pub use mrae_primitives::{BatchError, BatchItem};

pub use crate::rfc8452::{Aes128GcmSiv, Aes256GcmSiv, AesGcmSiv};

/// The longest associated data, in bytes.
pub const A_MAX: u64 = 1 << 36;

/// The longest plaintext, in bytes.
pub const P_MAX: u64 = 1 << 36;

/// The longest ciphertext with its tag, in bytes.
pub const C_MAX: u64 = P_MAX + 16;

/// A nonce of AES-GCM-SIV: 12 bytes.
pub type Nonce = aead::array::Array<u8, aead::consts::U12>;

/// A tag: 16 bytes.
pub type Tag = aead::array::Array<u8, aead::consts::U16>;
