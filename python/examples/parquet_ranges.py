"""Reads one column of an encrypted Parquet file through fsspec, and fetches little else.

For S3, Google Cloud or Azure, change the URL.
"""

import fsspec
import pyarrow as pa
import pyarrow.parquet as pq

import mrae


def write(url: str, table: pa.Table, keyring: mrae.Keyring) -> None:
    with fsspec.open(url, "wb") as sink, mrae.open(sink, "wb", keyring=keyring, context=url) as file:
        pq.write_table(table, file)


def read(url: str, columns: list[str], keyring: mrae.Keyring) -> pa.Table:
    system, path = fsspec.url_to_fs(url)
    # Each read already asks for just the chunks that it needs, so reading ahead would only fetch more.
    with system.open(path, cache_type="none") as source, mrae.open(source, keyring=keyring, context=url) as file:
        return pq.ParquetFile(file, pre_buffer=True).read(columns)


if __name__ == "__main__":
    keyring, url = mrae.Keyring.generate(), "memory://bucket/events.parquet"
    table = pa.table({"id": range(200_000), "note": [f"event {row}" for row in range(200_000)]})
    write(url, table, keyring)
    assert read(url, ["id"], keyring) == table.select(["id"])
