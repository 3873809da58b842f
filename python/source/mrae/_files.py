"""Opening encrypted files."""

from __future__ import annotations

import io
import os
from typing import IO, TYPE_CHECKING, Literal, TypeAlias, overload

from mrae._mrae import Parties
from mrae._reader import Reader
from mrae._writer import TextWriter, Writer

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

    from mrae._mrae import _Keyrings, _Services

_File: TypeAlias = "str | bytes | os.PathLike[str] | os.PathLike[bytes] | IO[bytes] | io.IOBase"
_Context: TypeAlias = "str | ReadableBuffer"


@overload
def open(
    file: _File,
    mode: Literal["rb"] = "rb",
    *,
    keyring: _Keyrings = (),
    service: _Services = (),
    passphrase: str | None = None,
    context: _Context = b"",
) -> Reader: ...
@overload
def open(
    file: _File,
    mode: Literal["wb", "xb"],
    *,
    keyring: _Keyrings = (),
    service: _Services = (),
    passphrase: str | None = None,
    context: _Context = b"",
) -> Writer: ...
@overload
def open(
    file: _File,
    mode: Literal["rt"],
    *,
    keyring: _Keyrings = (),
    service: _Services = (),
    passphrase: str | None = None,
    context: _Context = b"",
    encoding: str | None = None,
    errors: str | None = None,
    newline: str | None = None,
) -> io.TextIOWrapper: ...
@overload
def open(
    file: _File,
    mode: Literal["wt", "xt"],
    *,
    keyring: _Keyrings = (),
    service: _Services = (),
    passphrase: str | None = None,
    context: _Context = b"",
    encoding: str | None = None,
    errors: str | None = None,
    newline: str | None = None,
) -> TextWriter: ...
def open(
    file: _File,
    mode: str = "rb",
    *,
    keyring: _Keyrings = (),
    service: _Services = (),
    passphrase: str | None = None,
    context: _Context = b"",
    encoding: str | None = None,
    errors: str | None = None,
    newline: str | None = None,
) -> Reader | Writer | io.TextIOWrapper:
    """Opens an encrypted file, in the format of the `mrae` program, on a path or a binary file object.

    When writing, each keyring, each service and the passphrase will open the file. When reading, any one of them is
    enough. A service is any object with the `encrypt` and `decrypt` of Tink's `Aead`.
    The `context` is not stored, and must be the same both times. A file object that you give is left open.
    Text is UTF-8 unless `encoding` says otherwise.

    A reader gives only authentic bytes, and seeks if `file` does. A writer's file is completed by its own `with`
    block ending without an exception, or by `finish()`, and by nothing else.
    """
    if mode not in ("rb", "wb", "xb", "rt", "wt", "xt"):
        raise ValueError(f'mode must be "rb", "wb" or "xb", or for text "rt", "wt" or "xt"; not {mode!r}')
    is_text = mode.endswith("t")
    text_options = ("utf-8" if encoding is None else encoding, errors, newline)
    if is_text:
        # Wrong options then fail before any file is started.
        io.TextIOWrapper(io.BytesIO(), *text_options)
    elif (encoding, errors, newline) != (None, None, None):
        raise ValueError("encoding, errors and newline are for the text modes")
    parties = Parties(keyring, service, passphrase, context)
    path_or_object = os.fsdecode(file) if isinstance(file, str | bytes | os.PathLike) else file

    if mode.startswith("r"):
        reader = Reader.open(path_or_object, parties)
        return io.TextIOWrapper(reader, *text_options) if is_text else reader
    writer = Writer(path_or_object, mode.startswith("w"), parties)
    return TextWriter(writer, *text_options) if is_text else writer
