"""Rows inside a table that are not data: the header again, units under it, and totals at the end."""

from __future__ import annotations

import math
import re

import polars as pl

from ...graph.errors import DataError
from .table import InputTable

TOTAL = re.compile(r"(?i)(grand )?totals?:?|sum:?|celkem:?|součet:?")
UNIT = re.compile(r"[(\[][^()\[\]]{1,20}[)\]]")


def without_strays(table: InputTable) -> InputTable:
    if not table.has_header or len(table.columns) < 2 or table.height < 2:
        return table
    first = table.columns[0]
    if (table.cells[first] == first).any():
        same = pl.all_horizontal(pl.nth(index) == name for index, name in enumerate(table.columns))
        table = table.skip(table.cells.select(same).to_series(), "the header again")
    if table.height > 1 and all(UNIT.fullmatch(cell) for cell in table.cells.row(0) if cell):
        table = table.skip(table.lines == table.lines[0], "a row of units")
    if table.height > 1 and _ends_in_totals(table):
        table = table.skip(table.lines == table.lines[-1], "a row of totals")
    return table


def _ends_in_totals(table: InputTable) -> bool:
    """The word alone does not tell, since a company is called Total: a number must be its column's sum."""
    last = {name: cell for name, cell in table.cells.row(-1, named=True).items() if cell}
    if not any(map(TOTAL.fullmatch, last.values())):
        return False
    for name in last:
        try:
            numbers = table.numbers(name)
        except DataError:
            continue
        if numbers[-1] is not None and math.isclose(numbers[-1], numbers[:-1].sum(), rel_tol=1e-4):
            return True
    return False
