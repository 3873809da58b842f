//! Wrapping a file's key for its parties, and finding it again.

use alloc::vec::Vec;
use core::fmt;

use super::Slots;
use super::layout::{KEYRING, SERVICE, associated_data, check_count};
#[cfg(feature = "passphrase")]
use super::{layout::PASSPHRASE, passphrase};
use crate::keyring::{KeyFault, KeyService, Keyring, Prefix, service_failure, unverified_key_id};
use crate::stream::{self, ChunkOpener, Options};
use crate::{Error, Key, SecretBytes};

/// Someone who may open a file. A file has at most 16, and at most one passphrase among them.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Party<'a> {
    /// The primary key wraps, and any enabled key unwraps.
    Keyring(&'a Keyring),
    /// Each use runs Argon2id over 64 MiB, and a file may ask for up to 1 GiB. In async code, do that
    /// on a thread that may block. Composed and decomposed letters are the same.
    ///
    /// To write, it must have no control character, and neither white space nor an invisible character
    /// at an end. To open, it may be anything.
    #[cfg(feature = "passphrase")]
    Passphrase(&'a str),
}

impl fmt::Debug for Party<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Keyring(keyring) => keyring.fmt(f),
            #[cfg(feature = "passphrase")]
            Self::Passphrase(_) => f.write_str("Passphrase(..)"),
        }
    }
}

impl Party<'_> {
    /// The kind and the body of its slot.
    fn wrap(&self, key: &Key, context: &[u8]) -> Result<(u8, Vec<u8>), Error> {
        let aad = associated_data(self.kind(), context);
        let body = match self {
            Self::Keyring(keyring) => keyring.seal(&aad, &key[..])?,
            #[cfg(feature = "passphrase")]
            Self::Passphrase(text) => passphrase::wrap(text, &aad, key)?,
        };
        Ok((self.kind(), body))
    }

    fn keyring(&self) -> Option<&Keyring> {
        match self {
            Self::Keyring(keyring) => Some(keyring),
            #[cfg(feature = "passphrase")]
            Self::Passphrase(_) => None,
        }
    }

    fn kind(&self) -> u8 {
        match self {
            Self::Keyring(_) => KEYRING,
            #[cfg(feature = "passphrase")]
            Self::Passphrase(_) => PASSPHRASE,
        }
    }

    /// `None` if the body is not this party's.
    fn unwrap(&self, body: &[u8], context: &[u8]) -> Result<Option<Vec<u8>>, Error> {
        let aad = associated_data(self.kind(), context);
        match self {
            Self::Keyring(keyring) => Ok(keyring.open(&aad, body).ok()),
            #[cfg(feature = "passphrase")]
            Self::Passphrase(text) => passphrase::unwrap(text, &aad, body),
        }
    }
}

/// What becomes of the slots that a change of parties does not replace.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Others {
    /// If there are any, the change fails, so that nobody is locked out by mistake.
    Refuse,
    /// They are copied, which takes no secret.
    Keep,
    /// They are left out, and their parties cannot open the result.
    Drop,
}

/// Why a slot gave no key, if it names one of this keyring's. Its keys are random, so unlike a
/// passphrase they cannot be guessed from the answer.
fn why_not(keyring: &Keyring, body: &[u8], context: &[u8]) -> Option<Error> {
    match keyring.open(&associated_data(KEYRING, context), body).map(SecretBytes::from_vec) {
        Ok(_) => Some(stream::Error::ChangedHeader.into()),
        Err(Error::Key { fault: KeyFault::NotFound, .. }) => None,
        Err(unusable @ Error::Key { .. }) => Some(unusable),
        Err(_) => {
            let id = unverified_key_id(body)?;
            let is_ours = keyring.keys().any(|key| key.id == id && key.prefix != Prefix::Raw);
            is_ours.then(|| stream::Error::WrongContext(id).into())
        }
    }
}

/// The key in a slot, if the stream commits to it. For a passphrase or a service, a slot that does not
/// unwrap and one with another key must look alike. Otherwise one forged slot could test several
/// passphrases at once.
fn committed(unwrapped: Option<Vec<u8>>, header: &[u8], context: &[u8]) -> Option<Key> {
    let key = Key::try_from(&*SecretBytes::from_vec(unwrapped?)).ok()?;
    ChunkOpener::new(header, &key, context).is_ok().then_some(key)
}

