import csv
import gc
import hashlib
import io
import json
import os
import random
import threading
import weakref
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

import mrae

DATA = random.Random(3).randbytes(300_000)


def encrypted(keyring, data=DATA):
    sink = io.BytesIO()
    with mrae.open(sink, "wb", keyring=keyring) as file:
        assert file.write(data) == file.tell() == len(data)
    return sink.getvalue()


def test_each_party_reads_and_seeks(tmp_path, keyring):
    path, other = tmp_path / "file", mrae.Keyring.generate()
    with mrae.open(path, "xb", keyring=[keyring, other], passphrase="word", context="label") as file:
        file.write(memoryview(DATA)[:7])
        file.flush()
        file.write(bytearray(DATA[7:]))
    for party in [{"keyring": keyring}, {"keyring": other}, {"passphrase": "word"}]:
        with mrae.open(str(path), context=b"label", **party) as file:
            assert file.read(70_000) == DATA[:70_000]
            assert file.seek(-5, os.SEEK_END) == len(DATA) - 5 and file.read() == DATA[-5:]
            assert file.seek(400_000) == 400_000 and file.read() == b""
            assert file.seek(3) == 3 and file.read() == DATA[3:]
    with pytest.raises(mrae.KeyUnavailable):
        mrae.open(path, keyring=mrae.Keyring.generate(), context="label")
    with pytest.raises(mrae.InvalidTag, match="context is wrong") as caught:
        mrae.open(path, keyring=keyring)
    assert not isinstance(caught.value, mrae.KeyUnavailable)
    with pytest.raises(FileExistsError):
        mrae.open(path, "xb", keyring=keyring)
    assert mrae.open(io.BytesIO(encrypted(keyring, b"")), keyring=keyring).read() == b""


def test_the_known_answers_open(repository):
    vectors = repository / "tests/vectors"
    for case in json.loads((vectors / "key-slots.json").read_text()):
        keyrings = [mrae.Keyring.from_cleartext_json((vectors / "tink" / name).read_text()) for name in case["keysets"]]
        source, context = io.BytesIO(bytes.fromhex(case["file"])), bytes.fromhex(case["context"])
        with mrae.open(
            source, keyring=keyrings, passphrase=next(iter(case["passphrases"]), None), context=context
        ) as file:
            assert file.read() == bytes(i % 251 for i in range(case["msg_len"]))


def test_damage_and_cuts_are_never_an_end(keyring):
    whole = encrypted(keyring)
    for wrong in [b"", whole[:100], whole[: 148 + 65_552], whole[:-1], whole + b"\0"]:
        with pytest.raises(mrae.InvalidTag), mrae.open(io.BytesIO(wrong), keyring=keyring) as file:
            file.read()


def test_a_source_may_trickle_and_its_exceptions_pass_through(keyring):
    class Trickle:
        def __init__(self, data):
            self.rest = io.BytesIO(data)

        def read(self, most):
            return self.rest.read(min(most, 999))

    source = Trickle(encrypted(keyring))
    file = mrae.open(source, keyring=keyring)
    assert not file.seekable() and file.read(100_000) == DATA[:100_000]
    source.rest.close()
    with pytest.raises(ValueError, match="closed file"):
        file.read()


def test_threads_share_a_writer(tmp_path, keyring):
    with mrae.open(tmp_path / "file", "wb", keyring=keyring) as file, ThreadPoolExecutor(3) as pool:
        assert list(pool.map(file.write, [DATA] * 60)) == [len(DATA)] * 60
    with mrae.open(tmp_path / "file", keyring=keyring) as file:
        assert file.read() == DATA * 60


def test_a_sink_that_miscounts_is_an_error(keyring):
    class Boastful:
        def write(self, data):
            return len(data) + 1

    with pytest.raises(OSError, match="more bytes"):
        mrae.open(Boastful(), "wb", keyring=keyring)


@pytest.mark.parametrize("passphrase", ["", "words\n", " words", "a\tb", "words\u200b"])
def test_a_passphrase_that_cannot_be_typed_again_starts_no_file(passphrase, tmp_path):
    with pytest.raises(ValueError, match="passphrase"):
        mrae.open(tmp_path / "file", "wb", passphrase=passphrase)
    assert os.listdir(tmp_path) == []


def test_a_reader_does_what_a_plain_file_does(keyring):
    rng = random.Random(5)
    data = b"\n".join(rng.randbytes(rng.choice([0, 9, 500, 90_000])).replace(b"\n", b"") for _ in range(30))
    ours, plain = mrae.open(io.BytesIO(encrypted(keyring, data)), keyring=keyring), io.BytesIO(data)
    for _ in range(3000):
        size = rng.choice([None, -1, 0, 1, 100, 65_535, 65_536, 65_537, 200_000, 1 << 40])
        call, args = rng.choice(
            [
                ("read", [size]),
                ("readline", [size]),
                ("readlines", [rng.choice([1, 1000])]),
                ("seek", [rng.choice([0, 65_536, len(data), rng.randrange(len(data) + 9)])]),
                ("seek", [-rng.randrange(100_000), os.SEEK_END]),
                ("seek", [rng.randrange(1000), os.SEEK_CUR]),
            ]
        )
        assert getattr(ours, call)(*args) == getattr(plain, call)(*args) and ours.tell() == plain.tell()
    ours.seek(65_000)
    assert ours.peek() == data[65_000:65_536] == ours.read1() and isinstance(ours, io.BufferedIOBase)
    with pytest.raises(ValueError, match="negative"):
        ours.seek(-1)
    ours.seek(0)
    assert hashlib.file_digest(ours, "sha256").digest() == hashlib.sha256(data).digest()
    ours.close()
    with pytest.raises(ValueError, match="closed"):
        ours.read()


