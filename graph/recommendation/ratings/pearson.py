"""User-based prediction by Pearson similarity. On transposed ratings it is item-based.

Similarities are computed one user at a time and dropped after use, so memory is linear in the ratings.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numba import njit

from ...parallel import map_blocks, split
from .arrays import Floats, Pairs, Ratings, Rows, starts_of
from .settings import RatingSettings

NEIGHBOURS = 40
USERS_PER_BLOCK = 256
# Similarities are rounded to 9 decimals, so that a tie is a tie on every machine.
STEPS = 10**9
# Keys from here down mark those who are no neighbours. All keys differ, which keeps selection linear.
LAST = -(2**62)


class Lists(NamedTuple):
    """The rows of a sparse matrix."""

    starts: np.ndarray
    members: np.ndarray
    values: np.ndarray


def predict_by_pearson(ratings: Ratings, pairs: Pairs, settings: RatingSettings) -> Floats:
    """The user's mean, plus the mean deviation of those of the top users who rated the item."""
    by_user, by_item = _deviation_lists(ratings)
    order = np.argsort(pairs.users, kind="stable")
    starts = starts_of(np.bincount(pairs.users, minlength=ratings.shape[0]))
    asked = Lists(starts, pairs.items[order].astype(np.uint32), np.zeros(len(order)))
    # Few of a user's overall neighbours have rated a given item, so it takes many more of them.
    enough = (
        NEIGHBOURS if settings.among_raters else max(NEIGHBOURS, np.count_nonzero(ratings.user_counts) // 2)
    )
    top = int(min(settings.neighbours or enough, ratings.shape[0]))

    def work(_: None, users: range) -> None:
        _predict_block(
            users.start, users.stop, by_user, by_item, asked, top, settings.weighted, settings.among_raters
        )

    map_blocks(work, None, split(ratings.shape[0], USERS_PER_BLOCK), "Comparing ratings")
    predicted = ratings.user_means[pairs.users]
    predicted[order] += asked.values
    return predicted


def similarity_rows(ratings: Ratings, users: Rows) -> Iterator[Floats]:
    """Each of these users' similarity to every user."""
    by_user, by_item = _deviation_lists(ratings)
    sums, keys = np.zeros((ratings.shape[0], 3)), np.empty(ratings.shape[0], np.int64)
    for user in users.tolist():
        _rank_others(user, by_user, by_item, sums, keys)
        row = np.where(keys <= LAST, 0, keys >> 32) / STEPS
        row[user] = 1
        yield row


def _deviation_lists(ratings: Ratings) -> list[Lists]:
    matrix = ratings.matrix(ratings.deviations())
    return [
        Lists(each.indptr.astype(np.int64), each.indices.astype(np.uint32), each.data)
        for each in (matrix, matrix.tocsc())
    ]


@njit(cache=True, nogil=True)
def _predict_block(
    first: int,
    stop: int,
    by_user: Lists,
    by_item: Lists,
    asked: Lists,
    top: int,
    weighted: bool,
    among_raters: bool,
) -> None:
    users = len(by_user.starts) - 1
    sums, keys, pool = np.zeros((users, 3)), np.empty(users, np.int64), np.empty(users, np.int64)
    everyone = np.empty(users, np.uint32)
    for other in range(users):
        everyone[other] = other
    for user in range(first, stop):
        if asked.starts[user] == asked.starts[user + 1]:
            continue
        _rank_others(user, by_user, by_item, sums, keys)
        cut = LAST if among_raters else _cut(keys, everyone, top, pool)
        for pair in range(asked.starts[user], asked.starts[user + 1]):
            item = asked.members[pair]
            start, end = by_item.starts[item], by_item.starts[item + 1]
            raters = by_item.members[start:end]
            cut = _cut(keys, raters, top, pool) if among_raters else cut
            asked.values[pair] = _mean_deviation(keys, cut, raters, by_item.values[start:end], weighted)


@njit(cache=True, nogil=True, error_model="numpy")
def _rank_others(user: int, by_user: Lists, by_item: Lists, sums: Floats, keys: Rows) -> None:
    """Gives each user a key: the rounded similarity in the upper half, and the tie-break by id below."""
    for entry in range(by_user.starts[user], by_user.starts[user + 1]):
        item, own = by_user.members[entry], by_user.values[entry]
        start, end = by_item.starts[item], by_item.starts[item + 1]
        raters, deviations = by_item.members[start:end], by_item.values[start:end]
        for place in range(len(raters)):
            other, theirs = raters[place], deviations[place]
            sums[other, 0] += own * theirs
            sums[other, 1] += own * own
            sums[other, 2] += theirs * theirs
    for other in range(len(keys)):
        spread = sums[other, 1] * sums[other, 2]
        steps = math.floor(sums[other, 0] / math.sqrt(spread) * STEPS + 0.5) if spread > 0 else 0
        has_ratings = by_user.starts[other + 1] > by_user.starts[other]
        keys[other] = (steps << 32) + len(keys) - other if has_ratings else LAST - other
        sums[other, 0] = sums[other, 1] = sums[other, 2] = 0
    keys[user] = LAST - user


@njit(cache=True, nogil=True)
def _cut(keys: Rows, candidates: Rows, top: int, pool: Rows) -> int:
    """The key of the last candidate among the top ones, by a quickselect whose inner loop never branches."""
    if len(candidates) <= top:
        return LAST
    for place in range(len(candidates)):
        pool[place] = keys[candidates[place]]
    low, high = 0, len(candidates)
    while True:
        middle = (low + high) // 2
        pivot, pool[middle] = pool[middle], pool[high - 1]
        part, above = pool[low : high - 1], np.uint64(0)
        for place in range(len(part)):
            key = part[place]
            part[place], part[above] = part[above], key
            above += np.uint64(key > pivot)
        rank = low + np.int64(above)
        if rank == top - 1:
            return pivot
        # The pivot's place is not looked at again, so only the key that it displaces is moved.
        pool[high - 1] = pool[rank]
        low, high = (rank + 1, high) if rank < top - 1 else (low, rank)


@njit(cache=True, nogil=True)
def _mean_deviation(keys: Rows, cut: int, raters: Rows, deviations: Floats, weighted: bool) -> float:
    total, weights, lowest = 0.0, 0.0, max(cut, LAST + 1)
    for place in range(len(raters)):
        key = keys[raters[place]]
        weight = float((key >> 32 if weighted else 1) * (key >= lowest))
        total += weight * deviations[place]
        weights += abs(weight)
    return total / weights if weights > 0 else 0.0
