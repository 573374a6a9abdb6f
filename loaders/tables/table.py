"""A table as the user gave it, which knows where each of its rows came from."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

import polars as pl

from ...graph.errors import DataError
from .cells import CellError, as_text, trimmed
from .numbers import parse_numbers
from .options import ReadOptions
from .properties import parse_property, words_among_numbers
from .times import parse_times

LINES_SHOWN = 10
SPREADSHEET_ROWS = 2**20


@dataclass(frozen=True)
class InputTable:
    origin: str
    # Text is trimmed and a blank is null. A format that has numbers, times or lists keeps them.
    cells: pl.DataFrame
    # Where each row starts, counted from 1 in `unit`s.
    lines: pl.Series
    unit: str = "line"
    options: ReadOptions = field(default_factory=ReadOptions)
    has_header: bool = True
    # False where semicolons suggest a locale in which 1.234 is a thousand and more.
    dot_is_decimal: bool = True
    # What the user should know. A table shares this list with the tables filtered from it.
    notes: list[str] = field(default_factory=list)

    @property
    def columns(self) -> list[str]:
        return self.cells.columns

    @property
    def height(self) -> int:
        return self.cells.height

    @cached_property
    def frame(self) -> pl.DataFrame:
        """Every cell as text or a list of text. An object inside a cell is JSON text."""
        return pl.DataFrame([as_text(column) for column in self.cells])

    def text(self, column: str) -> pl.Series:
        """A column as text, with lists joined by commas."""
        values = as_text(self.cells[column])
        return values.list.join(", ").replace("", None) if values.dtype == pl.List else values

    def ids(self, column: str) -> pl.Series:
        """A column as text, less what a program did to ids that it took for numbers."""
        ids = self.text(column)
        if (rounded := ids.head(SPREADSHEET_ROWS).str.contains("E+", literal=True)).any():
            rounded = ids.str.contains(r"^\d(?:[.,]\d+)?E\+\d\d$")
        if rounded.any():
            cause = "is an id that a spreadsheet has rounded. Save the column as text"
            raise self._cell_error(column, CellError(rounded, cause))
        if ids.count() and all(each.str.contains(r"^\d+\.0$").all() for each in (ids.head(100), ids)):
            self.notes.append(f"{self.origin}: every id in '{column}' ends in .0, and was read without it.")
            return ids.str.strip_suffix(".0")
        return ids

    def lists(self, column: str, separators: str = "|;,", unsplit: Iterable[str] = ()) -> pl.Series:
        """A column as lists. Text is split at the first of the separators that the column has.

        The phrases in `unsplit` stay whole though they hold a separator.
        """
        values = as_text(self.cells[column])
        if values.dtype != pl.List:
            found = (mark for mark in separators if values.str.contains(mark, literal=True).any())
            mark = re.escape(next(found, separators[0]))
            whole = "".join(rf"\s*{re.escape(phrase)}|" for phrase in unsplit)
            values = values.str.extract_all(f"{whole}[^{mark}]+")
        return values.list.eval(trimmed(pl.element())).list.drop_nulls()

    def numbers(self, column: str) -> pl.Series:
        """A column as finite Float64, or an error at the first cell that is something else."""
        try:
            return parse_numbers(self._scalars(column), self.options.decimal, self.dot_is_decimal)
        except CellError as problem:
            raise self._cell_error(column, problem) from None

    def times(self, column: str) -> pl.Series:
        """A column as Int64 Unix seconds, or an error at the first cell that is no time."""
        try:
            return parse_times(self._scalars(column), self.options.date_format)
        except CellError as problem:
            raise self._cell_error(column, problem) from None

    def typed(self, column: str) -> pl.Series:
        """A column as a property: numbers, truth values or times if all of it is, else text."""
        try:
            values = parse_property(self.cells[column], self.options, self.dot_is_decimal)
        except CellError as problem:
            raise self._cell_error(column, problem) from None
        if values.dtype == pl.String:
            self.report(words_among_numbers(values), f"not a number, so all of '{column}' was kept as text")
        return values

    def head(self, rows: int) -> InputTable:
        return replace(self, cells=self.cells.head(rows), lines=self.lines.head(rows))

    def fullest_rows(self, key: str, columns: Iterable[str]) -> InputTable:
        """For each value of `key`, the last of the rows that fill the most of these columns."""
        filled = self.cells.select(pl.sum_horizontal(self.cells[name].is_not_null() for name in columns))
        rows = pl.DataFrame({"key": self.text(key), "filled": filled.to_series()}).with_row_index()
        best = rows.drop_nulls("key").sort("filled", "index").unique("key", keep="last")["index"].sort()
        return replace(self, cells=self.cells[best], lines=self.lines.gather(best))

    def filter(self, keep: pl.Series) -> InputTable:
        return replace(self, cells=self.cells.filter(keep), lines=self.lines.filter(keep))

    def skip(self, rows: pl.Series, reason: str) -> InputTable:
        """The table without the marked rows, which are reported."""
        if not rows.any():
            return self
        self.report(rows, f"skipped, {reason}")
        return self.filter(~rows.fill_null(False))

    def require(self, columns: Iterable[str]) -> InputTable:
        """The rows that have a value in each of these columns. The rest are reported."""
        table = self
        for column in columns:
            table = table.skip(table.text(column).is_null(), f"'{column}' is empty")
            if not table.height:
                raise DataError(f"{self.origin}: no row has a value in '{column}'.")
        return table

    def report(self, rows: pl.Series, remark: str) -> None:
        """Notes a remark on the marked rows, with their lines."""
        if rows.any():
            self.notes.append(f"{place(self.origin, self.unit, self.lines.filter(rows))}: {remark}.")

    def error(self, row: int, cause: str) -> DataError:
        return DataError(f"{self.origin}, {self.unit} {self.lines[row]}: {cause}.")

    def _scalars(self, column: str) -> pl.Series:
        return self.text(column) if self.cells[column].dtype.is_nested() else self.cells[column]

    def _cell_error(self, column: str, problem: CellError) -> DataError:
        value = self.text(column)[problem.row]
        shown = value if len(value) <= 60 else value[:60] + "…"
        return self.error(problem.row, f"'{shown}' in '{column}' {problem.cause}")


def numbered(origin: str, cells: pl.DataFrame, options: ReadOptions, unit: str = "row") -> InputTable:
    """A table whose rows follow each other from 1."""
    return InputTable(
        origin, cells, pl.int_range(1, cells.height + 1, dtype=pl.UInt32, eager=True), unit, options
    )


def place(origin: str, unit: str, lines: pl.Series) -> str:
    """As in `gifts.csv, lines 4, 9`."""
    shown = ", ".join(map(str, lines.head(LINES_SHOWN)))
    more = f" and {len(lines) - LINES_SHOWN:,} more" if len(lines) > LINES_SHOWN else ""
    return f"{origin}, {unit}{'s' * (len(lines) > 1)} {shown}{more}"
