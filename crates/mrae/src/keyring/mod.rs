//! Keys that can be rotated, in the formats of [Tink](https://developers.google.com/tink).
//!
//! A keyring holds several keys. One is the *primary*, which encrypts, and every enabled one
//! decrypts. Each ciphertext starts with the id of its key. Tink's libraries for Java, Go, Python
//! and C++ read the same keysets and ciphertexts.
//!
//! ```
//! use mrae::keyring::Keyring;
//!
//! let mut keyring = Keyring::generate()?;
//! let old = keyring.seal(b"invoice 17", b"pay 40 euros")?;
//!
//! let (old_key, new_key) = (keyring.primary(), keyring.add()?);
//! keyring.make_primary(new_key)?;
//! let new = keyring.reencrypt(b"invoice 17", &old)?.expect("it was under the old key");
//! keyring.disable(old_key)?;
//!
//! let keyring = Keyring::from_cleartext_json(&keyring.to_cleartext_json())?;
//! assert_eq!(keyring.open(b"invoice 17", &new)?, b"pay 40 euros");
//! assert!(keyring.open(b"invoice 17", &old).is_err());
//! # Ok::<(), mrae::Error>(())
//! ```
//!
//! Where several servers share a keyring, each must have the new key before any makes it primary,
//! and all must have made it primary before you re-encrypt.

mod deterministic;
mod encrypted;
mod entry;
mod envelope;
mod generic;
#[cfg(feature = "public-key")]
mod hpke_key;
mod info;
mod json;
mod key_cipher;
mod keyset;
pub(crate) mod kind;
mod opening;
mod proto;
#[cfg(feature = "public-key")]
mod public;
mod randomised;
mod reencrypting;
mod secret_text;
pub(crate) mod service;

pub use deterministic::DeterministicKeyring;
pub use encrypted::EncryptedKeyset;
pub use entry::unverified_key_id;
pub use envelope::{open_envelope, seal_envelope};
pub use generic::{AnyKeyring, KeyringOf};
pub use info::{KeyInfo, Prefix, Status};
pub use kind::{AnyKind, Deterministic, Randomised};
pub use opening::Opened;
pub use randomised::Keyring;
pub use reencrypting::ReencryptedBatch;
pub use secret_text::SecretText;
pub use service::{DynKeyService, KeyService, ServiceError};

#[cfg(feature = "public-key")]
pub use self::{
    kind::{Private, Public},
    public::{PrivateKeyring, PublicKeyring},
};
pub use crate::base::key_type::{MAX_KEYS, MAX_KEYSET_LEN};
pub use crate::base::{Error, KeyFault, KeyType};

fn check_len(len: usize) -> Result<(), Error> {
    if len > MAX_KEYSET_LEN { Err(Error::TooLarge) } else { Ok(()) }
}

fn check_count(count: usize) -> Result<(), Error> {
    if count > MAX_KEYS { Err(Error::TooManyKeys) } else { Ok(()) }
}
