//! The portable back end: integer arithmetic, with no branch or index that depends on data.

mod aes_unit;
mod bitsliced;
mod blocks;
mod clmul;

pub use blocks::{Soft, SoftBlock};