impl Slots {
    /// Wraps `key` for each party. For a new file it is [`Key::generate`], and to change a file's
    /// parties it is what [`Self::open`] gave. The `context` is that of the stream.
    ///
    /// # Errors
    ///
    /// Unless there are 1 to 16 parties; if there is a second passphrase, or one that is refused; or as
    /// [`Keyring::seal`].
    pub fn new(key: &Key, parties: &[Party<'_>], context: &[u8]) -> Result<Self, Error> {
        check_count(parties.len())?;
        Ok(Self::join(&wrap_all(key, parties, context)?)?)
    }

    /// As [`Self::new`], with a slot for each of `services` too. There may then be no other party.
    ///
    /// # Errors
    ///
    /// As `new`, or if a service fails, or the slots would pass 64 KiB.
    pub async fn with_services(
        key: &Key,
        parties: &[Party<'_>],
        services: &[&impl KeyService],
        context: &[u8],
    ) -> Result<Self, Error> {
        check_count(parties.len() + services.len())?;
        let (mut slots, aad) =
            (wrap_all(key, parties, context)?, associated_data(SERVICE, context));
        for service in services {
            slots.push((SERVICE, service.encrypt(&aad, &key[..]).await.map_err(service_failure)?));
        }
        Ok(Self::join(&slots)?)
    }

    /// The key of the stream that starts with `header`, if any of `parties` opens a slot that has it.
    ///
    /// # Errors
    ///
    /// [`Error::NoSlotOpens`] if none does, unless a keyring shows why: the header was changed, the
    /// context is wrong, or the key is disabled. Also if the header is malformed, or the slot of a
    /// passphrase that was needed is outside the limits.
    pub fn open(&self, header: &[u8], parties: &[Party<'_>], context: &[u8]) -> Result<Key, Error> {
        Options::from_header(header)?;
        // Keyrings go first, since a passphrase takes a million times as long.
        let mut parties = parties.to_vec();
        parties.sort_by_key(Party::kind);
        for party in &parties {
            for body in self.bodies(party.kind()) {
                if let Some(key) = committed(party.unwrap(body, context)?, header, context) {
                    return Ok(key);
                }
            }
        }
        let keyrings = parties.iter().filter_map(Party::keyring);
        let causes = keyrings.flat_map(|keyring| {
            self.bodies(KEYRING).filter_map(move |body| why_not(keyring, body, context))
        });
        let rank = |cause: &Error| match cause {
            Error::Stream(stream::Error::ChangedHeader) => 0,
            Error::Stream(_) => 1,
            _ => 2,
        };
        Err(causes.min_by_key(rank).unwrap_or_else(|| self.none_opens()))
    }

    /// Slots for the file whose key is `key`, in which `parties` take the place of `replaced`.
    ///
    /// A slot is replaced if any of either list opens it, and a new passphrase replaces the old one.
    /// `others` tells what becomes of the rest.
    ///
    /// # Errors
    ///
    /// [`Error::OtherSlots`] if there are others, and they are to be refused. Otherwise as [`Self::new`].
    pub fn rewrap(
        &self,
        key: &Key,
        replaced: &[Party<'_>],
        parties: &[Party<'_>],
        others: Others,
        context: &[u8],
    ) -> Result<Self, Error> {
        let opens = |party: &Party<'_>, body| {
            let found = party.unwrap(body, context).ok().flatten();
            found.is_some_and(|found| SecretBytes::from_vec(found) == key[..])
        };
        let is_replaced = |kind, body| {
            let of_kind = |party: &&Party<'_>| party.kind() == kind;
            parties.iter().filter(of_kind).any(|party| kind != KEYRING || opens(party, body))
                || replaced.iter().filter(of_kind).any(|party| opens(party, body))
        };
        let left =
            self.all().filter(|&(kind, body)| others != Others::Drop && !is_replaced(kind, body));
        let left = Vec::from_iter(left.map(|(kind, body)| (kind, body.to_vec())));
        if others == Others::Refuse && !left.is_empty() {
            return Err(Error::OtherSlots(Self::join(&left)?.list().collect()));
        }
        check_count(parties.len())?;
        check_count(parties.len() + left.len())?;
        Ok(Self::join(&[wrap_all(key, parties, context)?, left].concat())?)
    }

    /// As [`Self::open`], with one call to `service` for each service's slot until one opens.
    ///
    /// # Errors
    ///
    /// [`Error::Service`] if none opens and a call failed. Otherwise as `open`.
    pub async fn open_with_service(
        &self,
        header: &[u8],
        service: &impl KeyService,
        context: &[u8],
    ) -> Result<Key, Error> {
        Options::from_header(header)?;
        let (aad, mut error) = (associated_data(SERVICE, context), self.none_opens());
        for body in self.bodies(SERVICE) {
            match service.decrypt(&aad, body).await.map(|found| committed(found, header, context)) {
                Ok(Some(key)) => return Ok(key),
                Ok(None) => {}
                Err(cause) => error = service_failure(cause),
            }
        }
        Err(error)
    }

    fn none_opens(&self) -> Error {
        Error::NoSlotOpens(self.list().collect())
    }
}

fn wrap_all(key: &Key, parties: &[Party<'_>], context: &[u8]) -> Result<Vec<(u8, Vec<u8>)>, Error> {
    parties.iter().map(|party| party.wrap(key, context)).collect()
}
