//! **Layer 3:** many messages in one call, for any key.
//!
//! `requests` are a caller's items or columns. `encrypted` and `decrypted` check those, lay out one
//! buffer for all results, and hand jobs to a kernel.

mod column;
mod decrypted;
mod encrypted;
pub(crate) mod requests;
pub(crate) mod rooms;
pub(crate) mod sharing;

pub use column::{AssociatedData, Column};
pub use decrypted::DecryptedBatch;
pub use encrypted::EncryptedBatch;
pub(crate) use encrypted::{Draw, Front};

/// A kernel together with its key.
pub(crate) type Crypt<'k> = &'k (dyn Fn(&mut [mrae_primitives::internal::Job<'_>]) + Sync);
