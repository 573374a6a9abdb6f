"""A neighbour is one integer: its rounded score in the high bits, over its row number inverted.

So a greater key is a better neighbour, ties included, and choosing the best k only moves integers.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from .compiling import compiled, helper, inlined
from .intrinsics import LANES, bit_count, bits_above, lowest_bit

DECIMALS = 9
# Not 0.5: a score such as 1/1024 lies exactly on that boundary, where noise would split a tie.
ROUNDING = 0.5001
# Float32 tests only choose whom to score exactly. This margin covers their error.
MARGIN = 0.9999


class Coding(NamedTuple):
    units: float  # in a score of 1
    shift: int
    lowest: int  # the least key worth keeping
    k: int


class Chosen(NamedTuple):
    """For each row of a block, its best keys in any order, and how many there are."""

    keys: np.ndarray
    counts: np.ndarray


def coding_for(rows: int, k: int, min_score: float, highest: float = 1.0) -> Coding:
    shift = max(rows, 1).bit_length()
    units = 10.0 ** min(DECIMALS, math.floor(math.log10(2.0 ** (62 - shift) / highest)))
    least = max(1, int(min(min_score, 1.5 * highest) * units + ROUNDING))
    return Coding(units, shift, least << shift, max(1, min(k, rows - 1)))


def rounded(scores: np.ndarray, units: float = 10.0**DECIMALS) -> np.ndarray:
    return np.floor(scores * units + ROUNDING) / units


def new_chosen(rows: int, coding: Coding) -> Chosen:
    return Chosen(np.empty((rows, coding.k), np.int64), np.zeros(rows, np.int64))


def key_space(*shape: int) -> np.ndarray:
    """Room for keys, followed by the spare memory that `keep_best` may read."""
    return np.empty(math.prod(shape) + LANES, np.int64)[:-LANES].reshape(shape)


def choose_from_scores(scores: np.ndarray, coding: Coding) -> Chosen:
    """The best keys in each row of a small dense block of scores."""
    inverted = (1 << coding.shift) - 1 - np.arange(scores.shape[1])
    keys = (scores * coding.units + ROUNDING).astype(np.int64) << coding.shift | inverted
    best = np.ascontiguousarray(np.sort(keys, axis=1)[:, ::-1][:, : coding.k])
    return Chosen(best, (best >= coding.lowest).sum(axis=1))


@inlined
def key_of(coding: Coding, score: float, row: int) -> int:
    return (np.int64(score * coding.units + ROUNDING) + 1 << coding.shift) - 1 - np.int64(row)  # pyright: ignore[reportReturnType]


@inlined
def row_in(coding: Coding, key: int) -> int:
    return ~key & (1 << coding.shift) - 1


@inlined
def bar_of(coding: Coding, key: int) -> float:
    """A float32 that every score able to reach this key exceeds."""
    return np.float32(((key >> coding.shift) - 0.6) / coding.units * MARGIN)  # pyright: ignore[reportReturnType]


@helper
def keep_best(keys: np.ndarray, count: int, k: int) -> int:
    """Moves the k greatest of `count` distinct keys to the front, and returns the least of them.

    The keys must lie in a `key_space`.
    """
    low, high, wanted = np.uint64(0), np.uint64(count - 1), np.uint64(k - 1)
    one = np.uint64(1)
    while high - low >= LANES:
        middle = (low + high) >> one
        first, second, third = keys[low], keys[middle], keys[high]
        pivot = max(min(first, second), min(max(first, second), third))
        keys[low if first == pivot else middle if second == pivot else high] = third
        above = low
        for place in range(low, high):  # No branch: it would be mispredicted half of the time.
            key = keys[place]
            keys[place] = keys[above]
            keys[above] = key
            above += np.uint64(key > pivot)
        keys[high] = keys[above]
        keys[above] = pivot
        if above == wanted:
            return pivot
        if above < wanted:
            low = above + one
        else:
            high = above - one
    # Among a few keys, counting the greater ones finds the k-th without a branch.
    present, least = (2 << np.int64(high - low)) - 1, 0
    for place in range(low, high + one):
        rank = bit_count(bits_above(keys, low, keys[place]) & present)
        least = keys[place] if rank == np.int64(wanted - low) else least
    kept = bits_above(keys, low, least - 1) & present
    for place in range(low, wanted + one):
        keys[place] = keys[low + np.uint64(lowest_bit(kept))]
        kept &= kept - 1
    return least


@inlined
def hand_in(keys: np.ndarray, count: int, coding: Coding, chosen: Chosen, row: int) -> None:
    if count > coding.k:
        keep_best(keys, count, coding.k)
        count = coding.k
    for place in range(np.uint64(count)):
        chosen.keys[np.uint64(row), place] = keys[place]
    chosen.counts[row] = count


def as_matrix(blocks: Sequence[Chosen], coding: Coding, columns: int, ranked: bool) -> csr_array:
    """The blocks' rows as scores. With `ranked`, each row's entries are stored best first."""
    counts = np.concatenate([np.zeros(1, np.int64), *(block.counts for block in blocks)])
    starts = np.cumsum(counts)
    index = np.int32 if starts[-1] < 2**31 else np.int64
    neighbours, scores = np.empty(starts[-1], index), np.empty(starts[-1])
    filled = 0
    for keys, counts in blocks:
        if ranked:
            keys = keys[:, : counts.max(initial=0)]
            keys = -np.sort(np.where(np.arange(keys.shape[1]) < counts[:, None], -keys, 0), axis=1)
        filled = _unpack(keys, counts, coding, neighbours, scores, filled)
    return csr_array((scores, neighbours, starts.astype(index)), shape=(len(starts) - 1, columns))


@compiled
def _unpack(
    keys: np.ndarray,
    counts: np.ndarray,
    coding: Coding,
    neighbours: np.ndarray,
    scores: np.ndarray,
    filled: int,
) -> int:
    for row in range(len(counts)):
        for place in range(np.uint64(counts[row])):
            neighbours[np.uint64(filled) + place] = row_in(coding, keys[row, place])
            scores[np.uint64(filled) + place] = (keys[row, place] >> coding.shift) / coding.units
        filled += counts[row]
    return filled
