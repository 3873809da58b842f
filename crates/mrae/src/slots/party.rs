//! Who may open a file, and how each wraps its key.

use alloc::vec::Vec;
use core::fmt;

#[cfg(feature = "public-key")]
use super::layout::PUBLIC_KEY;
use super::layout::{KEYRING, SERVICE, associated_data};
#[cfg(feature = "passphrase")]
use super::{layout::PASSPHRASE, passphrase};
use crate::base::{Error, SlotInfo};
use crate::keyring::service::failure;
use crate::keyring::{DynKeyService, KeyInfo, Keyring, Prefix};
#[cfg(feature = "public-key")]
use crate::keyring::{PrivateKeyring, PublicKeyring};
use crate::memory::{Key, SecretBytes};

/// Someone who may open a file. A file has at most 16, and at most one passphrase among them.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Party<'a> {
    /// The primary key wraps, and any enabled key unwraps. Its raw keys also open bare streams.
    Keyring(&'a Keyring),
    /// Each use runs Argon2id over 64 MiB, and a file may ask for up to 1 GiB. In async code, do that
    /// on a thread that may block. Composed and decomposed letters are the same.
    ///
    /// To write, it must have no control character, and neither white space nor an invisible character
    /// at an end. To open, it may be anything.
    #[cfg(feature = "passphrase")]
    Passphrase(&'a str),
    /// Any [`KeyService`](crate::keyring::KeyService). A call that is not async blocks its thread until
    /// the service answers, so in async code use those that are.
    Service(&'a dyn DynKeyService),
    /// Only to write: the file is for the primary key's private half.
    #[cfg(feature = "public-key")]
    Public(&'a PublicKeyring),
    /// It opens what was written for its public keys, **which anyone who has those can do**. To write, it
    /// stands for them.
    #[cfg(feature = "public-key")]
    Private(&'a PrivateKeyring),
    /// Only to open: the key of a bare stream.
    Key(&'a [u8; 32]),
    /// Only to change a file's parties: the slot at this position stays, which takes no secret.
    Kept(usize),
}

impl fmt::Debug for Party<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Keyring(keyring) => keyring.fmt(f),
            #[cfg(feature = "passphrase")]
            Self::Passphrase(_) => f.write_str("Passphrase(..)"),
            Self::Service(_) => f.write_str("Service(..)"),
            #[cfg(feature = "public-key")]
            Self::Public(keyring) => keyring.fmt(f),
            #[cfg(feature = "public-key")]
            Self::Private(keyring) => keyring.fmt(f),
            Self::Key(_) => f.write_str("Key(..)"),
            Self::Kept(position) => write!(f, "Kept({position})"),
        }
    }
}

impl Party<'_> {
    /// The kind of slot that it wraps and unwraps.
    pub(super) fn kind(&self) -> Option<u8> {
        match self {
            Self::Keyring(_) => Some(KEYRING),
            #[cfg(feature = "passphrase")]
            Self::Passphrase(_) => Some(PASSPHRASE),
            Self::Service(_) => Some(SERVICE),
            #[cfg(feature = "public-key")]
            Self::Public(_) | Self::Private(_) => Some(PUBLIC_KEY),
            Self::Key(_) | Self::Kept(_) => None,
        }
    }

    pub(super) fn only_writes(&self) -> bool {
        #[cfg(feature = "public-key")]
        return matches!(self, Self::Public(_));
        #[cfg(not(feature = "public-key"))]
        false
    }

    /// The key of this party that `slot` names, whatever its status. **Nothing authenticates that name.**
    #[must_use]
    pub fn key_named_by(&self, slot: SlotInfo) -> Option<KeyInfo> {
        let has = |id| move |key: &KeyInfo| key.id == id && key.prefix != Prefix::Raw;
        match (self, slot) {
            (Self::Keyring(keyring), SlotInfo::Keyring(id)) => keyring.keys().find(has(id?)),
            #[cfg(feature = "public-key")]
            (Self::Public(keyring), SlotInfo::PublicKey(id)) => keyring.keys().find(has(id?)),
            #[cfg(feature = "public-key")]
            (Self::Private(keyring), SlotInfo::PublicKey(id)) => keyring.keys().find(has(id?)),
            _ => None,
        }
    }

    /// The body of its slot, which is of that `kind`.
    pub(super) async fn wrap(&self, kind: u8, key: &Key, context: &[u8]) -> Result<Vec<u8>, Error> {
        let aad = associated_data(kind, context);
        match self {
            Self::Keyring(keyring) => keyring.seal(&aad, &key[..]),
            #[cfg(feature = "passphrase")]
            Self::Passphrase(text) => passphrase::wrap(text, &aad, key),
            Self::Service(service) => service.wrap_key(&aad, &key[..]).await.map_err(failure),
            #[cfg(feature = "public-key")]
            Self::Public(keyring) => keyring.wrap_for_primary(&aad, key),
            #[cfg(feature = "public-key")]
            Self::Private(keyring) => keyring.wrap_for_primary(&aad, key),
            Self::Key(_) | Self::Kept(_) => unreachable!("it has no kind"),
        }
    }

    /// `None` if the body is not this party's.
    pub(super) async fn unwrap(
        &self,
        kind: u8,
        body: &[u8],
        context: &[u8],
    ) -> Result<Option<Key>, Error> {
        let aad = associated_data(kind, context);
        let bytes = match self {
            Self::Keyring(keyring) => keyring.open(&aad, body).ok(),
            #[cfg(feature = "passphrase")]
            Self::Passphrase(text) => passphrase::unwrap(text, &aad, body)?,
            Self::Service(service) => service.unwrap_key(&aad, body).await.map_err(failure)?,
            #[cfg(feature = "public-key")]
            Self::Private(keyring) => return Ok(keyring.unwrap_key(&aad, body)),
            _ => None,
        };
        Ok(bytes.and_then(|bytes| Key::try_from(&*SecretBytes::from_vec(bytes)).ok()))
    }
}
