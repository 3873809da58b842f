//! An encrypted SQLite table, whose keys rotate while it is in use.
//!
//! `note` is randomised, and bound to its table, column and row. `email` is deterministic, so that
//! it can be searched. The keyrings are in the database too, encrypted under a master keyring in a
//! file. Every transaction reads them afresh, so rows and keys always change together: you can kill
//! any command and run it again, or run several at once. A damaged row is reported, and holds
//! up nothing else.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::error::Error;
use std::io::Write;
use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;
use std::{env, fs, io};

use indicatif::ProgressBar;
use mrae::aead::Payload;
use mrae::keyring::Error::Authentication;
use mrae::keyring::{DeterministicKeyring, EncryptedKeyset, Keyring};
use rusqlite::TransactionBehavior::{self, Deferred, Immediate};
use rusqlite::{Connection, Params, params};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const USAGE: &str = "\
usage: customers DATABASE MASTER-KEYRING COMMAND

  load COUNT   create the two files if need be, and add made-up customers until there are so many
  find EMAIL   print that customer
  list         print all customers
  rotate       make new keys, which encrypt from now on
  reencrypt    bring all rows under the new keys
  retire       disable the old keys, if no row needs them";

/// Rows in one batch, and in one transaction.
const BATCH: u32 = 256;
const EMAIL_PLACE: &[u8] = b"customers.email";

fn note_place(id: u32) -> Vec<u8> {
    mrae::encode_fields(&[b"customers", b"note", &id.to_be_bytes()])
}

struct Row {
    id: u32,
    email: Vec<u8>,
    note: Vec<u8>,
}

/// What a transaction works with.
struct Table<'a> {
    sql: &'a Connection,
    master: &'a Keyring,
    emails: DeterministicKeyring,
    notes: Keyring,
    damaged: &'a Damaged,
}

/// The ids of the rows in which a value opens under no enabled key.
#[derive(Default)]
struct Damaged(RefCell<BTreeSet<u32>>);

impl Damaged {
    /// The value, if it opened.
    fn check<T, E>(&self, id: u32, opened: std::result::Result<T, E>) -> Option<T> {
        opened.inspect_err(|_| _ = self.0.borrow_mut().insert(id)).ok()
    }

    fn report(&self) -> Result<()> {
        match &*self.0.borrow() {
            ids if ids.is_empty() => Ok(()),
            ids => Err(format!("done, but these rows are damaged: {ids:?}").into()),
        }
    }
}

