"""The manual's examples, and the example on Dask."""

import io
import random
import re
import subprocess
import sys

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from distributed import LocalCluster
from fsspec.spec import AbstractBufferedFile
from tink import aead, daead, secret_key_access
from tink import json_proto_keyset_format as keysets

import mrae


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "python/README.md", "tests/released/programs.md"])
def test_the_examples_run(page, repository, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```python\n(.*?)```", (repository / page).read_text(), re.DOTALL)
    assert blocks
    exec("\n".join(blocks), {})


def test_tink_opens_a_data_set_that_dask_encrypted_and_rotated(repository, tmp_path):
    rows = [
        {"id": row, "region": f"r{row % 4}", "email": f"user{row}@example.org", "note": [None, "", "é"][row % 3]}
        for row in range(2000)
    ]
    pq.write_to_dataset(pa.Table.from_pylist(rows), tmp_path / "plain", partition_cols=["region"])
    master = mrae.Keyring.generate().to_cleartext_json()
    (tmp_path / "master.json").write_text(master)

    def run(*args):
        program = [sys.executable, repository / "python/examples/rotate_parquet.py"]
        assert "2000 rows in 4 files" in subprocess.check_output([*program, *args], cwd=tmp_path, text=True)

    run("encrypt", "master.json", "plain", "first")
    with LocalCluster(n_workers=2, dashboard_address=None) as cluster:
        run("rotate", "master.json", "first", "second", "--scheduler", cluster.scheduler_address)

    master = keysets.parse(master, secret_key_access.TOKEN).primitive(aead.Aead)
    emails, notes = (
        keysets.parse_encrypted((tmp_path / f"second/_{name}.json").read_text(), master, b"")
        for name in ["email", "note"]
    )
    assert len(notes.keyset_info().key_info) == 2
    prefix = b"\1" + notes.keyset_info().primary_key_id.to_bytes(4, "big")
    emails, notes = emails.primitive(daead.DeterministicAead), notes.primitive(aead.Aead)
    found = pq.read_table(tmp_path / "second").sort_by("id").to_pylist()
    for row, expected in zip(found, rows, strict=True):
        assert row["email"] == emails.encrypt_deterministically(expected["email"].encode(), b"customers.email")
        if row["note"] is not None:
            assert row["note"].startswith(prefix)
            row["note"] = notes.decrypt(row["note"], b"%d" % row["id"]).decode()
        assert row["note"] == expected["note"]


@pytest.mark.parametrize("name", ["sqlalchemy_column", "duckdb_function", "parquet_ranges"])
def test_the_recipes_run(name, repository, tmp_path):
    """Each asserts what it shows."""
    subprocess.run([sys.executable, "-W", "error", repository / f"python/examples/{name}.py"], cwd=tmp_path, check=True)


def test_parquet_over_fsspec_takes_few_fetches(keyring):
    class Remote(AbstractBufferedFile):
        def _fetch_range(self, start, end):
            fetched.append(len(stored[start:end]))
            return stored[start:end]

    rng, sink, fetched = random.Random(1), io.BytesIO(), []
    table = pa.table({name: [rng.randbytes(1000) for _ in range(4000)] for name in "abcd"})
    with mrae.open(sink, "wb", keyring=keyring) as file:
        pq.write_table(table, file)
    stored = sink.getvalue()
    with Remote(None, "remote", size=len(stored), cache_type="none") as source:
        assert pq.read_table(mrae.open(source, keyring=keyring), columns=["b"]) == table.select(["b"])
    assert len(fetched) <= 6 and sum(fetched) < len(stored) / 4 + 400_000
