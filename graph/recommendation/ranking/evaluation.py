"""Measures lists against interactions that the ranker has not seen."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from ...errors import DataError, SettingsError
from ...model import Readable
from ...reporting import note
from ...similarity.matrices import positions
from ..interactions import interactions
from ..splits import PAIR, Split, refuse_overlap, splits
from .events import Events, liked_from
from .links import NEIGHBOURS
from .methods import METHODS, Request, Training
from .model import narrowed
from .problem import Problem
from .products import Ints, Rows, entries, identity
from .questions import chosen_kind

KEYS = ["method", "items", "k", "neighbours"]
WITH_NEIGHBOURS = ("item-knn", "user-knn")


@dataclass(frozen=True)
class Plan:
    methods: list[str]
    lengths: list[int]
    neighbours: list[int]
    relevant: float | None


def evaluate_ranking(
    source: Readable,
    test: pl.DataFrame | None = None,
    *,
    split: str | None = None,
    test_share: float = 0.2,
    folds: int = 5,
    seed: int = 0,
    methods: Sequence[str] | None = None,
    top_k: int | Sequence[int] = 10,
    neighbours: int | Sequence[int] = NEIGHBOURS,
    relevant: float | None = None,
    label: str | None = None,
    via: str | None = None,
    **scoring: Any,
) -> pl.DataFrame:
    """`method, items, k, neighbours, ndcg, recall, coverage, users`, on `test` rows or on a `split`.

    `test` has `source, target`, and `weight, at` where known. Without either, dated gifts and the like are
    split by time and the rest at random. Only test rows with a weight of at least `relevant` count: by
    default all of them, or of ratings the top quarter of the scale. `items` is `all`, and in a back-test
    also `warm` and `new`: those with and without training rows, each ranked among themselves.
    """
    if test is not None and split is not None:
        raise SettingsError("Give a test file or --split, not both.")
    graph = source.read() if label is None else source.read().seen_from(label)
    kind = chosen_kind(graph, label, via)
    problem = Problem(graph, kind, label not in (None, kind.source), scoring=scoring)
    rows, opinions = interactions(graph, kind), problem.rules.weights == "opinion"
    timed = "at" in rows.columns and rows["at"].drop_nulls().n_unique() > 1
    if relevant is None and opinions and "weight" in rows.columns:
        relevant = liked_from(rows["weight"].to_numpy())
    plan = _plan(methods, timed, top_k, neighbours, relevant)
    if test is None:
        parts = splits(
            rows, split or ("time" if timed and not opinions else "random"), test_share, folds, seed
        )
    else:
        if not set(PAIR) <= set(test.columns):
            raise DataError("The test rows need the columns source and target.")
        test = test.with_columns(pl.col(PAIR).cast(pl.String))
        refuse_overlap(rows, test, repeatable=not opinions)
        parts = [Split(rows, test)]
    results = pl.DataFrame(
        [row for part in parts for row in _measured(problem, part, plan)],
        schema_overrides={"neighbours": pl.Int64},
    )
    means = pl.col("ndcg", "recall", "coverage").mean(), pl.col("users").mean().round().cast(pl.Int64)
    return results.group_by(KEYS, maintain_order=True).agg(means)


def _plan(
    methods: Sequence[str] | None, timed: bool, top_k: Any, neighbours: Any, relevant: float | None
) -> Plan:
    chosen = [methods] if isinstance(methods, str) else list(methods or METHODS)
    if unknown := [name for name in chosen if name not in METHODS]:
        raise SettingsError(f"There is no method '{unknown[0]}'. The methods are: {', '.join(METHODS)}.")
    if methods and "recent-popularity" in chosen and not timed:
        raise SettingsError("recent-popularity needs interactions with times.")
    # The baselines stand beside whatever was asked for.
    chosen = [
        name
        for name in dict.fromkeys([*chosen, "recent-popularity", "popularity"])
        if timed or name != "recent-popularity"
    ]
    lengths, counts = (np.unique(each).tolist() for each in (top_k, neighbours))
    if min(lengths, default=0) < 1:
        raise SettingsError("--top-k must be 1 or more.")
    if not 1 <= min(counts, default=0) <= max(counts, default=0) <= NEIGHBOURS:
        raise SettingsError(f"The number of neighbours must lie between 1 and {NEIGHBOURS}.")
    return Plan(chosen, lengths, counts, relevant)


def _measured(problem: Problem, part: Split, plan: Plan) -> Iterator[dict[str, Any]]:
    events = problem.events(part.train)
    window = _window(part, events)
    allowed = np.ones(events.shape[1], bool) if window is None else problem.lifetimes.during(events, *window)
    wanted = _relevant(problem, part, events, plan.relevant)
    model, training = problem.fitted(events, allowed), Training(problem, events)
    warm = model.traits["untried"] == 0
    is_warm = (wanted["target"].to_numpy() >= 0) & warm[wanted["target"].to_numpy()]
    groups = {"all": (allowed, wanted)}
    if window is not None:
        groups |= {"warm": (warm, wanted.filter(is_warm)), "new": (~warm, wanted.filter(~is_warm))}
    for items, (among, pairs) in groups.items():
        if pairs.is_empty():
            note(f"No test row is for a {items} {problem.target_label}.")
            continue
        within, truth = narrowed(model, among), Truth(pairs, events.shape)
        histories, longest = model.histories.take(truth.sources), min(max(plan.lengths), events.shape[1])
        for method in plan.methods:
            for count in plan.neighbours if method in WITH_NEIGHBOURS else [None]:
                lists = METHODS[method](Request(training, within, histories, longest, count or NEIGHBOURS))
                for k in plan.lengths:
                    figures = truth.figures(lists[:, :k], k, int(within.allowed.sum()))
                    yield {"method": method, "items": items, "k": k, "neighbours": count, **figures}


def _window(part: Split, events: Events) -> tuple[float, float] | None:
    """The test rows' stretch of time, if it follows the training rows."""
    if (
        "at" not in part.test.columns
        or not events.is_timed
        or part.test["at"].null_count() == part.test.height
    ):
        return None
    times = part.test["at"].drop_nulls().to_numpy()
    return (times.min(), times.max()) if times.min() >= np.nanmax(events.times) else None


