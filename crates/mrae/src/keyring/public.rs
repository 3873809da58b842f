//! Keyrings in two halves: one writes files, and only the other opens them.

use alloc::vec::Vec;

use super::generic::KeyringOf;
use super::keyset::Keyset;
use super::kind::{Kind, Private, Public};
use super::{Error, KeyFault, Status, hpke_key};
use crate::memory::Key;

/// Private keys of X-Wing, which is ML-KEM-768 with X25519, and holds if either does. They open the
/// files that were written for their [`PublicKeyring`].
///
/// **Anyone with the public keys can write such a file**, so opening it says nothing of its writer.
///
/// ```
/// use mrae::keyring::{PrivateKeyring, PublicKeyring};
/// use mrae::stream::{Party, Reader, Writer};
///
/// let private = PrivateKeyring::generate()?;
/// let public = PublicKeyring::from_cleartext_json(&private.public().to_cleartext_json())?;
///
/// let file = Writer::with_slots(Vec::new(), &[Party::Public(&public)], b"monday")?.finish()?;
/// assert!(Reader::with_slots(&file[..], &[Party::Private(&private)], b"monday").is_ok());
/// assert!(Reader::with_slots(&file[..], &[Party::Public(&public)], b"monday").is_err());
/// # Ok::<(), mrae::Error>(())
/// ```
pub type PrivateKeyring = KeyringOf<Private>;

/// The public half of a [`PrivateKeyring`]. It has no secrets, and refuses to load a keyset that has.
///
/// It makes no keys either, so rotate the private keyring and take [`public`](PrivateKeyring::public) again:
///
/// ```compile_fail,E0599
/// mrae::keyring::PrivateKeyring::generate().unwrap().public().add();
/// ```
pub type PublicKeyring = KeyringOf<Public>;

impl PrivateKeyring {
    /// The public keys, with the same ids, statuses and primary.
    #[must_use]
    #[expect(
        clippy::missing_panics_doc,
        reason = "the halves of valid keys are valid, and shorter"
    )]
    pub fn public(&self) -> PublicKeyring {
        let mut stored = self.0.store();
        for key in &mut stored.key {
            key.key_data = key.key_data.as_ref().and_then(hpke_key::public_half);
        }
        KeyringOf::new(Keyset::load(stored, Some(Kind::Public)).expect("a valid keyset"))
    }

    /// The key in `wrapped`, if an enabled key of ours opens it.
    pub(crate) fn unwrap_key(&self, info: &[u8], wrapped: &[u8]) -> Option<Key> {
        let named = self.0.by_prefix(wrapped).filter(|key| key.status == Status::Enabled);
        named.into_iter().chain(self.0.enabled_raw()).find_map(|key| {
            hpke_key::unwrap(key.stored.key_data.as_ref()?, info, &wrapped[key.prefix_len()..])
        })
    }
}

impl<K> KeyringOf<K> {
    /// What Tink's `HybridEncrypt` gives under the primary, which must be a private or a public key.
    pub(crate) fn wrap_for_primary(&self, info: &[u8], key: &Key) -> Result<Vec<u8>, Error> {
        let primary = self.0.primary();
        let wrapped =
            primary.stored.key_data.as_ref().and_then(|data| hpke_key::wrap(data, info, key));
        let wrapped = wrapped.ok_or(KeyFault::InvalidPublicKey.of(primary.id()))?;
        Ok([&primary.prefix_bytes()[..primary.prefix_len()], &wrapped].concat())
    }
}
