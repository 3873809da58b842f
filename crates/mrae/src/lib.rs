#![doc = include_str!("../README.md")]
#![no_std]
#![forbid(unsafe_code)]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(feature = "stream")]
extern crate std;

#[cfg(feature = "alloc")]
mod algorithm;
#[cfg(feature = "alloc")]
mod cipher;
#[cfg(feature = "alloc")]
mod error;
#[cfg(all(feature = "alloc", feature = "zmac"))]
mod key_wrap;
#[cfg(feature = "stream")]
pub mod stream;

pub use aead;
#[cfg(feature = "dct")]
pub use mrae_dct as dct;
#[cfg(feature = "gcm-siv")]
pub use mrae_gcm_siv as gcm_siv;
#[cfg(feature = "mem-modes")]
pub use mrae_mem_modes as mem_modes;
pub use mrae_primitives::Backend;
#[cfg(feature = "riv")]
pub use mrae_riv as riv;
#[cfg(feature = "zmac")]
pub use mrae_zmac as zmac;

#[cfg(all(feature = "alloc", feature = "zmac"))]
pub use crate::key_wrap::{KeyWrap, SecretBytes};
#[cfg(feature = "alloc")]
pub use crate::{algorithm::Algorithm, cipher::Cipher, error::Error};

/// A random key of `N` bytes from the operating system.
///
/// # Errors
///
/// If the system has no randomness to give.
#[cfg(all(feature = "alloc", feature = "getrandom"))]
pub fn generate_key<const N: usize>() -> Result<[u8; N], Error> {
    let mut key = [0; N];
    getrandom::fill(&mut key).map_err(|_| Error::Random)?;
    Ok(key)
}