def _relevant(problem: Problem, part: Split, events: Events, least: float | None) -> pl.DataFrame:
    """The pairs to find, as rows of the model. A target that the graph lacks is -1, and cannot be found."""
    test = part.test
    if least is not None and "weight" in test.columns:
        test = test.filter((pl.col("weight") >= least).fill_null(True))
    pairs = test.select(PAIR).unique().join(part.train.select(PAIR), on=PAIR, how="anti")
    near, far = reversed(PAIR) if problem.reverse else PAIR
    sources = positions(problem.sources["id"], pairs[near])
    # A thing can be matched by its description alone. A person needs a history.
    has_history = np.bincount(events.sources, minlength=events.shape[0]) > 0
    known = (sources >= 0) & (has_history[sources] | problem.reverse)
    if not known.any():
        raise DataError(
            f"No {problem.source_label} of the training data has a new, relevant {problem.target_label} "
            "in the test rows, so there is nothing to measure."
        )
    if strangers := pairs[near].filter(~known).n_unique():
        note(f"Not measured, having no training rows: {strangers:,} {problem.source_label} nodes.")
    return pl.DataFrame({"source": sources, "target": positions(problem.targets["id"], pairs[far])}).filter(
        known
    )


class Truth:
    """The targets that each source went on to choose."""

    def __init__(self, pairs: pl.DataFrame, shape: tuple[int, int]) -> None:
        self.sources, self.counts = np.unique(pairs["source"].to_numpy(), return_counts=True)
        known = pairs.filter(pl.col("target") >= 0)
        self.chosen = Rows.summed(
            known["source"].to_numpy(), known["target"].to_numpy(), np.ones(known.height), shape
        )

    def figures(self, lists: Ints, k: int, offerable: int) -> dict[str, float]:
        hits = (
            entries(identity(self.sources, self.chosen.height), self.chosen, np.ascontiguousarray(lists)) > 0
        )
        possible = np.minimum(self.counts, k)
        discounts = 1 / np.log2(np.arange(max(possible.max(), hits.shape[1])) + 2)
        return {
            "ndcg": float(np.mean(hits @ discounts[: hits.shape[1]] / np.cumsum(discounts)[possible - 1])),
            "recall": float(np.mean(hits.sum(axis=1) / self.counts)),
            "coverage": len(np.unique(lists[lists >= 0])) / max(offerable, 1),
            "users": len(self.sources),
        }
