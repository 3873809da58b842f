//! Many messages in one call.
//!
//! `calls` and `key_wrap` turn a caller's items or columns into [`Requests`]. `encrypted` and
//! `decrypted` check those, lay out one buffer for all results, and hand jobs to a kernel.

mod calls;
mod column;
mod decrypted;
mod encrypted;
#[cfg(feature = "zmac")]
mod key_wrap;
mod requests;

pub use column::{AssociatedData, Column};
pub use decrypted::DecryptedBatch;
pub use encrypted::EncryptedBatch;
#[cfg(feature = "zmac")]
pub use key_wrap::SecretBatch;
#[cfg(feature = "keyring")]
pub(crate) use {
    decrypted::Room,
    encrypted::{Draw, Front},
    requests::{Input, Request, Requests, Spare, without_nonces},
};

/// A kernel together with its key.
pub(crate) type Crypt<'k> = &'k (dyn Fn(&mut [mrae_primitives::internal::Job<'_>]) + Sync);
