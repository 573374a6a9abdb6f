"""Rows that repeat a key. They are few, so hashes find them and only they are sorted or grouped."""

from __future__ import annotations

from collections.abc import Sequence

import polars as pl

from .tables import InputTable

ROW = "\0row"


def may_repeat(rows: pl.DataFrame, key: Sequence[str]) -> pl.Series:
    """Marks every row whose key comes more than once, and on a collision of hashes a few more."""
    hashes = rows[list(key)].hash_rows()
    ordered = hashes.sort()
    return hashes.is_in(ordered[1:].filter(ordered[1:] == ordered[:-1]).implode())


def without_repeats(table: InputTable, rows: pl.DataFrame, key: Sequence[str], remark: str) -> pl.DataFrame:
    """One of `table`'s `rows` for each key: the latest by `at`, or without times the last in the file."""
    return _settle(table, rows, key, remark, summed=None)


def with_repeats_added(
    table: InputTable, rows: pl.DataFrame, key: Sequence[str], column: str
) -> pl.DataFrame:
    """As `without_repeats`, but the row that stays has the sum of `column`."""
    return _settle(table, rows, key, f"the pair comes again, so its {column}s were added up", summed=column)


def _settle(
    table: InputTable, rows: pl.DataFrame, key: Sequence[str], remark: str, summed: str | None
) -> pl.DataFrame:
    suspect = may_repeat(rows, key)
    if not suspect.any():
        return rows
    repeats = rows.filter(suspect).with_columns(suspect.arg_true().alias(ROW))
    if "at" in rows.columns:
        # Equal times are settled by the values, so that the order of the rows does not matter.
        values = [name for name in rows.columns if name not in (*key, "at")]
        repeats = repeats.sort("at", *values, ROW)
    if summed:
        repeats = repeats.with_columns(pl.col(summed).sort().sum().over(key))
    stays = repeats.select(pl.struct(key).is_last_distinct()).to_series()
    dropped = pl.repeat(False, rows.height, eager=True).scatter(repeats[ROW].filter(~stays).sort(), True)
    table.report(dropped, remark)
    return pl.concat([rows.filter(~suspect), repeats.filter(stays).drop(ROW)])
