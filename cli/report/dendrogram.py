"""The merge tree as a line of leaves, with the similarity at which each leaf joins the next.

Any branch is then a range of the line, and the tree of a subset of the leaves is a running minimum.
"""

from __future__ import annotations

import numpy as np
import polars as pl

from ...graph.clustering.evidence import ALL_PAIRS_NODES, Evidence
from ...graph.clustering.linkage import MergeTree, sparse_tree
from ...graph.model import Graph
from ...graph.similarity.matrices import sparse_from


def merge_tree(graph: Graph, label: str, pairs: pl.DataFrame) -> MergeTree:
    """The tree that `cluster --method average` cuts. Outdated scores have only their stored `pairs`."""
    size = graph.node_table(label).height
    if size <= ALL_PAIRS_NODES and not graph.scorings[label].outdated:
        return Evidence.of(graph, label).tree()
    left, right, scores = (pairs[name].to_numpy() for name in ("a", "b", "score"))
    return sparse_tree(sparse_from(left, right, scores, (size, size)))


def leaf_line(tree: MergeTree) -> tuple[np.ndarray, np.ndarray]:
    """Each leaf's place in the line, and the n - 1 similarities between places."""
    leaves, merges = tree.leaves, np.arange(tree.leaves, 2 * tree.leaves - 1)
    sizes = np.concatenate([np.ones(leaves, np.int64), tree.sizes])
    swap = sizes[tree.children[:, 0]] < sizes[tree.children[:, 1]]
    first, second = np.where(swap[:, None], tree.children[:, ::-1], tree.children).T
    above, start = np.arange(len(sizes)), np.zeros(len(sizes), np.int64)
    above[first] = above[second] = merges
    start[second] = sizes[first]
    while (above != len(sizes) - 1).any():  # Adds up the offsets on the way to the root, in doubling steps.
        start, above = start + start[above], above[above]
    joins = np.empty(leaves - 1)
    joins[start[second] - 1] = tree.similarity
    return start[:leaves], joins


def joins_between(places: np.ndarray, joins: np.ndarray) -> np.ndarray:
    """The similarities between some of the leaves, given by their ascending places."""
    return np.minimum.reduceat(joins[: places[-1]], places[:-1]) if len(places) > 1 else joins[:0]
