//! Uploads a file to an object store in parts that are encrypted in parallel, then downloads and
//! decrypts one range of it. The store is a temporary folder; S3 and others take the same calls.
//!
//!     cargo run --release -p mrae-examples --example object-store FILE START END

use std::collections::VecDeque;
use std::io::SeekFrom;
use std::ops::Range;
use std::process::ExitCode;
use std::sync::Arc;

use mrae::stream::{ChunkOpener, ChunkSealer, HEADER_LEN, Options, PartLimits, Upload};
use object_store::local::LocalFileSystem;
use object_store::path::Path;
use object_store::{MultipartUpload, ObjectStore, ObjectStoreExt};
use tokio::fs::File;
use tokio::io::{AsyncReadExt, AsyncSeekExt};
use tokio::task::{JoinSet, spawn_blocking};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Parts that are being encrypted at once, and again as many that are being sent.
const PARALLEL: usize = 4;

/// The object's name is the context, so that it cannot pass for another object.
async fn upload(
    store: &dyn ObjectStore,
    name: &Path,
    key: &[u8; 32],
    file: &mut File,
) -> Result<()> {
    let sealer = ChunkSealer::new(key, name.as_ref().as_bytes(), Options::default())?;
    let (len, version) = describe(file).await?;
    let plan = Arc::new(Upload::new(sealer, len, version.as_bytes(), PartLimits::default())?);

    let mut upload = store.put_multipart(name).await?;
    let result = async {
        send_parts(plan, file, &mut *upload).await?;
        if describe(file).await? != (len, version) {
            return Err("the file changed during the upload".into());
        }
        upload.complete().await?;
        Ok(())
    }
    .await;
    // A store keeps the parts of an unfinished upload, and charges for them.
    if result.is_err() {
        _ = upload.abort().await;
    }
    result
}

/// The file's length and version.
async fn describe(file: &File) -> Result<(u64, String)> {
    let metadata = file.metadata().await?;
    if !metadata.is_file() {
        return Err("an upload in parts needs a regular file".into());
    }
    Ok((metadata.len(), format!("{:?}", metadata.modified()?)))
}

async fn send_parts(
    plan: Arc<Upload>,
    file: &mut File,
    upload: &mut dyn MultipartUpload,
) -> Result<()> {
    let (mut parts, mut sealing, mut sending) = (plan.parts(), VecDeque::new(), JoinSet::new());
    loop {
        for part in parts.by_ref().take(PARALLEL - sealing.len()) {
            let mut plaintext = vec![0; (part.plaintext.end - part.plaintext.start).try_into()?];
            file.seek(SeekFrom::Start(part.plaintext.start)).await?;
            file.read_exact(&mut plaintext).await?;
            let plan = plan.clone();
            sealing.push_back(spawn_blocking(move || plan.seal(part.index, &plaintext)));
        }
        // The store numbers the parts in the order of these calls.
        let Some(sealed) = sealing.pop_front() else { break };
        sending.spawn(upload.put_part(sealed.await??.into()));
        if sending.len() >= PARALLEL {
            sending.join_next().await.transpose()?.transpose()?;
        }
    }
    Ok(sending.join_all().await.into_iter().collect::<object_store::Result<()>>()?)
}

/// The result is shorter than `wanted` only if the object really ends there.
async fn download(
    store: &dyn ObjectStore,
    name: &Path,
    key: &[u8; 32],
    wanted: Range<u64>,
) -> Result<Vec<u8>> {
    let size = store.head(name).await?.size;
    let header = store.get_range(name, 0..HEADER_LEN as u64).await?;
    let opener = ChunkOpener::new(&header, key, name.as_ref().as_bytes())?;
    let stored = opener.options().ciphertext_range(wanted.clone(), size);
    Ok(opener.open_range(wanted, stored.start, &store.get_range(name, stored).await?)?)
}

async fn run() -> Result<()> {
    const USAGE: &str = "usage: object-store FILE START END";
    let [path, start, end] =
        Vec::from_iter(std::env::args_os().skip(1)).try_into().or(Err(USAGE))?;
    let [start, end] = [start, end].map(|word| word.to_str()?.parse::<u64>().ok());
    let wanted = start.ok_or(USAGE)?..end.ok_or(USAGE)?;
    let mut file =
        File::open(&path).await.map_err(|error| format!("{}: {error}", path.display()))?;

    let folder = tempfile::tempdir()?;
    let (store, name) = (LocalFileSystem::new_with_prefix(&folder)?, Path::from("uploads/example"));
    let key = mrae::generate_key()?;
    upload(&store, &name, &key, &mut file).await?;
    println!("uploaded {} bytes", store.head(&name).await?.size);

    let downloaded = download(&store, &name, &key, wanted.clone()).await?;
    let mut original = Vec::new();
    file.seek(SeekFrom::Start(wanted.start)).await?;
    file.take(wanted.end.saturating_sub(wanted.start)).read_to_end(&mut original).await?;
    if downloaded != original {
        return Err("the download differs from the file".into());
    }
    println!(
        "downloaded {} bytes from offset {}, equal to the file's",
        downloaded.len(),
        wanted.start
    );
    Ok(())
}

#[tokio::main]
async fn main() -> ExitCode {
    let Err(error) = run().await else { return ExitCode::SUCCESS };
    eprintln!("object-store: {error}");
    ExitCode::FAILURE
}
