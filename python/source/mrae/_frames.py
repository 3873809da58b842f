"""Columns of pandas, Polars and DuckDB, on their way in and out. Each is imported only if a column came from it."""

from __future__ import annotations

from importlib import import_module
from types import ModuleType

from mrae._mrae import Column

_ADAPTERS = {"pandas": "mrae._pandas", "polars": "mrae._polars", "duckdb": "mrae._duckdb", "_duckdb": "mrae._duckdb"}


def _adapter(column: object) -> ModuleType | None:
    for kind in type(column).__mro__:
        if name := _ADAPTERS.get(kind.__module__.partition(".")[0]):
            return import_module(name)
    return None


def as_arrow(column: object, is_associated_data: bool) -> object:
    """The same cells, behind Arrow's interface if their library can give that."""
    adapter = _adapter(column)
    return adapter.as_arrow(column, is_associated_data) if adapter else column


def like(given: object, result: Column) -> object:
    """The result as the library of `given` wants a column. pandas and Polars may take any other for one value."""
    adapter = _adapter(given)
    return adapter.like(given, result) if adapter else result