impl Table<'_> {
    fn save_keyrings(&self) -> Result<()> {
        let emails = self.emails.to_encrypted(self.master, b"emails")?.to_json();
        let notes = self.notes.to_encrypted(self.master, b"notes")?.to_json();
        self.sql
            .execute("REPLACE INTO keyrings VALUES ('emails', ?), ('notes', ?)", [emails, notes])?;
        Ok(())
    }

    fn count(&self) -> Result<u32> {
        Ok(self.sql.query_one("SELECT count(*) FROM customers", [], |row| row.get(0))?)
    }

    fn select(&self, condition: &str, params: impl Params) -> Result<Vec<Row>> {
        let mut query = self
            .sql
            .prepare(&format!("SELECT id, email, note FROM customers WHERE {condition}"))?;
        let rows = query.query_map(params, |row| {
            Ok(Row { id: row.get(0)?, email: row.get(1)?, note: row.get(2)? })
        })?;
        Ok(rows.collect::<rusqlite::Result<_>>()?)
    }

    /// The next batch of rows after the id `last`, which it advances.
    fn next_rows(&self, last: &mut u32) -> Result<Vec<Row>> {
        let rows = self.select("id > ? ORDER BY id LIMIT ?", [*last, BATCH])?;
        *last = rows.last().map_or(*last, |row| row.id);
        Ok(rows)
    }

    fn for_each_batch(&self, visit: impl Fn(&[Row]) -> Result<()>) -> Result<()> {
        let mut last = 0;
        while let rows @ [_, ..] = &*self.next_rows(&mut last)? {
            visit(rows)?;
        }
        Ok(())
    }

    /// Adds a batch of customers, and tells whether more are needed.
    fn load(&self, count: u32) -> Result<bool> {
        let ids = Vec::from_iter((self.count()? + 1..=count).take(BATCH as usize));
        let emails = Vec::from_iter(ids.iter().map(|id| format!("customer{id}@example.org")));
        let notes =
            Vec::from_iter(ids.iter().map(|&id| (note_place(id), format!("owes {id} euros"))));

        let emails = self.emails.encrypt_batch(
            emails.iter().map(|email| Payload { aad: EMAIL_PLACE, msg: email.as_bytes() }),
        )?;
        let notes = self
            .notes
            .seal_batch(notes.iter().map(|(aad, note)| Payload { aad, msg: note.as_bytes() }))?;
        let mut insert = self.sql.prepare("INSERT INTO customers VALUES (?, ?, ?)")?;
        for ((id, email), note) in ids.iter().zip(emails.iter()).zip(notes.iter()) {
            insert.execute(params![id, email, note])?;
        }
        Ok(!ids.is_empty())
    }

    fn print(&self, rows: &[Row]) -> Result<()> {
        let places = Vec::from_iter(rows.iter().map(|row| note_place(row.id)));
        let emails = self
            .emails
            .decrypt_batch(rows.iter().map(|row| Payload { aad: EMAIL_PLACE, msg: &row.email }))?;
        let notes = self.notes.open_batch(
            rows.iter().zip(&places).map(|(row, aad)| Payload { aad, msg: &row.note }),
        )?;
        for ((row, email), note) in rows.iter().zip(emails.iter()).zip(notes.iter()) {
            let opened = email.and_then(|email| Ok((email, note?)));
            let Some((email, note)) = self.damaged.check(row.id, opened) else { continue };
            writeln!(
                io::stdout(),
                "{}\t{}\t{}",
                row.id,
                str::from_utf8(email)?,
                str::from_utf8(note)?
            )?;
        }
        Ok(())
    }

    fn find(&self, email: &str) -> Result<()> {
        let mut rows = Vec::new();
        for ciphertext in self.emails.encrypt_under_each_key(EMAIL_PLACE, email.as_bytes())? {
            rows.extend(self.select("email = ?", [ciphertext])?);
        }
        if rows.is_empty() {
            return Err(format!("no customer has the address {email}").into());
        }
        self.print(&rows)
    }

    /// No one else holds a copy of the keyrings, so new keys can become primary at once.
    fn rotate(&mut self) -> Result<()> {
        let (for_emails, for_notes) = (self.emails.add()?, self.notes.add()?);
        self.emails.make_primary(for_emails)?;
        self.notes.make_primary(for_notes)?;
        self.save_keyrings()
    }

    /// Does the batch after `last`, and gives its number of rows.
    fn reencrypt(&self, last: &mut u32) -> Result<usize> {
        let rows = self.next_rows(last)?;
        let mut update = self.sql.prepare("UPDATE customers SET email = coalesce(?, email), note = coalesce(?, note) WHERE id = ?")?;
        for Row { id, email, note } in &rows {
            let [email, note] = [
                self.emails.reencrypt(EMAIL_PLACE, email),
                self.notes.reencrypt(&note_place(*id), note),
            ]
            .map(|result| match result {
                Err(Authentication) => Ok(self.damaged.check(*id, result).flatten()),
                _ => result,
            });
            let (email, note) = (email?, note?);
            if email.is_some() || note.is_some() {
                update.execute(params![email, note, id])?;
            }
        }
        Ok(rows.len())
    }

    /// No key opens a damaged value. Should it be restored from a backup, its key can be enabled again.
    fn retire(&mut self) -> Result<()> {
        self.for_each_batch(|rows| {
            for Row { id, email, note } in rows {
                let values = [
                    self.emails.decrypt_detailed(EMAIL_PLACE, email),
                    self.notes.open_detailed(&note_place(*id), note),
                ];
                let mut intact =
                    values.into_iter().filter_map(|result| self.damaged.check(*id, result));
                if intact.any(|value| !value.is_primary) {
                    return Err(
                        format!("row {id} is still under an old key; run reencrypt first").into()
                    );
                }
            }
            Ok(())
        })?;
        for key in Vec::from_iter(self.emails.keys().filter(|key| !key.is_primary)) {
            self.emails.disable(key.id)?;
        }
        for key in Vec::from_iter(self.notes.keys().filter(|key| !key.is_primary)) {
            self.notes.disable(key.id)?;
        }
        self.save_keyrings()
    }
}

struct Database {
    sql: Connection,
    master: Keyring,
    damaged: Damaged,
}

impl Database {
    fn open(path: &Path, master_path: &Path, may_create: bool) -> Result<Self> {
        if !path.exists() {
            if !may_create {
                return Err(
                    format!("there is no database {}; run load first", path.display()).into()
                );
            }
            if !master_path.exists() {
                create_master(master_path)?;
            }
        }
        let master = read_master(master_path)
            .map_err(|error| format!("{}: {error}", master_path.display()))?;
        let mut database =
            Self { sql: Connection::open(path)?, master, damaged: Damaged::default() };
        database.sql.busy_timeout(Duration::from_secs(60))?;
        if may_create {
            database.create_tables()?;
        }
        Ok(database)
    }

