//! Ranges, what they cost, and objects that are not what was put.

use std::io::Read;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use futures_util::future::try_join_all;
use futures_util::{StreamExt, TryStreamExt};
use mrae::keyring::{KeyService, PrivateKeyring, ServiceError};
use mrae::stream::{ChunkSealer, Options, Party, Reader};
use mrae_object_store::Holder;
use object_store::{GetOptions, GetRange};

use crate::*;

fn slice(data: &Bytes, range: &std::ops::Range<u64>) -> Bytes {
    data.slice(range.start as usize..range.end as usize)
}

#[tokio::test]
async fn every_kind_of_range_gives_what_a_plain_store_gives() -> Result<()> {
    let ((_, _, store), plain) = (new_store(), object_store::memory::InMemory::new());
    let path = &"object".into();
    for len in [0, 1, CHUNK - 1, CHUNK, 3 * CHUNK, 3 * CHUNK + 1] {
        put(&store, "object", data(len)).await;
        put(&plain, "object", data(len)).await;
        let borders =
            [0, 1, CHUNK - 1, CHUNK, 2 * CHUNK + 5, len.max(1) - 1, len, len + 1, u64::MAX];
        let bounded =
            borders.iter().flat_map(|&start| borders.map(|end| GetRange::Bounded(start..end)));
        for range in
            bounded.chain(borders.map(GetRange::Offset)).chain(borders.map(GetRange::Suffix))
        {
            let read = async |store: &dyn ObjectStore| {
                let response = store
                    .get_opts(path, GetOptions::new().with_range(Some(range.clone())))
                    .await
                    .ok()?;
                let ranges = if let GetRange::Bounded(range) = &range {
                    vec![0..1, range.clone()]
                } else {
                    vec![]
                };
                Some((
                    response.meta.size,
                    response.range.clone(),
                    response.bytes().await.unwrap(),
                    store.get_ranges(path, &ranges).await.unwrap(),
                ))
            };
            assert!(read(&store).await == read(&plain).await, "{range} of {len}");
        }
        assert!(store.get_ranges(path, &[0..1, len..len + 1]).await.is_err());
        assert_eq!((store.head(path).await?.size, get(&store, "object").await?), (len, data(len)));
    }
    Ok(())
}

struct Counting(Keyring, AtomicUsize);

impl KeyService for Counting {
    async fn encrypt(&self, aad: &[u8], key: &[u8]) -> Result<Vec<u8>, ServiceError> {
        self.0.encrypt(aad, key).await
    }

    async fn decrypt(&self, aad: &[u8], wrapped: &[u8]) -> Result<Option<Vec<u8>>, ServiceError> {
        self.1.fetch_add(1, SeqCst);
        tokio::time::sleep(std::time::Duration::from_millis(5)).await;
        self.0.decrypt(aad, wrapped).await
    }
}

#[tokio::test]
async fn a_range_takes_three_requests_and_then_one_and_the_service_is_called_once() -> Result<()> {
    let (inner, service) = (Arc::<Unreliable>::default(), Arc::new(Counting(keyring(), 0.into())));
    let new_store =
        || EncryptedStore::for_parties(inner.clone(), [Holder::Service(service.clone())]).unwrap();
    let (store, path, all) = (new_store(), &"object".into(), data(50 * CHUNK));
    put(&store, "object", all.clone()).await;
    for (range, count) in [(9..10, 3), (CHUNK - 1..3 * CHUNK + 1, 1)] {
        assert!(store.get_range(path, range.clone()).await? == slice(&all, &range));
        let gets = std::mem::take(&mut inner.script().gets);
        assert!(
            gets.len() == count && gets[count - 1] <= range.end - range.start + 2 * CHUNK + 64,
            "{gets:?}"
        );
    }
    get(&store, "object").await?;
    assert_eq!(service.1.swap(0, SeqCst), 1);

    inner.script().gets.clear();
    new_store().get_ranges(path, &[0..1, 9 * CHUNK..10 * CHUNK, 20 * CHUNK..21 * CHUNK]).await?;
    assert_eq!(inner.script().gets.len(), 5);
    let store = new_store();
    try_join_all((0..8).map(|start| store.get_range(path, start..99))).await?;
    assert_eq!(service.1.load(SeqCst), 2);
    Ok(())
}

#[tokio::test]
async fn an_object_that_is_replaced_at_any_moment_is_read_with_its_own_head() -> Result<()> {
    let (inner, _, store) = new_store();
    let path = &"object".into();
    for new_len in [20, 5 * CHUNK, 9 * CHUNK] {
        put(&store, "object", vec![7; new_len as usize]).await;
        let new = get(&inner.memory, "object").await?;
        for moment in 0..4 {
            put(&store, "object", data(5 * CHUNK)).await;
            inner.script().intruder = Some((moment, new.clone()));
            let last = async || {
                store
                    .get_opts(path, GetOptions::new().with_range(Some(GetRange::Suffix(2))))
                    .await?
                    .bytes()
                    .await
            };
            assert!(last().await? == [7, 7][..] || moment == 3);
            // Not even a store whose tags do not tell the two apart.
            inner.script().has_one_e_tag = new_len == 5 * CHUNK && moment == 3;
            assert_eq!(last().await?, [7, 7][..]);
            assert_eq!(store.head(path).await?.size, new_len);
            inner.script().has_one_e_tag = false;
        }
    }
    Ok(())
}

