//! A backend that keeps each tenant's data under keys of its own, in SQLite.
//!
//!     cargo run -p mrae-examples --example tenants
//!
//! The keyrings are in the database, under a key service, which sees the tenant's name with each request.
//! Every step of a rotation is a transaction
//! that leaves all rows readable, so it can be killed and run again. Deleting a tenant's keyring
//! destroys its data, also in those backups that do not hold the keyring.

use anyhow::Result;
use mrae::keyring::{KeyService, Keyring};
use mrae::stream::{self, ChunkSealer, HEADER_LEN, Options, Party, Slots};
use mrae::{Column, encode_fields};
use rusqlite::{Connection, params};

/// Rows in one batch, and in one transaction.
const BATCH: u32 = 256;

struct Backend<S> {
    sql: Connection,
    service: S,
}

/// Binds a value to its row, so that it cannot pass for another.
fn place(table: &str, id: i64) -> Vec<u8> {
    encode_fields(&[table.as_bytes(), &id.to_be_bytes()])
}

fn note_places<T>(rows: &[(i64, T)]) -> Vec<Vec<u8>> {
    rows.iter().map(|(id, _)| place("notes", *id)).collect()
}

impl<S: KeyService> Backend<S> {
    fn new(sql: Connection, service: S) -> Result<Self> {
        sql.execute_batch(
            "PRAGMA secure_delete = ON;
             CREATE TABLE IF NOT EXISTS tenants (name TEXT PRIMARY KEY, keyset BLOB NOT NULL);
             CREATE TABLE IF NOT EXISTS notes (tenant TEXT, id INTEGER, body BLOB, PRIMARY KEY (tenant, id));
             CREATE TABLE IF NOT EXISTS files (tenant TEXT, id INTEGER, slots BLOB, data BLOB, PRIMARY KEY (tenant, id));",
        )?;
        Ok(Self { sql, service })
    }

    async fn keyring(&self, tenant: &str) -> Result<Keyring> {
        let query = "SELECT keyset FROM tenants WHERE name = ?";
        let stored: Vec<u8> = self.sql.query_one(query, [tenant], |row| row.get(0))?;
        Ok(Keyring::from_stored_async(&stored, &[Party::Service(&self.service)], tenant.as_bytes())
            .await?)
    }

    /// Runs a statement on the tenant's name and its stored keyring.
    async fn store(&self, statement: &str, tenant: &str, keyring: &Keyring) -> Result<()> {
        let stored =
            keyring.to_stored_async(&[Party::Service(&self.service)], tenant.as_bytes()).await?;
        self.sql.execute(statement, params![tenant, stored])?;
        Ok(())
    }

    async fn enrol(&self, tenant: &str) -> Result<()> {
        self.store("INSERT INTO tenants VALUES (?1, ?2)", tenant, &Keyring::generate()?).await
    }

    fn destroy(&self, tenant: &str) -> Result<()> {
        self.sql.execute("DELETE FROM tenants WHERE name = ?", [tenant])?;
        Ok(())
    }

    async fn add_notes(&self, tenant: &str, notes: &[(i64, Option<&str>)]) -> Result<()> {
        let (keyring, places) = (self.keyring(tenant).await?, note_places(notes));
        let bodies = notes.iter().map(|(_, body)| *body).collect();
        let sealed = keyring.seal_column(Column::from_iter(&places), bodies)?;
        let sql = self.sql.unchecked_transaction()?;
        for ((id, _), body) in notes.iter().zip(sealed.values()) {
            sql.execute("INSERT INTO notes VALUES (?, ?, ?)", params![tenant, id, body])?;
        }
        Ok(sql.commit()?)
    }

    /// The next batch of encrypted notes, after the id `last`.
    fn page(&self, tenant: &str, last: i64) -> Result<Vec<(i64, Option<Vec<u8>>)>> {
        let mut query = self.sql.prepare(
            "SELECT id, body FROM notes WHERE tenant = ? AND id > ? ORDER BY id LIMIT ?",
        )?;
        let rows = query.query_map(params![tenant, last, BATCH], |row| row.try_into())?;
        Ok(rows.collect::<Result<_, _>>()?)
    }

    async fn notes(&self, tenant: &str, last: i64) -> Result<Vec<Option<String>>> {
        let (keyring, rows) = (self.keyring(tenant).await?, self.page(tenant, last)?);
        let bodies = rows.iter().map(|(_, body)| body.as_ref()).collect();
        let opened = keyring.open_column(Column::from_iter(&note_places(&rows)), bodies)?;
        opened
            .values()
            .map(|body| Ok(body?.map(str::from_utf8).transpose()?.map(String::from)))
            .collect()
    }

