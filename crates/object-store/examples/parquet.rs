//! Writes a Parquet file through an encrypted store, and sums one of its columns by ranges.
//!
//!     cargo run -p mrae-object-store --example parquet

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::Int64Type;
use arrow_array::{ArrayRef, Int64Array, RecordBatch, StringArray};
use futures_util::TryStreamExt;
use mrae::keyring::Keyring;
use mrae_object_store::EncryptedStore;
use object_store::ObjectStoreExt;
use object_store::buffered::{BufReader, BufWriter};
use object_store::memory::InMemory;
use object_store::path::Path;
use parquet::arrow::{AsyncArrowWriter, ParquetRecordBatchStreamBuilder, ProjectionMask};

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    // This is the only line that knows of encryption. S3 would stand in place of the memory.
    let store = Arc::new(EncryptedStore::new(Arc::new(InMemory::new()), Keyring::generate()?));

    let path = Path::from("orders/monday.parquet");
    let names: ArrayRef = Arc::new(StringArray::from(vec!["Ada", "Grace"]));
    let orders = RecordBatch::try_from_iter([
        ("name", names),
        ("euros", Arc::new(Int64Array::from(vec![40, 2]))),
    ])?;
    let mut writer = AsyncArrowWriter::try_new(
        BufWriter::new(store.clone(), path.clone()),
        orders.schema(),
        None,
    )?;
    writer.write(&orders).await?;
    writer.close().await?;

    let reader = ParquetRecordBatchStreamBuilder::new(BufReader::new(
        store.clone(),
        &store.head(&path).await?,
    ))
    .await?;
    let euros = ProjectionMask::columns(reader.parquet_schema(), ["euros"]);
    let batches: Vec<_> = reader.with_projection(euros).build()?.try_collect().await?;
    let cells =
        batches.iter().flat_map(|batch| batch.column(0).as_primitive::<Int64Type>().values());
    println!("{} euros", cells.sum::<i64>());
    Ok(())
}
