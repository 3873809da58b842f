#![doc = include_str!("../README.md")]
#![no_std]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]

mod blake2b;
mod jump;
mod key;
mod mask;
mod mem;
mod mro;
mod mrs;
mod opp;
mod permutation;
mod serial;
mod sliced;
mod types;
mod words;

pub use aead::{self, AeadCore, AeadInOut, Error, Key, KeyInit, KeySizeUser};

pub use crate::blake2b::Blake2bPermutation;
pub use crate::mem::{Mem, Mem4, Mem6, Tweak, TweakError};
pub use crate::permutation::Permutation;
pub use crate::types::{Mro, Mro4, Mro6, Mrs, Mrs4, Mrs6, Mrso, Mrso4, Mrso6, Opp, Opp4, Opp6};

/// A nonce: 16 bytes.
pub type Nonce = aead::array::Array<u8, aead::consts::U16>;

/// A tag: 32 bytes.
pub type Tag = aead::array::Array<u8, aead::consts::U32>;

/// Bytes in a block of the permutation.
const BLOCK: usize = 128;

type Block = [u8; BLOCK];

/// Masks, sums and states are all secret.
type State = mrae_primitives::internal::Secret<Block>;
