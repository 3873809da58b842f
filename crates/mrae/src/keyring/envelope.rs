//! Tink's KMS envelopes: a value under a key of its own, which a service has wrapped.

use alloc::vec::Vec;

use bytes::Bytes;

use super::key_cipher::KeyCipher;
use super::kind::Kind;
use super::service::failure;
use super::{KeyService, KeyType, proto};
use crate::base::{Algorithm, Error};
use crate::cipher::Cipher;
use crate::memory::{Key, SecretBytes};

/// The lengths of a wrapped key that Tink takes.
const WRAPPED_LENS: core::ops::RangeInclusive<usize> = 1..=4096;

/// Encrypts a value of any size under a fresh key of AES-256-GCM-SIV, with one call to `service` to
/// wrap that key. Tink opens it with a `KmsEnvelopeAead` for `AES256_GCM_SIV`.
///
/// ```
/// use mrae::keyring::{open_envelope, seal_envelope};
/// # let kms = mrae::keyring::Keyring::generate()?;
/// # futures_lite::future::block_on(async {
///
/// let envelope = seal_envelope(&kms, b"tenant 7", b"an API token").await?;
/// assert_eq!(*open_envelope(&kms, b"tenant 7", &envelope).await?, *b"an API token");
/// # Ok::<(), mrae::Error>(()) })?;
/// # Ok::<(), mrae::Error>(())
/// ```
///
/// # Errors
///
/// If the service fails or answers with no bytes or over 4,096, or as [`Cipher::seal`].
pub async fn seal_envelope(
    service: &impl KeyService,
    associated_data: &[u8],
    plaintext: &[u8],
) -> Result<Vec<u8>, Error> {
    let key = Key::generate()?;
    let message = proto::write_secret(KeyType::AesGcmSiv, &key[..]);
    let wrapped = service.encrypt(b"", &message).await.map_err(failure)?;
    if !WRAPPED_LENS.contains(&wrapped.len()) {
        return Err(failure("a wrapped key must have 1 to 4,096 bytes"));
    }
    let sealed = Cipher::new(Algorithm::Aes256GcmSiv, &key)?.seal(associated_data, plaintext)?;
    Ok([&(wrapped.len() as u32).to_be_bytes()[..], &wrapped, &sealed].concat())
}

/// The inverse of [`seal_envelope`]. It also opens Tink's envelopes, if their data key is of a type that
/// a [`Keyring`](super::Keyring) opens, such as `AES256_GCM`.
///
/// # Errors
///
/// [`Error::Service`] if the call fails, [`Error::EnvelopeKeyType`] for another type of data key, and
/// otherwise [`Error::Authentication`].
pub async fn open_envelope(
    service: &impl KeyService,
    associated_data: &[u8],
    envelope: &[u8],
) -> Result<SecretBytes, Error> {
    let (wrapped, sealed) = split(envelope).ok_or(Error::Authentication)?;
    let message = service.decrypt(b"", wrapped).await.map_err(failure)?;
    let message = Bytes::from_owner(SecretBytes::from_vec(message.ok_or(Error::Authentication)?));

    // An envelope does not name the type of its key, and the messages of several look alike.
    let cipher_of = |key_type| {
        let data = proto::KeyData::of_type(key_type, message.clone());
        KeyCipher::new(&data, Kind::Randomised).ok()
    };
    let mut ciphers = KeyType::ALL.into_iter().filter_map(cipher_of).peekable();
    if ciphers.peek().is_none() || proto::has_parameters(&message) {
        return Err(Error::EnvelopeKeyType);
    }
    let plaintext = ciphers.find_map(|cipher| cipher.open_one(associated_data, sealed).transpose());
    plaintext.ok_or(Error::Authentication)?.map(SecretBytes::from_vec)
}

/// The wrapped key and the sealed value.
pub(super) fn split(envelope: &[u8]) -> Option<(&[u8], &[u8])> {
    let (len, rest) = envelope.split_first_chunk()?;
    let len =
        usize::try_from(u32::from_be_bytes(*len)).ok().filter(|len| WRAPPED_LENS.contains(len))?;
    rest.split_at_checked(len)
}
