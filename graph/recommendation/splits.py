"""Splits interactions (`source, target`, and `weight`, `at` where known) into training and test rows.

No split depends on the order of the rows. Other columns pass through.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import polars as pl

from ..errors import DataError, SettingsError

PAIR = ["source", "target"]
SPLITS = ("random", "k-fold", "time")


class Split(NamedTuple):
    train: pl.DataFrame
    test: pl.DataFrame


def splits(
    rows: pl.DataFrame, how: str = "random", test_share: float = 0.2, folds: int = 5, seed: int = 0
) -> Iterator[Split]:
    """One split, or for `k-fold` one per fold. Random splits keep all the rows of a pair on one side."""
    if how not in SPLITS:
        raise SettingsError(f"There is no split '{how}'. The splits are: {', '.join(SPLITS)}.")
    if not 0 < test_share < 1:
        raise SettingsError(f"The test share must lie between 0 and 1, not {test_share}.")
    if folds < 2:
        raise SettingsError(f"The number of folds must be 2 or more, not {folds}.")
    if seed < 0:
        raise SettingsError(f"The seed must be 0 or more, not {seed}.")
    if how == "time":
        yield _parted(rows, _latest(rows, test_share))
        return
    places, pairs = _shuffled_pairs(rows, seed)
    if how == "random":
        yield _parted(rows, places < min(max(round(pairs * test_share), 1), pairs - 1))
        return
    if folds > pairs:
        raise DataError(f"{pairs} pairs are too few for {folds} folds.")
    for fold in range(folds):
        yield _parted(rows, places % folds == fold)


def refuse_overlap(train: pl.DataFrame, test: pl.DataFrame, repeatable: bool = False) -> None:
    """Refuses test rows that are also training rows.

    Where a pair can be met again (`repeatable`, as with gifts), a row is the same one only if its time is
    the same too, or without times its weight.
    """
    shared = [name for name in ("at", "weight") if name in train.columns and name in test.columns]
    marks = shared if repeatable else []
    earlier = train.select(*PAIR, *(pl.col(name).alias(f"known_{name}") for name in marks))
    differs = pl.coalesce(*(pl.col(name) != pl.col(f"known_{name}") for name in marks), pl.lit(False))
    met = test.select(*PAIR, *marks).with_row_index("row").join(earlier, on=PAIR).filter(~differs)
    if met.height:
        source, target = met.sort("row").select(PAIR).row(0)
        raise DataError(
            f"{met['row'].n_unique():,} of the {test.height:,} test rows are also in the training data, "
            f"such as ({source}, {target}). Load only the training rows, or evaluate on a --split."
        )


def _shuffled_pairs(rows: pl.DataFrame, seed: int) -> tuple[pl.Series, int]:
    """Each row's place in a shuffle of the distinct pairs, and the number of those."""
    source, target = (_ranks(rows[end]) for end in PAIR)
    pairs, pair_of_row = np.unique(source << 32 | target, return_inverse=True)
    return pl.Series(np.random.default_rng(seed).permutation(len(pairs))[pair_of_row]), len(pairs)


def _ranks(ids: pl.Series) -> np.ndarray:
    distinct = ids.unique().sort()
    return ids.replace_strict(distinct, np.arange(len(distinct)), return_dtype=pl.Int64).to_numpy()


def _latest(rows: pl.DataFrame, share: float) -> pl.Series:
    """Marks the latest rows. Rows of one moment stay together, and a row without a time is for training."""
    if "at" not in rows.columns or rows["at"].n_unique() - rows["at"].has_nulls() < 2:
        raise DataError("A split by time needs rows with different times, and these have none.")
    times = rows["at"].drop_nulls().sort()
    start = times[len(times) - max(round(len(times) * share), 1)]
    return ((rows["at"] >= start) & (rows["at"] > times[0])).fill_null(False)


def _parted(rows: pl.DataFrame, is_test: pl.Series) -> Split:
    split = Split(rows.filter(~is_test), rows.filter(is_test))
    if split.train.is_empty() or split.test.is_empty():
        raise DataError("There are too few rows to split into training and test data.")
    return split
