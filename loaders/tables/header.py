"""Finds where a table starts in a grid of text, and whether its first row holds names or data."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

import polars as pl

from ...graph.errors import DataError
from .names import name_key
from .table import InputTable

# The header is looked for among this many rows.
HEAD_ROWS = 30
NUMBER = re.compile(r"[-+$€£]?[\d.,:/ TZ+-]*\d[Z%]?")
USUAL_NAMES = frozenset({"id", "name", "source", "target", "from", "to", "weight", "user", "item"})

Row = Sequence[str | None]


def first_table_row(rows: Sequence[Row], known: Collection[str]) -> int:
    """The index of the header or the first row of data: what is above is a title or a comment."""
    filled = [[cell.strip() for cell in row if cell and cell.strip()] for row in rows[:HEAD_ROWS]]
    sizes = Counter(len(cells) for cells in filled if cells)
    if not sizes:
        return 0
    usual = max(sizes, key=lambda size: (sizes[size], size))
    names = [sum(name_key(cell) in known for cell in set(cells)) for cells in filled]
    plain = next(
        (
            index
            for index, cells in enumerate(filled)
            if len(cells) >= min(usual, 2)
            and not (cells[0].startswith(("#", "%")) and not names[index])
            or names[index]
        ),
        0,
    )
    named = names.index(max(names))
    return named if names[named] >= 2 and names[plain] < 2 else plain


def with_header(grid: InputTable, known: Collection[str]) -> InputTable:
    """The grid with its columns named by its first row, or by their positions if that row is data."""
    first: Row = grid.cells.row(0)
    has_header = grid.options.header
    if has_header is None:
        has_header = _is_header(grid, known)
    names = [(cell if has_header else None) for cell in first]
    table = replace(grid, cells=grid.cells[1:], lines=grid.lines[1:]) if has_header else grid
    kept = [
        column.alias(" ".join(name.split()) if name else f"column {position}")
        for position, (name, column) in enumerate(zip(names, table.cells, strict=True), 1)
        if name or (column.null_count() < len(column) and not (position == 1 and _is_index(column, names)))
    ]
    for name, count in Counter(column.name for column in kept).items():
        if count > 1:
            raise grid.error(0, f"{count} columns are named '{name}'. Rename or remove one")
    if not kept:
        raise DataError(f"{grid.origin} has no rows.")
    table = replace(table, cells=pl.DataFrame(kept), has_header=has_header)
    return _without_repeated_header(table, [name for name in names if name]) if has_header else table


def _is_index(column: pl.Series, names: Row) -> bool:
    """Whether this is the unnamed row number that pandas and R write first."""
    if sum(map(bool, names)) < 2:
        return False
    numbers = column.cast(pl.Int64, strict=False)
    return numbers.null_count() == 0 and numbers.is_unique().all()


def _without_repeated_header(table: InputTable, names: list[str]) -> InputTable:
    if len(names) < 2 or names != table.columns or not (table.cells[names[0]] == names[0]).any():
        return table
    same = pl.all_horizontal(pl.nth(index) == name for index, name in enumerate(names))
    return table.skip(table.cells.select(same).to_series(), "the header again")


def _is_header(grid: InputTable, known: Collection[str]) -> bool:
    first: Row = grid.cells.row(0)
    below = grid.cells.slice(1, 1000)
    cells = [(cell, column.drop_nulls()) for cell, column in zip(first, below, strict=True) if cell]
    is_name = [name_key(cell) in known for cell, _ in cells]
    has_number = any(NUMBER.fullmatch(cell) for cell, _ in cells)
    if is_name[0] or sum(is_name) >= 2:
        return True
    if has_number:
        return False
    if any(is_name) or any(len(rest) and all(map(NUMBER.fullmatch, rest)) for _, rest in cells):
        return True
    if any(_is_like_the_rest(cell, rest, below) for cell, rest in cells):
        return False
    grid.notes.append(
        f"{grid.origin}, {grid.unit} {grid.lines[0]}: read as the header. If it is data, add --no-header."
    )
    return True


def _is_like_the_rest(cell: str, rest: pl.Series, below: pl.DataFrame) -> bool:
    """A name does not come again as a value, and is not a code of the same pattern as those under it."""
    if any(cell in column for column in below):
        return True
    return bool(re.search(r"\d", cell)) and _pattern(cell) in set(map(_pattern, rest))


def _pattern(cell: str) -> str:
    if re.fullmatch(r"[0-9a-f-]{8,}", cell):
        return "hexadecimal"
    return re.sub(r"[A-Z]+", "A", re.sub(r"\d+", "0", cell))
