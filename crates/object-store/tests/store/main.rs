//! The store over memory, a folder, a real S3 server, and one that misbehaves.

mod conformance;
mod reading;
mod rewrapping;
mod s3;
mod unreliable;
mod writing;

use std::sync::Arc;

use bytes::Bytes;
use mrae::keyring::Keyring;
use mrae_object_store::EncryptedStore;
use object_store::{ObjectStore, ObjectStoreExt, Result};
use unreliable::Unreliable;

const CHUNK: u64 = 64 << 10;

fn data(len: u64) -> Bytes {
    (0..len).map(|i| (i % 251) as u8).collect()
}

fn keyring() -> Keyring {
    Keyring::generate().unwrap()
}

fn new_store() -> (Arc<Unreliable>, Keyring, EncryptedStore) {
    let (inner, keyring) = (Arc::<Unreliable>::default(), keyring());
    (inner.clone(), keyring.clone(), EncryptedStore::new(inner, keyring))
}

async fn get(store: &dyn ObjectStore, name: &str) -> Result<Bytes> {
    store.get(&name.into()).await?.bytes().await
}

async fn put(store: &dyn ObjectStore, name: &str, bytes: impl Into<Bytes>) {
    store.put(&name.into(), bytes.into().into()).await.unwrap();
}
