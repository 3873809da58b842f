"""Times the package beside its peers. The argument is the program of `tests/checks/column_speed.rs`.

The contestants of a job take turns, and each keeps its fastest run.
"""

import io
import subprocess
import sys
import timeit
from collections.abc import Callable
from functools import partial

import pyarrow as pa
from cryptography.cobblestone import Cobblestone256Decryptor, Cobblestone256Encryptor
from cryptography.hazmat.primitives.ciphers.aead import AESGCM, AESGCMSIV
from tink import aead, json_proto_keyset_format, secret_key_access

import mrae

AAD = b"13 bytes long"
LONG = 16 << 20
Timer = Callable[[], float]


def timer(call: Callable[[], object], number: int = 1) -> Timer:
    return lambda: timeit.timeit(call, number=number) / number


def race(job: str, peer: str, turns: int, ours: Timer, theirs: Timer) -> None:
    times = [(ours(), theirs()) for _ in range(turns)]
    our_time, their_time = map(min, zip(*times, strict=True))
    print(f"| {job} | {our_time * 1e6:,.2f} | {peer} | {their_time * 1e6:,.2f} | {their_time / our_time:.2f} |")


def single_values() -> None:
    key, nonce = bytes(32), bytes(12)
    for length, number in [(32, 1000), (1 << 20, 3)]:
        ours, theirs = (
            timer(partial(cipher.encrypt, nonce, bytes(length), AAD), number)
            for cipher in (mrae.AESGCMSIV(key), AESGCMSIV(key))
        )
        race(f"`AESGCMSIV.encrypt`, {length:,} B", "pyca", 100, ours, theirs)


def long_values() -> None:
    keyring, gcm, nonce, data = mrae.Keyring.generate(), AESGCM(bytes(32)), bytes(12), bytes(LONG)
    for job, ours, theirs, our_input, their_input in [
        ("seal", keyring.seal, gcm.encrypt, data, data),
        ("open", keyring.open, gcm.decrypt, keyring.seal(data, associated_data=AAD), gcm.encrypt(nonce, data, AAD)),
    ]:
        our_call, their_call = partial(ours, our_input, associated_data=AAD), partial(theirs, nonce, their_input, AAD)
        race(f"`Keyring.{job}`, 16 MiB", "pyca's `AESGCM`", 50, timer(our_call), timer(their_call))


class Dropping(io.RawIOBase):
    def write(self, data: bytes, /) -> int:  # type: ignore[override]
        return len(data)


def files() -> None:
    keyring, key = mrae.Keyring.generate(), Cobblestone256Encryptor.generate_key()

    def we_write(sink: io.IOBase, piece: bytes) -> None:
        with mrae.open(sink, "wb", keyring=keyring) as file:
            for _ in range(LONG // len(piece)):
                file.write(piece)

    def they_write(sink: io.IOBase, piece: bytes) -> None:
        encryptor = Cobblestone256Encryptor(key, b"")
        for _ in range(LONG // len(piece)):
            if sealed := encryptor.update(piece):
                sink.write(sealed)
        sink.write(encryptor.finalize())

    def we_read(stored: bytes, length: int) -> None:
        with mrae.open(io.BytesIO(stored), keyring=keyring) as file:
            while file.read(length):
                pass

    def they_read(stored: bytes, length: int) -> None:
        source, decryptor = io.BytesIO(stored), Cobblestone256Decryptor(key, b"")
        while sealed := source.read(length):
            decryptor.update(sealed)
        decryptor.finalize()

    we_write(ours := io.BytesIO(), bytes(LONG))
    they_write(theirs := io.BytesIO(), bytes(LONG))
    for length in [100, 64 << 10, 1 << 20]:
        writes = (timer(partial(write, Dropping(), bytes(length))) for write in (we_write, they_write))
        race(f"16 MiB in writes of {length:,} B", "Cobblestone-256", 30, *writes)
        reads = timer(partial(we_read, ours.getvalue(), length)), timer(partial(they_read, theirs.getvalue(), length))
        race(f"16 MiB in reads of {length:,} B", "Cobblestone-256", 30, *reads)


def columns(rust: subprocess.Popen[str]) -> None:
    def in_rust(job: str) -> float:
        assert rust.stdin and rust.stdout
        print(job, file=rust.stdin, flush=True)
        return float(rust.stdout.readline())

    keyring = mrae.Keyring.generate()
    aead.register()
    tink = json_proto_keyset_format.parse(keyring.to_cleartext_json(), secret_key_access.TOKEN).primitive(aead.Aead)

    def in_tink(call: Callable[[bytes, bytes], bytes], values: list[bytes]) -> list[bytes]:
        return [call(value, AAD) for value in values]

    plain = pa.array([b"customer%d@example.org" % row for row in range(1_000_000)])
    sealed = pa.array(keyring.seal_column(plain, associated_data=AAD))
    for job, call, column, tinks in [
        ("seal", partial(keyring.seal_column, associated_data=AAD), plain, tink.encrypt),
        ("open", partial(keyring.open_column, associated_data=AAD), sealed, tink.decrypt),
    ]:
        name, ours = f"`{job}_column`, a million values", timer(partial(call, column))
        race(name, "A loop over Python Tink", 3, ours, timer(partial(in_tink, tinks, column.to_pylist())))
        race(name, "The same call in Rust", 20, ours, partial(in_rust, job))


if __name__ == "__main__":
    print("| Job | µs | Against | µs | Ratio |\n|---|---|---|---|---|")
    single_values()
    long_values()
    files()
    with subprocess.Popen(sys.argv[1], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as program:
        columns(program)
