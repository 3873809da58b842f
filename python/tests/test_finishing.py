"""When a written file is complete, and what is left when it is not."""

import asyncio
import contextlib
import gzip
import io
import json
import os
import signal
import subprocess
import sys

import anyio
import pytest

import mrae

DATA = bytes(range(256)) * 1200
pytestmark = pytest.mark.filterwarnings("error", "ignore:the encrypted file was not written, since it was closed")


class Boom(Exception):
    pass


@pytest.fixture
def path(tmp_path):
    """A file that is about to be replaced. No test may leave another beside it."""
    (tmp_path / "file").write_bytes(b"before")
    yield tmp_path / "file"
    assert os.listdir(tmp_path) == ["file"]


def plaintext(path, keyring):
    with mrae.open(path, keyring=keyring) as file:
        return file.read()


def test_a_wrapper_that_is_collected_or_closed_in_the_block_only_ends_the_writing(path, keyring):
    with mrae.open(path, "wb", keyring=keyring) as file:
        json.dump([1, 2], io.TextIOWrapper(file))
        assert file.closed and path.read_bytes() == b"before"
    assert plaintext(path, keyring) == b"[1, 2]"
    with mrae.open(path, "wb", keyring=keyring) as file, gzip.open(file, "wt") as text:
        text.write("text")
    assert gzip.decompress(plaintext(path, keyring)) == b"text"


@pytest.mark.parametrize("wrap", [contextlib.nullcontext, lambda file: file, io.TextIOWrapper, io.BufferedWriter])
def test_a_block_that_fails_completes_nothing(wrap, path, keyring):
    sink = io.BytesIO()
    for target, mode in [(sink, "wb"), (path, "wb"), (path.with_name("new"), "xb")]:
        with pytest.raises(Boom), mrae.open(target, mode, keyring=keyring) as file:
            with wrap(file):
                file.write(DATA)
            raise Boom
    assert path.read_bytes() == b"before"
    with pytest.raises(mrae.InvalidTag):
        plaintext(io.BytesIO(sink.getvalue()), keyring)


@pytest.mark.parametrize(("mode", "data"), [("wb", b"text"), ("wt", "text")])
def test_outside_a_block_only_finish_completes(mode, data, path, keyring):
    def started():
        file = mrae.open(path, mode, keyring=keyring)
        file.write(data)
        return file

    with pytest.raises(ValueError, match=r"file\.finish\(\)"):
        started().close()
    with pytest.warns(RuntimeWarning, match="not written"):
        started()
    file = started()
    file.abandon()
    file.close()
    with pytest.raises(ValueError, match="abandoned"):
        file.finish()
    with started() as file:
        file.abandon()
    assert path.read_bytes() == b"before"

    file = started()
    try:
        raise StopIteration
    except StopIteration:
        file.finish()
    for call in [file.finish, file.abandon, file.close]:
        call()
    assert plaintext(path, keyring) == b"text"
    with pytest.raises(ValueError, match="closed"):
        file.write(data)


def test_closing_on_another_thread_completes_nothing(path, keyring):
    async def with_anyio():
        async with anyio.wrap_file(mrae.open(path, "wb", keyring=keyring)) as file:
            await file.write(DATA)
            raise Boom

    async def with_a_thread():
        file = mrae.open(path, "wb", keyring=keyring)
        try:
            file.write(DATA)
            raise Boom
        finally:
            await asyncio.to_thread(file.close)

    for job in [with_anyio, with_a_thread]:
        with pytest.raises(ValueError, match="not written"):
            asyncio.run(job())
    assert path.read_bytes() == b"before"


def test_a_wrapper_around_the_call_fails_at_its_first_run(path, keyring):
    with pytest.raises(ValueError, match="inside that block"), io.TextIOWrapper(mrae.open(path, "wb", keyring=keyring)):
        pass
    assert path.read_bytes() == b"before"


@pytest.mark.parametrize("mode", ["wb", "wt"])
def test_a_failure_that_the_block_swallows_is_raised_at_its_end(mode, keyring):
    class Failing(io.BytesIO):
        def write(self, data):
            if self.tell() > 1000:
                raise Boom
            return super().write(data)

    with pytest.raises(OSError, match="already failed"), mrae.open(Failing(), mode, keyring=keyring) as file:  # noqa: SIM117
        with contextlib.suppress(Boom):
            file.write(DATA if mode == "wb" else "a" * len(DATA))


@pytest.mark.parametrize(
    "code",
    [
        "file = mrae.open('file', 'wb', keyring=keyring)",
        "file = mrae.open('file', 'wt', keyring=keyring).__enter__()",
        "io.BufferedWriter(mrae.open('file', 'wb', keyring=keyring))",
        "with mrae.open('file', 'wt', keyring=keyring): sys.exit(0)",
        """
        def lines():
            with mrae.open('file', 'wb', keyring=keyring):
                yield
        next(lines())
        """,
        """
        class Wrapper(io.RawIOBase):
            file = mrae.open('file', 'wb', keyring=keyring)
            close = file.close
        Wrapper()
        """,
    ],
)
def test_no_ending_is_silent(code, path, run_program):
    assert "was not written" in run_program(code).stderr and path.read_bytes() == b"before"


