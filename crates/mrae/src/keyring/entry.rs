//! One key: its stored form, and the cipher that it gives if it is enabled.

use alloc::vec::Vec;

use mrae_primitives::internal::LazyBytes;

use super::key_cipher::KeyCipher;
use super::kind::Kind;
use super::{KeyFault, KeyType, Prefix, Status, proto};
use crate::base::Error;
use crate::base::algorithm::PaddedNonce;
use crate::cipher::{Cipher, start_of};
use crate::memory::buffers::filled;
use crate::memory::random;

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

/// A key that has passed the checks of loading.
#[derive(Clone)]
pub(super) struct Entry {
    /// What is written again, so that even a key that we cannot use loses nothing.
    pub(super) stored: proto::Key,
    pub(super) status: Status,
    pub(super) prefix: Prefix,
    /// Only an enabled symmetric key has one.
    pub(super) cipher: Option<KeyCipher>,
}

impl Entry {
    pub(super) fn new(stored: proto::Key, kind: Kind) -> Result<Self, Error> {
        let id = stored.key_id;
        let status = Status::from_number(stored.status).ok_or(KeyFault::UnknownStatus.of(id))?;
        let prefix =
            Prefix::from_number(stored.output_prefix_type).ok_or(KeyFault::UnknownPrefix.of(id))?;
        let cipher = match (status, &stored.key_data) {
            // Whatever its status, so that no secret hides in a public keyset.
            #[cfg(feature = "public-key")]
            (_, Some(data)) if matches!(kind, Kind::Private | Kind::Public) => {
                super::hpke_key::check(data, kind, status)
                    .map_err(|fault| stored.unusable(fault))?;
                None
            }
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
    pub(super) fn encrypter(&self) -> Result<&Cipher, Error> {
        match &self.cipher {
            Some(KeyCipher::Ours(cipher)) => Ok(cipher),
            _ => Err(Error::RotateFirst(self.id())),
        }
    }

    /// Its prefix, a random nonce if its algorithm has one, and the ciphertext.
    #[inline(always)]
    pub(super) fn encrypt(&self, aad: &[u8], plaintext: &[u8]) -> Result<Vec<u8>, Error> {
        let (cipher, len) = self.prepare(aad, plaintext)?;
        let nonce = random::nonce(cipher.facts)?;
        filled(len, |output| cipher.write_sealed(&nonce, aad, plaintext, self.after_prefix(output)))
    }

    /// The same into the start of `output`.
    #[inline]
    pub(super) fn encrypt_into<'a>(
        &self,
        aad: &[u8],
        plaintext: &[u8],
        output: &'a mut [u8],
    ) -> Result<&'a mut [u8], Error> {
        let (cipher, len) = self.prepare(aad, plaintext)?;
        let (sealed, nonce) = (start_of(output, len)?, random::nonce(cipher.facts)?);
        cipher.write_sealed(&nonce, aad, plaintext, self.after_prefix((&mut *sealed).into()));
        Ok(sealed)
    }

    /// The cipher, and the length of the whole output.
    #[inline(always)]
    fn prepare(&self, aad: &[u8], plaintext: &[u8]) -> Result<(&Cipher, usize), Error> {
        let cipher = self.encrypter()?;
        let any_nonce = &PaddedNonce::default()[..cipher.facts.nonce_len];
        Ok((
            cipher,
            self.prefix_len()
                + any_nonce.len()
                + cipher.facts.encrypted_len(any_nonce, aad, plaintext)?,
        ))
    }

    /// Writes the prefix, and gives the rest.
    #[inline(always)]
    fn after_prefix<'a>(&self, mut output: LazyBytes<'a>) -> LazyBytes<'a> {
        if self.prefix != Prefix::Raw {
            output.put(&self.prefix_bytes());
        }
        output
    }
}

impl proto::Key {
    pub(super) fn key_type(&self) -> Option<KeyType> {
        KeyType::from_url(self.key_data.as_ref()?.url())
    }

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
