//! Backups in an object store: uploaded in parallel parts, restored by range, and handed to other
//! parties without a byte of them being read. The store here is a folder; S3 takes the same calls.
//!
//!     cargo run --release -p mrae-examples --example backup -- STORE KEYSET COMMAND
//!
//! If `BACKUP_PASSPHRASE` is set, that is a party too, for the day when the keyset is lost.

use std::io::{SeekFrom, Write};
use std::ops::Range;
use std::sync::Arc;
use std::{env, fs};

use anyhow::{Result, bail, ensure};
use futures_util::{StreamExt, TryStreamExt, stream};
use mrae::keyring::Keyring;
use mrae::stream::{
    ChunkOpener, ChunkSealer, FileKey, HEADER_LEN, Options, PartLimits, Party, Slots, Upload,
};
use object_store::local::LocalFileSystem;
use object_store::path::Path;
use object_store::{MultipartUpload, ObjectStore, ObjectStoreExt};
use tokio::fs::File;
use tokio::io::{AsyncReadExt, AsyncSeekExt};

/// Parts that are being encrypted at once, and again as many that are being sent.
const PARALLEL: usize = 4;
/// Bytes of plaintext that one request restores.
const STEP: u64 = 8 << 20;

/// Two objects: the data, and its slots, whose presence says that the backup is complete. The name is
/// the context, so one backup cannot pass for another.
struct Backup<'a> {
    store: &'a dyn ObjectStore,
    name: &'a str,
}

impl Backup<'_> {
    fn object(&self, kind: &str) -> Path {
        Path::from_iter([self.name, kind])
    }

    async fn save(&self, file: &std::path::Path, parties: &[Party<'_>]) -> Result<()> {
        match self.store.head(&self.object("slots")).await {
            Err(object_store::Error::NotFound { .. }) => {}
            found => bail!("{} exists", found?.location),
        }
        let mut sealer =
            ChunkSealer::for_parties(parties, self.name.as_bytes(), Options::default())?;
        let (slots, (len, version)) = (sealer.take_slots()?, describe(file)?);
        let plan = Upload::new(sealer, len, version.as_bytes(), PartLimits::default())?;

        let mut upload = self.store.put_multipart(&self.object("data")).await?;
        let result = async {
            send_parts(Arc::new(plan), file, &mut *upload).await?;
            ensure!(describe(file)? == (len, version), "the file changed during the backup");
            upload.complete().await?;
            self.store_slots(slots).await
        }
        .await;
        // A store keeps the parts of an unfinished upload, and charges for them.
        if result.is_err() {
            _ = upload.abort().await;
        }
        result
    }

    /// A store replaces an object in one step, so the slots are never half written.
    async fn store_slots(&self, slots: Slots) -> Result<()> {
        self.store.put(&self.object("slots"), slots.as_bytes().to_vec().into()).await?;
        Ok(())
    }

    async fn unlock(&self, parties: &[Party<'_>]) -> Result<(FileKey, ChunkOpener)> {
        let slots = self.store.get(&self.object("slots")).await?.bytes().await?;
        let header = self.store.get_range(&self.object("data"), 0..HEADER_LEN as u64).await?;
        let key = Slots::split(&slots)?.0.open(&header, parties, self.name.as_bytes())?;
        let opener = ChunkOpener::new(&header, &key, self.name.as_bytes())?;
        Ok((key, opener))
    }

    async fn restore(
        &self,
        wanted: Range<u64>,
        parties: &[Party<'_>],
        output: &mut impl Write,
    ) -> Result<()> {
        let (data, (_, opener)) = (self.object("data"), self.unlock(parties).await?);
        let size = self.store.head(&data).await?.size;
        for start in wanted.clone().step_by(STEP as usize) {
            let step = start..wanted.end.min(start.saturating_add(STEP));
            let stored = opener.options().ciphertext_range(step.clone(), size);
            let plaintext = opener.open_range(
                step,
                stored.start,
                &self.store.get_range(&data, stored).await?,
            )?;
            output.write_all(&plaintext)?;
            // A range comes back short only where the backup truly ends.
            if (plaintext.len() as u64) < STEP {
                break;
            }
        }
        Ok(output.flush()?)
    }
}

/// The file's length and version.
fn describe(file: &std::path::Path) -> Result<(u64, String)> {
    let metadata = fs::metadata(file)?;
    ensure!(metadata.is_file(), "an upload in parts needs a regular file");
    Ok((metadata.len(), format!("{:?}", metadata.modified()?)))
}

async fn send_parts(
    plan: Arc<Upload>,
    file: &std::path::Path,
    upload: &mut dyn MultipartUpload,
) -> Result<()> {
    let seal = async |part: mrae::stream::Part| {
        let (mut source, plan) = (File::open(file).await?, plan.clone());
        let mut plaintext = vec![0; (part.plaintext.end - part.plaintext.start).try_into()?];
        source.seek(SeekFrom::Start(part.plaintext.start)).await?;
        source.read_exact(&mut plaintext).await?;
        anyhow::Ok(tokio::task::spawn_blocking(move || plan.seal(part.index, &plaintext)).await??)
    };
    // The store numbers the parts in the order of the calls, which `buffered` keeps.
    let sealed = stream::iter(plan.parts()).map(seal).buffered(PARALLEL);
    let sending = sealed.map_ok(|part| upload.put_part(part.into()));
    sending.try_for_each_concurrent(PARALLEL, async |sent| Ok(sent.await?)).await
}

#[tokio::main]
async fn main() -> Result<()> {
    const USAGE: &str = "usage: backup STORE KEYSET (save NAME FILE | restore NAME [START END] | hand-over NAME KEYSET)";
    let args: Vec<_> = env::args_os().skip(1).collect();
    let args: Option<Vec<_>> = args.iter().map(|word| word.to_str()).collect();
    let Some([store, keyset, command, name, rest @ ..]) = args.as_deref() else { bail!(USAGE) };

    let load = |path: &str| anyhow::Ok(Keyring::from_cleartext_json(&fs::read_to_string(path)?)?);
    let (keyring, passphrase) = (load(keyset)?, env::var("BACKUP_PASSPHRASE").ok());
    let mut parties = vec![Party::Keyring(&keyring)];
    parties.extend(passphrase.as_deref().map(Party::Passphrase));

    let (store, output) = (&LocalFileSystem::new_with_prefix(store)?, &mut std::io::stdout());
    let backup = Backup { store, name };
    match (*command, rest) {
        ("save", [file]) => backup.save(file.as_ref(), &parties).await,
        ("restore", []) => backup.restore(0..u64::MAX, &parties, output).await,
        ("restore", [start, end]) => {
            backup.restore(start.parse()?..end.parse()?, &parties, output).await
        }
        ("hand-over", [keyset]) => {
            let ((key, _), successor) = (backup.unlock(&parties).await?, load(keyset)?);
            parties[0] = Party::Keyring(&successor);
            backup.store_slots(Slots::new(&key, &parties, name.as_bytes())?).await
        }
        _ => bail!(USAGE),
    }
}

#[cfg(test)]
mod tests;
