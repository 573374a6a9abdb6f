"""Turns attribute dictionaries, whose values may be anything, into the typed columns of a table."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from datetime import date
from decimal import Decimal
from typing import Any

import polars as pl

INT64 = range(-(2**63), 2**63)


def property_columns(rows: Sequence[Mapping[Any, Any]], skipped: set[str]) -> list[pl.Series]:
    """A column per attribute. Values that no property can hold, such as dictionaries, are left out."""
    names = sorted({name for row in rows for name in row if isinstance(name, str)} - skipped)
    columns = (_column(name, [_plain(row.get(name)) for row in rows]) for name in names)
    return [column for column in columns if column.null_count() < len(rows)]


def _plain(value: Any, nested: bool = False) -> Any:
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, list | tuple | set | frozenset) and not nested:
        members = sorted(value, key=str) if isinstance(value, set | frozenset) else value
        return [_plain(member, nested=True) for member in members]
    if isinstance(value, float | Decimal):
        return None if value != value else float(value)
    if isinstance(value, date) or (isinstance(value, int) and int(value) not in INT64):
        return str(value)
    return value if isinstance(value, str | int) else None


def _column(name: str, values: list[Any]) -> pl.Series:
    """Numbers mixed with text become text, and single values among lists become lists of one."""
    has_lists = any(isinstance(value, list) for value in values)
    lists = [value if value is None or isinstance(value, list) else [value] for value in values]
    types = {type(member) for value in lists for member in value or () if member is not None}
    kind = next((each for each in (bool, int) if types == {each}), str)
    if float in types and types <= {int, float}:
        kind = float
    dtype = {bool: pl.Boolean, int: pl.Int64, float: pl.Float64, str: pl.String}[kind]

    def cast(value: Any) -> Any:
        return None if value is None else kind(value)

    if has_lists:
        return pl.Series(name, [value and list(map(cast, value)) for value in lists], dtype=pl.List(dtype))
    return pl.Series(name, list(map(cast, values)), dtype=dtype)