def test_libraries_write_and_read_through_it(tmp_path, keyring):
    with mrae.open(tmp_path / "zip", "wb", keyring=keyring) as file, zipfile.ZipFile(file, "w") as archive:
        archive.writestr("data", DATA)
    with mrae.open(tmp_path / "zip", keyring=keyring) as file:
        assert zipfile.ZipFile(file).read("data") == DATA


def test_text_is_utf_8_unless_it_says_otherwise(tmp_path, keyring):
    path, rows = tmp_path / "file", [["é", "a\r\nb"], ["€", ""]]
    with mrae.open(path, "xt", keyring=keyring, newline="") as file:
        csv.writer(file).writerows(rows)
    with mrae.open(path, "rt", keyring=keyring, newline="") as file:
        assert list(csv.reader(file)) == rows
    assert mrae.open(path, keyring=keyring).read(2) == "é".encode()
    with mrae.open(path, "wt", keyring=keyring, encoding="latin-1") as file:
        file.write("é")
    assert mrae.open(path, keyring=keyring).read() == b"\xe9"
    for mode, options, error in [
        ("wb", {"encoding": "utf-8"}, ValueError),
        ("wt", {"encoding": "?"}, LookupError),
        ("w", {}, ValueError),
    ]:
        with pytest.raises(error):
            mrae.open(path, mode, keyring=keyring, **options)


class Watched(io.BytesIO):
    """Records each read as its start and its end, and first calls `before`."""

    def __init__(self, data):
        super().__init__(data)
        self.reads, self.before = [], lambda: None

    def read(self, size=-1):
        self.before()
        start, data = self.tell(), super().read(size)
        self.reads += [(start, start + len(data))] if data else []
        return data


def test_a_long_read_is_one_read_of_just_its_chunks(keyring):
    data, head, stride = DATA * 10, 148, 65_552
    source = Watched(b"front" + encrypted(keyring, data))
    source.seek(5)
    file = mrae.open(source, keyring=keyring)
    for start, end in [(70_000, 2_000_000), (0, 65_536), (65_536 * 9 - 1, 65_536 * 9 + 1), (131_072, 1_048_576)]:
        source.reads.clear()
        assert file.seek(start) == start and file.read(end - start) == data[start:end]
        assert source.reads == [(5 + head + start // 65_536 * stride, 5 + head + -(-end // 65_536) * stride)]
    for call in [lambda: file.seek(0, os.SEEK_END), lambda: file.seek(0) + len(file.read())]:
        source.reads.clear()
        assert call() == len(data) and len(source.reads) == 1


@pytest.mark.parametrize("read", [lambda file: file.read(), list])
@pytest.mark.parametrize("options", [{}, {"mode": "rt", "encoding": "latin-1"}])
def test_a_source_that_lets_stop_iteration_out_is_no_end(read, options, keyring):
    class FromIterator:
        def __init__(self, pieces):
            self.pieces, self.rest = iter(pieces), io.BytesIO()

        def read(self, most):
            while not (data := self.rest.read(most)):
                self.rest = io.BytesIO(next(self.pieces))
            return data

    file = mrae.open(FromIterator([encrypted(keyring)[:200_000]]), keyring=keyring, **options)
    with pytest.raises(RuntimeError, match="StopIteration"):
        read(file)
    with pytest.raises(OSError, match="already failed"):
        file.read()


def test_another_thread_can_ask_for_the_position(keyring):
    source, seen = Watched(encrypted(keyring)), []
    file = mrae.open(source, keyring=keyring)
    file.read(10)

    def ask():
        thread = threading.Thread(target=lambda: seen.append(file.tell()))
        thread.start()
        thread.join()

    source.before = ask
    assert file.read() == DATA[10:] and seen and seen == sorted(seen) and seen[0] >= 10


def test_a_call_from_within_a_call_raises_and_does_not_hang(keyring):
    source = Watched(encrypted(keyring))
    file = mrae.open(source, keyring=keyring)
    source.before = file.read
    with pytest.raises(RuntimeError, match="reentrant"):
        file.read()


def test_a_file_object_that_holds_its_reader_or_writer_is_collected(keyring):
    source, sink = Watched(encrypted(keyring)), Watched(b"")
    source.ours, sink.ours = mrae.open(source, keyring=keyring), mrae.open(sink, "wb", keyring=keyring)
    sink.ours.finish()
    alive = [weakref.ref(source), weakref.ref(sink)]
    del source, sink
    gc.collect()
    assert [reference() for reference in alive] == [None, None]
