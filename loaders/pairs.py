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
PAIR = {"source": (*ENDS["source"], "a"), "target": (*ENDS["target"], "b")}
INTERACTION = {**ENDS, "weight": (*RATING, *AMOUNT), "at": TIME}


def read_pairs(source: Source, options: ReadOptions | None = None) -> pl.DataFrame:
    """Two ids for each row, as `a, b`, in the file's order. No other column's values are used."""
    table = read_table(source, options, expected_names(INTERACTION | PAIR))
    columns = recognise_ends(table, PAIR)
    table = table.require(columns.values())
    pairs = pl.DataFrame({"a": table.ids(columns["source"]), "b": table.ids(columns["target"])})
    _tell_notes(table)
    return pairs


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
    readers = {**dict.fromkeys(ENDS, InputTable.ids), **values}
    rows = read_columns(table, {role: columns[role] for role in readers if role in columns}, readers)
    _tell_notes(table)
    return rows


def _tell_notes(table: InputTable) -> None:
    for message in table.notes:
        note(message)