    async fn add_file(&self, tenant: &str, id: i64, content: &[u8]) -> Result<()> {
        let (keyring, place) = (self.keyring(tenant).await?, place("files", id));
        let mut sealer =
            ChunkSealer::for_parties(&[Party::Keyring(&keyring)], &place, Options::default())?;
        let (slots, data) = (sealer.take_slots()?, sealer.seal_part(0, content, true)?);
        self.sql.execute(
            "INSERT INTO files VALUES (?, ?, ?, ?)",
            params![tenant, id, slots.as_bytes(), data],
        )?;
        Ok(())
    }

    async fn file(&self, tenant: &str, id: i64) -> Result<Vec<u8>> {
        let (keyring, place) = (self.keyring(tenant).await?, place("files", id));
        let query = "SELECT slots, data FROM files WHERE tenant = ? AND id = ?";
        let (slots, data): (Vec<u8>, Vec<u8>) =
            self.sql.query_one(query, params![tenant, id], |row| row.try_into())?;
        let key = Slots::split(&slots)?.0.open(&data, &[Party::Keyring(&keyring)], &place)?;
        Ok(stream::decrypt(&key, &place, &data)?)
    }

    /// Moves all to a new key, disables the old ones, and tells which rows are damaged. This is the only
    /// server, so the new key can be primary at once; the manual has the steps for several.
    async fn rotate(&self, tenant: &str) -> Result<Vec<String>> {
        const UPDATE: &str = "UPDATE tenants SET keyset = ?2 WHERE name = ?1";
        let mut keyring = self.keyring(tenant).await?;
        let (old_keys, new_key) = (Vec::from_iter(keyring.keys()), keyring.add()?);
        keyring.make_primary(new_key)?;
        self.store(UPDATE, tenant, &keyring).await?;

        let damaged = [self.rotate_notes(tenant, &keyring)?, self.rotate_files(tenant, &keyring)?];
        old_keys.iter().try_for_each(|key| keyring.disable(key.id))?;
        self.store(UPDATE, tenant, &keyring).await?;
        Ok(damaged.concat())
    }

    fn rotate_notes(&self, tenant: &str, keyring: &Keyring) -> Result<Vec<String>> {
        let (mut last, mut damaged) = (i64::MIN, Vec::new());
        while let rows @ [.., (end, _)] = &*self.page(tenant, last)? {
            let bodies = rows.iter().map(|(_, body)| body.as_ref()).collect();
            let batch = keyring.reencrypt_column(Column::from_iter(&note_places(rows)), bodies)?;
            let sql = self.sql.unchecked_transaction()?;
            for ((id, _), verdict) in rows.iter().zip(batch.iter()) {
                let update = "UPDATE notes SET body = ? WHERE tenant = ? AND id = ?";
                match verdict {
                    Ok(Some(new)) => _ = sql.execute(update, params![new, tenant, id])?,
                    Ok(None) => {}
                    Err(error) => damaged.push(format!("note {id}: {error}")),
                }
            }
            sql.commit()?;
            last = *end;
        }
        Ok(damaged)
    }

    /// Only the slots change, however large a file is.
    fn rotate_files(&self, tenant: &str, keyring: &Keyring) -> Result<Vec<String>> {
        let (parties, mut damaged) = (&[Party::Keyring(keyring)], Vec::new());
        let mut query =
            self.sql.prepare("SELECT id, slots, substr(data, 1, ?) FROM files WHERE tenant = ?")?;
        let rows = query.query_map(params![HEADER_LEN as u32, tenant], |row| row.try_into())?;
        for (id, slots, header) in rows.collect::<Result<Vec<(i64, Vec<u8>, Vec<u8>)>, _>>()? {
            let (place, update) =
                (place("files", id), "UPDATE files SET slots = ? WHERE tenant = ? AND id = ?");
            match (|| Slots::split(&slots)?.0.open(&header, parties, &place))() {
                Ok(key) => {
                    _ = self.sql.execute(
                        update,
                        params![Slots::new(&key, parties, &place)?.as_bytes(), tenant, id],
                    )?
                }
                Err(error) => damaged.push(format!("file {id}: {error}")),
            }
        }
        Ok(damaged)
    }
}

#[tokio::main]
async fn main() -> Result<()> {
    // A keyring stands in for the client of a real service.
    let backend = Backend::new(Connection::open_in_memory()?, Keyring::generate()?)?;
    backend.enrol("north").await?;
    backend.add_notes("north", &[(1, Some("call Ada")), (2, None)]).await?;
    backend.add_file("north", 1, b"a contract").await?;
    println!("rotated; damaged rows: {:?}", backend.rotate("north").await?);
    println!("notes: {:?}", backend.notes("north", 0).await?);
    println!("file: {}", backend.file("north", 1).await?.escape_ascii());
    backend.destroy("north")?;
    println!("after destroying its keys: {:?}", backend.notes("north", 0).await.ok());
    Ok(())
}

#[cfg(test)]
mod tests;
