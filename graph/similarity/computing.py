"""The answers that need the kernel. `api` imports this only when stored results will not do."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from ..errors import DataError
from ..lookup import Node
from ..merge import Batch, merge
from ..model import DRAFT, Graph, PendingTable, Scoring
from ..parallel import meanwhile
from ..reporting import note
from .choice import choose_settings
from .facets.attributes import numbers
from .facets.facet import Facet
from .matrices import per_entry
from .reasons import PART_DECIMALS, parts_of, shared_features
from .scorer import Scorer
from .settings import Distribution, Number, ScoreSettings

EXPLAINED_FEATURES = 8
Draft = Batch | Callable[[Graph], Batch]


class Scored(NamedTuple):
    """A graph with a new scoring, and what that was made from."""

    graph: Graph
    scorer: Scorer
    best: csr_array


def with_scoring(
    graph: Graph,
    label: str,
    settings: ScoreSettings,
    threads: int | None = None,
    scheduler: str | None = None,
) -> Scored:
    scorer = _scorer(graph, label, settings, threads)
    best = scorer.top_k(settings.top_k, scheduler=scheduler)
    # Clustering keeps one thread busy, and needs no reasons.
    pairs = meanwhile(lambda: _pairs(scorer, best, np.arange(len(scorer.ids))), threads)
    scoring = Scoring(PendingTable(pairs), settings.model_dump(mode="json"))
    return Scored(replace(graph, scorings={**graph.scorings, label: scoring}), scorer, best)


def neighbours_of(graph: Graph, label: str, node_id: str, settings: ScoreSettings) -> pl.DataFrame:
    scorer = _scorer(graph, label, settings)
    rows = np.array([scorer.ids.index_of(node_id)])
    best = scorer.top_k(settings.top_k, rows)
    return _pairs(scorer, best, rows).select(
        id="target", name=scorer.names.gather(best.indices), score="score", why="why"
    )


def neighbours_of_draft(graph: Graph, draft: Draft, scoring: dict[str, Any]) -> pl.DataFrame:
    batch = draft if isinstance(draft, Batch) else draft(graph)
    label = next((label for label, nodes in batch.nodes.items() if DRAFT in nodes["id"]), None)
    if label is None:
        raise DataError(f"A draft needs a node with the id {DRAFT}.")
    settings = choose_settings(graph, label, **scoring)
    graph = merge(graph, batch)
    # Where texts come in two languages, the draft is in one of them: the one that finds it a closer match.
    answers = [neighbours_of(graph, label, DRAFT, each) for each in _in_each_language(graph, label, settings)]
    return max(answers, key=lambda answer: answer["score"].head(3).sum())


def explanation(graph: Graph, left: Node, right: Node, settings: ScoreSettings) -> pl.DataFrame:
    scorer = _scorer(graph, left.label, settings)
    rows = np.array([scorer.ids.index_of(left.id), scorer.ids.index_of(right.id)])
    values, shared = scorer.values(rows[:1], rows[1:], EXPLAINED_FEATURES)
    table = {
        "facet": pl.Series([facet.name for facet in scorer.facets], dtype=pl.String),
        "value": values[:, 0].round(PART_DECIMALS),
        "weight": scorer.weights.round(PART_DECIMALS),
        "part": parts_of(values, scorer.weights)[:, 0],
        "shared": pl.Series(
            [
                _evidence(scorer, *each, rows)
                for each in zip(scorer.facets, values[:, 0], shared, strict=True)
            ],
            dtype=pl.String,
        ),
    }
    return pl.DataFrame(table).sort("part", descending=True, maintain_order=True)


def _scorer(graph: Graph, label: str, settings: ScoreSettings, threads: int | None = None) -> Scorer:
    scorer = Scorer(graph, label, settings, threads)
    if not scorer.facets:
        note(f"No {label} has anything that these settings compare: {', '.join(settings.facets)}.")
    return scorer


def _pairs(scorer: Scorer, best: csr_array, rows: np.ndarray) -> pl.DataFrame:
    left = per_entry(best, rows.astype(np.int32))
    pairs = {
        "source": scorer.ids.gather(left),
        "target": scorer.ids.gather(best.indices),
        "score": best.data,
        "rank": np.arange(1, best.nnz + 1) - per_entry(best, best.indptr[:-1]),
    }
    return pl.DataFrame(pairs).hstack(scorer.describe(left, best.indices))


def _in_each_language(graph: Graph, label: str, settings: ScoreSettings) -> list[ScoreSettings]:
    schema, facets = graph.node_table(label).schema, dict(settings.facets)
    for name, facet in settings.facets.items():
        choices = [choice.split("|") for choice in getattr(facet, "properties", ())]
        if facet.kind == "text" and any(len(schema.keys() & set(choice)) > 1 for choice in choices):
            facets[name] = facet.model_copy(
                update={"properties": tuple("|".join(each[::-1]) for each in choices)}
            )
    return (
        [settings]
        if facets == settings.facets
        else [settings, settings.model_copy(update={"facets": facets})]
    )


def _evidence(scorer: Scorer, facet: Facet, value: float, shared: np.ndarray, rows: np.ndarray) -> str:
    settings = facet.settings
    if facet.names is not None:
        return shared_features(facet, shared)[0]
    if value and isinstance(settings, Number | Distribution):
        names = [settings.property] if isinstance(settings, Number) else list(settings.properties)
        sides = np.nan_to_num(numbers(scorer.nodes, names)[rows])
        return " and ".join("/".join(f"{number:.10g}" for number in side) for side in sides)
    if value and settings.kind == "link" and rows[0] != rows[1]:
        return f"joined by {settings.type}"
    return ""
