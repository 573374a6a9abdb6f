"""Files that are read and not stored: pairs to predict or to judge by, and test interactions."""

from __future__ import annotations

import polars as pl

from ..graph.reporting import note
from .columns import expected_names, recognise
from .roles import AMOUNT, DONOR, ITEM, PROJECT, RATING, TIME, USER
from .tables import InputTable, ReadOptions, Source, read_table

ENDS = {"source": ("source", *USER, *DONOR), "target": ("target", *ITEM, *PROJECT)}
INTERACTION = {**ENDS, "weight": (*RATING, *AMOUNT, "weight"), "at": TIME}


def read_pairs(source: Source, options: ReadOptions | None = None) -> pl.DataFrame:
    """Two ids for each row, as `a, b`, in the file's order. No other column is looked at."""
    table = read_table(source, options, [*expected_names(INTERACTION), "a", "b"])
    columns = recognise(table, ENDS, required=ENDS, positions=list(ENDS))
    table = table.require(columns.values())
    return _noted(
        table, pl.DataFrame({"a": table.text(columns["source"]), "b": table.text(columns["target"])})
    )


def read_interactions(source: Source, options: ReadOptions | None = None) -> pl.DataFrame:
    """Ratings or gifts as `source, target`, with `weight` and `at` where the file has them."""
    table = read_table(source, options, expected_names(INTERACTION))
    columns = recognise(table, INTERACTION, required=ENDS, positions=list(INTERACTION))
    table = table.require(columns[end] for end in ENDS)
    readers = {"source": table.text, "target": table.text, "weight": table.numbers, "at": table.times}
    return _noted(
        table, pl.DataFrame({role: read(columns[role]) for role, read in readers.items() if role in columns})
    )


def _noted(table: InputTable, rows: pl.DataFrame) -> pl.DataFrame:
    for message in table.notes:
        note(message)
    return rows
