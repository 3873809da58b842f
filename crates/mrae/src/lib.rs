#![doc = include_str!("../README.md")]
#![no_std]
#![forbid(unsafe_code)]
#![cfg_attr(docsrs, feature(doc_cfg))]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

#[cfg(feature = "alloc")]
mod algorithm;
#[cfg(feature = "alloc")]
mod batch;
#[cfg(feature = "alloc")]
mod buffers;
#[cfg(feature = "alloc")]
mod cipher;
#[cfg(feature = "alloc")]
mod erased;
#[cfg(feature = "alloc")]
mod error;
#[cfg(feature = "alloc")]
mod fields;
#[cfg(feature = "alloc")]
mod key;
#[cfg(all(feature = "alloc", feature = "zmac"))]
mod key_wrap;
#[cfg(feature = "keyring")]
pub mod keyring;
#[cfg(feature = "alloc")]
mod lengths;
#[cfg(feature = "alloc")]
mod names;
#[cfg(all(feature = "alloc", feature = "getrandom"))]
mod random;
#[cfg(feature = "alloc")]
mod secret_bytes;
#[cfg(feature = "alloc")]
mod sharing;
#[cfg(any(feature = "keyring", feature = "stream-core"))]
mod stack;
#[cfg(feature = "stream-core")]
pub mod stream;
#[cfg(feature = "alloc")]
mod table;

pub use aead;
#[cfg(feature = "dct")]
#[doc(inline)]
pub use mrae_dct as dct;
#[cfg(feature = "aes-gcm-siv")]
#[doc(inline)]
pub use mrae_gcm_siv as gcm_siv;
#[cfg(feature = "mem-modes")]
#[doc(inline)]
pub use mrae_mem_modes as mem_modes;
#[doc(inline)]
pub use mrae_primitives as primitives;
#[doc(inline)]
pub use mrae_primitives::Backend;
#[cfg(feature = "riv")]
#[doc(inline)]
pub use mrae_riv as riv;
#[cfg(feature = "siv")]
#[doc(inline)]
pub use mrae_siv as siv;
#[cfg(feature = "zmac")]
#[doc(inline)]
pub use mrae_zmac as zmac;

#[cfg(feature = "std")]
pub use crate::error::Cause;
#[cfg(all(feature = "alloc", feature = "getrandom"))]
pub use crate::random::generate_key;
#[cfg(feature = "alloc")]
pub use crate::{
    algorithm::Algorithm,
    batch::{AssociatedData, Column, DecryptedBatch, EncryptedBatch},
    cipher::Cipher,
    error::Error,
    fields::encode_fields,
    key::Key,
    secret_bytes::SecretBytes,
};
#[cfg(all(feature = "alloc", feature = "zmac"))]
pub use crate::{batch::SecretBatch, key_wrap::KeyWrap};
