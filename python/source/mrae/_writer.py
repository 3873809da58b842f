"""File objects that encrypt, and the rule for when their file is complete."""

from __future__ import annotations

import atexit
import codecs
import io
import os
import sys
import warnings
from collections.abc import Iterable
from types import TracebackType
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from mrae._binary_file import BinaryFile
from mrae._mrae import StreamWriter

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

_UNFINISHED = (
    "the encrypted file was not written, since it was {how} without being finished; write "
    "`with mrae.open(...) as file:` and put any wrapper inside that block, or call file.finish() ({name})"
)


# Each unfinished writer, with the process that opened it.
_unfinished: WeakKeyDictionary[Writer, int] = WeakKeyDictionary()


@atexit.register
def _warn_at_exit() -> None:
    # An interpreter that exits need not collect what is still referred to. We abandon nothing here, since
    # another thread may be writing, or a later hook may still finish the file.
    for writer, owner in list(_unfinished.items()):
        if owner == os.getpid():
            writer._warn_unfinished("left open at exit")


def _watch_worker_exit() -> None:
    # A forked worker of `multiprocessing` skips `atexit`, and runs only hooks of this kind.
    hooks = sys.modules.get("multiprocessing.util")
    if hooks and os.getpid() not in _watched_workers and hooks.process.parent_process():
        _watched_workers.add(os.getpid())
        hooks.Finalize(None, _warn_at_exit, exitpriority=-1)


_watched_workers: set[int] = set()


class Writer(StreamWriter, BinaryFile):
    """Its file is completed only by its own `with` block ending without an exception, or by `finish()`.

    `close()` cannot do that: wrappers and `finally` clauses also call it when a job has failed.
    """

    mode = "wb"
    # How many `with` blocks of its own are running.
    _blocks = 0
    # Whether the user said so. Only then may a block end quietly without a file.
    _is_given_up = False
    _has_warned = False

    def __init__(self, file: object, *_: object) -> None:
        self._name = repr(file) if isinstance(file, str) else f"{type(file).__name__} at {id(file):#x}"
        _unfinished[self] = os.getpid()
        _watch_worker_exit()

    def writable(self) -> bool:
        return True

    def writelines(self, lines: Iterable[ReadableBuffer], /) -> None:
        for line in lines:
            self.write(line)

    def finish(self) -> None:
        """Completes the file, and for a path puts it in place. Calling it again does nothing."""
        _unfinished.pop(self, None)
        super().finish()

    def abandon(self) -> None:
        """Gives the file up, unless it is finished. A path keeps what it had; what an object got does not open."""
        self._is_given_up = True
        self._abandon()

    def close(self) -> None:
        """In the file's own `with` block, ends the writing. Elsewhere, abandons an unfinished file, and raises."""
        if self._blocks:
            self._end_writing()
        elif self._abandon():
            try:
                # Python drops the exception if our caller is a wrapper that is being collected.
                self._warn_unfinished("closed")
            finally:
                raise ValueError(_UNFINISHED.format(how="closed", name=self._name))

    def __enter__(self) -> Writer:
        if self.closed:
            raise ValueError("I/O operation on closed file")
        self._blocks += 1
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        self._blocks -= 1
        if kind is not None:
            # These two end a program or a generator without a word.
            if self._abandon() and issubclass(kind, SystemExit | GeneratorExit):
                self._warn_unfinished(f"left by {kind.__name__}")
        elif self._blocks:
            self._end_writing()
        elif not self._is_given_up:
            self.finish()

    def __del__(self) -> None:
        if self._abandon():
            self._warn_unfinished("dropped")

    def _warn_unfinished(self, how: str) -> None:
        if not self._has_warned:
            self._has_warned = True
            warnings.warn(_UNFINISHED.format(how=how, name=self._name), RuntimeWarning, stacklevel=3)

    def _abandon(self) -> bool:
        _unfinished.pop(self, None)
        return super()._abandon()


class TextWriter(io.TextIOWrapper):
    """A `Writer` for text, with the same rule."""

    def __init__(self, writer: Writer, encoding: str, errors: str | None, newline: str | None) -> None:
        # `TextIOWrapper` leaves the byte-order mark out of a file that cannot seek.
        if (name := codecs.lookup(encoding).name) in ("utf-16", "utf-32"):
            writer.write("".encode(name))
            encoding = f"{name}-{sys.byteorder[0]}e"
        # It holds back no text, which would be lost if the writer were finished by another way.
        super().__init__(writer, encoding, errors, newline, write_through=True)
        self._writer = writer

    def finish(self) -> None:
        """Completes the file, and for a path puts it in place. Calling it again does nothing."""
        self._writer.finish()

    def abandon(self) -> None:
        """Gives the file up, unless it is finished."""
        self._writer.abandon()

    def close(self) -> None:
        """As `Writer.close`."""
        self._writer.close()

    def reconfigure(self, **options: Any) -> None:
        options["write_through"] = True
        super().reconfigure(**options)

    def __enter__(self) -> TextWriter:
        self._writer.__enter__()
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        self._writer.__exit__(kind, error, traceback)
