//! The kinds of keyring, as values and as types.

use super::KeyType;
use crate::base::Algorithm;
use crate::base::algorithm::Facts;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Randomised,
    Deterministic,
}

impl Kind {
    /// The algorithm of new keys. No key of this kind adds fewer bytes to a plaintext.
    #[inline]
    pub(super) fn facts(self) -> &'static Facts {
        match self {
            Self::Randomised => Algorithm::Aes256GcmSiv.facts(),
            Self::Deterministic => Algorithm::Aes256Siv.facts(),
        }
    }

    pub(super) fn new_key_type(self) -> KeyType {
        match self {
            Self::Randomised => KeyType::AesGcmSiv,
            Self::Deterministic => KeyType::AesSiv,
        }
    }

    pub(super) fn of(key_type: Option<KeyType>) -> Self {
        if key_type == Some(KeyType::AesSiv) { Self::Deterministic } else { Self::Randomised }
    }
}

/// The type parameter of a keyring. No other crate can name this, or add a kind.
pub trait KindType {
    /// `None` if its keys tell.
    const KIND: Option<Kind>;
    const NAME: &str;
}

/// The kind of a [`Keyring`](super::Keyring).
#[derive(Clone, Copy, Debug)]
pub enum Randomised {}

impl KindType for Randomised {
    const KIND: Option<Kind> = Some(Kind::Randomised);
    const NAME: &str = "Keyring";
}

/// The kind of a [`DeterministicKeyring`](super::DeterministicKeyring).
#[derive(Clone, Copy, Debug)]
pub enum Deterministic {}

impl KindType for Deterministic {
    const KIND: Option<Kind> = Some(Kind::Deterministic);
    const NAME: &str = "DeterministicKeyring";
}

/// The kind of an [`AnyKeyring`](super::AnyKeyring).
#[derive(Clone, Copy, Debug)]
pub enum AnyKind {}

impl KindType for AnyKind {
    const KIND: Option<Kind> = None;
    const NAME: &str = "AnyKeyring";
}
