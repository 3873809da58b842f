"""What readers and writers both answer, to be file objects."""

from __future__ import annotations

import io
from typing import TYPE_CHECKING, NoReturn


class BinaryFile:
    """Refuses every operation, until a subclass offers it.

    A compiled class cannot inherit from those of `io`, and wrapping one would double the time of a short read.
    """

    if TYPE_CHECKING:
        # Type checkers want this of a wrapped file. There is none, since libraries would open that name themselves.
        name: NoReturn

    def readable(self) -> bool:
        return False

    def writable(self) -> bool:
        return False

    def seekable(self) -> bool:
        return False

    def isatty(self) -> bool:
        return False

    def fileno(self) -> NoReturn:
        # Whoever used the descriptor would go round the encryption.
        raise io.UnsupportedOperation("fileno")

    def read(self, size: int | None = None, /) -> bytes:
        raise io.UnsupportedOperation("read")

    def write(self, data: bytes, /) -> int:
        raise io.UnsupportedOperation("write")

    def seek(self, offset: int, whence: int = 0, /) -> int:
        raise io.UnsupportedOperation("seek")

    def truncate(self, size: int | None = None, /) -> NoReturn:
        raise io.UnsupportedOperation("truncate")


io.BufferedIOBase.register(BinaryFile)
