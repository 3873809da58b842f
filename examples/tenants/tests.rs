use super::*;

/// Two tenants, each with more than a batch of notes and with two files.
async fn filled() -> Result<Backend<Keyring>> {
    let backend = Backend::new(Connection::open_in_memory()?, Keyring::generate()?)?;
    for tenant in ["north", "south"] {
        backend.enrol(tenant).await?;
        let notes = (1..=600).map(|id| (id, [None, Some(""), Some(tenant)][id as usize % 3]));
        backend.add_notes(tenant, &Vec::from_iter(notes)).await?;
        backend.add_file(tenant, 1, b"").await?;
        backend.add_file(tenant, 2, &[7; 100_000]).await?;
    }
    Ok(backend)
}

async fn assert_whole(backend: &Backend<Keyring>, tenant: &str) -> Result<()> {
    for last in [0, 300, 597] {
        assert_eq!(
            backend.notes(tenant, last).await?[..3],
            [Some(String::new()), Some(tenant.into()), None]
        );
    }
    assert!(
        backend.file(tenant, 1).await?.is_empty() && backend.file(tenant, 2).await? == [7; 100_000]
    );
    Ok(())
}

#[tokio::test]
async fn a_rotation_that_is_cut_off_loses_nothing_and_none_rewrites_a_file() -> Result<()> {
    let backend = filled().await?;
    backend.sql.execute_batch(
        "CREATE TRIGGER rewrite BEFORE UPDATE OF data ON files BEGIN SELECT raise(FAIL, 'rewritten'); END;
         CREATE TRIGGER crash BEFORE UPDATE ON notes WHEN old.id = 400 BEGIN SELECT raise(FAIL, 'crash'); END;",
    )?;
    assert_eq!(backend.rotate("north").await.unwrap_err().to_string(), "crash");
    assert_whole(&backend, "north").await?;
    backend.sql.execute_batch("DROP TRIGGER crash")?;
    assert!(backend.rotate("north").await?.is_empty());
    let enabled = backend
        .keyring("north")
        .await?
        .keys()
        .filter(|key| key.status == mrae::keyring::Status::Enabled)
        .count();
    assert_eq!(enabled, 1);
    assert_whole(&backend, "north").await
}

#[tokio::test]
async fn a_damaged_row_is_reported_and_holds_up_nothing() -> Result<()> {
    let backend = filled().await?;
    backend.sql.execute_batch("UPDATE notes SET body = x'00' WHERE id = 560; INSERT INTO files VALUES ('north', 0, x'00', x'00')")?;
    let damaged = backend.rotate("north").await?;
    assert!(
        matches!(&damaged[..], [note, file] if note.starts_with("note 560") && file.starts_with("file 0"))
    );
    assert_whole(&backend, "north").await
}

#[tokio::test]
async fn tenants_are_apart_and_destroyed_alone() -> Result<()> {
    let backend = filled().await?;
    assert!(backend.enrol("north").await.is_err());
    backend.destroy("north")?;
    assert!(backend.notes("north", 0).await.is_err());
    backend.sql.execute_batch("INSERT INTO tenants SELECT 'north', keyset FROM tenants")?;
    assert!(backend.keyring("north").await.is_err());
    assert_whole(&backend, "south").await
}
