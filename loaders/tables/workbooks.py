"""Reads a sheet of an xlsx workbook as a grid with no header yet."""

from __future__ import annotations

import io
import zipfile
from collections.abc import Collection
from dataclasses import replace

import fastexcel
import polars as pl

from ...graph.errors import DataError
from . import limits
from .cells import as_text, tidied
from .files import BLOCK_BYTES, DAMAGE, check_unpacked_size
from .header import HEAD_ROWS, first_table_row, note_titles
from .names import name_key
from .options import ReadOptions
from .table import InputTable, numbered

ADDRESS = r"""\sr\s*=\s*["'][A-Za-z]*[0-9]+["']"""


def read_workbook(data: bytes, origin: str, options: ReadOptions, known: Collection[str]) -> InputTable:
    try:
        _check_size(data, origin)
        book = fastexcel.read_excel(data)
        name, cells, others = _choose_sheet(book, origin, options.sheet, known)
        cells = _with_all_digits(book, name, cells)
    except (fastexcel.FastExcelError, *DAMAGE) as error:
        raise DataError(
            f"{origin} cannot be read as an xlsx workbook: {str(error).splitlines()[0]}."
        ) from None
    grid = numbered(origin, pl.DataFrame(list(map(tidied, cells))), options)
    grid = grid.filter(grid.cells.select(pl.any_horizontal(pl.all().is_not_null())).to_series())
    if not grid.height:
        raise DataError(f"{origin}: the sheet '{name}' is empty.")
    if others:
        grid.notes.append(f"{origin}: read the sheet '{name}'. For {', '.join(others)}, give --sheet.")
    first = first_table_row(grid.cells.head(HEAD_ROWS).rows(), known)
    note_titles(grid, grid.lines[:first])
    return replace(grid, cells=grid.cells[first:], lines=grid.lines[first:])


def _choose_sheet(
    book: fastexcel.ExcelReader, origin: str, wanted: str | None, known: Collection[str]
) -> tuple[str, pl.DataFrame, list[str]]:
    """The first visible sheet with expected column names, else the first with cells; and the others."""
    if wanted is not None and wanted not in book.sheet_names:
        raise DataError(f"{origin} has no sheet '{wanted}'. The sheets are: {', '.join(book.sheet_names)}.")
    best: tuple[tuple[bool, int], str, pl.DataFrame] | None = None
    names = []
    for name in book.sheet_names if wanted is None else [wanted]:
        sheet = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
        if not sheet.width:
            continue
        names.append(name)
        cells = sheet.to_polars()
        found = max(
            sum(name_key(cell or "") in known for cell in row) for row in cells.head(HEAD_ROWS).rows()
        )
        merit = (sheet.visible == "visible", min(found, 2))
        if best is None or merit > best[0]:
            best = merit, name, cells
    if best is None:
        raise DataError(f"{origin} is empty.")
    return best[1], best[2], [f"'{name}'" for name in names if name != best[1]]


def _with_all_digits(book: fastexcel.ExcelReader, name: str, cells: pl.DataFrame) -> pl.DataFrame:
    """As text, numbers come rounded to nine decimals. Where that may have cut any, read them as numbers."""
    if not any(column.str.contains(r"^-?(0|\d+\.\d{6,})$").any() for column in cells):
        return cells
    exact = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="float").to_polars()
    columns = []
    for text, number in zip(cells, exact, strict=True):
        cut = (text.cast(pl.Float64, strict=False) != number).fill_null(False)
        columns.append(as_text(number).zip_with(cut, text))
    return pl.DataFrame(columns)


def _check_size(data: bytes, origin: str) -> None:
    """A sheet is read as a full rectangle, so one far cell in a tiny file can ask for gigabytes."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    if "xl/workbook.xml" not in archive.namelist():
        raise DataError(f"{origin} is not an xlsx workbook. Save it as xlsx or CSV.")
    check_unpacked_size(sum(part.file_size for part in archive.infolist()), len(data), origin)
    for part in archive.namelist():
        rows = columns = 1
        with archive.open(part) as stream:
            rest = b""
            while "sheet" in part.lower() and (block := stream.read(BLOCK_BYTES)):
                last_row, last_column = _far_corner(rest + block)
                rows, columns, rest = max(rows, last_row), max(columns, last_column), block[-100:]
        if rows * columns > limits.SHEET_CELLS:
            raise DataError(
                f"{origin}: a sheet spans {rows:,} rows and {columns:,} columns, "
                f"and the limit is {limits.SHEET_CELLS:,} cells. Save it as CSV."
            )


def _far_corner(xml: bytes) -> tuple[int, int]:
    addresses = pl.Series([xml.decode("latin-1")]).str.extract_all(ADDRESS)[0]
    rows = addresses.str.extract("([0-9]{1,18})").cast(pl.Int64).max()
    letters = addresses.str.extract("[\"']([A-Za-z]{1,8})").drop_nulls().unique().str.to_uppercase()
    columns = (
        sum((ord(letter) - 64) * 26**power for power, letter in enumerate(each[::-1])) for each in letters
    )
    return rows or 0, max(columns, default=0)
