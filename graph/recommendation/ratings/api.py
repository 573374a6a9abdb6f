"""Predicts ratings, and measures how well."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, cast

import numpy as np
import polars as pl

from ...errors import DataError, SettingsError
from ...model import Graph, Readable
from ...reporting import note
from ...stores.base import Store
from ..interactions import interactions
from ..splits import Split, refuse_overlap, splits
from .arrays import Pairs
from .methods import Predictor
from .settings import BASELINES, METHODS, RatingSettings, readers_of, settings_for
from .training import Ends

SWEEPS = {"k": (2, 4, 8, 16, 32, 64), "neighbours": (5, 10, 20, 40, 80, 160, 320, 640)}
NAMES = {
    "source": ("source", "user"),
    "target": ("target", "item"),
    "weight": ("weight", "rating"),
    "at": ("at",),
}


def predict(
    source: Readable,
    pairs: pl.DataFrame,
    method: str = "default",
    *,
    label: str | None = None,
    via: str | None = None,
    **settings: Any,
) -> pl.DataFrame:
    """`user, item, rating` for each of `pairs`, in their order.

    `pairs` has `user, item` (or `source, target`, or the ids come first), and may have a time in `at`.
    `settings` are those of `RatingSettings`. Given a store, the clustered method writes its groups there.
    """
    chosen, rows = settings_for([method], settings), _standard(pairs, ["source", "target", "at"])
    ends = Ends(graph := source.read(), label, via)
    predictor = Predictor(ends, ends.ratings(interactions(graph, ends.kind)))
    asked = ends.pairs(rows)
    _note_unrated(predictor, rows, asked, method)
    predicted = predictor.predict(asked, method, chosen)
    if predictor.groups and not isinstance(source, Graph):
        from .communities import store_groups

        store_groups(cast("Store", source), predictor.groups.values())
    return rows.select(user="source", item="target", rating=pl.Series(predicted).round(9))


def evaluate_ratings(
    source: Readable,
    test: pl.DataFrame | None = None,
    methods: str | Sequence[str] = (),
    *,
    split: str | None = None,
    test_share: float = 0.2,
    folds: int = 5,
    seed: int = 0,
    sweep: Mapping[str, Sequence[int] | None] | None = None,
    label: str | None = None,
    via: str | None = None,
    **settings: Any,
) -> pl.DataFrame:
    """`method, mse, rmse, mae, ratings` for each method and the baselines, on `test` or else on a split.

    `sweep` is `{"k": values}` or `{"neighbours": values}`, with None for the usual values. It adds that
    column and a row for each value. Folds are pooled. Nothing is written.
    """
    if test is not None and split is not None:
        raise SettingsError("Give a test file or a --split, not both.")
    runs = _runs([methods] if isinstance(methods, str) else list(methods), sweep or {}, settings)
    graph = source.read()
    ends = Ends(graph, label, via)
    rows = interactions(graph, ends.kind).filter(pl.col("weight").is_finite())
    parts = splits(rows, split or "random", test_share, folds, seed) if test is None else _given(rows, test)
    sums, count = np.zeros((len(runs), 2)), 0
    for train, held in parts:
        held = held.sort(pl.all())
        predictor, asked = Predictor(ends, ends.ratings(train)), ends.pairs(held)
        if test is not None:
            _note_unrated(predictor, held, asked, "default")
        for place, (method, chosen) in enumerate(runs):
            errors = predictor.predict(asked, method, chosen) - held["weight"].to_numpy()
            sums[place] += np.square(errors).sum(), np.abs(errors).sum()
        count += held.height
    mse, mae = (sums / count).T
    swept = {
        name: [getattr(chosen, name) if name in METHODS[method] else None for method, chosen in runs]
        for name in sweep or ()
    }
    figures = {"mse": mse, "rmse": np.sqrt(mse), "mae": mae, "ratings": [count] * len(runs)}
    return pl.DataFrame({"method": [method for method, _ in runs], **swept, **figures})


def _runs(
    methods: list[str], sweep: Mapping[str, Sequence[int] | None], settings: Mapping[str, Any]
) -> list[tuple[str, RatingSettings]]:
    if not sweep:
        methods = methods or ["default", "user-based", "item-based"]
        chosen = settings_for(methods, settings)
        return [(method, chosen) for method in dict.fromkeys([*methods, *BASELINES])]
    (name, values), *more = sweep.items()
    if more or name not in SWEEPS:
        raise SettingsError(f"A sweep is over k or over neighbours, not {' and '.join(sweep)}.")
    if settings.get(name) is not None:
        raise SettingsError(f"Give --{name} or a sweep over it, not both.")
    methods = methods or readers_of(name)[:2]
    steps = [
        settings_for(methods, {**settings, name: value}) for value in sorted(set(values or SWEEPS[name]))
    ]
    return [
        (method, chosen)
        for method in dict.fromkeys([*methods, "baseline"])
        for chosen in (steps if name in METHODS[method] else steps[:1])
    ]


def _given(train: pl.DataFrame, test: pl.DataFrame) -> Iterator[Split]:
    test = _standard(test, list(NAMES))
    rated = test.filter(pl.col("weight").is_finite()) if "weight" in test else test.clear()
    if rated.is_empty():
        raise DataError("The test rows have no ratings to compare with. To get predictions, use `predict`.")
    if rated.height < test.height:
        note(f"Left out {test.height - rated.height:,} test rows that have no rating.")
    refuse_overlap(train, rated)
    yield Split(train, rated)


def _standard(rows: pl.DataFrame, wanted: Sequence[str]) -> pl.DataFrame:
    """The wanted columns that the frame has, under the names and types of interactions."""
    found = {role: name for role in wanted for name in NAMES[role] if name in rows}
    if not {"source", "target"} <= found.keys():
        found.update(zip(("source", "target"), rows.columns, strict=False))
    if rows.width < 2 or rows[found["source"]].has_nulls() or rows[found["target"]].has_nulls():
        raise DataError("Each row needs a user and an item.")
    columns = {}
    for role, name in found.items():
        column = rows[name].dt.epoch("s") if role == "at" and rows[name].dtype.is_temporal() else rows[name]
        is_id = role in ("source", "target")
        if not is_id and not column.dtype.is_numeric() and column.count():
            raise DataError(f"The column {name} must hold numbers, not {column.dtype}.")
        columns[role] = column.cast(pl.String if is_id else pl.Float64)
    return pl.DataFrame(columns)


def _note_unrated(predictor: Predictor, rows: pl.DataFrame, pairs: Pairs, method: str) -> None:
    ends = zip(
        (("source", "user", "item"), ("target", "item", "user")),
        predictor.known(pairs, method),
        predictor.known(pairs, "baseline"),
        strict=True,
    )
    for (end, own, other), known, rated in ends:
        for which, remark in (
            (~known, f"{own.title()}s unknown to the training data get the {other}'s baseline"),
            (known & ~rated, f"For {own}s with no ratings, the prediction rests on their attributes"),
        ):
            if len(ids := rows[end].filter(which).unique(maintain_order=True)):
                more = f" and {len(ids) - 3:,} more" if len(ids) > 3 else ""
                note(f"{remark}: {', '.join(ids.head(3))}{more} ({which.sum():,} of {rows.height:,} rows).")
