"""The clustered method: a smaller, denser utility matrix over groups of items, and optionally of users."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...clustering.groups import renumbered
from ...clustering.linkage import dense_tree
from ...clustering.vectors import em, kmeans
from .arrays import Floats, Pairs, Ratings, Rows
from .baselines import DAMPING, offsets
from .embedding import leading_directions
from .pearson import predict_by_pearson, similarity_rows
from .settings import RatingSettings

DIRECTIONS = 8
# Pearson similarity is reliable only between nodes with many ratings, so these found the groups.
FOUNDERS = 300
# A cell's mean rating says most where its items are equally good, so offsets count extra.
OFFSET_WEIGHT = 2
# The spread of the attributes, as a share of that of the rest.
ATTRIBUTE_SHARE = 0.4


def predict_through_groups(
    ratings: Ratings, pairs: Pairs, user_groups: Rows, item_groups: Rows, settings: RatingSettings
) -> Floats:
    """The mean rating in the pair's cell, or for a blank cell its prediction by Pearson."""
    shape = int(user_groups.max()) + 1, int(item_groups.max()) + 1

    def cells_of(some: Pairs) -> Rows:
        return user_groups[some.users].astype(np.int64) * shape[1] + item_groups[some.items]

    filled, cell_of = np.unique(cells_of(ratings), return_inverse=True)
    means = np.bincount(cell_of, ratings.values) / np.bincount(cell_of)
    utility = Ratings(*np.divmod(filled, shape[1]), np.full(len(filled), np.nan), means, shape)
    asked = cells_of(pairs)
    nearest = np.searchsorted(filled, asked).clip(max=len(filled) - 1)
    predicted, blank = means[nearest], filled[nearest] != asked
    blanks = Pairs(*np.divmod(asked[blank], shape[1]), pairs.times[blank])
    predicted[blank] = predict_by_pearson(utility, blanks, settings)
    return predicted


def group_users(ratings: Ratings, blocks: Sequence[Floats], grouping: str, k: int) -> Rows:
    """Each user's group. On transposed ratings, each item's."""
    if grouping == "pearson":
        return _by_pearson(ratings, k)
    return (kmeans if grouping == "kmeans" else em)(_points(ratings, blocks), k)


def _points(ratings: Ratings, blocks: Sequence[Floats]) -> Floats:
    """A user's offset, the leading directions of what the offsets leave unexplained, and their attributes."""
    own, others = offsets(ratings)
    left = ratings.values - ratings.values.mean() - own[ratings.users] - others[ratings.items]
    unit = ratings.values.std() or 1
    scaled = left / unit / np.sqrt(ratings.user_counts + DAMPING)[ratings.users]
    taste = leading_directions(ratings.matrix(scaled.astype(np.float32)), DIRECTIONS)[0]
    points = np.column_stack([OFFSET_WEIGHT * own / unit, taste])
    if not blocks:
        return points
    attributes = np.hstack([_unit_spread(block) for block in blocks], dtype=np.float32)
    attributes = _unit_spread(leading_directions(attributes, DIRECTIONS)[0])
    return np.hstack([points, ATTRIBUTE_SHARE * _spread(points) * attributes])


def _spread(block: Floats) -> float:
    return float(np.sqrt(block.var(axis=0).sum())) or 1.0


def _unit_spread(block: Floats) -> Floats:
    return (block - block.mean(axis=0)) / _spread(block)


def _by_pearson(ratings: Ratings, k: int) -> Rows:
    """Average linkage among the users with most ratings. The others join the group most like them."""
    count = min(max(FOUNDERS, 2 * k), int(np.count_nonzero(ratings.user_counts)))
    founders = np.sort(np.argsort(-ratings.user_counts, kind="stable")[:count])
    between = np.array([row[founders] for row in similarity_rows(ratings, founders)])
    founded = dense_tree((1 + between) / 2).cut_into(min(k, count))
    best, groups = np.full(ratings.shape[0], -np.inf), np.zeros(ratings.shape[0], np.int32)
    rows = similarity_rows(ratings, founders[np.argsort(founded, kind="stable")])
    for group, size in enumerate(np.bincount(founded)):
        likeness = sum(next(rows) for _ in range(size)) / size
        groups[likeness > best] = group
        best = np.maximum(best, likeness)
    groups[founders] = founded
    return renumbered(groups)
