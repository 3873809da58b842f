//! The store against the library's own calls, and Parquet against the same read unencrypted.
//!
//! `scripts/measure/bench-store` starts the server, and runs this.

#![expect(
    deprecated,
    reason = "`ParquetObjectReader` asks for just the ranges that query engines ask for"
)]

#[path = "../tests/store/s3.rs"]
mod s3;

use std::hint::black_box;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use arrow_array::{ArrayRef, Int64Array, RecordBatch};
use bytes::Bytes;
use futures_util::TryStreamExt;
use mrae::keyring::Keyring;
use mrae::stream;
use mrae_object_store::EncryptedStore;
use object_store::memory::InMemory;
use object_store::path::Path;
use object_store::{ObjectStore, ObjectStoreExt};
use parquet::arrow::arrow_reader::ArrowReaderOptions;
use parquet::arrow::async_reader::ParquetObjectReader;
use parquet::arrow::{ArrowWriter, ParquetRecordBatchStreamBuilder, ProjectionMask};
use parquet::encryption::decrypt::FileDecryptionProperties;
use parquet::encryption::encrypt::FileEncryptionProperties;
use parquet::file::properties::WriterProperties;

const KEY: &[u8; 32] = &[7; 32];
const ROWS: i64 = 2_500_000;

/// The fastest turn of a job.
#[derive(Clone, Copy)]
struct Best(Duration);

impl Best {
    async fn turn<T>(&mut self, job: impl Future<Output = Result<T>>) -> Result<()> {
        let start = Instant::now();
        black_box(job.await?);
        self.0 = self.0.min(start.elapsed());
        Ok(())
    }

    fn report(self, name: &str, against: Self) {
        println!(
            "{name}: {:.2} ({:.1?} against {:.1?})",
            against.0.div_duration_f64(self.0),
            self.0,
            against.0
        );
    }
}

async fn in_memory() -> Result<()> {
    let (store, path) = (
        EncryptedStore::new(Arc::new(InMemory::new()), Keyring::generate()?),
        Path::from("object"),
    );
    let data = Bytes::from(vec![7; 16 << 20]);
    let mut sealed = stream::encrypt(KEY, b"", &data)?;
    let [mut put, mut encrypt, mut get, mut decrypt] = [Best(Duration::MAX); 4];
    for _ in 0..200 {
        put.turn(async { Ok(store.put(&path, data.clone().into()).await?) }).await?;
        get.turn(async { Ok(store.get(&path).await?.bytes().await?) }).await?;
        // It keeps its result and frees the last, as the store does.
        encrypt
            .turn(async { Ok(std::mem::replace(&mut sealed, stream::encrypt(KEY, b"", &data)?)) })
            .await?;
        decrypt.turn(async { Ok(stream::decrypt(KEY, b"", &sealed)?) }).await?;
    }
    put.report("put of 16 MiB, against stream::encrypt", encrypt);
    get.report("get of 16 MiB, against stream::decrypt", decrypt);
    Ok(())
}

/// Ten columns of numbers, which take 200 MB.
fn parquet_file(encryption: Option<Arc<FileEncryptionProperties>>) -> Result<Vec<u8>> {
    let column = |number: i64| -> (_, ArrayRef) {
        (
            format!("c{number}"),
            Arc::new(Int64Array::from_iter_values((0..ROWS).map(|row| row * 31 + number))),
        )
    };
    let (batch, mut properties) = (
        RecordBatch::try_from_iter((0..10).map(column))?,
        WriterProperties::builder().set_dictionary_enabled(false),
    );
    if let Some(encryption) = encryption {
        properties = properties.with_file_encryption_properties(encryption);
    }
    let mut writer = ArrowWriter::try_new(Vec::new(), batch.schema(), Some(properties.build()))?;
    writer.write(&batch)?;
    Ok(writer.into_inner()?)
}

async fn read_two_columns(
    store: Arc<dyn ObjectStore>,
    name: &str,
    options: ArrowReaderOptions,
) -> Result<()> {
    let file = ParquetObjectReader::new(store, name.into());
    let reader = ParquetRecordBatchStreamBuilder::new_with_options(file, options).await?;
    let two = ProjectionMask::columns(reader.parquet_schema(), ["c2", "c7"]);
    let batches = reader.with_projection(two).with_batch_size(8192).build()?;
    let rows = batches.try_fold(0, async |rows, batch| Ok(rows + batch.num_rows())).await?;
    ensure!(rows as i64 == ROWS);
    Ok(())
}

async fn parquet_on_s3() -> Result<()> {
    let (s3, keyring) = (s3::bucket("speed"), Keyring::generate()?);
    // A new store for each turn, so that each fetches and opens the head.
    let store = || Arc::new(EncryptedStore::new(s3.clone(), keyring.clone()));
    s3.put(&"plain".into(), parquet_file(None)?.into()).await?;
    store().put(&"ours".into(), parquet_file(None)?.into()).await?;
    let modular = FileEncryptionProperties::builder(KEY[..16].into()).build()?;
    s3.put(&"modular".into(), parquet_file(Some(modular))?.into()).await?;
    let decryption = FileDecryptionProperties::builder(KEY[..16].into()).build()?;
    let with_key = ArrowReaderOptions::new().with_file_decryption_properties(decryption);

    let [mut plain, mut ours, mut modular] = [Best(Duration::MAX); 3];
    for _ in 0..60 {
        plain.turn(read_two_columns(s3.clone(), "plain", ArrowReaderOptions::new())).await?;
        ours.turn(read_two_columns(store(), "ours", ArrowReaderOptions::new())).await?;
        modular.turn(read_two_columns(s3.clone(), "modular", with_key.clone())).await?;
    }
    ours.report("two columns of Parquet from S3, against the same unencrypted", plain);
    modular.report("Parquet's modular encryption with AES-128-GCM, against the same", plain);
    Ok(())
}

#[tokio::main]
async fn main() -> Result<()> {
    in_memory().await?;
    parquet_on_s3().await
}
