use object_store::memory::InMemory;

use super::*;

async fn restored(backup: &Backup<'_>, range: Range<u64>, party: Party<'_>) -> Result<Vec<u8>> {
    let mut output = Vec::new();
    backup.restore(range, &[party], &mut output).await.map(|()| output)
}

#[tokio::test]
async fn backups_of_any_size_are_restored_and_change_hands_without_being_rewritten() -> Result<()> {
    let (old, new, file) =
        (Keyring::generate()?, Keyring::generate()?, tempfile::NamedTempFile::new()?);
    let (old, new, word) = (Party::Keyring(&old), Party::Keyring(&new), Party::Passphrase("word"));
    for len in [0, STEP as usize, 13 << 20] {
        let content = b"0123456".repeat(len / 7 + 1)[..len].to_vec();
        fs::write(&file, &content)?;
        let backup = Backup { store: &InMemory::new(), name: "monday" };
        backup.save(file.path(), &[old]).await?;
        assert!(backup.save(file.path(), &[new]).await.is_err());

        let data = backup.store.head(&backup.object("data")).await?;
        let (key, _) = backup.unlock(&[old]).await?;
        backup.store_slots(Slots::new(&key, &[new, word], b"monday")?).await?;
        assert_eq!(backup.store.head(&data.location).await?, data);
        assert!(restored(&backup, 0..1, old).await.is_err());
        assert!(restored(&backup, 0..u64::MAX, new).await? == content);
        assert!(
            restored(&backup, len as u64 / 3..len as u64 / 2, word).await?
                == content[len / 3..len / 2]
        );

        let cut = backup.store.get_range(&data.location, 0..data.size - 16).await?;
        backup.store.put(&data.location, cut.into()).await?;
        assert!(restored(&backup, 0..u64::MAX, new).await.is_err());
    }
    Ok(())
}
