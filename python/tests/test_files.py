import io
import json
import os
import random
from concurrent.futures import ThreadPoolExecutor

import pytest

import mrae

DATA = random.Random(3).randbytes(300_000)


class Boom(Exception):
    pass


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
        mrae.open(path, keyring=keyring)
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


@pytest.mark.parametrize("wrap", [lambda file: file, io.TextIOWrapper, io.BufferedWriter])
def test_a_block_that_fails_completes_nothing(wrap, tmp_path, keyring):
    sink, old = io.BytesIO(), tmp_path / "old"
    old.write_bytes(b"before")
    for target, mode in [(sink, "wb"), (old, "wb"), (tmp_path / "new", "xb")]:
        inner = mrae.open(target, mode, keyring=keyring)
        with pytest.raises(Boom), wrap(inner):
            inner.write(DATA)
            raise Boom
    assert os.listdir(tmp_path) == ["old"] and old.read_bytes() == b"before"
    with pytest.raises(mrae.InvalidTag):
        mrae.open(io.BytesIO(sink.getvalue()), keyring=keyring).read()


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize("wrap", [lambda file: file, io.TextIOWrapper, io.BufferedWriter])
def test_a_file_that_is_never_closed_is_not_completed(wrap, tmp_path, keyring):
    with pytest.warns(RuntimeWarning, match="never closed"):
        wrap(mrae.open(tmp_path / "file", "wb", keyring=keyring)).flush()
    with pytest.raises(ValueError, match="empty"):
        mrae.open(tmp_path / "file", "wb", passphrase="")
    assert os.listdir(tmp_path) == []


def test_a_file_can_be_written_while_an_earlier_exception_is_handled(tmp_path, keyring):
    try:
        raise Boom
    except Boom:
        with io.TextIOWrapper(mrae.open(tmp_path / "log", "wb", keyring=keyring)) as log:
            log.write("one\ntwo\n")
    with mrae.open(tmp_path / "log", keyring=keyring) as file:
        assert list(file) == [b"one\n", b"two\n"]


def test_an_earlier_exception_that_is_raised_once_more_completes_nothing(tmp_path, keyring):
    try:
        raise Boom
    except Boom as earlier:
        with pytest.raises(Boom), io.TextIOWrapper(mrae.open(tmp_path / "log", "wb", keyring=keyring)) as log:
            log.write("one\n")
            raise earlier
    assert os.listdir(tmp_path) == []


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
