"""Scores the nodes of one label: their best neighbours, given pairs, and the reasons."""

from __future__ import annotations

from copy import copy
from dataclasses import replace
from functools import cached_property

import numpy as np
import polars as pl
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from ..model import Graph
from ..parallel import map_blocks, split
from .facets.facet import facets_of
from .facets.features import Nodes
from .filters import rules_for
from .kernel.bounds import bounds_of
from .kernel.facet_search import FacetSearch, search_facets
from .kernel.keys import Chosen, Coding, as_matrix, choose_from_scores, coding_for, rounded
from .kernel.pair_values import Stack, pair_values, stack_of
from .kernel.single import prepare, search_matrix
from .reasons import SHOWN_FEATURES, parts_of, reasons
from .settings import Filters, ScoreSettings

PAIRS_AT_ONCE = 250_000
# Up to this many entries read, scoring every pair is quicker than indexing, and needs less compiled.
SMALL_JOB = 50_000_000
FEW_ROWS = 8


class Scorer:
    """Rows are the label's nodes in the order of their ids."""

    def __init__(self, graph: Graph, label: str, settings: ScoreSettings, threads: int | None = None) -> None:
        self.nodes, self.settings, self.threads = Nodes(graph.seen_from(label), label), settings, threads
        self.ids, self.names = self.nodes.ids, self.nodes.frame["name"]
        self.rules = rules_for(self.nodes, settings.filters)
        self.facets = facets_of(self.nodes, settings.facets)

    @property
    def weights(self) -> np.ndarray:
        return np.array([facet.weight for facet in self.facets])

    def reweighted(self, weights: np.ndarray) -> Scorer:
        """The same facets under other weights, without reading the graph again."""
        shares, other = weights / weights.clip(0).sum(), copy(self)
        other.facets = [replace(each, weight=share) for each, share in zip(self.facets, shares, strict=True)]
        other._stack = self._stack._replace(weights=shares)
        return other

    @cached_property
    def _stack(self) -> Stack:
        return stack_of([facet.measured for facet in self.facets], self.weights.tolist())

    def top_k(self, k: int, rows: np.ndarray | None = None, scheduler: str | None = None) -> csr_array:
        """The best `k` others for each of the rows (all, by default), best first."""
        count = len(self.ids)
        asked = np.arange(count) if rows is None else np.array(rows, np.int64)
        if not self.facets:
            return csr_array((len(asked), count))
        entries = sum(facet.matrix.nnz + 10 * count for facet in self.facets)
        small = scheduler is None and (len(asked) <= FEW_ROWS or len(asked) * entries <= SMALL_JOB)
        only = self.facets[0]
        plain = len(self.facets) == 1 and only.settings.kind != "link" and self.settings.filters == Filters()
        if plain and rows is None and not small and only.settings.kind != "embedding":
            of = prepare(only.matrix, only.features.metric)
            coding = coding_for(count, k, self.settings.min_score, of.highest)
            chosen = search_matrix(of, coding, self.threads, scheduler)
        else:
            coding = coding_for(count, k, self.settings.min_score, only.measured.highest)
            chosen = (
                self._score_every_pair(asked, coding) if small else self._search(asked, coding, scheduler)
            )
        return as_matrix(chosen, coding, count, ranked=True)

    def values(self, left: np.ndarray, right: np.ndarray, evidence: int = 0) -> tuple[np.ndarray, np.ndarray]:
        """Facets x pairs of values, and facets x `evidence` x pairs of shared columns."""
        if not self.facets:
            return np.empty((0, len(left))), np.empty((0, evidence, len(left)), np.int32)
        return pair_values(self._stack, left, right, evidence)

    def pair_scores(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        scores = np.zeros(len(left))
        for pairs in split(len(left), PAIRS_AT_ONCE):
            part = slice(pairs.start, pairs.stop)
            for weight, values in zip(self.weights, self.values(left[part], right[part])[0], strict=True):
                scores[part] += weight * values
        return rounded(scores.clip(0))

    def all_pairs(self) -> np.ndarray:
        """Every score, with each node's likeness to itself on the diagonal. For a few thousand nodes."""
        count = len(self.ids)
        scores = np.empty((count, count))

        def fill(_: None, rows: range) -> None:
            left, right = np.nonzero(np.arange(rows.stop) <= np.array(rows)[:, None])
            scores[left + rows.start, right] = scores[right, left + rows.start] = self.pair_scores(
                left + rows.start, right
            )

        map_blocks(fill, None, split(count, max(PAIRS_AT_ONCE // count, 1)), "Comparing", self.threads)
        return scores

    def describe(self, left: np.ndarray, right: np.ndarray) -> pl.DataFrame:
        """For each pair: `facets` and `parts`, greatest first, and `why`."""

        def describe(_: None, pairs: range) -> pl.DataFrame:
            values, shared = self.values(
                left[pairs.start : pairs.stop], right[pairs.start : pairs.stop], SHOWN_FEATURES
            )
            return reasons(self.facets, parts_of(values, self.weights), shared)

        if self.facets:  # Here, so that threads do not each build them.
            _ = self._stack, [facet.names for facet in self.facets]
        blocks = split(len(left), PAIRS_AT_ONCE) or [range(0)]
        return pl.concat(
            map_blocks(describe, None, blocks, "Finding the reasons", self.threads), rechunk=False
        )

    def _score_every_pair(self, rows: np.ndarray, coding: Coding) -> list[Chosen]:
        count, chosen = len(self.ids), []
        for block in split(len(rows), max(PAIRS_AT_ONCE // count, 1)):
            some = rows[block.start : block.stop]
            scores = self.pair_scores(np.repeat(some, count), np.tile(np.arange(count), len(some)))
            chosen.append(choose_from_scores(scores.reshape(-1, count) * self.rules.allow(some), coding))
        return chosen

    def _search(self, rows: np.ndarray, coding: Coding, scheduler: str | None) -> list[Chosen]:
        bounds = bounds_of([facet.measured for facet in self.facets], self.weights.tolist())
        shared = (FacetSearch(self._stack, bounds, self.rules, coding), rows)
        blocks = split(len(rows), max(len(rows) // 200, 64))
        with threadpool_limits(1):  # Every thread is busy with a block of its own.
            return map_blocks(_search_block, shared, blocks, "Comparing", self.threads, scheduler)


def _search_block(shared: tuple[FacetSearch, np.ndarray], block: range) -> Chosen:
    search, rows = shared
    return search_facets(search, rows[block.start : block.stop])
