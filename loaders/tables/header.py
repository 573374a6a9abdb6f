"""Finds where a table starts in a grid of text, and whether its first row holds names or data."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

import polars as pl

from ...graph.errors import DataError
from .names import name_key
from .table import InputTable, place

# The header is looked for among this many rows.
HEAD_ROWS = 30
NUMBER = re.compile(r"[-+$€£]?\d[\d.,:/ TZ+e-]{0,40}%?")
USUAL_NAMES = frozenset({"id", "name", "source", "target", "from", "to", "weight", "user", "item"})

Row = Sequence[str | None]


def first_table_row(rows: Sequence[Row], known: Collection[str]) -> int:
    """The index of the header or the first row of data. Above it are titles, comments or export details."""
    filled = [[cell.strip() for cell in row if cell and cell.strip()] for row in rows[:HEAD_ROWS]]
    sizes = Counter(len(cells) for cells in filled if cells and not cells[0].startswith("#"))
    usual = max(sizes, key=lambda size: (sizes[size], size), default=1)
    names = [
        len({name_key(cell) for cell in cells if len(cell) < 100}.intersection(known)) for cells in filled
    ]

    def starts_table(index: int) -> bool:
        cells = filled[index]
        if not cells or (len(cells) == 1 and usual > 1 and len(rows[index]) == 1):
            return False
        is_remark = bool(re.match(r"[#%]\s|#$|%%", cells[0])) or cells[0].endswith(":")
        return not is_remark and (len(cells) >= min(usual, 2) or names[index] > 0)

    plain = next(filter(starts_table, range(len(filled))), 0)
    # A row of data may hold a word that is also a column's name, but hardly two, and no number beside them.
    headers = (
        index
        for index, cells in enumerate(filled)
        if names[index] >= 2
        and 2 * names[index] >= min(len(cells), 4)
        and not any(map(NUMBER.fullmatch, cells))
        # Split at spaces, the comment `# From To` has a cell more than the rows.
        and not (cells[0] == "#" and len(rows[index]) > len(rows[-1]))
    )
    named = next(headers, plain)
    if named > plain and names[plain] and (names[plain] >= 2 or len(filled[plain]) >= len(filled[named])):
        return plain
    return named


def note_titles(grid: InputTable, lines: pl.Series) -> None:
    if len(lines):
        grid.notes.append(f"{place(grid.origin, grid.unit, lines)}: skipped, above the table.")


def with_header(grid: InputTable, known: Collection[str]) -> InputTable:
    """The grid with its columns named by its first row, or by their positions if that row is data."""
    has_header = grid.options.header
    if has_header is None:
        has_header = _is_header(grid, known)
    names: Row = grid.cells.row(0) if has_header else [None] * len(grid.columns)
    table = replace(grid, cells=grid.cells[1:], lines=grid.lines[1:]) if has_header else grid
    kept = [
        column.alias(_column_name(name) if name else f"column {position}")
        for position, (name, column) in enumerate(zip(names, table.cells, strict=True), 1)
        if name
        or (column.count() and not (position == 1 and _is_row_number(column, names)))
        # Without a header, an empty column still holds a position.
        or (not has_header and 1 < position < len(names))
    ]
    refuse_twins([column.name for column in kept], place(grid.origin, grid.unit, grid.lines[:1]))
    return replace(table, cells=pl.DataFrame(kept), has_header=has_header)


def refuse_twins(names: Sequence[str], where: str) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise DataError(f"{where}: {count} columns are named '{name[:60]}'. Rename or remove one.")


def _column_name(cell: str) -> str:
    return " ".join(cell.removeprefix("# ").split())


def _is_row_number(column: pl.Series, names: Row) -> bool:
    """Whether this is the unnamed index that pandas and R write first, before the ids."""
    if not any(name and name_key(name).endswith("id") for name in names) and sum(map(bool, names)) < 2:
        return False
    numbers = column.cast(pl.Int64, strict=False)
    return not numbers.has_nulls() and numbers.is_unique().all()


def _is_header(grid: InputTable, known: Collection[str]) -> bool:
    first: Row = grid.cells.row(0)
    below = grid.cells.slice(1, 1000)
    cells = [(cell, column.drop_nulls()) for cell, column in zip(first, below, strict=True) if cell]
    is_name = [name_key(cell) in known and cell not in rest for cell, rest in cells]
    has_number = any(NUMBER.fullmatch(cell) for cell, _ in cells)
    if sum(name_key(cell) in known for cell, _ in cells) >= 2 and not has_number:
        return True
    if has_number:
        # As in `id,2023,2024`. The 0 and 1 that pandas writes for unnamed columns cannot be told from data.
        return sum(is_name) >= 2 or (is_name[0] and name_key(cells[0][0]).endswith(("id", "name")))
    if any(is_name) or any(len(rest) and all(map(NUMBER.fullmatch, rest)) for _, rest in cells):
        return True
    if any(_is_like_the_rest(cell, rest, below) for cell, rest in cells[:10]):
        return False
    where = place(grid.origin, grid.unit, grid.lines[:1])
    grid.notes.append(f"{where}: read as the header. If it is data, add --no-header.")
    return True


def _is_like_the_rest(cell: str, rest: pl.Series, below: pl.DataFrame) -> bool:
    """A name does not come again as a value, and is not a code of the same pattern as those under it."""
    if any(cell in column for column in below):
        return True
    return bool(re.search(r"[\d@]", cell)) and (rest.is_empty() or _pattern(cell) in set(map(_pattern, rest)))


def _pattern(cell: str) -> str:
    if "@" in cell:
        return "address"
    if re.fullmatch(r"[0-9a-f-]{8,}", cell):
        return "hexadecimal"
    return re.sub(r"[A-Z]+", "A", re.sub(r"\d+", "0", cell[:100]))
