"""Encrypted files as file objects."""

from __future__ import annotations

import io
import os
import sys
import threading
import warnings
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from types import TracebackType
from typing import IO, TYPE_CHECKING, Literal

from mrae._mrae import Keyring, StreamReader, StreamWriter
from mrae._staging import staged

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer, WriteableBuffer

_CHUNK_LEN = 1 << 16


def open(
    file: str | bytes | os.PathLike[str] | IO[bytes] | io.IOBase,
    mode: Literal["rb", "wb", "xb"] = "rb",
    *,
    keyring: Keyring | Iterable[Keyring] = (),
    passphrase: str | None = None,
    context: str | ReadableBuffer = b"",
) -> io.BufferedIOBase:
    """Opens an encrypted file, in the format of the `mrae` program, on a path or a binary file object.

    When writing, each keyring and the passphrase will open the file. When reading, any one of them is enough.
    The `context` is not stored, and must be the same both times. A file object that you give is left open.

    A reader gives only authentic bytes, and seeks if `file` does. A writer's file is complete only once it is closed,
    and never if that happens because of an exception.
    """
    if mode not in ("rb", "wb", "xb"):
        raise ValueError(f'mode must be "rb", "wb" or "xb", not {mode!r}; for text, use io.TextIOWrapper')
    keyrings = list(keyring) if isinstance(keyring, Iterable) else [keyring]
    if not keyrings and passphrase is None:
        raise ValueError("give a keyring or a passphrase")
    if isinstance(context, str):
        context = context.encode()

    with ExitStack() as owned:
        if isinstance(file, str | bytes | os.PathLike):
            path = Path(os.fsdecode(file))
            file = owned.enter_context(path.open("rb") if mode == "rb" else staged(path, replace=mode == "wb"))
        if mode == "rb":
            reader = StreamReader(file, keyrings, passphrase, context)
            is_seekable = hasattr(file, "seekable") and file.seekable()
            return io.BufferedReader(_RawReader(reader, is_seekable, owned.pop_all()), _CHUNK_LEN)
        return _Writer(StreamWriter(file, keyrings, passphrase, context), owned.pop_all())


class _RawReader(io.RawIOBase):
    mode = "rb"

    def __init__(self, stream: StreamReader, is_seekable: bool, owned: ExitStack) -> None:
        self._stream, self._is_seekable, self._owned = stream, is_seekable, owned

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return self._is_seekable

    def readinto(self, buffer: WriteableBuffer) -> int:
        view = memoryview(buffer).cast("B")
        data = self._stream.read(len(view))
        view[: len(data)] = data
        return len(data)

    def readall(self) -> bytes:
        return b"".join(iter(lambda: self._stream.read(sys.maxsize), b""))

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        return self._stream.seek(offset, whence)

    def tell(self) -> int:
        return self._stream.tell()

    def close(self) -> None:
        super().close()
        self._owned.close()


class _Writer(io.BufferedIOBase):
    mode = "wb"

    def __init__(self, stream: StreamWriter, owned: ExitStack) -> None:
        self._stream, self._owned, self._position = stream, owned, 0
        self._traceback_at_start = sys.exc_info()[2]
        self._lock = threading.RLock()

    def writable(self) -> bool:
        return True

    def write(self, data: ReadableBuffer) -> int:
        with self._lock:
            if self.closed:
                raise ValueError("write to closed file")
            length = self._stream.write(data)
            self._position += length
            return length

    def tell(self) -> int:
        return self._position

    def flush(self) -> None:
        """Sends every whole chunk. An incomplete one stays behind until the file is closed."""
        with self._lock:
            super().flush()
            self._stream.flush()

    def close(self) -> None:
        """Completes the file, unless an exception has come up since it was opened and is still being handled.

        That is all we see when the `with` block of a wrapper, such as `io.TextIOWrapper`, ends in an exception. It is
        raised again, so that no caller takes the file for complete.
        """
        _, error, traceback = sys.exc_info()
        # The traceback, unlike the exception, also differs when the same exception is raised once more.
        if not self.closed and error is not None and traceback is not self._traceback_at_start:
            self._abandon(error)
            raise error
        self._complete()

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        if error is None:
            self._complete()
        else:
            self._abandon(error)

    def __del__(self) -> None:
        # The base class would close it, and so pass off the output of an interrupted job as whole.
        if not self.closed:
            warning = RuntimeWarning("an encrypted file was never closed, and so was not completed")
            self._abandon(warning)
            warnings.warn(warning, stacklevel=2)

    def _dealloc_warn(self, wrapper: object) -> None:
        """The wrappers of `io` call this when they are collected without being closed, and then close us."""
        self.__del__()

    def _complete(self) -> None:
        with self._lock, self._owned:
            try:
                if not self.closed:
                    self._stream.finish()
            finally:
                super().close()

    def _abandon(self, error: BaseException) -> None:
        with self._lock:
            self._stream.abandon()
            super().close()
            self._owned.__exit__(type(error), error, error.__traceback__)
