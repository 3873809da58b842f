"""Columns of Polars."""

from __future__ import annotations

import polars as pl

from mrae._mrae import Column


def as_arrow(column: object, is_associated_data: bool) -> object:
    if isinstance(column, pl.DataFrame) and column.width == 1:
        column = column.to_series()
    if not isinstance(column, pl.Series):
        return column
    if column.dtype == pl.Object:
        # Polars would give us the addresses of the objects, as fixed-size binary.
        raise TypeError("a Polars column of objects has no bytes to encrypt; make it String or Binary")
    # Arrow has no integers of 128 bits.
    return column.cast(pl.String) if is_associated_data and column.dtype.is_integer() else column


def like(given: object, result: Column) -> object:
    # A new Series takes its name from Arrow's field, whatever it is given.
    series = given.to_series() if isinstance(given, pl.DataFrame) else given
    return PolarsColumn(result).alias(series.name if isinstance(series, pl.Series) else "")


class PolarsColumn(pl.Series):
    """A Series with the name of the one that it came from."""

    def as_table(self, name: str) -> pl.DataFrame:
        """A table of this one column, for a reader such as DuckDB that takes only tables."""
        return self.to_frame(name)
