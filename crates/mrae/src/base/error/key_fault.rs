//! What can be wrong with one key of a keyring.

use core::fmt;

use super::Error;

/// What is wrong with one key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum KeyFault {
    /// No key has this id.
    NotFound,
    /// A value is under this key, which is disabled.
    Disabled,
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
    /// A key of a type that only opens old data cannot become the primary.
    OnlyOpens,
    /// A destroyed key opens nothing, and cannot be enabled or disabled.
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
    /// It is a secret, and a public keyset was expected.
    NotPublic,
    /// It has parameters of HPKE that we do not use.
    WrongParameters,
    /// Its public half is not the one that its seed gives.
    MismatchedHalves,
    /// Its half of ML-KEM fails the modulus check, or its half of X25519 has low order.
    InvalidPublicKey,
}

impl KeyFault {
    pub(crate) fn of(self, id: u32) -> Error {
        Error::Key { id, fault: self }
    }
}

impl fmt::Display for KeyFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NotFound => "the keyring has no such key",
            Self::Disabled => "it is disabled; enable it to open what is under it",
            Self::Repeated => "the id is repeated",
            Self::PrimaryMissing => "it is named as the primary, but is missing from the keyset",
            Self::NotEnabled => "it is not enabled, as the primary must be",
            Self::IsPrimary => "it is the primary; make another key primary first",
            Self::StillEnabled => "it is enabled; disable it first, and remove it once nothing misses it",
            Self::OnlyOpens => "its type only opens old data, so it cannot become the primary",
            Self::Destroyed => "it is destroyed",
            Self::UnknownStatus => "its status is unknown",
            Self::UnknownPrefix => "its prefix type is unknown",
            Self::NoData => "it has no key data",
            Self::Malformed => "its key data is malformed",
            Self::WrongType => {
                "it has the wrong type; a Keyring takes AesGcmSivKey, AesGcmKey, ChaCha20Poly1305Key and XChaCha20Poly1305Key, a DeterministicKeyring AesSivKey, a PrivateKeyring HpkePrivateKey, and a PublicKeyring HpkePublicKey"
            }
            Self::NotPublic => "it is secret, and a public keyset was expected; keep this one private, and give out its public keyring",
            Self::WrongParameters => "its parameters are not X-Wing with HKDF-SHA-256 and AES-256-GCM",
            Self::MismatchedHalves => "its public key is not that of its private key, so files for it would never open",
            Self::InvalidPublicKey => "its public key fails ML-KEM's modulus check, or has low order in X25519",
            Self::WrongLength(len) => return write!(f, "its type allows no key length of {len} bytes"),
            Self::WrongVersion(version) => return write!(f, "it has version {version}, and only 0 is known"),
        })
    }
}
