"""File objects that encrypt, and the rule for when their file is complete."""

from __future__ import annotations

import io
import warnings
from collections.abc import Iterable
from types import TracebackType
from typing import TYPE_CHECKING

from mrae._binary_file import BinaryFile
from mrae._mrae import StreamWriter

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

_UNFINISHED = (
    "the encrypted file was not written, since it was {how} without being finished; write "
    "`with mrae.open(...) as file:` and put any wrapper inside that block, or call file.finish()"
)


def _warn_unfinished(how: str) -> None:
    warnings.warn(_UNFINISHED.format(how=how), RuntimeWarning, stacklevel=3)


class Writer(StreamWriter, BinaryFile):
    """Its file is completed only by its own `with` block ending without an exception, or by `finish()`.

    `close()` cannot do that: wrappers and `finally` clauses also call it when a job has failed.
    """

    mode = "wb"
    # How many `with` blocks of its own are running.
    _blocks = 0
    # Whether the user said so. Only then may a block end quietly without a file.
    _is_given_up = False

    def writable(self) -> bool:
        return True

    def writelines(self, lines: Iterable[ReadableBuffer], /) -> None:
        for line in lines:
            self.write(line)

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
                _warn_unfinished("closed")
            finally:
                raise ValueError(_UNFINISHED.format(how="closed"))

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
                _warn_unfinished(f"left by {kind.__name__}")
        elif self._blocks:
            self._end_writing()
        elif not self._is_given_up:
            self.finish()

    def __del__(self) -> None:
        if self._abandon():
            _warn_unfinished("dropped")


class TextWriter(io.TextIOWrapper):
    """A `Writer` for text, with the same rule."""

    buffer: Writer

    def finish(self) -> None:
        """Completes the file, and for a path puts it in place. Calling it again does nothing."""
        self._flush_or_abandon()
        self.buffer.finish()

    def abandon(self) -> None:
        """Gives the file up, unless it is finished."""
        self.buffer.abandon()

    def close(self) -> None:
        """As `Writer.close`."""
        self._flush_or_abandon()
        self.buffer.close()

    def __enter__(self) -> TextWriter:
        self.buffer.__enter__()
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        if kind is None:
            self._flush_or_abandon()
        self.buffer.__exit__(kind, error, traceback)

    def _flush_or_abandon(self) -> None:
        try:
            if not self.closed:
                self.flush()
        except BaseException:
            self.buffer._abandon()
            raise
