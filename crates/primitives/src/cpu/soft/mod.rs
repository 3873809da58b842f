//! AES and carry-less multiplication without instructions for them, and with no branch or address
//! that depends on data. Integers serve every CPU. The long loops use plain vectors where they exist.

mod aes_unit;
mod bitsliced;
mod blocks;
mod clmul;
mod planes;
mod vector_aes;
mod vector_clmul;

pub use blocks::{Soft, SoftBlock};
pub use {vector_aes::aes_on_vectors, vector_clmul::Multiplier};
