"""A matrix by rows and by columns. A column's posting list names the rows that have it."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ...errors import DataError
from ...parallel import map_blocks
from .compiling import compiled

MOST_ENTRIES, FEW_ENTRIES = 2**32 - 1, 100_000


class Lists(NamedTuple):
    """Unsigned, so that numba adds no test for negative indices."""

    starts: np.ndarray
    items: np.ndarray


def rows_of(matrix: csr_array) -> Lists:
    if matrix.nnz > MOST_ENTRIES:
        raise DataError(f"The matrix has {matrix.nnz:,} entries; the limit is {MOST_ENTRIES:,}.")
    items = matrix.indices.view(np.uint32) if matrix.indices.dtype == np.int32 else matrix.indices
    return Lists(matrix.indptr.astype(np.uint32), np.ascontiguousarray(items, np.uint32))


def column_sizes(rows: Lists, columns: int) -> np.ndarray:
    sizes = np.zeros(columns, np.uint32)
    _count(rows.items, sizes)
    return sizes


def transpose(
    rows: Lists,
    values: np.ndarray | None,
    sizes: np.ndarray,
    threads: int = 1,
    order: np.ndarray | None = None,
    places: np.ndarray | None = None,
) -> tuple[Lists, np.ndarray | None]:
    """The posting lists and their values. Rows are numbered by their place in `order`, if given.

    `places` then receives where each entry stands in the postings.
    """
    starts = np.zeros(len(sizes) + 1, np.uint32)
    np.cumsum(sizes, out=starts[1:])
    postings = Lists(starts, np.empty(len(rows.items), np.uint32))
    posted = None if values is None else np.empty_like(values)
    count = len(rows.starts) - 1
    # A second thread fills each list from its end, with the later rows.
    middle = count if threads == 1 or len(rows.items) < FEW_ENTRIES else count // (2 if order is None else 4)

    def fill(_: None, part: range) -> None:
        free = starts[:-1].copy() if part.step > 0 else starts[1:] - np.uint32(1)
        _fill(rows, values, order, free, postings.items, posted, places, part.start, part.stop, part.step)

    parts = [range(middle), range(count - 1, middle - 1, -1)]
    map_blocks(fill, None, parts[: 1 + (middle < count)], None, threads)
    return postings, posted


@compiled
def _count(items: np.ndarray, sizes: np.ndarray) -> None:
    for item in items:
        sizes[item] += 1


@compiled
def _fill(
    rows: Lists,
    values: np.ndarray | None,
    order: np.ndarray | None,
    free: np.ndarray,
    members: np.ndarray,
    posted: np.ndarray | None,
    places: np.ndarray | None,
    first: int,
    stop: int,
    step: int,
) -> None:
    for number in range(first, stop, step):
        row = number if order is None else order[number]
        for entry in range(rows.starts[row], rows.starts[row + 1]):
            column = rows.items[entry]
            place = free[column]
            free[column] = place + step
            members[place] = number
            if values is not None and posted is not None:
                posted[place] = values[entry]
            if places is not None:
                places[entry] = place
