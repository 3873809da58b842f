//! The parties of a store, and the keys of its objects.

use std::fmt;
use std::sync::Arc;

use mrae::keyring::{DynKeyService, Keyring};
#[cfg(feature = "public-key")]
use mrae::keyring::{PrivateKeyring, PublicKeyring};
use mrae::stream::{ChunkOpener, ChunkSealer, HEADER_LEN, Options, Party, Slots};
use object_store::Result;
use object_store::path::Path;
use tokio::runtime::Handle;
use tokio::sync::OnceCell;

use crate::error::About;
use crate::memory::Recent;

/// A [`Party`] that a store owns. Each gets a slot in every new object.
#[derive(Clone)]
#[non_exhaustive]
pub enum Holder {
    /// The primary key writes, and any enabled key reads.
    Keyring(Keyring),
    /// Any [`KeyService`](mrae::keyring::KeyService). It is called for each object that is written, and once for each that is read.
    Service(Arc<dyn DynKeyService + Send>),
    /// Each object that is written, or opened by it, costs a run of Argon2id over 64 MiB.
    #[cfg(feature = "passphrase")]
    Passphrase(zeroize::Zeroizing<String>),
    /// It only writes. Without another party, the store can list objects but not read them.
    #[cfg(feature = "public-key")]
    Public(PublicKeyring),
    /// Reads what was written for its public keys. **Anyone who has those, and can write to the inner
    /// store, can then put any content under any name.**
    #[cfg(feature = "public-key")]
    PrivateTrustingAnyWriter(PrivateKeyring),
}

impl Holder {
    pub(crate) fn party(&self) -> Party<'_> {
        match self {
            Self::Keyring(keyring) => Party::Keyring(keyring),
            Self::Service(service) => Party::Service(&**service),
            #[cfg(feature = "passphrase")]
            Self::Passphrase(text) => Party::Passphrase(text),
            #[cfg(feature = "public-key")]
            Self::Public(keyring) => Party::Public(keyring),
            #[cfg(feature = "public-key")]
            Self::PrivateTrustingAnyWriter(keyring) => Party::Private(keyring),
        }
    }

    pub(crate) fn is_passphrase(&self) -> bool {
        #[cfg(feature = "passphrase")]
        return matches!(self, Self::Passphrase(_));
        #[cfg(not(feature = "passphrase"))]
        false
    }

    /// Whether writing its slot takes a secret, so that the slot vouches for the object.
    pub(crate) fn vouches(&self) -> bool {
        matches!(self, Self::Keyring(_) | Self::Service(_)) || self.is_passphrase()
    }
}

impl fmt::Debug for Holder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.party().fmt(f)
    }
}

/// The start of an object: its slots, if it has any, and the header of its stream.
#[derive(Clone)]
pub struct Head {
    pub slots: Slots,
    pub header: [u8; HEADER_LEN],
}

impl Head {
    pub fn parse(start: &[u8]) -> Result<Self, mrae::stream::Error> {
        let (slots, rest) = Slots::split(start)?;
        Ok(Self { slots, header: *rest.first_chunk().ok_or(mrae::stream::Error::ShortHeader)? })
    }

    pub fn slots_len(&self) -> usize {
        self.slots.as_bytes().len()
    }
}

/// The header commits to the key, and the length of the slots fixes the offsets.
type OpenerId = (String, [u8; HEADER_LEN], usize);

#[derive(Clone)]
pub struct Keys {
    pub holders: Arc<[Holder]>,
    pub label: Option<Arc<str>>,
    /// Readers that come at once share a cell, and so one call to a service.
    openers: Arc<Recent<OpenerId, Arc<OnceCell<Arc<ChunkOpener>>>>>,
}

impl Keys {
    pub fn new(holders: Arc<[Holder]>) -> Self {
        Self { holders, label: None, openers: Arc::new(Recent::new()) }
    }

    /// No path has an empty segment, so no two pairs of a label and a path give one context.
    pub fn context(&self, path: &Path) -> String {
        self.label.as_ref().map_or_else(|| path.to_string(), |label| format!("{label}//{path}"))
    }

    pub fn parties(&self) -> Vec<Party<'_>> {
        self.holders.iter().map(Holder::party).collect()
    }

    /// Runs `job`. With a passphrase it would hold up other tasks, and so gets a thread that may block.
    pub async fn run<T: Send + 'static>(&self, job: impl Future<Output = T> + Send + 'static) -> T {
        match Handle::try_current() {
            Ok(runtime) if self.holders.iter().any(Holder::is_passphrase) => {
                let thread = runtime.clone().spawn_blocking(move || runtime.block_on(job));
                thread.await.expect("the job neither panics nor outlives its runtime")
            }
            _ => job.await,
        }
    }

    pub async fn sealer(&self, path: &Path) -> Result<ChunkSealer> {
        let (keys, context) = (self.clone(), self.context(path));
        let start = async move {
            ChunkSealer::for_parties_async(&keys.parties(), context.as_bytes(), Options::default())
                .await
        };
        self.run(start).await.about(path)
    }

    pub async fn opener(&self, path: &Path, head: Head) -> Result<Arc<ChunkOpener>> {
        let (keys, context) = (self.clone(), self.context(path));
        let id = (context.clone(), head.header, head.slots_len());
        let cell = self.openers.lock().get_or_insert(id, Arc::default).clone();
        let open = async move {
            let key =
                head.slots.open_async(&head.header, &keys.parties(), context.as_bytes()).await;
            key.map(|key| Arc::new(key.into_opener()))
        };
        cell.get_or_try_init(|| self.run(open)).await.cloned().about(path)
    }
}
