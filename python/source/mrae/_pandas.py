"""Columns of pandas."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import pandas as pd
import pyarrow as pa

from mrae._mrae import Column


def as_arrow(column: object, is_associated_data: bool) -> object:
    return pd.Series(column) if isinstance(column, pd.Index | pd.api.extensions.ExtensionArray) else column


def like(given: object, result: Column) -> object:
    return PandasColumn(pa.array(result))


class PandasColumn(pd.arrays.ArrowExtensionArray):  # type: ignore[misc]
    """An array and not a Series, so that it is assigned by position, as a `Column` is."""

    def as_table(self, name: str) -> Any:
        """A table of this one column, for a reader such as DuckDB that takes only tables."""
        return pa.table({name: self.__arrow_array__()})

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.__arrow_array__().__arrow_c_stream__(requested_schema)

    def __iter__(self) -> Iterator[bytes | str | None]:
        yield from self.__arrow_array__().to_pylist()

    def copy(self) -> Any:
        # A frame keeps a copy, which is then of pandas' own class, and pickles without this package.
        return pd.arrays.ArrowExtensionArray(self.__arrow_array__())
