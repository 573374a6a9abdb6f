"""Prints a data frame on standard output as a table, CSV or JSON."""

from __future__ import annotations

import json
import sys
from typing import TYPE_CHECKING, Any

from .options import Format
from .terminal import own_screen, printable

if TYPE_CHECKING:
    import polars as pl

ROWS_AT_ONCE = 200_000
WRAPPED_ROWS = 500
CONTROLS = (*range(0x7F, 0xA0), *range(0x202A, 0x202F), *range(0x2066, 0x206A))
# A spreadsheet runs a cell that starts like this, unless it is just a number.
FORMULA = r"^\s*[=+\-@]|^[\t\r]"
NUMBER = r"^[+-]?\d+([.,]\d+)?$"


def emit(rows: pl.DataFrame, format: Format = Format.table) -> None:
    with own_screen():
        if format == Format.table:
            _print_table(rows)
        elif format == Format.json:
            # JSON escapes the C0 controls; these others would also reach a terminal.
            text = rows.write_json()
            print(text.translate({code: f"\\u{code:04x}" for code in CONTROLS}))
        else:
            for start in range(0, max(rows.height, 1), ROWS_AT_ONCE):
                text = spreadsheet_safe(rows.slice(start, ROWS_AT_ONCE)).write_csv(include_header=start == 0)
                sys.stdout.write(printable(text) if sys.stdout.isatty() else text)


def spreadsheet_safe(rows: pl.DataFrame) -> pl.DataFrame:
    """Nested values as JSON, and an apostrophe before any text that a spreadsheet would run."""
    import polars as pl

    def inert(column: pl.Series) -> pl.Series:
        if column.dtype.is_nested():
            column = pl.Series(column.name, [_nested(value) for value in column.to_list()], dtype=pl.String)
        if column.dtype != pl.String or not (risky := column.str.contains(FORMULA)).any():
            return column
        return ("'" + column).zip_with(risky & ~column.str.contains(NUMBER), column).alias(column.name)

    names = inert(pl.Series(rows.columns, dtype=pl.String))
    return pl.DataFrame([inert(column).alias(name) for column, name in zip(rows, names, strict=True)])


def _nested(value: Any) -> str | None:
    return None if value is None else json.dumps(value, ensure_ascii=False, default=str)


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.4f}"
    if isinstance(value, list):
        return ", ".join(map(_cell, value))
    text = _nested(value) if isinstance(value, dict) else value
    return "" if text is None else " ".join(printable(str(text)).split())


def _print_table(rows: pl.DataFrame) -> None:
    header = [_cell(name) for name in rows.columns]
    cells = [[_cell(value) for value in row] for row in rows.iter_rows()]
    numeric = [dtype.is_numeric() for dtype in rows.dtypes]
    if sys.stdout.isatty() and rows.height <= WRAPPED_ROWS:
        _print_wrapped(header, cells, numeric)
        return
    widths = [max(map(len, column)) for column in zip(header, *cells, strict=True)]
    for row in (header, *cells):
        padded = zip(row, widths, numeric, strict=True)
        print(
            "  ".join(
                cell.rjust(width) if right else cell.ljust(width) for cell, width, right in padded
            ).rstrip()
        )


def _print_wrapped(header: list[str], cells: list[list[str]], numeric: list[bool]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for name, right in zip(header, numeric, strict=True):
        table.add_column(Text(name), justify="right" if right else "left", no_wrap=right, overflow="fold")
    for row in cells:
        table.add_row(*map(Text, row))
    Console().print(table)
