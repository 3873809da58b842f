//! **Layer 6, API:** the public types, and the adapters to and from the RustCrypto traits.
//!
//! The public types put a kernel behind those traits. `Foreign` goes the other way, so that a mode
//! runs the same code over another crate's primitive as over ours.

mod adapters;
pub(crate) mod block_ciphers;
pub(crate) mod foreign;
pub(crate) mod hashes;
pub(crate) mod parallel;
pub(crate) mod psi3;
pub(crate) mod tweakable_ciphers;
pub(crate) mod tweakable_fn;
