"""Reads JSON and JSON Lines: an object for each row, or an array for each row of a grid."""

from __future__ import annotations

import io
import json
import re
from collections.abc import Collection, Iterator
from itertools import islice
from typing import Any

import polars as pl

from ...graph.errors import DataError
from . import limits
from .cells import json_text, tidied
from .header import with_header
from .names import name_key
from .options import ReadOptions
from .table import InputTable, numbered

RECORDS_AT_ONCE = 50_000
# Also after a comment, which the parser then names as the fault.
START = re.compile(rb"""\s*(?:(?://|/\*|#).*\s+)?(?:\{\s*["'}]|\[\s*(?:["{\[\]]|-?[\d.]+\s*(?:,|\]\s*$)))""")
TOO_DEEP = f"nested deeper than {limits.JSON_DEPTH} levels, the limit"

# The line or the position of a record, and the record.
Numbered = tuple[int, Any]


def is_json(data: bytes) -> bool:
    return bool(START.match(data))


def read_json(data: bytes, origin: str, options: ReadOptions, known: Collection[str]) -> InputTable:
    by_line = bool(re.match(rb"\s*(?:\{[^\n]*\}|\[[^\n]*\])\s*\n\s*[{\[]", data[: limits.LINE_BYTES]))
    if by_line and (cells := _flat_lines(data)) is not None:
        return numbered(origin, cells, options, "line")
    unit = "line" if by_line else "record"
    records = _lines(data, origin) if by_line else enumerate(_rows(_parse(data, origin), known), 1)
    blocks, lines, is_grid = [], [], False
    while block := list(islice(records, RECORDS_AT_ONCE)):
        is_grid = is_grid if lines else not isinstance(block[0][1], dict)
        lines += [line for line, _ in block]
        blocks.append(_frame([_record(row, is_grid, f"{origin}, {unit}") for row in block], origin))
    cells = _stacked(blocks, origin)
    table = InputTable(origin, cells, pl.Series(lines, dtype=pl.UInt32), unit, options)
    if not is_grid or not cells.height:
        return table
    table = InputTable(origin, pl.DataFrame(list(map(table.text, table.columns))), table.lines, unit, options)
    return with_header(
        table.skip(cells.select(pl.all_horizontal(pl.all().is_null())).to_series(), "empty"), known
    )


def _flat_lines(data: bytes) -> pl.DataFrame | None:
    """The quick way, for lines that all have the same keys and nothing nested."""
    count = data.count(b"\n") + (not data.endswith(b"\n"))
    if b"[" in data or data.count(b"{") != count:
        return None
    try:
        names = json.loads(data[: data.find(b"\n")])
        keys = [json_text(name).encode() + b":" for name in names]
        if (
            not 0 < len(keys) < 20
            or any(data.count(key) != count for key in keys)
            or data.count(b'":') != count * len(keys)
        ):
            return None
        cells = pl.read_ndjson(io.BytesIO(data), schema=dict.fromkeys(names, pl.String))
    except (ValueError, pl.exceptions.PolarsError):
        return None
    return pl.DataFrame(list(map(tidied, cells))) if cells.height == count else None


def _parse(data: bytes, origin: str, line: int = 0) -> Any:
    """`line` is given where the data is one line of the file."""
    where = f"{origin}, line {line}" if line else origin
    try:
        return json.loads(data.decode(), strict=False)
    except json.JSONDecodeError as error:
        raise DataError(f"{origin}, line {line or error.lineno}: not valid JSON ({error.msg}).") from None
    except RecursionError:
        raise DataError(f"{where}: {TOO_DEEP}.") from None
    except ValueError:
        raise DataError(f"{where}: a number has thousands of digits.") from None


def _lines(data: bytes, origin: str) -> Iterator[Numbered]:
    return (
        (line, _parse(text, origin, line)) for line, text in enumerate(io.BytesIO(data), 1) if text.strip()
    )


