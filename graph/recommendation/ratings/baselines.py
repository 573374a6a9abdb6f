"""The simple predictions that any method has to beat."""

from __future__ import annotations

import numpy as np

from .arrays import Floats, Pairs, Ratings

# An offset is damped as if this many more ratings had shown none.
DAMPING = 5
ROUNDS = 8


def global_mean(ratings: Ratings, pairs: Pairs) -> Floats:
    return np.full(len(pairs.users), ratings.values.mean())


def user_mean(ratings: Ratings, pairs: Pairs) -> Floats:
    return _pick(ratings.user_means, pairs.users, ratings.values.mean())


def item_mean(ratings: Ratings, pairs: Pairs) -> Floats:
    return user_mean(ratings.transposed(), pairs.transposed())


def baseline(ratings: Ratings, pairs: Pairs) -> Floats:
    """The mean of all ratings, plus the user's offset, plus the item's."""
    of_users, of_items = offsets(ratings)
    return ratings.values.mean() + _pick(of_users, pairs.users, 0) + _pick(of_items, pairs.items, 0)


def offsets(ratings: Ratings) -> tuple[Floats, Floats]:
    """The users' and the items' damped offsets from the mean, by alternating least squares."""
    centred, rated = ratings.values - ratings.values.mean(), ratings.matrix(np.ones(len(ratings.values)))
    user_sums = np.bincount(ratings.users, centred, ratings.shape[0])
    item_sums = np.bincount(ratings.items, centred, ratings.shape[1])
    of_users, of_items = np.zeros(ratings.shape[0]), np.zeros(ratings.shape[1])
    for _ in range(ROUNDS):
        of_items = (item_sums - of_users @ rated) / (ratings.item_counts + DAMPING)
        of_users = (user_sums - rated @ of_items) / (ratings.user_counts + DAMPING)
    return of_users, of_items


def _pick(values: Floats, rows: np.ndarray, unknown: float | np.floating) -> Floats:
    return np.where(rows >= 0, values[rows], unknown)
