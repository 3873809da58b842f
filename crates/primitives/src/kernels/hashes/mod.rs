//! Universal hashes over carry-less multiplication.

pub(crate) mod brw;
pub(crate) mod clhash;
pub(crate) mod polyval;
mod product;
mod vector_polyval;
