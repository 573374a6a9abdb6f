"""A label's scores, in the forms that the methods and the indices take."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from ..errors import SettingsError
from ..model import Graph
from ..parallel import meanwhile
from ..reporting import note, task
from ..similarity.api import rescored
from ..similarity.facets.features import Nodes
from ..similarity.matrices import positions, sparse_from
from ..similarity.scorer import Scorer
from ..similarity.settings import ScoreSettings
from .distances import Distance, distances
from .groups import undirected
from .leiden import Network
from .linkage import MergeTree, dense_tree, sparse_tree

ALL_PAIRS_NODES = 5_000
BRIDGES_PER_NODE, MOST_BRIDGES = 30, 3_000_000


@dataclass(frozen=True)
class Evidence:
    """Rows are in the order of `ids`. `graph` holds the label's current scoring."""

    graph: Graph
    label: str
    ids: pl.Series
    wait_for_scorer: Callable[[], Scorer]
    # Each node's top k, where they were just computed.
    best: csr_array | None = None

    @classmethod
    def of(cls, graph: Graph, label: str, **scoring: Any) -> Evidence:
        if fresh := rescored(graph, label, **scoring):
            evidence = cls(fresh.graph, label, fresh.scorer.ids, lambda: fresh.scorer, fresh.best)
        else:
            settings = ScoreSettings.parse(graph.scorings[label].settings)
            evidence = cls(
                graph, label, Nodes(graph, label).ids, meanwhile(lambda: Scorer(graph, label, settings))
            )
        if any(evidence.graph.scorings[label].settings["filters"].values()):
            note(
                f"Only pairs that pass the score's filters count. To drop the filters: simgraph score {label}"
            )
        return evidence

    @property
    def scorer(self) -> Scorer:
        return self.wait_for_scorer()

    @property
    def size(self) -> int:
        return len(self.ids)

    @cached_property
    def links(self) -> csr_array:
        """The top-k graph: two nodes are linked where either is among the other's most similar."""
        if self.best is not None:
            return undirected(self.best.sorted_indices())
        pairs = self.graph.scorings[self.label].pairs.read(["source", "target", "score"])
        # A node's pairs usually stand together, which saves most of the look-ups.
        lengths, sources = pairs["source"].rle().struct.unnest()
        rows = np.repeat(positions(self.ids, sources), lengths.to_numpy())
        columns = positions(self.ids, pairs["target"])
        scores = pairs["score"].to_numpy()
        del pairs
        return undirected(sparse_from(rows, columns, scores, (self.size, self.size)))

    @cached_property
    def network(self) -> Network:
        return Network.of(self.links)

    def network_for(self, k: int) -> Network:
        """The top-k graph cannot say which of its separate pieces belong together, so where it has more
        than k of them, the scores of some random pairs are added."""
        from scipy.sparse.csgraph import connected_components

        _, pieces = connected_components(self.links, connection="strong")
        if np.count_nonzero(np.bincount(pieces) > 1) <= k:
            return self.network
        each = int(np.clip(MOST_BRIDGES // self.size, 1, BRIDGES_PER_NODE))
        rows = np.repeat(np.arange(self.size), each)
        others = (rows + np.random.RandomState(0).randint(1, self.size, len(rows))) % self.size
        bridges = sparse_from(rows, others, self.scorer.pair_scores(rows, others), (self.size, self.size))
        return Network.of(undirected(self.links.maximum(bridges)))

    @cached_property
    def all_pairs(self) -> np.ndarray:
        """As in the top-k graph, a pair that a filter or the least score rules out counts as 0."""
        scores, allowed = self.scorer.all_pairs(), self.scorer.rules.allow(np.arange(self.size))
        kept = (allowed | allowed.T) & (scores >= self.scorer.settings.min_score)
        np.fill_diagonal(kept, True)
        return np.multiply(scores, kept, out=scores)

    def tree(self, distance: Distance | None = None) -> MergeTree:
        """The label's average linkage."""
        with task("Merging clusters"):
            if self._takes_all_pairs(distance):
                return dense_tree(self.all_pairs, distance or "score")
            return sparse_tree(self.links)

    def closeness(self, distance: Distance | None = None) -> np.ndarray | csr_array:
        """1 minus the distance between different nodes, and 0 on the diagonal."""
        dense = self._takes_all_pairs(distance)
        closeness = self.links
        if dense:
            closeness = 1 - distances(self.all_pairs, distance or "score") - np.eye(self.size)
        # Adamic-Adar is unbounded, and a distance cannot be negative.
        return closeness / max(1.0, float(closeness.max()))

    def _takes_all_pairs(self, distance: Distance | None) -> bool:
        if self.size > ALL_PAIRS_NODES and distance not in (None, "score"):
            raise SettingsError(
                f"The distance '{distance}' compares all pairs, which takes up to {ALL_PAIRS_NODES:,} nodes; "
                f"{self.label} has {self.size:,}. Leave out --distance."
            )
        return self.size <= ALL_PAIRS_NODES
