//! The store, and its settings.

use std::fmt;
use std::sync::Arc;

use mrae::keyring::Keyring;
use mrae::stream::{ChunkOpener, Slots};
use object_store::path::Path;
use object_store::{ObjectMeta, ObjectStore};

use crate::keys::{Holder, Keys};
use crate::memory::Recent;

/// An [`ObjectStore`] that encrypts all that it puts into another. Its clones share what it remembers.
#[derive(Clone)]
pub struct EncryptedStore {
    pub(crate) inner: Arc<dyn ObjectStore>,
    pub(crate) keys: Keys,
    pub(crate) opened: Arc<Recent<Path, Opened>>,
    pub(crate) conditional_limit: u64,
    pub(crate) is_sole_writer: bool,
}

/// One version of an object, whose length has been verified.
#[derive(Clone)]
pub struct Opened {
    pub opener: Arc<ChunkOpener>,
    /// As the inner store gave it.
    pub stored: ObjectMeta,
    pub len: u64,
}

/// Whether two answers of the inner store are about the same bytes, as far as it tells.
pub fn is_same_version(a: &ObjectMeta, b: &ObjectMeta) -> bool {
    // A listing gives times to another precision, so those count only where there is nothing better.
    (a.size, &a.e_tag) == (b.size, &b.e_tag)
        && (a.e_tag.is_some() || a.last_modified == b.last_modified)
}

impl EncryptedStore {
    /// Encrypts for `keyring`.
    ///
    /// **Two stores under one keyring need different [labels](Self::with_label).** Otherwise an object of
    /// one can pass for that of the same path in the other.
    #[must_use]
    pub fn new(inner: Arc<dyn ObjectStore>, keyring: Keyring) -> Self {
        Self::with_holders(inner, [Holder::Keyring(keyring)].into())
    }

    /// Encrypts for all of `parties`, and reads as any of them. Labels are needed as for [`Self::new`].
    ///
    /// # Errors
    ///
    /// Unless there are 1 to 16.
    pub fn for_parties(
        inner: Arc<dyn ObjectStore>,
        parties: impl IntoIterator<Item = Holder>,
    ) -> Result<Self, mrae::Error> {
        let holders = Arc::from_iter(parties);
        match holders.len() {
            1..=Slots::MAX_PARTIES => Ok(Self::with_holders(inner, holders)),
            count => Err(mrae::stream::Error::PartyCount(count).into()),
        }
    }

    fn with_holders(inner: Arc<dyn ObjectStore>, holders: Arc<[Holder]>) -> Self {
        let (keys, opened) = (Keys::new(holders), Arc::new(Recent::new()));
        Self { inner, keys, opened, conditional_limit: 256 << 20, is_sole_writer: false }
    }

    /// Binds each object to `label` too, such as its bucket's name. Its context is then `LABEL//PATH`.
    #[must_use]
    pub fn with_label(mut self, label: &str) -> Self {
        self.keys.label = Some(label.into());
        Self { opened: Arc::new(Recent::new()), ..self }
    }

    /// The most bytes that `copy_if_not_exists` and [`rewrap`](Self::rewrap) hold in memory for one
    /// conditional `put`. The default is 256 MiB.
    #[must_use]
    pub fn with_conditional_limit(self, conditional_limit: u64) -> Self {
        Self { conditional_limit, ..self }
    }

    /// States that nobody else writes while those calls run. They then also work above the limit, and on
    /// a store without conditions, where they **could overwrite another writer's change**.
    #[must_use]
    pub fn with_sole_writer(self) -> Self {
        Self { is_sole_writer: true, ..self }
    }
}

impl fmt::Display for EncryptedStore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "EncryptedStore({})", self.inner)
    }
}

impl fmt::Debug for EncryptedStore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Keys { holders, label, .. } = &self.keys;
        f.debug_struct("EncryptedStore")
            .field("inner", &self.inner)
            .field("parties", holders)
            .field("label", label)
            .finish_non_exhaustive()
    }
}
