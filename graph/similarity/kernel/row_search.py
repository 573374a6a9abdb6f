"""Top-k of one matrix, a whole row at a time: for rows that meet few others, and for clusters."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from .compiling import compiled
from .intrinsics import prefetch
from .keys import Chosen, Coding, hand_in, keep_best, key_of, new_chosen
from .measures import DOT, PEARSON, Measured, correlation, finish
from .postings import Lists, transpose

AHEAD = 12


class RowSearch(NamedTuple):
    rows: Lists
    values: np.ndarray | None
    postings: Lists
    posted: np.ndarray | None
    sizes: np.ndarray
    measure: int
    coding: Coding


def row_search(
    of: Measured, rows: Lists, values: np.ndarray | None, sizes: np.ndarray, coding: Coding
) -> RowSearch:
    return RowSearch(rows, values, *transpose(rows, values, sizes), of.sizes, of.measure, coding)


def search_rows(search: RowSearch, block: range) -> Chosen:
    count = len(search.sizes)
    chosen = new_chosen(len(block), search.coding)
    sums = np.zeros(count, np.uint16 if search.values is None else np.float64)
    squares = np.zeros((count, 2)) if search.measure == PEARSON else None
    # A sum that returns to 0 lists its row again, so the list may outgrow the number of rows.
    met = np.empty(len(search.rows.items) + 1, np.uint32)
    keys = np.empty(2 * search.coding.k + 128, np.int64)
    _search(*search, block.start, chosen, sums, squares, met, keys)
    return chosen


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
    sums: np.ndarray,
    squares: np.ndarray | None,
    met: np.ndarray,
    keys: np.ndarray,
) -> None:
    starts, members = postings
    last_entry = len(rows.items) - 1
    for row in range(first, first + len(chosen.counts)):
        meetings = np.uint64(0)
        for entry in range(rows.starts[row], rows.starts[row + 1]):
            prefetch(starts, rows.items[min(np.int64(entry) + 2 * AHEAD, last_entry)])
            coming = starts[rows.items[min(np.int64(entry) + AHEAD, last_entry)]]
            prefetch(members, coming)
            prefetch(members, coming + 12)
            if posted is not None:
                prefetch(posted, coming)
                prefetch(posted, coming + 8)
            column = rows.items[entry]
            own = 1.0 if values is None else values[entry]
            for place in range(starts[column], starts[column + 1]):
                other = members[place]
                before = sums[other]
                met[meetings] = other
                meetings += np.uint64(before == 0)
                if posted is None:
                    sums[other] = before + 1
                elif squares is not None:
                    sums[other] = before + own * posted[place]
                    squares[other, 0] += own * own
                    squares[other, 1] += posted[place] * posted[place]
                elif measure == DOT:
                    sums[other] = before + own * posted[place]
                else:
                    sums[other] = before + min(own, posted[place])
        sums[row] = 0
        size, floor, count = sizes[row], coding.lowest, 0
        for meeting in range(meetings):
            other = met[meeting]
            shared = np.float64(sums[other])
            sums[other] = 0
            if squares is not None:
                score = correlation(shared, squares[other, 0], squares[other, 1])
                squares[other, 0] = squares[other, 1] = 0.0
            else:
                score = shared if measure == DOT else finish(measure, shared, size, sizes[other])
            key = key_of(coding, score if shared > 0 else 0.0, other)
            keys[np.uint64(count)] = key
            count += key >= floor
            if count == len(keys):
                floor, count = keep_best(keys, count, coding.k), coding.k
        hand_in(keys, count, coding, chosen, row - first)
