//! Universal hashes over carry-less multiplication.

pub(crate) mod brw;
pub(crate) mod clhash;
pub(crate) mod field;
pub(crate) mod polyval;
mod product;
pub(crate) mod striped_polyval;
mod vector_polyval;
