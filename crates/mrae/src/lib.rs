#![doc = include_str!("../README.md")]
#![no_std]
#![forbid(unsafe_code)]
#![cfg_attr(docsrs, feature(doc_cfg))]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

// The layers, from the bottom up. Each uses only those before it, and `keyring` and `streaming` do not
// use each other. `scripts/check/layers` checks that.
#[cfg(feature = "alloc")]
mod base;

#[cfg(feature = "alloc")]
mod memory;

#[cfg(feature = "alloc")]
mod batch;

#[cfg(feature = "alloc")]
mod cipher;

#[cfg(feature = "keyring")]
pub mod keyring;
#[cfg(feature = "stream-core")]
mod streaming;

#[cfg(all(feature = "keyring", feature = "stream"))]
mod slots;

#[cfg(feature = "stream-core")]
pub mod stream;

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
pub use crate::base::Cause;
#[cfg(all(feature = "alloc", feature = "zmac"))]
pub use crate::cipher::KeyWrap;
#[cfg(all(feature = "alloc", feature = "getrandom"))]
pub use crate::memory::random::generate_key;
#[cfg(feature = "alloc")]
pub use crate::{
    base::{Algorithm, Error, ErrorKind},
    batch::{AssociatedData, Column, DecryptedBatch, EncryptedBatch},
    cipher::{Cipher, encode_fields},
    memory::{Key, SecretBytes},
};
