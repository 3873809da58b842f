"""Columns of pandas."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import pandas as pd
import pyarrow as pa

from mrae._mrae import Column


def as_arrow(column: object, is_associated_data: bool) -> object:
    return pd.Series(column) if isinstance(column, pd.Index | pd.api.extensions.ExtensionArray) else column


def like(given: object, result: Column, is_text: bool) -> object:
    # pandas gives text a type by itself. Bytes would be objects, which Dask takes for text.
    return result if is_text else PandasColumn(pa.array(result))


class PandasColumn(pd.arrays.ArrowExtensionArray):  # type: ignore[misc]
    """An array and not a Series, so that it is assigned by position, as a `Column` is."""

    def as_table(self, name: str) -> Any:
        """A table of this one column, for a reader such as DuckDB that takes only tables."""
        return pa.table({name: self.__arrow_array__()})

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.__arrow_array__().__arrow_c_stream__(requested_schema)

    def __iter__(self) -> Iterator[bytes | None]:
        yield from self.__arrow_array__().to_pylist()

    def copy(self) -> Any:
        # A frame keeps a copy, which is then of pandas' own class, and pickles without this package.
        return pd.arrays.ArrowExtensionArray(self.__arrow_array__())
