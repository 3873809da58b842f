//! The kinds of keyring, as values and as types.

use super::KeyType;
use crate::base::Algorithm;
use crate::base::algorithm::Facts;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Randomised,
    Deterministic,
    Private,
    Public,
}

impl Kind {
    /// The algorithm of new symmetric keys. No key of this kind adds fewer bytes to a plaintext.
    #[inline]
    pub(super) fn facts(self) -> &'static Facts {
        match self {
            Self::Deterministic => Algorithm::Aes256Siv.facts(),
            _ => Algorithm::Aes256GcmSiv.facts(),
        }
    }

    pub(super) fn new_key_type(self) -> KeyType {
        match self {
            Self::Randomised => KeyType::AesGcmSiv,
            Self::Deterministic => KeyType::AesSiv,
            Self::Private => KeyType::HpkePrivate,
            Self::Public => KeyType::HpkePublic,
        }
    }

    pub(super) fn of(key_type: Option<KeyType>) -> Self {
        match key_type {
            Some(KeyType::AesSiv) => Self::Deterministic,
            Some(KeyType::HpkePrivate) => Self::Private,
            Some(KeyType::HpkePublic) => Self::Public,
            _ => Self::Randomised,
        }
    }
}

/// The type parameter of a keyring. No other crate can name this, or add a kind.
pub trait KindType {
    /// `None` if its keys tell.
    const KIND: Option<Kind>;
    const NAME: &str;
}

/// The kinds that can make keys, and that need protecting where they are stored.
pub trait HoldsSecrets: KindType {}

macro_rules! kinds {
    ($($kind:ident of $keyring:literal = $value:expr $(, $secrets:ident)?;)*) => {$(
        #[doc = concat!("The kind of [`", $keyring, "`](super::", $keyring, ").")]
        #[derive(Clone, Copy, Debug)]
        pub enum $kind {}

        impl KindType for $kind {
            const KIND: Option<Kind> = $value;
            const NAME: &str = $keyring;
        }

        $(impl $secrets for $kind {})?
    )*};
}

kinds! {
    Randomised of "Keyring" = Some(Kind::Randomised), HoldsSecrets;
    Deterministic of "DeterministicKeyring" = Some(Kind::Deterministic), HoldsSecrets;
    AnyKind of "AnyKeyring" = None, HoldsSecrets;
}

#[cfg(feature = "public-key")]
kinds! {
    Private of "PrivateKeyring" = Some(Kind::Private), HoldsSecrets;
    Public of "PublicKeyring" = Some(Kind::Public);
}
