"""Splits delimited text into cells: by polars where that can be shown to lose nothing, else by `csv`."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import polars as pl

from . import limits
from .cells import PADDING, tidied
from .files import BLOCK_BYTES

# Stands in for `::`, since both parsers split at one character. Such files have no quoting.
UNIT_SEPARATOR = "\x1f"
CELLS_AT_ONCE = 500_000
QUOTE = ord('"')

# The line on which a row starts, and its cells.
Record = tuple[int, list[str]]
# The cells, and the line of each row.
Grid = tuple[pl.DataFrame, pl.Series]


class SplitError(Exception):
    def __init__(self, line: int, cause: str) -> None:
        self.line, self.cause = line, cause


def records(data: bytes, delimiter: str, start: int = 0, first_line: int = 1) -> Iterator[Record]:
    """The rows that are not blank, from the offset `start` on."""
    stream, line, latest = io.BytesIO(data), first_line, ""
    stream.seek(start)

    def lines() -> Iterator[str]:
        nonlocal latest
        while raw := stream.readline(limits.LINE_BYTES):
            if len(raw) == limits.LINE_BYTES:
                raise SplitError(line, f"the line is longer than {len(raw) // limits.MB} MB, the limit")
            yield (latest := raw.decode(errors="ignore"))

    csv.field_size_limit(max(csv.field_size_limit(), limits.CELL_BYTES))
    quoting = csv.QUOTE_NONE if delimiter == UNIT_SEPARATOR else csv.QUOTE_MINIMAL
    reader = csv.reader(lines(), delimiter=delimiter, skipinitialspace=True, strict=True, quoting=quoting)
    while True:
        try:
            cells = next(reader, None)
        except csv.Error as error:
            if "field limit" in str(error):
                raise SplitError(line, f"{limits.CELL_TOO_LARGE}, or a quote is not closed") from None
            if "expected after" not in str(error) or first_line + reader.line_num != line + 1:
                raise SplitError(line, "a quote is opened and not closed") from None
            cells = _split_loosely(latest.rstrip("\n"), delimiter)
        if cells is None:
            return
        if "".join(cells).strip(PADDING):
            yield line, cells
        line = first_line + reader.line_num


def _split_loosely(line: str, delimiter: str) -> list[str]:
    """For `"a" ,b` and `"Heroes" live,b`: quotes that do not enclose a whole cell are part of its text."""
    mark = re.escape(delimiter)
    cells = re.findall(rf' *+"((?:[^"]|"")*+)" *{mark}|([^{mark}]*){mark}', line + delimiter)
    return [quoted.replace('""', '"') or plain for quoted, plain in cells]


@dataclass(frozen=True)
class Body:
    """The text from the table's first row on. Its lines end in a line feed alone."""

    data: bytes
    delimiter: str
    start: int
    first_line: int
    width: int

    @property
    def schema(self) -> dict[str, type[pl.String]]:
        return dict.fromkeys(map(str, range(self.width)), pl.String)

    def split_quickly(self) -> Grid | None:
        """None where polars might join rows, pad a short one, or take quotes otherwise than `csv`."""
        quoted = self.delimiter != UNIT_SEPARATOR and self.data.find(b'"', self.start) >= 0
        if (quoted and not self._quotes_enclose_cells()) or self._is_mostly_padding():
            return None
        try:
            raw = pl.read_csv(
                self.data,
                has_header=False,
                separator=self.delimiter,
                quote_char='"' if quoted else None,
                schema=self.schema,
                skip_lines=self.first_line - 1,
            )
        except pl.exceptions.PolarsError:
            return None
        cells = raw if not quoted and self._is_bare() else pl.DataFrame(list(map(tidied, raw)))
        lines = pl.int_range(self.first_line, self.first_line + raw.height, dtype=pl.UInt32, eager=True)
        if quoted:
            breaks = _count_in_cells(raw, "\n")
            lines += breaks.cum_sum() - breaks
        if all(column.has_nulls() for column in cells):
            filled = cells.select(pl.any_horizontal(pl.all().is_not_null())).to_series()
            cells, lines = cells.filter(filled), lines.filter(filled)
        return (cells, lines) if self._rows_are_whole(raw, cells, quoted) else None

    def split_carefully(self) -> Grid:
        rows = records(self.data, self.delimiter, self.start, self.first_line)
        blocks, lines = [pl.DataFrame(schema=self.schema)], [pl.Series(dtype=pl.UInt32)]
        while block := [self._fitted(*row) for row in islice(rows, CELLS_AT_ONCE // self.width)]:
            lines.append(pl.Series([line for line, _ in block], dtype=pl.UInt32))
            blocks.append(pl.DataFrame([cells for _, cells in block], self.schema, orient="row"))
        return pl.DataFrame(list(map(tidied, pl.concat(blocks, rechunk=True)))), pl.concat(lines)

    def _fitted(self, line: int, cells: list[str]) -> Record:
        if len(cells) == self.width:
            return line, cells
        if len(cells) > self.width and not "".join(cells[self.width :]).strip(PADDING):
            return line, cells[: self.width]
        found = f"{len(cells):,} cell{'s' * (len(cells) > 1)}"
        hint = f". A cell that holds '{self.delimiter}' needs quotes" if len(cells) > self.width else ""
        raise SplitError(line, f"{found}, where line {self.first_line} has {self.width}{hint}")

    def _is_bare(self) -> bool:
        """Whether there is nothing to trim, as in a file of numbers."""
        padding = {mark.encode() for mark in PADDING if mark.isascii()} - {b"\n", self.delimiter.encode()}
        return self.data.isascii() and not any(mark in self.data for mark in padding)

    def _is_mostly_padding(self) -> bool:
        """Short lines under a wide header would become a vast table of nulls."""
        return self.width > 8 and self.data.count(b"\n") * self.width > 2 * len(self.data)

    def _quotes_enclose_cells(self) -> bool:
        """Whether each quote opens a cell, closes one or is doubled, as RFC 4180 has it."""
        import numpy as np

        text = np.frombuffer(self.data, np.uint8, offset=self.start)
        borders = np.isin(np.arange(256), [QUOTE, ord("\n"), ord(self.delimiter)])
        inside = 0
        for start in range(0, len(text), BLOCK_BYTES):
            quotes = np.flatnonzero(text[start : start + BLOCK_BYTES] == QUOTE) + start
            outer = np.concatenate([quotes[inside::2] - 1, quotes[1 - inside :: 2] + 1])
            if not borders[text.take(outer, mode="clip")].all():
                return False
            inside = (inside + len(quotes)) % 2
        return not inside

    def _rows_are_whole(self, raw: pl.DataFrame, cells: pl.DataFrame, quoted: bool) -> bool:
        """polars pads a short row with nulls. Counting the delimiters tells that from empty cells."""
        if self.delimiter == " " and any(column.has_nulls() for column in cells):
            return False
        if not cells[:, -1].has_nulls():
            return True
        mark = self.delimiter.encode()
        if cells.height < raw.height and re.search(rb'\n[ \t"]*' + re.escape(mark), self.data):
            return False
        within = _count_in_cells(raw, self.delimiter).sum() if quoted else 0
        return self.data.count(mark, self.start) == (self.width - 1) * cells.height + within


def _count_in_cells(cells: pl.DataFrame, character: str) -> pl.Series:
    counts = pl.all().str.count_matches(character, literal=True)
    return cells.select(pl.sum_horizontal(counts).cast(pl.UInt32)).to_series()
