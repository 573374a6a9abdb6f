"""Files that are read and not stored: pairs to predict or to judge by, and test interactions."""

from __future__ import annotations

from collections.abc import Mapping

import polars as pl

from ..graph.reporting import note
from .columns import expected_names, recognise_ends
from .interactions import AMOUNT, DONOR, ITEM, PROJECT, RATING, TIME, USER, recognise_interactions
from .properties import Reader, read_columns
from .tables import InputTable, ReadOptions, Source, read_table

ENDS = {"source": (*USER, *DONOR), "target": (*ITEM, *PROJECT)}
INTERACTION = {**ENDS, "weight": (*RATING, *AMOUNT), "at": TIME}


def read_pairs(source: Source, options: ReadOptions | None = None) -> pl.DataFrame:
    """Two ids for each row, as `a, b`, in the file's order. No other column's values are used."""
    table = read_table(source, options, [*expected_names(INTERACTION), "a", "b"])
    columns = recognise_ends(table, ENDS)
    table = table.require(columns.values())
    _tell_notes(table)
    return pl.DataFrame({"a": table.text(columns["source"]), "b": table.text(columns["target"])})


def read_interactions(source: Source, options: ReadOptions | None = None) -> pl.DataFrame:
    """Ratings or gifts as `source, target`, with `weight` and `at` where the file has them."""
    return _read_rows(source, options, {"weight": InputTable.numbers, "at": InputTable.times})


def read_timed_pairs(source: Source, options: ReadOptions | None = None) -> pl.DataFrame:
    """`source, target`, with `at` where the file has times, in the file's order. Ratings are not read."""
    return _read_rows(source, options, {"at": InputTable.times})


def _read_rows(source: Source, options: ReadOptions | None, values: Mapping[str, Reader]) -> pl.DataFrame:
    table = read_table(source, options, expected_names(INTERACTION))
    ends = recognise_ends(table, ENDS)
    columns = recognise_interactions(table, INTERACTION, ends)
    table = table.require(ends.values())
    readers = {**dict.fromkeys(ENDS, InputTable.text), **values}
    rows = read_columns(table, {role: columns[role] for role in readers if role in columns}, readers)
    _tell_notes(table)
    return rows


def _tell_notes(table: InputTable) -> None:
    for message in table.notes:
        note(message)
