//! What is public about a key. The enums have Tink's numbers.

use super::KeyType;

/// One key of a keyring, without its secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct KeyInfo {
    /// The id, which no other key of the keyring has.
    pub id: u32,
    /// `None` for a type that we cannot use. Such a key is never enabled, and is kept as it is.
    pub key_type: Option<KeyType>,
    /// Whether it decrypts.
    pub status: Status,
    /// How its ciphertexts start.
    pub prefix: Prefix,
    /// Whether it encrypts.
    pub is_primary: bool,
}

/// Whether a key decrypts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// It does.
    Enabled = 1,
    /// It does not, until it is enabled again.
    Disabled = 2,
    /// It never will again. Only other software makes such keys; we remove them instead.
    Destroyed = 3,
}

impl Status {
    pub(super) fn from_number(number: i32) -> Option<Self> {
        [Self::Enabled, Self::Disabled, Self::Destroyed]
            .into_iter()
            .find(|&known| known as i32 == number)
    }
}

/// How a key's ciphertexts start. The prefix only finds the key, and is not authenticated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Prefix {
    /// The byte 1, then the key's id. New keys have this.
    Tink = 1,
    /// The byte 0, then the key's id.
    Legacy = 2,
    /// No prefix, as in the output of [`Cipher`](crate::Cipher). Each such key is tried in turn.
    Raw = 3,
    /// The same bytes as `Legacy`.
    Crunchy = 4,
}

impl Prefix {
    pub(super) fn from_number(number: i32) -> Option<Self> {
        [Self::Tink, Self::Legacy, Self::Raw, Self::Crunchy]
            .into_iter()
            .find(|&known| known as i32 == number)
    }
}
