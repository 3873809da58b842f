//! **Layer 1:** the algorithms as values, and every kind of error with all that it can name.

#![cfg_attr(not(all(feature = "keyring", feature = "stream")), allow(dead_code, unused_imports))]

pub(crate) mod algorithm;
mod error;
pub(crate) mod key_type;
mod lengths;
mod names;
mod slot_info;
pub(crate) mod table;

pub use algorithm::Algorithm;
#[cfg(feature = "std")]
pub use error::Cause;
pub use error::{Error, ErrorKind, KeyFault, stream};
pub use key_type::KeyType;
pub use slot_info::SlotInfo;