    fn create_tables(&mut self) -> Result<()> {
        // With a write-ahead log, readers never wait for a writer.
        self.sql.pragma_update(None, "journal_mode", "WAL")?;
        let sql = self.sql.transaction_with_behavior(Immediate)?;
        if !sql.table_exists(None, "keyrings")? {
            sql.execute_batch(
                "CREATE TABLE keyrings (name TEXT PRIMARY KEY, keyset TEXT NOT NULL);
                 CREATE TABLE customers (id INTEGER PRIMARY KEY, email BLOB NOT NULL, note BLOB NOT NULL);
                 CREATE INDEX by_email ON customers (email);",
            )?;
            let (emails, notes) = (DeterministicKeyring::generate()?, Keyring::generate()?);
            Table { sql: &sql, master: &self.master, emails, notes, damaged: &self.damaged }
                .save_keyrings()?;
        }
        Ok(sql.commit()?)
    }

    fn transaction<T>(
        &mut self,
        behavior: TransactionBehavior,
        work: impl FnOnce(&mut Table<'_>) -> Result<T>,
    ) -> Result<T> {
        let (sql, master) = (self.sql.transaction_with_behavior(behavior)?, &self.master);
        let stored = |name: &str| -> Result<_> {
            let json: String =
                sql.query_one("SELECT keyset FROM keyrings WHERE name = ?", [name], |row| {
                    row.get(0)
                })?;
            Ok(EncryptedKeyset::from_json(&json)?)
        };
        let locked = |error| format!("the master keyring does not open this database: {error}");
        let emails = DeterministicKeyring::from_encrypted(&stored("emails")?, master, b"emails")
            .map_err(locked)?;
        let notes = Keyring::from_encrypted(&stored("notes")?, master, b"notes").map_err(locked)?;
        let result = work(&mut Table { sql: &sql, master, emails, notes, damaged: &self.damaged })?;
        sql.commit()?;
        Ok(result)
    }
}

/// The file appears whole or not at all, readable only by its owner, and before anything needs it.
fn create_master(path: &Path) -> Result<()> {
    let path = std::path::absolute(path)?;
    let folder = path.parent().ok_or("the master keyring needs a file name")?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(Keyring::generate()?.to_cleartext_json().as_bytes())?;
    file.persist_noclobber(&path)?.sync_all()?;
    #[cfg(unix)]
    fs::File::open(folder)?.sync_all()?;
    Ok(())
}

fn read_master(path: &Path) -> Result<Keyring> {
    // A byte-order mark overrides UTF-8, as in what PowerShell writes.
    Ok(Keyring::from_cleartext_json(&encoding_rs::UTF_8.decode(&fs::read(path)?).0)?)
}

fn run() -> Result<()> {
    let args = Vec::from_iter(env::args_os().skip(1));
    let [path, master_path, command @ ..] = &*args else { return Err(USAGE.into()) };
    let command =
        command.iter().map(|word| word.to_str()).collect::<Option<Vec<_>>>().ok_or(USAGE)?;
    let open = |may_create| Database::open(path.as_ref(), master_path.as_ref(), may_create);
    let once = |behavior, work: &dyn Fn(&mut Table<'_>) -> Result<()>| {
        let mut database = open(false)?;
        database.transaction(behavior, work).and_then(|()| database.damaged.report())
    };
    match command[..] {
        ["load", count] => {
            let count =
                count.parse().map_err(|_| format!("{count} is not a number of customers"))?;
            let mut database = open(true)?;
            while database.transaction(Immediate, |table| table.load(count))? {}
            Ok(())
        }
        ["find", email] => once(Deferred, &|table| table.find(email)),
        ["list"] => once(Deferred, &|table| table.for_each_batch(|rows| table.print(rows))),
        ["rotate"] => once(Immediate, &|table| table.rotate()),
        ["reencrypt"] => {
            let (mut database, mut last) = (open(false)?, 0);
            let bar =
                ProgressBar::new(database.transaction(Deferred, |table| table.count())?.into());
            while let done @ 1.. =
                database.transaction(Immediate, |table| table.reencrypt(&mut last))?
            {
                bar.inc(done as u64);
            }
            bar.finish();
            database.damaged.report()
        }
        ["retire"] => once(Immediate, &|table| table.retire()),
        _ => Err(USAGE.into()),
    }
}

fn main() -> ExitCode {
    run()
        .inspect_err(|error| eprintln!("{error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
