"""Encrypts two columns of a partitioned Parquet data set on Dask, or rotates their keys.

    mrae key new master.json
    python rotate_parquet.py encrypt master.json plain/ first/
    python rotate_parquet.py rotate master.json first/ second/ [--scheduler tcp://HOST:8786]

`email` is deterministic, so that it can be searched. `note` is randomised, and bound to its row's `id`. The keyrings
lie beside the data, encrypted under the master keyring, and travel to the workers in that form. Each worker reads the
master from its own disk, and needs the same paths. The source is never changed, so a run that fails loses nothing.
"""

import argparse
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from distributed import Client, progress

import mrae

EMAIL_PLACE = b"customers.email"


@dataclass
class Keys:
    """Both keyrings in their encrypted form, which is safe to pickle and to store."""

    master: Path
    email: str
    note: str

    @staticmethod
    def read_master(path: Path) -> mrae.Keyring:
        return mrae.Keyring.from_cleartext_json(path.read_text(encoding="utf-8"))

    @classmethod
    def lock(cls, path: Path, email: mrae.DeterministicKeyring, note: mrae.Keyring) -> "Keys":
        master = cls.read_master(path)
        return cls(path, email.to_encrypted_json(master), note.to_encrypted_json(master))

    def unlock(self) -> tuple[mrae.DeterministicKeyring, mrae.Keyring]:
        master = self.read_master(self.master)
        email = mrae.DeterministicKeyring.from_encrypted_json(self.email, master)
        return email, mrae.Keyring.from_encrypted_json(self.note, master)

    # Readers of Parquet skip names that start with an underscore.
    @classmethod
    def load(cls, master: Path, folder: Path) -> "Keys":
        return cls(master, (folder / "_email.json").read_text(), (folder / "_note.json").read_text())

    def save(self, folder: Path) -> None:
        (folder / "_email.json").write_text(self.email)
        (folder / "_note.json").write_text(self.note)


def convert(source: Path, target: Path, keys: Keys, is_rotation: bool) -> int:
    """Does one file, on a worker, and returns its number of rows."""
    emails, notes = keys.unlock()
    table = pq.ParquetFile(source).read()
    for name, call, associated_data in [
        ("email", emails.reencrypt_column if is_rotation else emails.encrypt_column, EMAIL_PLACE),
        ("note", notes.reencrypt_column if is_rotation else notes.seal_column, table["id"]),
    ]:
        column = pa.chunked_array(call(table[name], associated_data=associated_data))
        table = table.set_column(table.schema.get_field_index(name), name, column)
    target.parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(table, target)
    return len(table)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("command", choices=["encrypt", "rotate"])
    for name in ["master", "source", "target"]:
        parser.add_argument(name, type=lambda text: Path(text).absolute())
    parser.add_argument("--scheduler", help="the address of a cluster; by default, two local worker processes")
    args = parser.parse_args()
    files = sorted(args.source.rglob("*.parquet"))
    if not files or args.target.exists():
        parser.error("the source must hold .parquet files, and the target must be new")

    is_rotation = args.command == "rotate"
    if is_rotation:
        emails, notes = Keys.load(args.master, args.source).unlock()
        emails.make_primary(emails.add())
        notes.make_primary(notes.add())
    else:
        emails, notes = mrae.DeterministicKeyring.generate(), mrae.Keyring.generate()
    keys = Keys.lock(args.master, emails, notes)
    args.target.mkdir(parents=True)
    keys.save(args.target)

    targets = [args.target / file.relative_to(args.source) for file in files]
    with Client(args.scheduler) if args.scheduler else Client(n_workers=2, dashboard_address=None) as client:
        counts = client.map(convert, files, targets, keys=keys, is_rotation=is_rotation, pure=False)
        progress(counts)
        print(f"\n{sum(client.gather(counts))} rows in {len(files)} files")
    (args.target / "_SUCCESS").touch()


if __name__ == "__main__":
    main()
