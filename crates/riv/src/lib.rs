#![doc = include_str!("../README.md")]
#![no_std]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]

mod encryption;
mod generic;
mod prf;
mod riv;
mod tuned;

pub use aead::{self, AeadCore, AeadInOut, Error, Key, KeyInit, KeySizeUser};

pub use crate::encryption::{Ctr, NonceBasedEncryption, PlainCtr, RandomIvEncryption};
pub use crate::generic::{Riv, TwoPassSiv};
pub use crate::prf::{HashThenEncrypt, Prf};
pub use crate::tuned::{
    Aes128ClhashSiv, Aes128ClhashSivCompact, Aes128Riv, Aes128RivCompact, Aes256Riv,
};

/// A nonce: 16 bytes.
pub type Nonce = aead::array::Array<u8, aead::consts::U16>;

/// A tag: 16 bytes.
pub type Tag = aead::array::Array<u8, aead::consts::U16>;

/// Whether plaintext that was released without waiting for it is the sender's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use = "the plaintext is worthless unless this is `Authentic`"]
pub enum Verdict {
    /// The tag is right.
    Authentic,
    /// The tag is wrong, and the plaintext is noise.
    Forged,
}
