//! **Layer 3, engine:** what joins any cipher to any hash.
//!
//! It has the traits that the kernels implement, the counters, and the one loop that XORs a
//! keystream into a buffer; and for batches, what puts one message into each lane. It names no algorithm.

pub(crate) mod batch;
pub(crate) mod block_cipher;
pub(crate) mod counter;
pub(crate) mod grid;
pub(crate) mod hash;
pub(crate) mod keystream;
pub(crate) mod padding;
pub(crate) mod permutation;
pub(crate) mod tweakable;
