#![doc = include_str!("../README.md")]
#![no_std]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]

mod dct;
mod generic;
mod tuned;

pub use aead::{self, AeadCore, AeadInOut, Error, Key, KeyInit, KeySizeUser};

pub use crate::dct::Stretch;
pub use crate::generic::{Ctrt, GenericDct, IvBasedEncryption, PairHash};
pub use crate::tuned::{Dct, DctPsi3, DctTag32};

/// What the permutation takes, and the IV.
type DoubleBlock = [u8; 32];
