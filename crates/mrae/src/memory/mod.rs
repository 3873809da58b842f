//! **Layer 2:** outputs, secrets that wipe themselves, and randomness.

pub(crate) mod buffers;
mod key;
#[cfg(feature = "getrandom")]
pub(crate) mod random;
pub(crate) mod secret_bytes;
#[cfg(any(feature = "keyring", feature = "stream-core"))]
pub(crate) mod stack;

pub use key::Key;
pub use secret_bytes::SecretBytes;
