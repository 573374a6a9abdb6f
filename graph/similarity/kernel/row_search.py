"""Top-k of one matrix, a whole row at a time: for rows that meet few others, and for clusters."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from .compiling import compiled, inlined
from .intrinsics import LANES, bits_above, lowest_bit, prefetch
from .keys import Chosen, Coding, hand_in, keep_best, key_of, key_space, new_chosen
from .measures import DOT, PEARSON, Measured, correlation, finish
from .postings import Lists, transpose

AHEAD = 12
STRETCH = 1024


class RowSearch(NamedTuple):
    rows: Lists
    values: np.ndarray | None
    postings: Lists
    posted: np.ndarray | None
    sizes: np.ndarray
    measure: int
    coding: Coding


def row_search(
    of: Measured, rows: Lists, values: np.ndarray | None, sizes: np.ndarray, coding: Coding, threads: int
) -> RowSearch:
    return RowSearch(rows, values, *transpose(rows, values, sizes, threads), of.sizes, of.measure, coding)


class Workspace(NamedTuple):
    sums: np.ndarray
    met: np.ndarray  # the row's posting lists, end to end
    shared: np.ndarray  # this and the next two are for one stretch of those
    sizes: np.ndarray
    offered: np.ndarray
    maxima: np.ndarray
    kept: np.ndarray


def search_rows(search: RowSearch, block: range) -> Chosen:
    count, k = len(search.sizes), search.coding.k
    chosen = new_chosen(len(block), search.coding)
    space = Workspace(
        sums=np.zeros(count, np.uint16 if search.values is None else np.float64),
        met=np.empty(len(search.rows.items) + LANES, np.uint32),
        shared=np.empty(STRETCH),
        sizes=np.empty(STRETCH),
        offered=np.empty(STRETCH + LANES, np.int64),
        maxima=key_space(LANES * -(-3 * k // (2 * LANES))),
        kept=key_space(2 * k + LANES + STRETCH),
    )
    squares = np.zeros((count, 2)) if search.measure == PEARSON else None
    _search(*search, block.start, chosen, space, squares)
    return chosen


@inlined
def _floor_of(offered: np.ndarray, width: int, maxima: np.ndarray, k: int) -> int:
    """A key that k of those offered reach: the k-th among the maxima of interleaved groups."""
    groups = np.uint64(len(maxima))
    for group in range(groups):
        maxima[group] = 0
    for start in range(0, width - len(maxima) + 1, len(maxima)):
        for group in range(groups):
            maxima[group] = max(maxima[group], offered[np.uint64(start) + group])
    return keep_best(maxima, len(maxima), k)


@compiled
def _search(
    rows: Lists,
    values: np.ndarray | None,
    postings: Lists,
    posted: np.ndarray | None,
    sizes: np.ndarray,
    measure: int,
    coding: Coding,
    first: int,
    chosen: Chosen,
    space: Workspace,
    squares: np.ndarray | None,
) -> None:
    starts, members = postings
    sums, met, shared, their_sizes, offered, maxima, kept = space
    last_entry = len(rows.items) - 1
    for row in range(first, first + len(chosen.counts)):
        meetings = np.uint64(0)
        for entry in range(rows.starts[row], rows.starts[row + 1]):
            prefetch(starts, rows.items[min(np.int64(entry) + 2 * AHEAD, last_entry)])
            coming = starts[rows.items[min(np.int64(entry) + AHEAD, last_entry)]]
            prefetch(members, coming)
            prefetch(members, coming + 12)
            prefetch(members, coming + 24)
            if posted is not None:
                prefetch(posted, coming)
                prefetch(posted, coming + 8)
                prefetch(posted, coming + 16)
                prefetch(posted, coming + 24)
            column = rows.items[entry]
            own = 1.0 if values is None else values[entry]
            for place in range(starts[column], starts[column + 1]):
                other = met[meetings] = members[place]
                meetings += np.uint64(1)
                if posted is None:
                    sums[other] += 1
                elif squares is not None:
                    sums[other] += own * posted[place]
                    squares[other, 0] += own * own
                    squares[other, 1] += posted[place] * posted[place]
                elif measure == DOT:
                    sums[other] += own * posted[place]
                else:
                    sums[other] += min(own, posted[place])
        sums[row] = 0
        size, floor, count = sizes[row], coding.lowest, 0
        for start in range(0, np.int64(meetings), STRETCH):
            width, base = min(STRETCH, np.int64(meetings) - start), np.uint64(start)
            # A row that was met twice gives its sum the first time, and 0 after that.
            for lane in range(np.uint64(width)):
                other = met[base + lane]
                shared[lane] = sums[other]
                sums[other] = 0
                if squares is not None:
                    shared[lane] = correlation(shared[lane], squares[other, 0], squares[other, 1])
                    squares[other, 0] = squares[other, 1] = 0.0
                elif measure != DOT:
                    their_sizes[lane] = sizes[other]
            padded = -(-width // LANES) * LANES
            for lane in range(np.uint64(padded)):
                score = (
                    shared[lane]
                    if squares is not None
                    else finish(measure, shared[lane], size, their_sizes[lane])
                )
                offered[lane] = key_of(
                    coding, score if shared[lane] > 0 and lane < width else 0.0, met[base + lane]
                )
            if start == 0 and padded >= 2 * len(maxima):
                floor = max(floor, _floor_of(offered, padded, maxima, coding.k))
            for word in range(0, width, LANES):
                bits = bits_above(offered, word, floor - 1)
                while bits:
                    kept[np.uint64(count)] = offered[np.uint64(word + lowest_bit(bits))]
                    count += 1
                    bits &= bits - 1
            if count > 2 * coding.k + LANES:
                floor, count = keep_best(kept, count, coding.k), coding.k
        hand_in(kept, count, coding, chosen, row - first)
