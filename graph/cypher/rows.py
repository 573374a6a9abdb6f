"""Turns either engine's rows into one kind of data frame.

A node or an edge becomes the map of its properties, and a path the list of its nodes.
"""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import polars as pl

# The property by which a Neo4j store knows the nodes and edges that simgraph wrote.
MARK = "_simgraph"
_SCALARS = {type(None): pl.Null(), bool: pl.Boolean(), int: pl.Int64(), float: pl.Float64(), str: pl.String()}


class _MixedTypesError(Exception):
    pass


def to_frame(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> pl.DataFrame:
    """A column that mixes types, which a frame cannot hold, becomes text (JSON where it was not text)."""
    values = list(zip(*rows, strict=True)) or [() for _ in columns]
    return pl.DataFrame({name: _column(list(each)) for name, each in zip(columns, values, strict=True)})


def _column(values: list[Any]) -> pl.Series:
    if not set(map(type, values)) <= _SCALARS.keys():
        values = [_plain(value) for value in values]
    try:
        dtype = _common_type(values)
    except _MixedTypesError:
        as_text = [
            each if each is None or isinstance(each, str) else json.dumps(each, ensure_ascii=False)
            for each in values
        ]
        return pl.Series(as_text, dtype=pl.String)
    if not dtype.is_nested():
        return pl.Series(values, dtype=dtype, strict=False)
    return pl.from_dicts([{"value": each} for each in values], schema={"value": dtype}, strict=False)["value"]


def _plain(value: Any) -> Any:
    if type(value) in _SCALARS:
        return value
    if isinstance(value, Mapping):
        return {key: _plain(value[key]) for key in sorted(value) if key != MARK}
    if hasattr(value, "iso_format"):  # The driver's dates, times and durations.
        return value.iso_format()
    if isinstance(value, list | tuple | bytes | bytearray):
        return [_plain(each) for each in value]
    return _plain(value.nodes) if hasattr(value, "nodes") else str(value)


def _common_type(values: list[Any]) -> pl.DataType:
    kinds = set(map(type, values)) - {type(None)}
    if kinds == {list}:
        return pl.List(_common_type([item for each in values if each for item in each]))
    if kinds == {dict} and (keys := sorted({key for each in values if each for key in each})):
        return pl.Struct({key: _common_type([each.get(key) for each in values if each]) for key in keys})
    if kinds == {int, float}:
        return pl.Float64()
    if len(kinds) > 1 or kinds == {dict}:
        raise _MixedTypesError
    return _SCALARS[kinds.pop() if kinds else type(None)]
