"""Reads delimited text: finds its delimiter and its first row, and returns a grid with no header yet."""

from __future__ import annotations

import io
import re
from collections.abc import Collection
from contextlib import suppress
from itertools import islice

import polars as pl

from ...graph.errors import DataError
from . import limits
from .header import HEAD_ROWS, NUMBER, first_table_row, note_titles
from .names import name_key
from .options import ReadOptions
from .splitting import UNIT_SEPARATOR, Body, Record, SplitError, records
from .table import InputTable

# On equal merit the earlier wins: a comma is the likeliest to stand inside a cell.
DELIMITERS = ("::", "\t", ";", "|", ",", " ")
SAMPLE_BYTES = limits.MB // 4


def read_delimited(data: bytes, origin: str, options: ReadOptions, known: Collection[str]) -> InputTable:
    declared = re.match(rb'"?sep=([!#-~\t])"?\n', data)
    delimiter = options.delimiter or (declared[1].decode() if declared else _find_delimiter(data, known))
    data, delimiter = _one_character(data[declared.end() - 1 :] if declared else data, delimiter)
    try:
        head = _head(data, delimiter) or list(islice(records(data, delimiter), 1))
        if not head:
            raise DataError(f"{origin} is empty.")
        first = first_table_row([cells for _, cells in head], known)
        line, cells = head[first]
        if len(cells) > limits.COLUMNS:
            raise SplitError(line, f"more than {limits.COLUMNS:,} columns, the limit")
        body = Body(data, delimiter, _offset(data, line), line, len(cells))
        cells, lines = body.split_quickly() or body.split_carefully()
    except SplitError as error:
        raise DataError(f"{origin}, line {error.line}: {error.cause}.") from None
    grid = InputTable(origin, cells, lines, options=options, dot_is_decimal=delimiter != ";")
    note_titles(grid, pl.Series([line for line, _ in head[:first]]))
    return grid


def _one_character(data: bytes, delimiter: str) -> tuple[bytes, str]:
    if delimiter == "::":
        return data.replace(b"::", UNIT_SEPARATOR.encode()), UNIT_SEPARATOR
    return data, delimiter


def _offset(data: bytes, line: int) -> int:
    return sum(map(len, islice(io.BytesIO(data), line - 1)))


def _head(data: bytes, delimiter: str) -> list[Record]:
    """The first rows, up to any fault. The full reading reports that."""
    head: list[Record] = []
    with suppress(SplitError):
        for record in islice(records(data, delimiter), 2 * HEAD_ROWS):
            head.append(record)
            if len(record[1]) > limits.COLUMNS:
                break
    return head


def _find_delimiter(data: bytes, known: Collection[str]) -> str:
    sample = (
        data if len(data) <= SAMPLE_BYTES else data[: data.rfind(b"\n", 0, SAMPLE_BYTES) + 1 or SAMPLE_BYTES]
    )
    merits = {
        each: _merit(*_one_character(sample, each), known) for each in DELIMITERS if each.encode() in sample
    }
    best = max(merits, key=merits.__getitem__, default=",")
    return best if any(merits.get(best, ())) else ","


def _merit(sample: bytes, delimiter: str, known: Collection[str]) -> tuple[float, ...]:
    """Names that it uncovers in the header, then how many rows it splits alike, then numbers it uncovers."""
    head = [cells for _, cells in _head(sample, delimiter)]
    first = first_table_row(head, known)
    rows = head[first:]
    if not rows or len(rows[0]) < 2:
        return (0, 0, 0)
    names = sum(name_key(cell) in known for cell in rows[0])
    titles = sum(not cells[0].startswith(("#", "%")) for cells in head[:first])
    steady = sum(len(cells) == len(rows[0]) for cells in rows) / (len(rows) + titles)
    numbers = sum(bool(NUMBER.fullmatch(cell.strip())) for cell in rows[-1][:50])
    if delimiter != " ":
        return (names, steady, numbers)
    # Spaces stand inside names too, so they separate only cells that are clearly ids or numbers.
    are_codes = all(re.fullmatch(r"[^,;|\t]*\d[^,;|\t]*", cell) for cell in rows[-1][:50] if len(cell) < 100)
    plain = steady == 1 and not re.search("[,;|\t]", "".join(rows[0]))
    return (0, 0.5 if plain and (are_codes or names == len(rows[0])) else 0, 0)
