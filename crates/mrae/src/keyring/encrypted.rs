//! A keyset that is safe to store.

use alloc::string::String;
use alloc::vec::Vec;

use prost::Message;
use zeroize::Zeroizing;

use super::{Error, Keyring, check_len, envelope, json, proto, unverified_key_id};
use crate::memory::SecretBytes;

/// A keyring that is encrypted under another keyring, or under a [`KeyService`](super::KeyService).
///
/// A keyring's `to_encrypted` makes one, and `from_encrypted` opens it. A service takes only a few
/// thousand bytes, so there the keyset goes into an envelope, which may have any size. Tink reads that
/// with a `KmsEnvelopeAead` for `AES256_GCM_SIV`.
///
/// ```
/// use mrae::keyring::{EncryptedKeyset, KeyService, Keyring, open_envelope, seal_envelope};
///
/// async fn store(keyring: &Keyring, kms: &impl KeyService) -> Result<String, mrae::Error> {
///     let envelope = seal_envelope(kms, b"tenant 7", &keyring.to_cleartext_binary()).await?;
///     Ok(keyring.package_encrypted(envelope)?.to_json())
/// }
///
/// async fn load(json: &str, kms: &impl KeyService) -> Result<Keyring, mrae::Error> {
///     let stored = EncryptedKeyset::from_json(json)?;
///     Keyring::from_cleartext_binary(&open_envelope(kms, b"tenant 7", stored.ciphertext()).await?)
/// }
/// # let (keyring, kms) = (Keyring::generate()?, Keyring::generate()?);
/// # let loaded = futures_lite::future::block_on(async { load(&store(&keyring, &kms).await?, &kms).await })?;
/// # assert_eq!(loaded.primary(), keyring.primary());
/// # Ok::<(), mrae::Error>(())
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
    /// From a caller's encryption of `keyset`.
    pub(super) fn package(ciphertext: SecretBytes, keyset: &proto::Keyset) -> Result<Self, Error> {
        // Each key of either form names its type, so this also finds a keyset inside other bytes.
        const TYPE_NAME: &[u8] = b"google.crypto.tink.";
        check_len(ciphertext.len())?;
        if ciphertext.windows(TYPE_NAME.len()).any(|window| window == TYPE_NAME) {
            return Err(Error::StillCleartext);
        }
        Self::new(ciphertext, Some(keyset))
    }

    /// The binary keyset.
    pub(super) fn decrypt(&self, master: &Keyring, aad: &[u8]) -> Result<SecretBytes, Error> {
        let ciphertext = self.ciphertext();
        master.open(aad, ciphertext).map(SecretBytes::from_vec).map_err(|error| {
            // The length that starts an envelope also reads as the prefix of a legacy key.
            let is_named = master.keys().any(|key| Some(key.id) == unverified_key_id(ciphertext));
            if envelope::split(ciphertext).is_some() && !is_named {
                Error::InEnvelope
            } else {
                error
            }
        })
    }

    fn new(ciphertext: SecretBytes, keyset: Option<&proto::Keyset>) -> Result<Self, Error> {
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
