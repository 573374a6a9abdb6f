"""Neo4j's property values as columns. One property may hold values of any mix of types."""

from __future__ import annotations

import json
from datetime import UTC, datetime
from typing import Any

import polars as pl
from neo4j.time import Date, DateTime

from ...cypher.rows import to_frame

_SCALARS = {str: pl.String(), int: pl.Int64(), float: pl.Float64(), bool: pl.Boolean()}
DTYPES: dict[str, pl.DataType] = {
    str(dtype): dtype for scalar in _SCALARS.values() for dtype in (scalar, pl.List(scalar))
}


def or_absent(expression: str) -> str:
    """The expression with null as the empty map, which `collect` keeps and no property can be."""
    return f"coalesce({expression}, {{}})"


def to_column(name: str, values: list[Any], expected: pl.DataType | None = None) -> pl.Series:
    """A mix of types becomes floats if all read as numbers, lists if some are lists, and else text."""
    kinds = set(map(type, values))
    if dict in kinds:
        kinds.remove(dict)
        values = [None if type(value) is dict else value for value in values]
    if not kinds:
        return pl.Series(name, values, dtype=expected or pl.String)
    if len(kinds) == 1 and kinds <= _SCALARS.keys():
        return pl.Series(name, values, dtype=_SCALARS[kinds.pop()])
    if kinds <= {Date, DateTime, int}:
        return pl.Series(name, [_seconds(value) for value in values], dtype=pl.Int64)
    if list in kinds:
        values = [value if value is None or type(value) is list else [value] for value in values]
        items = {type(item) for value in values if value for item in value}
        if not items:
            return pl.Series(name, values, dtype=expected if expected == pl.List else pl.List(pl.String))
        if len(items) == 1 and items <= _SCALARS.keys():
            return pl.Series(name, values, dtype=pl.List(_SCALARS[items.pop()]))
    mixed = to_frame([name], zip(values)).to_series()
    if isinstance(mixed.dtype, pl.List) and mixed.dtype.inner.is_nested():  # Lists of points.
        return pl.Series(name, [None if each is None else json.dumps(each) for each in values], pl.String)
    if (
        kinds <= {int, float, str}
        and (numbers := mixed.cast(pl.Float64, strict=False)).count() == mixed.count()
    ):
        return numbers
    return mixed


def _seconds(value: Date | DateTime | int | None) -> int | None:
    if isinstance(value, Date):
        return int(datetime(value.year, value.month, value.day, tzinfo=UTC).timestamp())
    if isinstance(value, DateTime):
        moment = value.to_native()
        return int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())
    return value


def storable(frame: pl.DataFrame) -> pl.DataFrame:
    """The frame as Neo4j will give it back: with its widest types, and no null inside a list."""
    return pl.DataFrame([_storable(column) for column in frame])


def _storable(column: pl.Series) -> pl.Series:
    if isinstance(column.dtype, pl.List):
        return column.list.drop_nulls().cast(pl.List(_widest(column.dtype.inner)))
    return column.cast(_widest(column.dtype))


def _widest(dtype: Any) -> pl.DataType:
    if dtype.is_numeric():
        return pl.Int64() if dtype.is_integer() else pl.Float64()
    return pl.Boolean() if dtype == pl.Boolean else pl.String()


def describe(frame: pl.DataFrame) -> dict[str, str]:
    """A storable frame's columns as JSON data, which `DTYPES` reads back."""
    return {name: str(dtype) for name, dtype in frame.schema.items()}
