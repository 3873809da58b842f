#![doc = include_str!("../README.md")]
#![no_std]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]

mod blake2b;
mod chacha20;
mod gathered;
mod jump;
mod key;
pub mod lfsr;
mod mask;
mod mem;
mod mro;
mod mros;
mod mrs;
mod opp;
mod passes;
mod permutation;
mod recurrence;
mod sponge;
mod state;
mod types;
mod words;

pub use aead::{self, AeadCore, AeadInOut, Error, Key, KeyInit, KeySizeUser};

pub use crate::blake2b::Blake2bPermutation;
pub use crate::chacha20::ChaCha20Permutation;
pub use crate::mem::{Mem, Mem4, Mem6, Tweak, TweakError};
pub use crate::permutation::Permutation;
pub use crate::types::{
    Mro, Mro4, Mro6, MroChaCha20, Mros, Mros4, Mros6, Mrs, Mrs4, Mrs6, Mrso, Mrso4, Mrso6, Opp,
    Opp4, Opp6,
};

/// A nonce: 16 bytes.
pub type Nonce = aead::array::Array<u8, aead::consts::U16>;

/// A tag: 32 bytes.
pub type Tag = aead::array::Array<u8, aead::consts::U32>;

/// Bytes in the largest block.
const WIDEST: usize = 200;
