//! What is public about a key slot.

use core::fmt;

/// Who a slot says that it is for. **Nothing authenticates this.**
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SlotInfo {
    /// A keyring, with the id that the slot names.
    Keyring(Option<u32>),
    /// A passphrase.
    Passphrase,
    /// A key service.
    Service,
    /// A public key, with the id that the slot names.
    PublicKey(Option<u32>),
    /// A kind that this release does not know, and skips.
    Unknown(u8),
}

impl fmt::Display for SlotInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Keyring(Some(id)) => write!(f, "key {id}"),
            Self::Keyring(None) => f.write_str("a key without an id"),
            Self::PublicKey(Some(id)) => write!(f, "public key {id}"),
            Self::PublicKey(None) => f.write_str("a public key without an id"),
            Self::Passphrase => f.write_str("a passphrase"),
            Self::Service => f.write_str("a key service"),
            Self::Unknown(kind) => write!(f, "the unknown kind {kind}"),
        }
    }
}
