//! Moving objects to the current keys.

use mrae::keyring::PrivateKeyring;
use mrae::stream::Slots;
use mrae_object_store::{Holder, Rewrapped};
use object_store::{Attribute, Attributes, Error};

use crate::*;

/// The keyring with a new primary, and that with the old key disabled.
fn rotated(mut keyring: Keyring) -> (Keyring, Keyring) {
    let old = keyring.primary();
    keyring.add().and_then(|new| keyring.make_primary(new)).unwrap();
    let mut only_new = keyring.clone();
    only_new.disable(old).unwrap();
    (keyring, only_new)
}

fn counts(report: Rewrapped) -> (u64, u64, usize) {
    (report.changed, report.skipped, report.failures.len())
}

#[tokio::test]
async fn it_changes_only_our_slots_once_and_goes_on_after_a_failure() -> anyhow::Result<()> {
    for inner in [Arc::new(Unreliable::default()), s3::bucket("rewrapping")] {
        let (old, archive) = (keyring(), keyring());
        let (both, only_new) = rotated(old.clone());
        let store = |keyring| EncryptedStore::new(inner.clone(), keyring);
        let writer = EncryptedStore::for_parties(
            inner.clone(),
            [old, archive.clone()].map(Holder::Keyring),
        )?;
        let attributes = Attributes::from_iter([(Attribute::ContentType, "text/csv")]);
        writer.put_opts(&"in/a".into(), data(40 * CHUNK).into(), attributes.clone().into()).await?;
        put(&writer, "out/a", "").await;
        put(&*inner, "in/plain", "text").await;
        let before = get(&*inner, "in/a").await?;

        assert_eq!(counts(store(both.clone()).rewrap(Some(&"in".into())).await?), (1, 0, 1));
        assert_eq!(counts(store(both).rewrap(Some(&"in".into())).await?), (0, 1, 1));
        assert!(get(&*inner, "in/a").await?.ends_with(Slots::split(&before)?.1));
        assert_eq!(inner.get(&"in/a".into()).await?.attributes, attributes);
        assert!(get(&store(only_new.clone()), "out/a").await.is_err());
        for keyring in [only_new, archive] {
            assert!(get(&store(keyring), "in/a").await? == data(40 * CHUNK));
        }
    }
    Ok(())
}

#[tokio::test]
async fn it_overwrites_no_change_and_stores_no_cut_response() -> Result<()> {
    let (inner, keyring, old_store) = new_store();
    let store = EncryptedStore::new(inner.clone(), rotated(keyring).0);
    put(&old_store, "object", "newer").await;
    let newer = get(&inner.memory, "object").await?;
    for moment in [1, 2] {
        put(&old_store, "object", "older").await;
        inner.script().intruder = Some((moment, newer.clone()));
        assert!(matches!(
            store.rewrap(None).await?.failures[..],
            [(_, Error::Precondition { .. })]
        ));
        assert_eq!(get(&store, "object").await?, "newer");
    }
    put(&old_store, "object", data(9 * CHUNK)).await;
    inner.script().cut = Some((300_000, false));
    assert_eq!(counts(store.rewrap(None).await?), (0, 0, 1));
    inner.script().cut = None;
    assert!(get(&store, "object").await? == data(9 * CHUNK));
    Ok(())
}

#[tokio::test]
async fn without_a_condition_it_needs_a_sole_writer() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let local: Arc<dyn ObjectStore> =
        Arc::new(object_store::local::LocalFileSystem::new_with_prefix(&folder)?);
    for (inner, limit) in [(local, u64::MAX), (s3::bucket("sole-writer"), 1000)] {
        let (old, all) = (keyring(), data(20 << 20));
        put(&EncryptedStore::new(inner.clone(), old.clone()), "object", all.clone()).await;
        let (both, only_new) = rotated(old);
        let store = EncryptedStore::new(inner.clone(), both).with_conditional_limit(limit);
        assert!(matches!(
            store.rewrap(None).await?.failures[..],
            [(_, Error::NotSupported { .. })]
        ));
        assert_eq!(counts(store.with_sole_writer().rewrap(None).await?), (1, 0, 0));
        assert!(get(&EncryptedStore::new(inner, only_new), "object").await? == all);
    }
    Ok(())
}

#[tokio::test]
async fn it_vouches_for_no_unknown_writer_and_repeats_no_slot() -> anyhow::Result<()> {
    let (inner, team, by_team) = new_store();
    let (private, service) = (PrivateKeyring::generate()?, Arc::new(keyring()));
    put(
        &EncryptedStore::for_parties(inner.clone(), [Holder::Public(private.public())])?,
        "anyone's",
        "text",
    )
    .await;
    put(&by_team, "ours", "text").await;

    let holders = [
        Holder::Keyring(team),
        Holder::Service(service),
        Holder::PrivateTrustingAnyWriter(private),
    ];
    let store = EncryptedStore::for_parties(inner.clone(), holders)?;
    for _ in 0..2 {
        assert_eq!(counts(store.rewrap(None).await?), (1, 1, 0));
        assert_eq!(Slots::split(&get(&*inner, "ours").await?)?.0.list().count(), 3);
    }
    assert!(get(&by_team, "anyone's").await.is_err());
    Ok(())
}

#[tokio::test]
async fn it_changes_the_passphrase_and_settles_when_holders_share_a_key() -> anyhow::Result<()> {
    let ((inner, team, _), private) = (new_store(), PrivateKeyring::generate()?);
    let store = |holders: &[Holder]| EncryptedStore::for_parties(inner.clone(), holders.to_vec());
    let (team, [old, new]) = (
        Holder::Keyring(team),
        ["old", "new"].map(|text| Holder::Passphrase(String::from(text).into())),
    );
    put(&store(&[team.clone(), old.clone()])?, "object", "text").await;

    let all = store(&[
        team,
        new.clone(),
        Holder::Public(private.public()),
        Holder::PrivateTrustingAnyWriter(private),
    ])?;
    assert_eq!(
        [counts(all.rewrap(None).await?), counts(all.rewrap(None).await?)],
        [(1, 0, 0), (0, 1, 0)]
    );
    assert!(
        get(&store(&[old])?, "object").await.is_err()
            && get(&store(&[new])?, "object").await.is_ok()
    );
    Ok(())
}
