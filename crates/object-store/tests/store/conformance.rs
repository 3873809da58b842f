//! The tests that `object_store` has for its own stores.

use std::sync::Arc;

use object_store::integration::*;
use object_store::local::LocalFileSystem;
use object_store::memory::InMemory;
use object_store::{Error, ObjectStore, PutMode};

use crate::{EncryptedStore, Unreliable, keyring, s3};

/// Runs all but the test of conditional puts, and gives the store.
async fn conforming(inner: Arc<dyn ObjectStore>) -> EncryptedStore {
    let store = &EncryptedStore::new(inner, keyring()).with_label("conformance");
    put_get_delete_list(store).await;
    list_with_offset_exclusivity(store).await;
    get_opts(store).await;
    list_uses_directories_correctly(store).await;
    list_with_delimiter(store).await;
    rename_and_copy(store).await;
    copy_if_not_exists(store).await;
    copy_rename_nonexistent_object(store).await;
    stream_get(store).await;
    put_get_attributes(store).await;
    multipart_race_condition(store, true).await;
    multipart_out_of_order(store).await;
    assert!(matches!(get_nonexistent_object(store, None).await, Err(Error::NotFound { .. })));
    store.clone()
}

#[tokio::test]
async fn in_memory() {
    put_opts(&conforming(Arc::new(InMemory::new())).await, true).await;
}

#[tokio::test]
async fn in_odd_fragments() {
    put_opts(&conforming(Arc::new(Unreliable::default())).await, true).await;
}

#[tokio::test]
async fn in_a_folder() {
    let folder = tempfile::tempdir().unwrap();
    put_opts(
        &conforming(Arc::new(LocalFileSystem::new_with_prefix(&folder).unwrap())).await,
        false,
    )
    .await;
}

/// MinIO fails `put_opts` by itself, since it takes an update of an object that does not exist. So we
/// compare the two stores.
#[tokio::test]
async fn on_s3() {
    let outcomes = async |store: &dyn ObjectStore, name: &str| {
        let put = async |name: &str, text: &'static str, mode: PutMode| {
            store.put_opts(&name.into(), text.into(), mode.into()).await
        };
        let first = PutMode::Update(put(name, "a", PutMode::Create).await.unwrap().into());
        assert!(matches!(put(name, "b", PutMode::Create).await, Err(Error::AlreadyExists { .. })));
        put(name, "c", first.clone()).await.unwrap();
        assert!(matches!(put(name, "d", first.clone()).await, Err(Error::Precondition { .. })));
        put(&format!("missing {name}"), "e", first).await.is_ok()
    };
    let inner = s3::bucket("conformance");
    let ours = outcomes(&conforming(inner.clone()).await, "ours").await;
    assert_eq!(ours, outcomes(&inner, "plain").await);
}
