//! A keyset that is safe to store.

use alloc::string::String;
use alloc::vec::Vec;

use prost::Message;
use zeroize::Zeroizing;

use super::{Error, check_len, json, proto};
use crate::SecretBytes;

/// A keyring that is encrypted under another keyring, or by a key management service (KMS).
///
/// A keyring's `to_encrypted` makes one, and `from_encrypted` opens it. The clients of a KMS are
/// async, so there you take two steps and make the call yourself:
///
/// ```
/// use mrae::keyring::{EncryptedKeyset, Keyring};
/// # let (keyring, master) = (Keyring::generate()?, Keyring::generate()?);
/// # let kms_encrypt = async |bytes: &[u8]| master.seal(b"", bytes);
/// # let kms_decrypt = async |bytes: &[u8]| master.open(b"", bytes);
/// # futures_lite::future::block_on(async {
///
/// let ciphertext = kms_encrypt(&keyring.to_cleartext_binary()).await?;
/// let stored = keyring.package_encrypted(ciphertext)?.to_json();
///
/// let cleartext = kms_decrypt(EncryptedKeyset::from_json(&stored)?.ciphertext()).await?;
/// let loaded = Keyring::from_cleartext_binary(&cleartext)?;
/// assert_eq!(loaded.primary(), keyring.primary());
/// # Ok::<(), mrae::keyring::Error>(()) })?;
/// # Ok::<(), mrae::keyring::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct EncryptedKeyset {
    /// Wiped, in case what we were given is a cleartext keyset that is too damaged to tell.
    ciphertext: SecretBytes,
    /// Ids and types of the keys, for people who look at the JSON. Nothing authenticates it, so it
    /// is never read back.
    description: Option<serde_json::Value>,
}

impl EncryptedKeyset {
    pub(super) fn new(
        ciphertext: SecretBytes,
        keyset: Option<&proto::Keyset>,
    ) -> Result<Self, Error> {
        if ciphertext.is_empty() {
            return Err(Error::NotEncrypted);
        }
        let encrypted = Self { ciphertext, description: keyset.map(json::write::description) };
        // Whatever is written must load again, and JSON is the longer form.
        check_len(Zeroizing::new(encrypted.to_json()).len()).map(|()| encrypted)
    }

    /// Reads Tink's JSON form. Nothing is decrypted yet.
    ///
    /// # Errors
    ///
    /// If the text is not an encrypted keyset, or takes more than 4 MiB.
    pub fn from_json(text: &str) -> Result<Self, Error> {
        Self::new(json::read::encrypted_keyset(text)?, None)
    }

    /// Reads Tink's binary form. Nothing is decrypted yet.
    ///
    /// # Errors
    ///
    /// If the bytes are not an encrypted keyset, or would take more than 4 MiB as JSON.
    pub fn from_binary(bytes: &[u8]) -> Result<Self, Error> {
        check_len(bytes.len())?;
        // A cleartext keyset has its keys in the field where this one has its ciphertext.
        let has_keys = proto::Keyset::read(bytes)
            .is_ok_and(|keyset| keyset.key.iter().any(|key| key.key_data.is_some()));
        let stored =
            proto::EncryptedKeyset::decode(proto::secret_copy(bytes)).map_err(|_| Error::Binary)?;
        if has_keys || stored.primary_key_id.is_some() {
            return Err(Error::NotEncrypted);
        }
        Self::new(SecretBytes::from_vec(stored.encrypted_keyset.to_vec()), None)
    }

    /// Tink's JSON form.
    #[must_use]
    pub fn to_json(&self) -> String {
        json::write::encrypted_keyset(&self.ciphertext, self.description.as_ref())
    }

    /// Tink's binary form.
    #[must_use]
    pub fn to_binary(&self) -> Vec<u8> {
        let encrypted_keyset = proto::secret_copy(&self.ciphertext);
        proto::EncryptedKeyset { primary_key_id: None, encrypted_keyset }.encode_to_vec()
    }

    /// The encryption of the keyring's `to_cleartext_binary`, for a KMS to decrypt.
    #[must_use]
    pub fn ciphertext(&self) -> &[u8] {
        &self.ciphertext
    }
}
