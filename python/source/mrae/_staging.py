"""A new file that appears whole or not at all."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO


@contextmanager
def staged(path: Path, *, replace: bool) -> Iterator[IO[bytes]]:
    """Yields a file that takes the place of `path`, durably, unless the block ends in an exception."""
    if replace and path.exists() and not path.is_file():
        # A FIFO or a device cannot take anything back.
        with path.open("wb") as file:
            yield file
        return

    if replace:
        # Replace what a link points to, not the link.
        path = path.resolve()
        descriptor, name = tempfile.mkstemp(prefix=".mrae-", dir=path.parent)
        unfinished = Path(name)
    else:
        path = unfinished = path.absolute()
        descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0), 0o600)
    owner = os.getpid()
    try:
        with os.fdopen(descriptor, "wb", buffering=0) as file:
            yield file
            os.fsync(file)
        unfinished.replace(path)
    except BaseException:
        # A forked child that exits must leave the file to its parent.
        if os.getpid() == owner:
            unfinished.unlink()
        raise
    if os.name == "posix":
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