def _rows(whole: Any, known: Collection[str]) -> list[Any]:
    """The rows of a document: itself, the list that it wraps, or its values under their ids."""
    if isinstance(whole, list):
        return whole

    def familiar(record: dict[str, Any]) -> int:
        return sum(name_key(name) in known for name in record)

    lists = [each for each in whole.values() if isinstance(each, list) and each and isinstance(each[0], dict)]
    inner = max(lists, key=lambda rows: (familiar(rows[0]), len(rows)), default=None)
    if inner and (familiar(inner[0]) > familiar(whole) or not familiar(whole) or len(whole) == 1):
        return inner
    if all(isinstance(each, dict) for each in whole.values()):
        if not familiar(whole):
            return [{"id": key, **record} for key, record in whole.items()]
        # pandas writes {column: {row: value}}.
        rows = dict.fromkeys(row for column in whole.values() for row in column)
        _check_cells(len(rows), len(whole), "The JSON")
        return [{name: column.get(row) for name, column in whole.items()} for row in rows]
    sizes = {len(each) if isinstance(each, list) else -1 for each in whole.values()}
    if len(whole) > 1 and len(sizes) == 1 and -1 not in sizes:
        return [dict(zip(whole, row, strict=True)) for row in zip(*whole.values(), strict=True)]
    return [whole]


def _record(row: Numbered, is_grid: bool, where: str) -> dict[str, Any]:
    line, value = row
    if isinstance(value, dict) == is_grid:
        raise DataError(f"{where} {line}: {'an' if is_grid else 'not an'} object, unlike the first row.")
    if is_grid:
        value = {str(index): cell for index, cell in enumerate(value if isinstance(value, list) else [value])}
    level = [value]
    for _ in range(limits.JSON_DEPTH):
        inside = (each for node in level for each in (node.values() if isinstance(node, dict) else node))
        if not (level := [each for each in inside if isinstance(each, dict | list)]):
            return value
    raise DataError(f"{where} {line}: {TOO_DEEP}.")


def _frame(records: list[dict[str, Any]], origin: str) -> pl.DataFrame:
    names = dict.fromkeys(name for record in records for name in record)
    _check_cells(len(records), len(names), origin)
    try:
        return pl.DataFrame([tidied(_column(name, [each.get(name) for each in records])) for name in names])
    except UnicodeError:
        raise DataError(f"{origin} has a \\u escape that is half of a character.") from None


def _check_cells(rows: int, columns: int, origin: str) -> None:
    if columns > limits.COLUMNS or rows * columns > limits.JSON_CELLS:
        raise DataError(
            f"{origin} has {columns:,} different keys. "
            f"The limits are {limits.COLUMNS:,} columns and {limits.JSON_CELLS:,} cells."
        )


def _column(name: str, values: list[Any]) -> pl.Series:
    if not any(isinstance(value, list) for value in values):
        return pl.Series(name, list(map(_text, values)), dtype=pl.String)
    lists = [value if value is None or isinstance(value, list) else [value] for value in values]
    return pl.Series(name, [each and list(map(_text, each)) for each in lists], dtype=pl.List(pl.String))


def _text(value: Any) -> str | None:
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return str(value) if type(value) is int else json_text(value)


def _stacked(blocks: list[pl.DataFrame], origin: str) -> pl.DataFrame:
    """A column that holds lists in one block does so in all."""
    if not blocks:
        return pl.DataFrame()
    _check_cells(sum(map(len, blocks)), len({name for block in blocks for name in block.columns}), origin)
    lists = {column.name for block in blocks for column in block if column.dtype == pl.List}
    alike = [
        block.with_columns(
            column.reshape((-1, 1)).arr.to_list().list.drop_nulls()
            for column in block
            if column.name in lists and column.dtype != pl.List
        )
        for block in blocks
    ]
    return pl.concat(alike, how="diagonal", rechunk=True)
