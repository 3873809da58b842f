//! A keyring as a file with slots, whose plaintext is its keyset.

use alloc::vec::Vec;

use super::layout::{PUBLIC_KEY, STORED_KEYRING};
use super::writing::start_file;
use super::{Party, Slots};
use crate::base::{Error, ErrorKind, stream};
use crate::keyring::kind::HoldsSecrets;
use crate::keyring::{KeyringOf, MAX_KEYSET_LEN};
use crate::memory::SecretBytes;
use crate::streaming::Options;

fn full_context(context: &[u8]) -> Vec<u8> {
    [STORED_KEYRING, context].concat()
}

fn is_public_key(party: &Party<'_>) -> bool {
    party.kind() == Some(PUBLIC_KEY)
}

/// The slots and the stream of a stored keyring that is within the limit.
fn split(stored: &[u8]) -> Result<(Slots, &[u8]), Error> {
    let (slots, stream) = Slots::split(stored)?;
    if slots.0.is_empty() {
        return Err(stream::Error::NoSlots.into());
    }
    let len = Options::from_header(stream)?.unverified_plaintext_len(stream.len() as u64)?;
    if len > MAX_KEYSET_LEN as u64 { Err(Error::TooLarge) } else { Ok((slots, stream)) }
}

/// Storing a keyring under key services, other keyrings and a passphrase, any one of which loads it.
///
/// ```
/// use mrae::keyring::Keyring;
/// use mrae::stream::Party;
/// # let (keyring, kms) = (Keyring::generate()?, Keyring::generate()?);
///
/// let stored = keyring.to_stored(&[Party::Service(&kms)], b"tenant 7")?;
/// let loaded = Keyring::from_stored(&stored, &[Party::Service(&kms)], b"tenant 7")?;
/// assert_eq!(loaded.primary(), keyring.primary());
/// # Ok::<(), mrae::Error>(())
/// ```
///
/// **Whoever can write one of its slots can replace the keyring.** So public keys are no parties here, and
/// the right to encrypt under a service's key must be guarded like the right to decrypt.
impl<K: HoldsSecrets> KeyringOf<K> {
    /// The keyring as a file for `parties`. A service's associated data ends with the `context`.
    ///
    /// # Errors
    ///
    /// If a party is a public or private keyring. Otherwise as
    /// [`ChunkSealer::for_parties`](crate::stream::ChunkSealer::for_parties).
    pub fn to_stored(&self, parties: &[Party<'_>], context: &[u8]) -> Result<Vec<u8>, Error> {
        pollster::block_on(self.to_stored_async(parties, context))
    }

    /// As [`Self::to_stored`], without blocking on a service.
    ///
    /// # Errors
    ///
    /// As `to_stored`.
    pub async fn to_stored_async(
        &self,
        parties: &[Party<'_>],
        context: &[u8],
    ) -> Result<Vec<u8>, Error> {
        if parties.iter().any(is_public_key) {
            return Err(stream::Error::StoredForPublicKey.into());
        }
        let sealer = start_file(parties, &full_context(context), Options::default()).await?;
        Ok(sealer.seal_part(0, self.to_cleartext_json().as_bytes(), true)?)
    }

    /// Loads what [`Self::to_stored`] gave, as any of its parties. Private keyrings are not tried.
    ///
    /// # Errors
    ///
    /// As [`Slots::open`] and [`Self::from_cleartext_json`], or if it is damaged.
    pub fn from_stored(
        stored: &[u8],
        parties: &[Party<'_>],
        context: &[u8],
    ) -> Result<Self, Error> {
        pollster::block_on(Self::from_stored_async(stored, parties, context))
    }

    /// As [`Self::from_stored`], without blocking on a service.
    ///
    /// # Errors
    ///
    /// As `from_stored`.
    pub async fn from_stored_async(
        stored: &[u8],
        parties: &[Party<'_>],
        context: &[u8],
    ) -> Result<Self, Error> {
        let (slots, stream) = split(stored)?;
        let parties = Vec::from_iter(parties.iter().copied().filter(|party| !is_public_key(party)));
        let key = slots.open_async(stream, &parties, &full_context(context)).await?;
        let keyset = SecretBytes::from_vec(key.into_opener().open_range(.., 0, stored)?);
        let not_text = Error::JsonSyntax { line: 1, column: 1 };
        Self::from_cleartext_json(str::from_utf8(&keyset).or(Err(not_text))?)
    }

    /// As [`Self::to_stored`], for just those who could load `stored`. It gets a new file key, so that
    /// someone who kept the old one learns no new keys.
    ///
    /// # Errors
    ///
    /// [`Error::OtherParties`] if `stored` has a slot that none of `parties` opens. Otherwise as `to_stored`.
    pub fn replace_stored(
        &self,
        stored: &[u8],
        parties: &[Party<'_>],
        context: &[u8],
    ) -> Result<Vec<u8>, Error> {
        let (slots, stream) = split(stored)?;
        let (mut others, mut holders) = (Vec::from_iter(slots.list().enumerate()), Vec::new());
        for &party in parties.iter().filter(|party| !is_public_key(party)) {
            match slots.open(stream, &[party], &full_context(context)) {
                Ok(key) => {
                    let not_its_own = key.other_slots(&[party]);
                    others.retain(|slot| not_its_own.contains(slot));
                    holders.push(party);
                }
                Err(error) if error.kind() == ErrorKind::KeyUnavailable => {}
                Err(error) => return Err(error),
            }
        }
        if !others.is_empty() {
            return Err(Error::OtherParties(others.into_iter().map(|(_, slot)| slot).collect()));
        }
        self.to_stored(&holders, context)
    }
}
