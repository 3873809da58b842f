"""A file object that decrypts."""

from __future__ import annotations

import io
from contextlib import ExitStack
from typing import IO, TYPE_CHECKING

from mrae._binary_file import BinaryFile
from mrae._mrae import Parties, StreamReader

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer


class Reader(StreamReader, BinaryFile):
    """Gives only authentic bytes. A long read makes one read of the source, for just the chunks that it needs."""

    mode = "rb"
    _is_seekable: bool
    _owned: ExitStack

    @classmethod
    def open(cls, file: str | IO[bytes] | io.IOBase, parties: Parties) -> Reader:
        with ExitStack() as owned:
            source = owned.enter_context(io.FileIO(file)) if isinstance(file, str) else file
            is_seekable = hasattr(source, "seekable") and source.seekable()
            reader = cls(source, source.tell() if is_seekable else 0, parties)
            reader._is_seekable, reader._owned = is_seekable, owned.pop_all()
            return reader

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return self._is_seekable

    def seek(self, offset: int, whence: int = io.SEEK_SET, /) -> int:
        """From the end, it verifies the last chunk. Otherwise nothing is fetched until the next read."""
        if not self._is_seekable:
            raise io.UnsupportedOperation("the source cannot seek")
        return self._seek(offset, whence)

    def readinto(self, buffer: WriteableBuffer, /) -> int:
        view = _writable_view(buffer)
        return _copy(self.read(len(view)), view)

    def readinto1(self, buffer: WriteableBuffer, /) -> int:
        view = _writable_view(buffer)
        return _copy(self.read1(len(view)), view)

    def readlines(self, hint: int | None = -1, /) -> list[bytes]:
        lines, length = [], 0
        for line in self:
            lines.append(line)
            length += len(line)
            if hint is not None and 0 < hint <= length:
                break
        return lines

    def flush(self) -> None:
        pass

    def close(self) -> None:
        self._close()
        self._owned.close()

    def __enter__(self) -> Reader:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __del__(self) -> None:
        if hasattr(self, "_owned"):
            self._owned.close()


def _writable_view(buffer: WriteableBuffer) -> memoryview:
    view = memoryview(buffer).cast("B")
    if view.readonly:
        raise TypeError("the buffer is not writable")
    return view


def _copy(data: bytes, view: memoryview) -> int:
    view[: len(data)] = data
    return len(data)
