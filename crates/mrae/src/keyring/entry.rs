//! One key: its stored form, and the cipher that it gives if it is enabled.

use mrae_primitives::internal::LazyBytes;

use super::key_cipher::KeyCipher;
use super::{KeyFault, KeyType, Prefix, Status, proto};
use crate::algorithm::Facts;
use crate::{Algorithm, Cipher, Error};

/// The length of every prefix but the raw one.
pub(super) const PREFIX_LEN: usize = 5;

/// The id of the key that a ciphertext names. It takes no key, and **nothing authenticates it**: use
/// it to find a keyring or to count what is left of a rotation, and never to trust a value.
///
/// A value under a [raw](Prefix::Raw) key names none, but one in 128 starts as if it did.
///
/// ```
/// let keyring = mrae::keyring::Keyring::generate()?;
/// let sealed = keyring.seal(b"", b"text")?;
/// assert_eq!(mrae::keyring::unverified_key_id(&sealed), Some(keyring.primary()));
/// # Ok::<(), mrae::Error>(())
/// ```
#[inline]
#[must_use]
pub fn unverified_key_id(ciphertext: &[u8]) -> Option<u32> {
    let &[first, ref id @ ..] = ciphertext.first_chunk::<PREFIX_LEN>()?;
    (first <= 1).then_some(u32::from_be_bytes(*id))
}

/// The two kinds of keyring.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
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

    pub(super) fn takes(self, key_type: KeyType) -> bool {
        (key_type == KeyType::AesSiv) == (self == Self::Deterministic)
    }
}

/// A key that has passed the checks of loading.
#[derive(Clone)]
pub(super) struct Entry {
    /// What is written again, so that even a key that we cannot use loses nothing.
    pub(super) stored: proto::Key,
    pub(super) status: Status,
    pub(super) prefix: Prefix,
    /// Only an enabled key has one.
    pub(super) cipher: Option<KeyCipher>,
}

impl Entry {
    pub(super) fn new(stored: proto::Key, kind: Kind) -> Result<Self, Error> {
        let id = stored.key_id;
        let status = Status::from_number(stored.status).ok_or(KeyFault::UnknownStatus.of(id))?;
        let prefix =
            Prefix::from_number(stored.output_prefix_type).ok_or(KeyFault::UnknownPrefix.of(id))?;
        let cipher = match (status, &stored.key_data) {
            (Status::Enabled, Some(data)) => {
                Some(KeyCipher::new(data, kind).map_err(|fault| stored.unusable(fault))?)
            }
            (Status::Enabled | Status::Disabled, None) => return Err(KeyFault::NoData.of(id)),
            _ => None,
        };
        Ok(Self { stored, status, prefix, cipher })
    }

    #[inline]
    pub(super) fn id(&self) -> u32 {
        self.stored.key_id
    }

    pub(super) fn key_type(&self) -> Option<KeyType> {
        KeyType::from_url(self.stored.key_data.as_ref()?.url())
    }

    /// Of these bytes, the first `prefix_len` start each ciphertext.
    #[inline]
    pub(super) fn prefix_bytes(&self) -> [u8; PREFIX_LEN] {
        let [a, b, c, d] = self.id().to_be_bytes();
        [u8::from(self.prefix == Prefix::Tink), a, b, c, d]
    }

    #[inline]
    pub(super) fn prefix_len(&self) -> usize {
        if self.prefix == Prefix::Raw { 0 } else { PREFIX_LEN }
    }

    #[inline]
    pub(super) fn put_prefix(&self, output: &mut LazyBytes<'_>) {
        if self.prefix != Prefix::Raw {
            output.put(&self.prefix_bytes());
        }
    }

    /// The cipher, if this key may encrypt.
    #[inline]
    pub(super) fn encrypter(&self) -> Option<&Cipher> {
        match &self.cipher {
            Some(KeyCipher::Ours(cipher)) => Some(cipher),
            _ => None,
        }
    }
}

impl proto::Key {
    /// In a damaged keyset the type's URL may run on into a key, so only a well-formed name is shown.
    pub(super) fn unusable(&self, fault: KeyFault) -> Error {
        let is_name = |name: &&str| {
            name.len() <= 80
                && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'.')
        };
        let type_name = (self.key_data.as_ref())
            .and_then(|data| data.url().strip_prefix("type.googleapis.com/"))
            .filter(is_name)
            .map(|name| name.trim_start_matches("google.crypto.tink.").into());
        Error::UnusableKey { id: self.key_id, type_name, fault }
    }
}
