"""Chooses the format by the content, and checks what holds for a table of any format."""

from __future__ import annotations

import io
import re
from collections.abc import Collection, Iterable
from dataclasses import replace
from pathlib import Path

import polars as pl

from ...graph import reporting
from ...graph.errors import DataError
from . import limits
from .cells import tidied
from .delimited import read_delimited
from .files import ZIP, as_utf8, check_unpacked_size, read_bytes
from .header import USUAL_NAMES, refuse_twins, with_header
from .names import name_key
from .options import ReadOptions
from .records import is_json, read_json
from .strays import without_strays
from .table import InputTable, numbered

Source = str | Path | pl.DataFrame
OLD_EXCEL = b"\xd0\xcf\x11\xe0"


def read_table(source: Source, options: ReadOptions | None = None, names: Iterable[str] = ()) -> InputTable:
    """Reads a file or a frame. `names` are column names to expect, which help to find the header."""
    options = options or ReadOptions()
    if isinstance(source, pl.DataFrame):
        return _checked(_from_frame(source, "The table", options))
    known = USUAL_NAMES | {name_key(name) for name in names} - {""}
    with reporting.task(f"Reading {Path(source).name}"):
        return _checked(_from_bytes(read_bytes(Path(source)), str(source), options, known))


def _from_bytes(data: bytes, origin: str, options: ReadOptions, known: Collection[str]) -> InputTable:
    if data.startswith(b"PAR1") and (data.endswith(b"PAR1") or b"\0" in data[:1000]):
        return _from_frame(_read_parquet(data, origin), origin, options)
    if data.startswith(OLD_EXCEL):
        raise DataError(f"{origin} is an old or password-protected workbook. Save it as plain xlsx or CSV.")
    if data.startswith(ZIP):
        from .workbooks import read_workbook

        return without_strays(with_header(read_workbook(data, origin, options, known), known))
    data = as_utf8(data, origin, options.encoding)
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if data.startswith(b"```"):
        # A table that was copied with its Markdown fence. The lines stay, and so keep their numbers.
        data = re.sub(rb"\A```\w*|\n```\s*\Z", b"", data)
    if options.delimiter is None and is_json(data):
        return read_json(data, origin, options, known)
    return without_strays(with_header(read_delimited(data, origin, options, known), known))


def _read_parquet(data: bytes, origin: str) -> pl.DataFrame:
    try:
        rows = pl.scan_parquet(io.BytesIO(data))
        cells = rows.select(pl.len()).collect().item() * len(rows.collect_schema())
        check_unpacked_size(cells * limits.PARQUET_BYTES_PER_CELL, len(data), origin)
        return rows.drop("__index_level_0__", strict=False).collect()
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        raise DataError(f"{origin} cannot be read as Parquet: {str(error).splitlines()[0]}.") from None


def _from_frame(frame: pl.DataFrame, origin: str, options: ReadOptions) -> InputTable:
    return numbered(origin, pl.DataFrame([tidied(_plain(column, origin)) for column in frame]), options)


def _plain(column: pl.Series, origin: str) -> pl.Series:
    """The column in one of the types that the rest of the reader knows."""
    dtype = column.dtype
    try:
        if isinstance(dtype, pl.Array):
            return column.arr.to_list()
        if dtype == pl.Float32:
            # By way of its text, so that 0.1 stays 0.1.
            return column.cast(pl.String).cast(pl.Float64)
        if dtype == pl.Duration:
            return column.dt.total_seconds()
        if dtype.is_numeric() or dtype.is_nested() or dtype in (pl.Boolean, pl.Date, pl.Datetime):
            return column
        return column.cast(pl.String)
    except pl.exceptions.PolarsError:
        raise DataError(f"{origin}: '{column.name}' holds {dtype} values, which are not text.") from None


def _checked(table: InputTable) -> InputTable:
    if not table.height:
        hint = " If its first row is data, add --no-header." * (table.unit == "line" and bool(table.columns))
        raise DataError(f"{table.origin} has no rows.{hint}")
    if len(table.columns) > limits.COLUMNS:
        raise DataError(f"{table.origin} has more than {limits.COLUMNS:,} columns, the limit.")
    names = [" ".join(name.split()) or f"column {position}" for position, name in enumerate(table.columns, 1)]
    # polars would take such a name for a pattern.
    names = [f"({name})" if name == "*" or name[0] + name[-1] == "^$" else name for name in names]
    refuse_twins(names, table.origin)
    table = replace(table, cells=pl.DataFrame(list(map(pl.Series.alias, table.cells, names))))
    for column in table.cells:
        if (large := _sizes(column) > limits.CELL_BYTES).any():
            raise table.error(large.arg_true()[0], f"in '{column.name[:60]}', {limits.CELL_TOO_LARGE}")
    return table


def _sizes(column: pl.Series) -> pl.Series:
    if column.dtype == pl.List(pl.String):
        return column.list.eval(pl.element().str.len_bytes()).list.sum()
    return column.str.len_bytes() if column.dtype == pl.String else pl.Series(dtype=pl.UInt32)
