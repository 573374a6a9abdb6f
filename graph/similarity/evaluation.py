"""Measures a score against pairs that are known to be alike."""

from __future__ import annotations

from typing import Any

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from ..errors import DataError
from ..model import Graph, Readable
from ..reporting import note
from .choice import choose_settings
from .matrices import per_entry, positions, sparse_from, with_values
from .scorer import Scorer
from .settings import ScoreSettings

SHOWN_IDS = 5


def evaluate_similarity(source: Readable, label: str, pairs: pl.DataFrame, **scoring: Any) -> pl.DataFrame:
    """How well each node's top k finds its partners, over the nodes that have one.

    The first two columns of `pairs` are ids. The result has `k, nodes, pairs, ndcg, recall, mrr`.
    """
    graph = source.read()
    settings = choose_settings(graph, label, **{**scoring, "top_k": scoring.get("top_k") or 10})
    scorer = Scorer(graph, label, without_giveaways(graph, settings))
    partners = partners_of(scorer, pairs)
    rows = np.flatnonzero(np.diff(partners.indptr))
    counts = {"k": settings.top_k, "nodes": len(rows), "pairs": partners.nnz // 2}
    return pl.DataFrame(counts).hstack(ranking_quality(scorer, partners, rows).mean())


def without_giveaways(graph: Graph, settings: ScoreSettings) -> ScoreSettings:
    """Switches off the facets over edges that, in this domain, state that two nodes are alike."""
    types, values = set(graph.domain.get("giveaways", {})), settings.model_dump()
    for name, facet in values["facets"].items():
        steps = [facet.get("type") or "", *(facet.get("path") or ()), *(facet.get("pooled_along") or ())]
        if facet["weight"] and types & {each for step in steps for each in step.strip("<>").split("|")}:
            facet["weight"] = 0
            note(f"The facet {name} is switched off here, since it would give the answer away.")
    return ScoreSettings.parse(values)


def partners_of(scorer: Scorer, pairs: pl.DataFrame) -> csr_array:
    """A symmetric matrix of the pairs, each once."""
    if pairs.width < 2:
        raise DataError("The pairs need two columns of ids.")
    ends = [column.cast(pl.String) for column in pairs.get_columns()[:2]]
    left, right = (positions(scorer.ids, end) for end in ends)
    known = (left >= 0) & (right >= 0)
    if not known.all():
        unknown = (
            pl.concat([ends[0].filter(left < 0), ends[1].filter(right < 0)]).drop_nulls().unique().sort()
        )
        shown = ", ".join(unknown.head(SHOWN_IDS))
        note(f"{(~known).sum():,} pairs are left out, since they name no {scorer.nodes.label}: {shown}.")
    if twice := int((known & (left == right)).sum()):
        note(f"{twice:,} pairs are left out, since they name one node twice.")
    left, right = left[usable := known & (left != right)], right[usable]
    if not len(left):
        raise DataError(f"No pair names two {scorer.nodes.label} ids.")
    count = len(scorer.ids)
    partners = sparse_from(np.r_[left, right], np.r_[right, left], np.ones(2 * len(left)), (count, count))
    return with_values(partners, np.ones(partners.nnz))


def ranking_quality(scorer: Scorer, partners: csr_array, rows: np.ndarray) -> pl.DataFrame:
    """For each of the rows: `ndcg, recall, mrr`."""
    k = min(scorer.settings.top_k, len(scorer.ids))
    best = scorer.top_k(k, rows)
    lists = per_entry(best, np.arange(len(rows)))
    places = np.arange(best.nnz) - best.indptr[lists]
    hit = partners[rows[lists], best.indices] > 0 if best.nnz else np.zeros(0, bool)
    lists, places, wanted = lists[hit], places[hit], np.diff(partners.indptr)[rows]
    gains, first = 1 / np.log2(np.arange(k) + 2), np.zeros(len(rows))
    np.maximum.at(first, lists, 1 / (places + 1))
    ndcg = np.bincount(lists, gains[places], len(rows)) / np.cumsum(gains)[np.minimum(wanted, k) - 1]
    return pl.DataFrame(
        {"ndcg": ndcg, "recall": np.bincount(lists, minlength=len(rows)) / wanted, "mrr": first}
    )
