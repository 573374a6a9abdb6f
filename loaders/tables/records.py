"""Reads JSON and JSON Lines: one object for each row."""

from __future__ import annotations

import json
from typing import Any

import polars as pl

from ...graph.errors import DataError
from .cells import json_text
from .table import InputTable


def read_json(data: bytes, origin: str) -> InputTable:
    try:
        whole = json.loads(data)
        records = whole if isinstance(whole, list) else [whole]
        lines, unit = range(1, len(records) + 1), "record"
    except json.JSONDecodeError:
        numbered = [(n, line) for n, line in enumerate(data.split(b"\n"), 1) if line.strip()]
        try:
            records = [json.loads(line) for _, line in numbered]
        except json.JSONDecodeError as error:
            raise DataError(f"{origin} is not valid JSON: {error}.") from None
        lines, unit = [n for n, _ in numbered], "line"
    names = dict.fromkeys(name for record in records for name in record)
    columns = [_column(name, [record.get(name) for record in records]) for name in names]
    return InputTable(origin, pl.DataFrame(columns), pl.Series(lines, dtype=pl.UInt32), unit)


def _column(name: str, values: list[Any]) -> pl.Series:
    if any(isinstance(value, list) for value in values):
        rows = [v if v is None else [_text(e) for e in (v if isinstance(v, list) else [v])] for v in values]
        return pl.Series(name, rows, dtype=pl.List(pl.String))
    return pl.Series(name, [_text(value) for value in values], dtype=pl.String)


def _text(value: Any) -> str | None:
    return value if value is None or isinstance(value, str) else json_text(value)
