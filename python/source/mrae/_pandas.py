"""Columns of pandas."""

from __future__ import annotations

import sys
from collections.abc import Callable, Hashable, Iterator
from functools import partial
from typing import Any

import pandas as pd
import pyarrow as pa

from mrae._mrae import Column


def as_arrow(column: object, is_associated_data: bool) -> object:
    return pd.Series(column) if isinstance(column, pd.Index | pd.api.extensions.ExtensionArray) else column


def like(given: object, result: Column) -> object:
    column = PandasColumn(pa.array(result))
    if isinstance(given, pd.Series | pd.DataFrame):
        column._stand_for(partial(pd.Series, index=given.index))
    elif isinstance(given, pd.Index):
        column._stand_for(pd.Index)
    elif isinstance(given, PandasColumn) and hasattr(given, "name"):
        column._stand_for(given._labelled)
    return column


class PandasColumn(pd.arrays.ArrowExtensionArray):  # type: ignore[misc]
    """An array and not a Series, so that it is assigned by position, as a `Column` is."""

    _labelled: Callable[..., Any] = pd.Series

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

    def __reduce__(self) -> tuple[object, ...]:
        # The cells alone. The index of the column that they came from may hold plaintext.
        return PandasColumn, (self.__arrow_array__(),)

    def _stand_for(self, labelled: Callable[..., Any]) -> None:
        """Makes Dask pass this through `labelled`, when a function of `map_partitions` returns it.

        Dask takes an array for a single value, and would give one cell for each partition. It knows a Series by a
        `name` and the methods below, and goes on with what `rename` gives unless the name is already the right one.
        """
        self._labelled, self.name = labelled, ""
        if "dask.dataframe" in sys.modules:
            from dask.dataframe.dispatch import make_meta_dispatch

            make_meta_dispatch.register(PandasColumn, _meta_for_dask)

    def rename(self, name: Hashable) -> Any:
        return self._labelled(self.copy(), name=name)

    def groupby(self, *arguments: Any, **options: Any) -> Any:
        return self.rename(None).groupby(*arguments, **options)

    def head(self, n: int = 5) -> Any:
        return self.rename(None).head(n)

    def mean(self, *arguments: Any, **options: Any) -> Any:
        return self.rename(None).mean(*arguments, **options)


def _meta_for_dask(column: PandasColumn, index: object = None) -> Any:
    """An empty Series or Index of the column's type, from which Dask plans."""
    return column.rename(None)[:0]
