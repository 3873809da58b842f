//! **Layer 4, kernels:** the ciphers and the hashes.
//!
//! Each is written once, over the register traits of the CPU layer, and so serves every back end.
//! Ciphers and hashes do not know of each other: the engine joins them.

pub(crate) mod ciphers;
pub(crate) mod doubling;
pub(crate) mod hashes;
