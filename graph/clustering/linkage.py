"""Exact average linkage, over all pairs or over a sparse graph, and the cuts of its tree."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from .distances import Distance, distances
from .groups import renumbered, undirected

DECIMALS = 9


@dataclass(frozen=True)
class MergeTree:
    """The n - 1 merges, most similar first. Rows are 0 to n - 1, and merge i makes cluster n + i."""

    children: np.ndarray
    # 1 minus the mean distance between the two clusters' members.
    similarity: np.ndarray
    sizes: np.ndarray

    @property
    def leaves(self) -> int:
        return len(self.sizes) + 1

    def to_scipy(self) -> np.ndarray:
        """The linkage matrix that `scipy.cluster.hierarchy` takes."""
        return np.column_stack([self.children, 1 - self.similarity, self.sizes])

    def cut_at(self, threshold: float) -> np.ndarray:
        """Each row's group after every merge at this similarity or above."""
        return self._after(int(np.count_nonzero(self.similarity >= threshold)))

    def cut_into(self, k: int) -> np.ndarray:
        return self._after(max(self.leaves - k, 0))

    def cut_within(self, max_size: int) -> np.ndarray:
        """Stops before the first merge that makes a larger group, or that joins unrelated ones."""
        allowed = (self.sizes <= max_size) & (self.similarity > 0)
        return self._after(int(np.argmin(np.append(allowed, False))))

    def _after(self, merges: int) -> np.ndarray:
        top = np.arange(self.leaves + merges, dtype=np.int32)
        top[self.children[:merges]] = top[self.leaves :, None].copy()
        while not np.array_equal(higher := top[top], top):
            top = higher
        return renumbered(top[: self.leaves])


def dense_tree(scores: np.ndarray, distance: Distance = "score") -> MergeTree:
    """Average linkage of a symmetric n x n array of scores."""
    from scipy.cluster.hierarchy import linkage
    from scipy.spatial.distance import squareform

    condensed = squareform(distances(scores, distance), checks=False)
    merges = linkage(condensed, "average") if len(scores) > 1 else np.empty((0, 4))
    similarity = np.round(1 - merges[:, 2], DECIMALS) + 0.0
    return MergeTree(merges[:, :2].astype(np.int64), similarity, merges[:, 3].astype(np.int64))


def sparse_tree(scores: Any) -> MergeTree:
    """Average linkage of a sparse matrix of scores without a diagonal, where an absent pair counts as 0."""
    from .chain import merge_all, number_merges

    links = undirected(scores)
    # Whole numbers add up exactly, so a pair of clusters has the same total from either side.
    totals = np.rint(links.data * 10**DECIMALS).astype(np.int64)
    pairs, means = merge_all(links.indptr.astype(np.int64), links.indices.astype(np.int32), totals)
    order = np.argsort(-means, kind="stable")
    children, sizes = number_merges(pairs[order])
    return MergeTree(children, np.rint(means[order]) / 10**DECIMALS, sizes)
