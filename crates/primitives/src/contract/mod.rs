//! **Layer 5, contract:** the promises that every mode keeps in the same way.
//!
//! Lengths are checked before anything is written, tags are compared in constant time, and a failed
//! decryption leaves no plaintext. A mode gets all of that, and the RustCrypto traits, from here.

pub(crate) mod batch;
pub(crate) mod batch_in_place;
mod examples;
pub(crate) mod joined_keys;
pub(crate) mod limits;
mod macros;
pub(crate) mod mode;
pub(crate) mod tag_position;
pub(crate) mod verify;