#[tokio::test]
async fn what_was_moved_cut_or_left_in_plaintext_is_never_data() -> Result<()> {
    let (inner, keyring, store) = new_store();
    let labelled = EncryptedStore::new(inner.clone(), keyring).with_label("other");
    let stored = async |store, name| {
        put(store, name, data(3 * CHUNK + 9)).await;
        get(&inner.memory, name).await.unwrap()
    };
    let (good, path) = (stored(&store, "object").await, &"object".into());
    let cuts = [0, 5, 100, 148, 164, 148 + CHUNK as usize + 16, good.len() - 25, good.len() - 1]
        .map(|len| good.slice(..len));
    let foreign = [
        stored(&store, "moved").await,
        stored(&labelled, "object").await,
        data(500),
        [&good[..], b"x"].concat().into(),
    ];
    for bad in cuts.into_iter().chain(foreign) {
        put(&inner.memory, "object", good.clone()).await;
        store.head(path).await?;
        put(&inner.memory, "object", bad.clone()).await;
        assert!(get(&store, "object").await.is_err(), "{}", bad.len());
        assert!(store.get_range(path, 0..1).await.is_err() && store.head(path).await.is_err());
        assert!(store.rename(path, &"copy".into()).await.is_err());
        assert!(
            get(&inner.memory, "copy").await.is_err() && get(&inner.memory, "object").await? == bad
        );
    }
    Ok(())
}

#[tokio::test]
async fn a_response_that_is_cut_is_an_error() -> Result<()> {
    let (inner, _, store) = new_store();
    put(&store, "object", data(3 * CHUNK)).await;
    for len in [0, 100, 148, 148 + CHUNK as usize + 16, 3 * (CHUNK as usize + 16) - 1] {
        for is_loud in [false, true] {
            inner.script().cut = Some((len, is_loud));
            assert!(get(&store, "object").await.is_err());
            assert!(store.get_range(&"object".into(), 0..3 * CHUNK).await.is_err());
        }
    }
    inner.script().cut = None;
    assert!(get(&store, "object").await? == data(3 * CHUNK));
    Ok(())
}

#[tokio::test]
async fn files_of_the_library_are_listed_and_read_and_it_reads_ours() -> anyhow::Result<()> {
    let (inner, keyring, store) = new_store();
    let (store, public) = (store.with_label("bucket"), PrivateKeyring::generate()?.public());
    let mut parties = vec![Party::Public(&public); 15];
    parties.push(Party::Keyring(&keyring));
    let sealer =
        ChunkSealer::for_parties(&parties, b"bucket//a", Options::default().chunk_size_log2(10)?)?;
    put(&inner.memory, "a", sealer.seal_part(0, &data(9000), true)?).await;
    put(&inner.memory, "b", "plaintext").await;
    put(&store, "c", "text").await;

    let sizes: Vec<_> =
        store.list(None).map(|meta| meta.ok().map(|meta| meta.size)).collect().await;
    assert_eq!(sizes, [Some(9000), None, Some(4)]);
    assert!(store.get_range(&"a".into(), 1000..5000).await? == data(9000)[1000..5000]);
    let (ours, mut text) = (get(&inner.memory, "c").await?, String::new());
    Reader::with_slots(&ours[..], &parties, b"bucket//c")?.read_to_string(&mut text)?;
    assert_eq!(text, "text");
    Ok(())
}

#[tokio::test]
async fn a_public_key_writes_and_its_private_key_or_a_passphrase_reads() -> anyhow::Result<()> {
    let (inner, private) = (Arc::<Unreliable>::default(), PrivateKeyring::generate()?);
    let store = |holders: Vec<Holder>| EncryptedStore::for_parties(inner.clone(), holders);
    let word = || Holder::Passphrase(String::from("word").into());
    put(&store(vec![Holder::Public(private.public()), word()])?, "object", "text").await;

    let writer = store(vec![Holder::Public(private.public())])?;
    assert!(
        get(&writer, "object")
            .await
            .unwrap_err()
            .to_string()
            .contains("a public key opens nothing")
    );
    assert_eq!(writer.list(None).try_collect::<Vec<_>>().await?[0].size, 4);
    for holder in [Holder::PrivateTrustingAnyWriter(private), word()] {
        assert_eq!(get(&store(vec![holder])?, "object").await?, "text");
    }
    assert!(store(vec![]).is_err());
    Ok(())
}

#[tokio::test]
async fn a_long_object_that_is_cut_fails_before_its_stated_size_is_reached() -> Result<()> {
    let (inner, _, store) = new_store();
    put(&store, "object", vec![7; 41 << 20]).await;
    let whole = get(&inner.memory, "object").await?;
    put(&inner.memory, "object", whole.slice(..148 + 640 * (CHUNK as usize + 16) + 16)).await;
    let response = store.get(&"object".into()).await?;
    let (size, pieces) = (response.meta.size, response.into_stream().collect::<Vec<_>>().await);
    assert!(pieces.iter().flatten().map(|piece| piece.len() as u64).sum::<u64>() < size);
    Ok(())
}
