"""Chooses the format by the content, and makes every format's table alike."""

from __future__ import annotations

import io
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import polars as pl

from ...graph.errors import DataError
from .cells import trimmed
from .delimited import read_delimited
from .files import ZIP, as_utf8, read_bytes
from .header import USUAL_NAMES, with_header
from .names import name_key
from .options import ReadOptions
from .records import read_json
from .table import InputTable

Source = str | Path | pl.DataFrame


def read_table(source: Source, options: ReadOptions | None = None, names: Iterable[str] = ()) -> InputTable:
    """Reads a file or a frame. `names` are column names to expect, which help to find the header."""
    options = options or ReadOptions()
    if isinstance(source, pl.DataFrame):
        return _tidy(_numbered("The table", source), options)
    origin, data = str(source), read_bytes(Path(source))
    known = USUAL_NAMES | {name_key(name) for name in names}
    if data.startswith(b"PAR1"):
        return _tidy(_numbered(origin, pl.read_parquet(io.BytesIO(data))), options)
    if data.startswith(ZIP):
        import fastexcel

        sheet = fastexcel.read_excel(data).load_sheet(0, header_row=None, dtypes="string")
        return with_header(_tidy(_numbered(origin, sheet.to_polars()), options), known)
    data = as_utf8(data, origin, options.encoding)
    if data[:1000].lstrip().startswith((b"[", b"{")):
        return _tidy(read_json(data, origin), options)
    grid = read_delimited(data, origin, options, known)
    if not grid.height:
        raise DataError(f"{origin} has no rows.")
    return with_header(grid, known)


def _numbered(origin: str, cells: pl.DataFrame) -> InputTable:
    return InputTable(origin, cells, pl.int_range(1, cells.height + 1, dtype=pl.UInt32, eager=True), "row")


def _tidy(table: InputTable, options: ReadOptions) -> InputTable:
    return replace(table, cells=table.cells.with_columns(trimmed(pl.col(pl.String))), options=options)
