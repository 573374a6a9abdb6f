"""Turns the columns of a table into the properties of nodes or edges."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Mapping

import polars as pl

from ..graph.errors import SettingsError
from .columns import Columns
from .repeats import without_repeats
from .tables import InputTable
from .tables.cells import MISSING

SAFE_NAME = re.compile(r"[^\W\d_]\w{0,63}")
NO_GROUP = [*MISSING, "(no genres listed)", "unknown", "Unknown", "none"]

Reader = Callable[[InputTable, str], pl.Series]


def check_names(**names: str) -> None:
    """Refuses a label or an edge type that Cypher could not take without quotes."""
    for option, name in names.items():
        if not SAFE_NAME.fullmatch(name):
            raise SettingsError(
                f"--{option} '{name[:80]}': use up to 64 letters, digits and underscores, a letter first."
            )


def snake_case(name: str) -> str:
    """`Donor Is Teacher` and `Donor.Is.Teacher` are both `donor_is_teacher`."""
    return "_".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))).lower()


def other_columns(
    table: InputTable, columns: Columns, reserved: Collection[str], rename: Callable[[str], str] = str
) -> Columns:
    """{property: column} for the columns without a role. Names differ in more than case, as Cypher needs."""
    taken, others = {name.casefold() for name in (*reserved, *columns)}, {}
    for column in table.columns:
        if column in columns.values():
            continue
        name = stem = (rename if table.has_header else snake_case)(column).lstrip("_") or "column"
        number = 1
        while name.casefold() in taken:
            number += 1
            name = f"{stem}_{number}"
        taken.add(name.casefold())
        others[name] = column
    return others


def read_columns(table: InputTable, columns: Columns, readers: Mapping[str, Reader]) -> pl.DataFrame:
    """A frame with a column for each role. One without a reader takes the type that its values have."""
    return pl.DataFrame(
        {role: readers.get(role, InputTable.typed)(table, name) for role, name in columns.items()}
    )


def read_nodes(
    table: InputTable, columns: Columns, readers: Mapping[str, Reader] | None = None
) -> pl.DataFrame:
    """A row for each id."""
    table = table.require([columns["id"]])
    rows = read_columns(table, columns, {"name": InputTable.text, **(readers or {}), "id": InputTable.ids})
    # A node's `at` is a property like any other, and does not say which row is the latest.
    kept = without_repeats(
        table, rows[["id"]].with_row_index(), ["id"], "the id comes again, and its last row was kept"
    )
    return rows if kept.height == rows.height else rows[kept["index"]]


def memberships(nodes: pl.DataFrame, column: str) -> pl.DataFrame:
    """An edge from each node to each name in its list. A placeholder is no group."""
    edges = nodes.select(source="id", target=column).explode("target", empty_as_null=False)
    return edges.filter(~pl.col("target").is_in(NO_GROUP)).unique()