@pytest.mark.parametrize("target", ["'file'", "sink := open('file', 'wb')"])
def test_a_forked_child_that_exits_leaves_the_file_to_its_parent(target, path, keyring, run_program):
    result = run_program(f"""
        with mrae.open(({target}), "wb", keyring=keyring) as file, io.TextIOWrapper(file) as text:
            for _ in range(40):
                text.write("a" * 8000)
                if os.fork() == 0:
                    sys.exit(0)
                assert os.wait()[1] == 0
    """)
    assert (result.returncode, result.stderr) == (0, "") and plaintext(path, keyring) == b"a" * 320_000


@pytest.mark.parametrize(("name", "mode"), [("file", "wb"), ("new", "xb")])
def test_a_kill_leaves_nothing(name, mode, path, run_program):
    result = run_program(f"""
        with mrae.open({name!r}, {mode!r}, keyring=keyring) as file:
            file.write(bytes(500_000))
            os.kill(os.getpid(), {signal.SIGTERM})
    """)
    assert result.returncode == -signal.SIGTERM and path.read_bytes() == b"before"


def test_an_interrupt_at_any_moment_comes_out_as_that(path, keyring, run_program):
    result = run_program("""
        import signal, warnings
        warnings.simplefilter("ignore")
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        for step in range(1, 300):
            try:
                signal.setitimer(signal.ITIMER_REAL, step * 1e-5)
                with mrae.open("file", "wb", keyring=keyring) as file:
                    file.write(b"text")
                signal.setitimer(signal.ITIMER_REAL, 0)
            except KeyboardInterrupt:
                pass
        with mrae.open("file", "wb", keyring=keyring) as file:
            file.write(b"text")
    """)
    assert result.returncode == 0 and plaintext(path, keyring) == b"text", result.stderr


def test_a_new_name_is_taken_only_at_the_end_and_only_if_it_is_free(path, keyring):
    path.unlink()
    with pytest.raises(FileExistsError) as caught, mrae.open(path, "xb", keyring=keyring):
        assert not path.exists()
        path.write_bytes(b"theirs")
    assert caught.value.filename == str(path) and path.read_bytes() == b"theirs"
    for name, error in [("missing/file", FileNotFoundError), (".", IsADirectoryError)]:
        with pytest.raises(error):
            mrae.open(path.parent / name, "wb", keyring=keyring)


@pytest.mark.parametrize("is_deleted", [False, True])
def test_standard_output_is_written_where_it_stands(is_deleted, path, keyring, run_program):
    code = "with mrae.open('/dev/stdout', 'wb', keyring=keyring) as file: file.write(b'text')"
    with path.open("a+b") as log:
        if is_deleted:
            path.unlink()
        assert run_program(code, stdout=log).returncode == 0
        path.touch()
        log.seek(0)
        assert log.read(6) == b"before" and plaintext(log, keyring) == b"text"


@pytest.mark.parametrize(
    "program",
    [
        "import pyarrow as pa, pyarrow.parquet as pq\nwith pq.ParquetWriter(start(), pa.schema([])) as w: pass",
        "import threading, time\nw = start()\nthreading.Thread(target=lambda: time.sleep(99), daemon=True).start()",
        "import multiprocessing as m\nkept = []\n"
        "m.get_context('fork').Process(target=lambda: kept.append(start())).start()",
    ],
)
def test_a_writer_that_is_open_at_exit_warns_once(program, path):
    start = "import mrae, sys\ndef start(): return mrae.open(sys.argv[1], 'wb', keyring=mrae.Keyring.generate())\n"
    run = subprocess.run([sys.executable, "-c", start + program, path], capture_output=True, text=True, check=True)
    assert run.stderr.count("was not written") == 1 and str(path) in run.stderr
    assert path.read_bytes() == b"before"


@pytest.mark.parametrize("rest", ["json.dump([1], io.TextIOWrapper(f.buffer))", "f.detach().write(b'[1]')"])
def test_text_is_not_lost_to_another_user_of_its_buffer(rest, path, keyring):
    with mrae.open(path, "wt", keyring=keyring) as f:
        f.write("head")
        exec(rest, {"f": f, "io": io, "json": json})
    assert plaintext(path, keyring) == b"head[1]"


@pytest.mark.parametrize("encoding", ["utf-16", "UTF32", "utf-8-sig", "utf-16-be"])
def test_text_has_the_bytes_of_its_encoding(encoding, path, keyring):
    with mrae.open(path, "wt", keyring=keyring, encoding=encoding) as file:
        file.writelines("ab")
    assert plaintext(path, keyring) == "ab".encode(encoding)
