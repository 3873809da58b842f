//! Block ciphers, tweakable ciphers and permutations.

pub(crate) mod aes;
pub(crate) mod blake2b;
pub(crate) mod chacha20;
pub(crate) mod deoxys;
pub(crate) mod simpira;
pub(crate) mod skinny;
mod tweakey;
mod vector_ctr;
