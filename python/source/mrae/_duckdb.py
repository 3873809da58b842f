"""Columns of DuckDB."""

from __future__ import annotations

import duckdb

from mrae._mrae import Column

# Arrow has no such integers. DuckDB would give their raw bytes, or the upper half of `UHUGEINT` as negative numbers.
_WIDE_INTEGERS = (["hugeint"], ["uhugeint"], ["bignum"])


def as_arrow(column: object, is_associated_data: bool) -> object:
    if not is_associated_data or not isinstance(column, duckdb.DuckDBPyRelation):
        return column
    return column.project("#1::VARCHAR") if [kind.id for kind in column.types] in _WIDE_INTEGERS else column


def like(given: object, result: Column) -> object:
    return result
