"""Reads a list of nodes, such as the donors to leave out of a campaign."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from .interactions import DONOR, ITEM, PROJECT, USER
from .tables import InputTable, ReadOptions, read_table
from .tables.files import read_bytes
from .tables.names import name_key

ID_NAMES = (*DONOR, *USER, "id", "source", *PROJECT, *ITEM, "code", "name")


def read_ids(path: str | Path, options: ReadOptions | None = None) -> list[str]:
    """The column with a usual name for ids, else the first one. No other first line is taken for a header."""
    if not read_bytes(Path(path)).strip():
        return []
    options = options or ReadOptions()
    table = read_table(path, replace(options, header=False), ID_NAMES)
    first = [name_key(str(cell or "")) for cell in table.cells.row(0)]
    for names, skipped in ((first, 1), ([name_key(name) for name in table.columns], 0)):
        named = [names.index(key) for key in map(name_key, ID_NAMES) if key in names]
        if named and options.header is not False:
            return _ids(table, named[0], skipped)
    return _ids(table, 0, int(bool(options.header)))


def _ids(table: InputTable, position: int, skipped: int) -> list[str]:
    below = replace(table, cells=table.cells[skipped:], lines=table.lines[skipped:])
    return below.ids(table.columns[position]).drop_nulls().to_list()
