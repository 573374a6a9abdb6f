"""Texts seen in their setting: by latent topic, or pooled with the texts of other nodes."""

from __future__ import annotations

import numpy as np
from scipy.sparse import csr_array

from ..matrices import dimensions, per_entry, sparse_from
from ..settings import Category, Text
from .attributes import category_features
from .features import Nodes
from .neighbours import follow

LEADING_WORDS = 30
# With fewer texts to a topic, topics only repeat the texts.
TEXTS_PER_TOPIC = 8
SPARE_TOPICS, POWER_STEPS = 20, 4
MOST_TEXTS_TO_LEARN_FROM = 20_000


def by_topic(texts: csr_array, topics: int) -> csr_array:
    """Latent semantic analysis: the rows along their leading singular vectors, by subspace iteration."""
    count, terms = dimensions(texts)
    filled = np.flatnonzero(np.diff(texts.indptr))
    topics = min(topics, len(filled) // TEXTS_PER_TOPIC, terms)
    if topics < 2:
        return csr_array((count, 0))
    sample = texts[filled[:: -(-len(filled) // MOST_TEXTS_TO_LEARN_FROM)]]
    # Each text's place among the texts seeds the start, so that the result is repeatable.
    basis = np.random.default_rng(0).normal(size=(dimensions(sample)[0], topics + SPARE_TOPICS))
    for _ in range(POWER_STEPS):
        basis = np.linalg.qr(sample @ (sample.T @ basis)).Q
    by_term = sample.T @ basis
    strengths, turn = np.linalg.eigh(by_term.T @ by_term)
    kept = np.flatnonzero(strengths > 1e-9 * strengths[-1])[-topics:]
    placed = texts @ (by_term @ (turn[:, kept] / np.sqrt(strengths[kept])))
    # A text that no topic covers is left with noise, which has no direction worth comparing.
    return csr_array(placed * (np.linalg.norm(placed, axis=1, keepdims=True) > 1e-3))


def pooled(texts: csr_array, nodes: Nodes, settings: Text) -> csr_array:
    """For each node, the leading words of its group or of its neighbours."""
    if settings.pooled_by:
        if groups := category_features(nodes, Category(property=settings.pooled_by)):
            return csr_array(groups.matrix @ _leading(csr_array(groups.matrix.T @ texts))).sorted_indices()
    else:
        for reached in follow(nodes, settings.pooled_along or (), weighted=False):
            if reached.label == nodes.label:
                return _leading(csr_array(reached.matrix @ texts))
    return csr_array(dimensions(texts))


def _leading(matrix: csr_array) -> csr_array:
    matrix.sort_indices()
    rows = per_entry(matrix, np.arange(len(matrix.indptr) - 1))
    # One sort on a number that orders by row, then by falling value.
    order = np.argsort(rows + 1 / (2 + matrix.data), kind="stable")
    kept = order[np.arange(matrix.nnz) - matrix.indptr[rows] < LEADING_WORDS]
    return sparse_from(rows[kept], matrix.indices[kept], matrix.data[kept], dimensions(matrix))
