//! The caller's key management service.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::pin::Pin;
use std::io;

use super::Keyring;
use crate::base::Error;

/// Whatever the client of a service fails with.
pub type ServiceError = Box<dyn core::error::Error + Send + Sync>;

/// A key that never leaves a service such as AWS KMS, Cloud KMS or Vault.
///
/// It only ever gets a key to wrap, of under 40 bytes: for key slots, or for an
/// [envelope](super::seal_envelope). A [`Keyring`] is one too, which suits tests. Its futures must be `Send`.
///
/// ```
/// use mrae::keyring::{KeyService, ServiceError};
/// # struct Client;
/// # enum Answer { Plaintext(Vec<u8>), InvalidCiphertext }
/// # impl Client {
/// #     async fn encrypt(&self, _: &str, _: &[u8], _: &[u8]) -> std::io::Result<Vec<u8>> { unimplemented!() }
/// #     async fn decrypt(&self, _: &str, _: &[u8], _: &[u8]) -> std::io::Result<Answer> { unimplemented!() }
/// # }
///
/// struct Kms(Client);
///
/// impl KeyService for Kms {
///     async fn encrypt(&self, context: &[u8], key: &[u8]) -> Result<Vec<u8>, ServiceError> {
///         Ok(self.0.encrypt("alias/backups", context, key).await?)
///     }
///
///     async fn decrypt(&self, context: &[u8], wrapped: &[u8]) -> Result<Option<Vec<u8>>, ServiceError> {
///         Ok(match self.0.decrypt("alias/backups", context, wrapped).await? {
///             Answer::Plaintext(key) => Some(key),
///             Answer::InvalidCiphertext => None,
///         })
///     }
/// }
/// ```
pub trait KeyService: Sync {
    /// Wraps `key`, and binds it to the associated data if the service can.
    ///
    /// # Errors
    ///
    /// If the call fails.
    fn encrypt(
        &self,
        associated_data: &[u8],
        key: &[u8],
    ) -> impl Future<Output = Result<Vec<u8>, ServiceError>> + Send;

    /// The key again, which we wipe; or `None` if the service says that `wrapped` is not its own.
    ///
    /// # Errors
    ///
    /// If the call fails in any other way, such as a timeout.
    fn decrypt(
        &self,
        associated_data: &[u8],
        wrapped: &[u8],
    ) -> impl Future<Output = Result<Option<Vec<u8>>, ServiceError>> + Send;
}

type Call<'a, T> = Pin<Box<dyn Future<Output = Result<T, ServiceError>> + Send + 'a>>;

/// Every [`KeyService`] is one of these, through which one list holds services of several types.
#[allow(missing_docs, reason = "they are the calls of `KeyService`")]
pub trait DynKeyService: Sync {
    fn wrap_key<'a>(&'a self, associated_data: &'a [u8], key: &'a [u8]) -> Call<'a, Vec<u8>>;
    fn unwrap_key<'a>(
        &'a self,
        associated_data: &'a [u8],
        wrapped: &'a [u8],
    ) -> Call<'a, Option<Vec<u8>>>;
}

impl<S: KeyService> DynKeyService for S {
    fn wrap_key<'a>(&'a self, associated_data: &'a [u8], key: &'a [u8]) -> Call<'a, Vec<u8>> {
        Box::pin(self.encrypt(associated_data, key))
    }

    fn unwrap_key<'a>(&'a self, aad: &'a [u8], wrapped: &'a [u8]) -> Call<'a, Option<Vec<u8>>> {
        Box::pin(self.decrypt(aad, wrapped))
    }
}

impl KeyService for Keyring {
    async fn encrypt(&self, associated_data: &[u8], key: &[u8]) -> Result<Vec<u8>, ServiceError> {
        Ok(self.seal(associated_data, key)?)
    }

    async fn decrypt(
        &self,
        associated_data: &[u8],
        wrapped: &[u8],
    ) -> Result<Option<Vec<u8>>, ServiceError> {
        Ok(self.open(associated_data, wrapped).ok())
    }
}

pub(crate) fn failure(error: impl Into<ServiceError>) -> Error {
    Error::Service(io::Error::other(error).into())
}
