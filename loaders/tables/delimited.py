"""Splits delimited text into a grid: by polars where that provably loses nothing, else by `csv`."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import islice

import polars as pl

from ...graph.errors import DataError
from . import limits
from .cells import trimmed
from .header import HEAD_ROWS, first_table_row
from .options import ReadOptions
from .table import InputTable, place

DELIMITERS = ("::", "\t", ";", "|", ",", " ")
# Stands in for `::`, since both parsers split at one character.
UNIT_SEPARATOR = "\x1f"
HEAD_BYTES = 4 * limits.MB
ROWS_AT_ONCE = 100_000

Record = tuple[int, list[str]]


def read_delimited(data: bytes, origin: str, options: ReadOptions, known: Collection[str]) -> InputTable:
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    csv.field_size_limit(max(csv.field_size_limit(), limits.CELL_BYTES))
    declared = re.match(rb'"?sep=([ -~\t])"?\n', data)
    delimiter = options.delimiter or (declared[1].decode() if declared else _find_delimiter(data, known))
    if delimiter == "::":
        data, delimiter = data.replace(b"::", UNIT_SEPARATOR.encode()), UNIT_SEPARATOR
    head = _head(data, delimiter)
    start = first_table_row([cells for _, cells in head], known)
    first_line, first_cells = head[start] if head else (1, [""])
    if len(first_cells) > limits.COLUMNS:
        raise DataError(f"{origin}, line {first_line}: more than {limits.COLUMNS:,} columns, the limit.")
    body = _Body(data, origin, delimiter, first_line, len(first_cells))
    cells, lines = body.split_quickly() or body.split_carefully()
    table = InputTable(origin, cells, lines, options=options, dot_is_decimal=delimiter != ";")
    if titles := [line for line, _ in head[:start]]:
        table.notes.append(f"{place(origin, 'line', pl.Series(titles))}: skipped, above the table.")
    return table


def _records(data: bytes, delimiter: str, first_line: int = 1, strict: bool = False) -> Iterator[Record]:
    """Each row that is not blank, with the line on which it starts."""
    text = io.TextIOWrapper(io.BytesIO(data), "utf-8", errors="ignore", newline="\n")
    reader = csv.reader(
        islice(text, first_line - 1, None),
        delimiter=delimiter,
        skipinitialspace=True,
        strict=strict,
        quoting=csv.QUOTE_NONE if delimiter == UNIT_SEPARATOR else csv.QUOTE_MINIMAL,
    )
    line = first_line
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                yield line, cells
            line = first_line + reader.line_num
    except csv.Error as error:
        raise _SplitError(line, str(error)) from None


class _SplitError(Exception):
    def __init__(self, line: int, cause: str) -> None:
        self.line, self.cause = line, cause


def _head(data: bytes, delimiter: str) -> list[Record]:
    head: list[Record] = []
    try:
        head.extend(islice(_records(data[:HEAD_BYTES], delimiter), 2 * HEAD_ROWS))
    except _SplitError:
        pass
    return head


def _find_delimiter(data: bytes, known: Collection[str]) -> str:
    from .names import name_key

    def merit(delimiter: str) -> tuple[int, float]:
        sample = data[:HEAD_BYTES]
        if delimiter == "::":
            sample, delimiter = sample.replace(b"::", UNIT_SEPARATOR.encode()), UNIT_SEPARATOR
        rows = [cells for _, cells in _head(sample, delimiter)]
        rows = rows[first_table_row(rows, known) :]
        if not rows or len(rows[0]) < 2:
            return 0, 0
        steady = Counter(map(len, rows))[len(rows[0])] / len(rows)
        if delimiter == " " and (steady < 1 or re.search("[,;\t|]", "".join(rows[0])) or len(rows) < 2):
            return 0, 0
        return sum(name_key(cell) in known for cell in rows[0]) * (delimiter != " "), steady

    merits = {each: merit(each) for each in DELIMITERS if each.encode() in data[:HEAD_BYTES]}
    best = max(merits, key=lambda each: merits[each], default=",")
    return best if any(merits.get(best, ())) else ","


class _Body:
    """The text from the table's first row on."""

    def __init__(self, data: bytes, origin: str, delimiter: str, first_line: int, width: int) -> None:
        self.data, self.origin, self.delimiter = data, origin, delimiter
        self.first_line, self.width = first_line, width
        self.schema = dict.fromkeys(map(str, range(width)), pl.String)

    def split_quickly(self) -> tuple[pl.DataFrame, pl.Series] | None:
        if b'"' in self.data:
            return None
        try:
            cells = pl.read_csv(
                self.data,
                has_header=False,
                separator=self.delimiter,
                schema=self.schema,
                skip_lines=self.first_line - 1,
                quote_char=None,
            )
        except pl.exceptions.PolarsError:
            return None
        if cells[:, -1].null_count():
            return None
        lines = pl.int_range(self.first_line, self.first_line + cells.height, dtype=pl.UInt32, eager=True)
        return cells.select(trimmed(pl.all())), lines

    def split_carefully(self) -> tuple[pl.DataFrame, pl.Series]:
        records = _records(self.data, self.delimiter, self.first_line, strict=True)
        blocks, lines = [pl.DataFrame(schema=self.schema)], []
        try:
            while block := list(islice(records, ROWS_AT_ONCE)):
                lines.extend(line for line, _ in block)
                rows = [self._fitted(*record) for record in block]
                blocks.append(pl.DataFrame(rows, self.schema, orient="row").select(trimmed(pl.all())))
        except _SplitError as error:
            raise DataError(f"{self.origin}, line {error.line}: {error.cause}.") from None
        return pl.concat(blocks), pl.Series(lines, dtype=pl.UInt32)

    def _fitted(self, line: int, cells: list[str]) -> list[str]:
        if len(cells) < self.width or any(map(str.strip, cells[self.width :])):
            raise _SplitError(line, f"{len(cells)} cells, where line {self.first_line} has {self.width}")
        return cells[: self.width]
