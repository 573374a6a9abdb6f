"""The mean score between a community's members."""

from __future__ import annotations

import numpy as np

from ..similarity.scorer import Scorer

# Past this many pairs in all, the largest communities are measured on a sample.
SCORED_PAIRS = 400_000
LEAST_SAMPLE = 10


def cohesion(scorer: Scorer, groups: np.ndarray) -> np.ndarray:
    """For each group, the mean over its pairs of members; 0 for a single node."""
    sizes = np.bincount(groups)
    pairs = sizes * (sizes - 1) // 2
    taken = np.minimum(pairs, _sample_size(pairs))
    group = np.repeat(np.arange(len(sizes)), taken)
    if not len(group):
        return np.zeros(len(sizes))
    # Pair number t of m members is member t mod m and the one 1 + t // m places further round.
    number = np.arange(len(group)) - (np.cumsum(taken) - taken)[group]
    drawn = np.random.RandomState(0).randint(pairs[group], dtype=np.int64)
    step, member = np.divmod(np.where((taken < pairs)[group], drawn, number), sizes[group])
    members, first = np.argsort(groups, kind="stable"), (np.cumsum(sizes) - sizes)[group]
    scores = scorer.pair_scores(members[first + member], members[first + (member + step + 1) % sizes[group]])
    return np.round(np.bincount(group, scores, len(sizes)) / np.maximum(taken, 1), 9)


def _sample_size(pairs: np.ndarray) -> int:
    size = SCORED_PAIRS
    while size > LEAST_SAMPLE and np.minimum(pairs, size).sum() > SCORED_PAIRS:
        size //= 2
    return size
