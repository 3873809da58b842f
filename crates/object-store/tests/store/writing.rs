//! Uploads and copies.

use futures_util::TryStreamExt;
use mrae_object_store::Holder;
use object_store::Error;
use object_store::memory::InMemory;

use crate::*;

const MIB: usize = 1 << 20;

#[tokio::test]
async fn parts_of_any_size_go_out_equal() -> Result<()> {
    for sizes in [&[][..], &[0, 1, 0], &[1, 40 * MIB, 3, 65_536], &[20 * MIB, 1, 30 * MIB]] {
        let ((inner, _, store), all) = (new_store(), data(sizes.iter().sum::<usize>() as u64));
        let (mut upload, mut rest) = (store.put_multipart(&"object".into()).await?, all.clone());
        for &size in sizes {
            upload.put_part(rest.split_to(size).into()).await?;
        }
        upload.complete().await?;
        assert!(get(&store, "object").await? == all);
        let parts = inner.script().parts.clone();
        let (last, others) = parts.split_last().unwrap();
        assert!(
            others.iter().all(|len| *len == parts[0] && *len >= 16 * MIB)
                && (1..=parts[0]).contains(last),
            "{parts:?}"
        );
    }
    Ok(())
}

#[tokio::test]
async fn an_upload_that_fails_or_is_dropped_leaves_no_object() -> Result<()> {
    let (part, path) = (Bytes::from(vec![7; 17 * MIB]), &"object".into());
    for fault in ["first part", "last part", "not awaited", "aborted", "dropped"] {
        let (inner, _, store) = new_store();
        inner.script().failing_part =
            ["first part", "last part"].iter().position(|name| *name == fault);
        let mut upload = store.put_multipart(path).await?;
        upload.put_part("a start".into()).await?;
        let sending = upload.put_part(part.clone().into());
        if fault != "not awaited" {
            assert_eq!(sending.await.is_err(), fault == "first part");
        }
        if fault == "aborted" {
            upload.abort().await?;
        }
        if fault != "dropped" {
            assert!(
                upload.complete().await.is_err() && upload.complete().await.is_err(),
                "{fault}"
            );
        }
        drop(upload);
        assert!(matches!(inner.head(path).await, Err(Error::NotFound { .. })), "{fault}");
    }
    Ok(())
}

#[tokio::test]
async fn a_large_copy_is_streamed_and_aborted_if_its_source_is_cut() -> Result<()> {
    let ((inner, _, store), all) = (new_store(), data(40 << 20));
    put(&store, "from", all.clone()).await;
    inner.script().cut = Some((20 * MIB, false));
    assert!(store.rename(&"from".into(), &"to".into()).await.is_err());
    assert!(inner.script().aborts == 1 && inner.head(&"to".into()).await.is_err());

    inner.script().cut = None;
    store.rename(&"from".into(), &"to".into()).await?;
    store.rename(&"to".into(), &"to".into()).await?;
    assert!(get(&store, "to").await? == all && get(&store, "from").await.is_err());
    Ok(())
}

#[tokio::test]
async fn a_copy_that_cannot_be_conditional_needs_a_sole_writer() -> Result<()> {
    for (limit, lacks_conditions, words) in
        [(3, false, "more than the 3 bytes"), (4, true, "no such conditional put")]
    {
        let (inner, _, store) = new_store();
        let (store, from, to) = (store.with_conditional_limit(limit), &"from".into(), &"to".into());
        put(&store, "from", "text").await;
        inner.script().lacks_conditions = lacks_conditions;
        assert!(store.copy_if_not_exists(from, to).await.unwrap_err().to_string().contains(words));

        let store = store.with_sole_writer();
        store.copy_if_not_exists(from, to).await?;
        assert_eq!(get(&store, "to").await?, "text");
        assert!(matches!(
            store.copy_if_not_exists(from, to).await,
            Err(Error::AlreadyExists { .. })
        ));
    }
    Ok(())
}

/// The most memory that this thread takes for `job`.
fn peak(job: impl Future<Output = Result<()>>) -> usize {
    let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
    allocation_counter::measure(|| runtime.block_on(job).unwrap()).bytes_max as usize
}

#[test]
fn streaming_takes_memory_that_does_not_grow_with_the_object() {
    let (store, path) =
        (EncryptedStore::new(Arc::new(InMemory::new()), keyring()), &"object".into());
    peak(async { store.put(path, vec![7; 100 * MIB].into()).await.map(drop) });
    assert!(
        peak(async { store.get(path).await?.into_stream().try_for_each(async |_| Ok(())).await })
            < 3 * MIB
    );

    // With no runtime, a folder does its work on this thread, which is the one that is measured.
    let folder = tempfile::tempdir().unwrap();
    let inner = object_store::local::LocalFileSystem::new_with_prefix(&folder).unwrap();
    let store = EncryptedStore::new(Arc::new(inner), keyring());
    let job = async {
        let mut upload = store.put_multipart(path).await?;
        for _ in 0..200 {
            upload.put_part(vec![7; MIB].into()).await?;
        }
        upload.complete().await?;
        store.copy(path, &"copy".into()).await
    };
    let used = allocation_counter::measure(|| {
        futures_util::FutureExt::now_or_never(job).unwrap().unwrap()
    });
    assert!(used.bytes_max < 80 << 20, "{used:?}");
}

#[tokio::test]
async fn a_copy_locks_nobody_out_and_vouches_for_no_unknown_writer() -> anyhow::Result<()> {
    let ((inner, team, by_team), private) =
        (new_store(), mrae::keyring::PrivateKeyring::generate()?);
    let store = |holders: &[Holder]| EncryptedStore::for_parties(inner.clone(), holders.to_vec());
    let (team, public, to) =
        (Holder::Keyring(team), Holder::Public(private.public()), &"copy".into());
    put(&store(&[team.clone(), public.clone()])?, "shared", "text").await;
    assert!(
        by_team.rename(&"shared".into(), to).await.unwrap_err().to_string().contains("locked out")
    );
    by_team.copy(&"shared".into(), to).await?;

    put(&store(&[public])?, "anyone's", "other").await;
    let trusting = store(&[team, Holder::PrivateTrustingAnyWriter(private)])?;
    trusting.rename(&"anyone's".into(), to).await?;
    assert!(get(&trusting, "copy").await? == "other" && get(&by_team, "copy").await.is_err());
    Ok(())
}

#[tokio::test]
#[cfg(unix)]
async fn a_rename_to_another_name_of_the_same_file_keeps_it() -> anyhow::Result<()> {
    let folder = tempfile::tempdir()?;
    let inner = object_store::local::LocalFileSystem::new_with_prefix(&folder)?;
    let store = EncryptedStore::new(Arc::new(inner), keyring());
    put(&store, "real/x", "text").await;
    std::os::unix::fs::symlink("real", folder.path().join("link"))?;
    store.rename(&"real/x".into(), &"link/x".into()).await?;
    assert_eq!(get(&store, "link/x").await?, "text");
    Ok(())
}
