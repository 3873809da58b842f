//! What can go wrong with a keyring. Nothing here can hold text or bytes of a keyset.

use core::fmt;

use super::{KeyType, MAX_KEYS, MAX_LEN};

/// Why a call on a keyring failed. It never shows any part of a key.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// No enabled key opens the ciphertext. It does not tell why.
    Authentication,
    /// A length is outside the cipher's limits, or there is no randomness.
    Cipher(crate::Error),
    /// The primary key, which has this id, is one of plain AES-GCM. Rotate to a new key first.
    RotateFirst(u32),
    /// Something is wrong with one key, or with what was asked of it.
    Key {
        /// The key's id.
        id: u32,
        /// What is wrong.
        fault: KeyFault,
    },
    /// This kind of keyring cannot import a key of that type and length.
    Import(KeyType, usize),
    /// The keyset has no keys.
    NoKeys,
    /// The keyset has, or would have, more than 4,096 keys.
    TooManyKeys,
    /// The keyset takes more than 4 MiB, or might in another of its forms.
    TooLarge,
    /// The text is not JSON from this place on. Lines and columns are counted from 1.
    #[allow(missing_docs)]
    JsonSyntax { line: usize, column: usize },
    /// At this place, the JSON has a field that is unknown, repeated or of the wrong type.
    #[allow(missing_docs)]
    JsonField { line: usize, column: usize },
    /// The id of the key at this position, counted from 0, or else the primary's id, is not a number of 32 bits.
    BadId(Option<usize>),
    /// The bytes are not a keyset in Tink's binary form.
    Binary,
    /// The binary keyset has a field that we do not know, which would be lost when it is stored again.
    BinaryField,
    /// The keyset is encrypted, and a cleartext one was expected.
    Encrypted,
    /// The input has no encrypted keyset, or one that is not base64.
    NotEncrypted,
}

/// What is wrong with one key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum KeyFault {
    /// No key has this id.
    NotFound,
    /// Several keys have this id.
    Repeated,
    /// The keyset names it as the primary, but has no such key.
    PrimaryMissing,
    /// The primary must be enabled.
    NotEnabled,
    /// The primary cannot be disabled or removed.
    IsPrimary,
    /// A key must be disabled before it is removed.
    StillEnabled,
    /// A key of plain AES-GCM cannot become the primary.
    OnlyOpens,
    /// A destroyed key cannot be enabled or disabled.
    Destroyed,
    /// Its status is none that we know.
    UnknownStatus,
    /// Its prefix type is none that we know.
    UnknownPrefix,
    /// It is not destroyed, and has no key data.
    NoData,
    /// Its key data cannot be decoded.
    Malformed,
    /// This kind of keyring cannot use its type.
    WrongType,
    /// Its type allows no key of this many bytes.
    WrongLength(usize),
    /// It has this version, and only version 0 exists.
    WrongVersion(u32),
}

impl KeyFault {
    pub(super) fn of(self, id: u32) -> Error {
        Error::Key { id, fault: self }
    }
}

impl fmt::Display for KeyFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NotFound => "the keyring has no such key",
            Self::Repeated => "the id is repeated",
            Self::PrimaryMissing => "it is named as the primary, but is missing from the keyset",
            Self::NotEnabled => "it is not enabled, as the primary must be",
            Self::IsPrimary => "it is the primary; make another key primary first",
            Self::StillEnabled => "it is enabled; disable it first, and remove it once nothing misses it",
            Self::OnlyOpens => "plain AES-GCM only opens old data, so it cannot become the primary",
            Self::Destroyed => "it is destroyed",
            Self::UnknownStatus => "its status is unknown",
            Self::UnknownPrefix => "its prefix type is unknown",
            Self::NoData => "it has no key data",
            Self::Malformed => "its key data is malformed",
            Self::WrongType => {
                "it has the wrong type; a Keyring takes AesGcmSivKey and AesGcmKey, and a DeterministicKeyring AesSivKey"
            }
            Self::WrongLength(len) => return write!(f, "its type allows no key length of {len} bytes"),
            Self::WrongVersion(version) => return write!(f, "it has version {version}, and only 0 is known"),
        })
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Authentication => crate::Error::Authentication.fmt(f),
            Self::Cipher(error) => error.fmt(f),
            Self::RotateFirst(id) => write!(
                f,
                "the primary key {id} is plain AES-GCM, which only opens old data; rotate first: add a key and make it primary"
            ),
            Self::Key { id, fault } => write!(f, "key {id}: {fault}"),
            Self::Import(key_type, len) => {
                write!(
                    f,
                    "this kind of keyring takes no {key_type:?} key with a length of {len} bytes"
                )
            }
            Self::NoKeys => f.write_str("the keyset has no keys"),
            Self::TooManyKeys => write!(f, "too many keys: a keyset has at most {MAX_KEYS}"),
            Self::TooLarge => write!(
                f,
                "too large: a keyset takes at most {} MiB in each of its forms",
                MAX_LEN >> 20
            ),
            Self::JsonSyntax { line, column } => {
                write!(f, "the keyset is not valid JSON at line {line}, column {column}")
            }
            Self::JsonField { line, column } => write!(
                f,
                "the keyset has a field that is unknown, repeated or of the wrong type at line {line}, column {column}"
            ),
            Self::BadId(None) => f.write_str("the primary key id is not a number of 32 bits"),
            Self::BadId(Some(index)) => {
                write!(f, "the id of the key at position {index} is not a number of 32 bits")
            }
            Self::Binary => f.write_str("the bytes are not a binary keyset"),
            Self::BinaryField => f.write_str("the binary keyset has an unknown field, which would be lost when it is stored again"),
            Self::Encrypted => {
                f.write_str("the keyset is encrypted; read it as an EncryptedKeyset")
            }
            Self::NotEncrypted => {
                f.write_str("the input has no encrypted keyset, or one that is not valid base64")
            }
        }
    }
}

impl core::error::Error for Error {}

impl From<crate::Error> for Error {
    fn from(error: crate::Error) -> Self {
        match error {
            crate::Error::Authentication => Self::Authentication,
            other => Self::Cipher(other),
        }
    }
}
