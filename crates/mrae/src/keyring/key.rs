//! One key: its stored form, and the cipher that it gives if it is enabled.

use alloc::boxed::Box;

use aead::{AeadInOut, KeyInit};
use aes_gcm::{Aes128Gcm, Aes256Gcm};
use mrae_primitives::internal::Job;

use super::{KeyFault, KeyType, Prefix, Status, proto};
use crate::algorithm::Facts;
use crate::erased::sized;
use crate::{Algorithm, Cipher};

/// The length of every prefix but the raw one.
pub(super) const PREFIX_LEN: usize = 5;

/// The two kinds of keyring.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Randomised,
    Deterministic,
}

impl Kind {
    /// The algorithm of new keys. All keys of this kind lay out their ciphertexts as it does.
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

    fn takes(self, key_type: KeyType) -> bool {
        (key_type == KeyType::AesSiv) == (self == Self::Deterministic)
    }
}

/// A key that has passed the checks of loading.
#[derive(Clone)]
pub(super) struct Key {
    /// What is written again, so that even a key that we cannot use loses nothing.
    pub(super) stored: proto::Key,
    pub(super) status: Status,
    pub(super) prefix: Prefix,
    /// Only an enabled key has one.
    pub(super) cipher: Option<KeyCipher>,
}

impl Key {
    pub(super) fn new(stored: proto::Key, kind: Kind) -> Result<Self, KeyFault> {
        let status = Status::from_number(stored.status).ok_or(KeyFault::UnknownStatus)?;
        let prefix =
            Prefix::from_number(stored.output_prefix_type).ok_or(KeyFault::UnknownPrefix)?;
        let cipher = match (status, &stored.key_data) {
            (Status::Enabled, Some(data)) => Some(KeyCipher::new(data, kind)?),
            (Status::Enabled | Status::Disabled, None) => return Err(KeyFault::NoData),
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

    /// The cipher, if this key may encrypt.
    #[inline]
    pub(super) fn encrypter(&self) -> Option<&Cipher> {
        match &self.cipher {
            Some(KeyCipher::Ours(cipher)) => Some(cipher),
            _ => None,
        }
    }
}

/// Each is on the heap, so a list of keys can grow without leaving round keys behind.
#[derive(Clone)]
pub(super) enum KeyCipher {
    Ours(Cipher),
    Gcm128(Box<Aes128Gcm>),
    Gcm256(Box<Aes256Gcm>),
}

impl KeyCipher {
    fn new(data: &proto::KeyData, kind: Kind) -> Result<Self, KeyFault> {
        let key_type = KeyType::from_url(data.url()).filter(|&found| kind.takes(found));
        let key_type = key_type.ok_or(KeyFault::WrongType)?;
        let (version, secret) = data.contents(key_type).ok_or(KeyFault::Malformed)?;
        if version != 0 {
            return Err(KeyFault::WrongVersion(version));
        }
        let cipher = match (key_type, secret.len()) {
            (KeyType::AesGcmSiv, 16) => {
                Cipher::new(Algorithm::Aes128GcmSiv, &secret).ok().map(Self::Ours)
            }
            (KeyType::AesGcmSiv, _) => {
                Cipher::new(Algorithm::Aes256GcmSiv, &secret).ok().map(Self::Ours)
            }
            (KeyType::AesSiv, _) => Cipher::new(Algorithm::Aes256Siv, &secret).ok().map(Self::Ours),
            (KeyType::AesGcm, 16) => {
                Aes128Gcm::new_from_slice(&secret).ok().map(Box::new).map(Self::Gcm128)
            }
            (KeyType::AesGcm, _) => {
                Aes256Gcm::new_from_slice(&secret).ok().map(Box::new).map(Self::Gcm256)
            }
        };
        cipher.ok_or(KeyFault::WrongLength(secret.len()))
    }

    /// Does a job that opens.
    #[inline]
    pub(super) fn open(&self, job: &mut Job<'_>) {
        let (nonce, aad) = (job.nonce, job.aad);
        job.run(
            |_, _| unreachable!("the job opens"),
            |buf, tag| match self {
                Self::Ours(cipher) => cipher.keyed.open(nonce, aad, buf, tag).is_ok(),
                Self::Gcm128(gcm) => {
                    gcm.decrypt_inout_detached(sized(nonce), aad, buf, sized(tag)).is_ok()
                }
                Self::Gcm256(gcm) => {
                    gcm.decrypt_inout_detached(sized(nonce), aad, buf, sized(tag)).is_ok()
                }
            },
        );
    }

    #[inline]
    pub(super) fn open_batch(&self, jobs: &mut [Job<'_>]) {
        match self {
            Self::Ours(cipher) => cipher.crypt_batch(jobs),
            _ => jobs.iter_mut().for_each(|job| self.open(job)),
        }
    }
}
