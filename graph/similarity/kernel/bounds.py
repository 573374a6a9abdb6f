"""One matrix whose rows, compared column by column, bound a weighted sum of facets from above.

A facet that sums products is its own bound. Jaccard is at most the sum of the lesser of two rows'
shares, overlap the sum of the greater, and Dice the sum of their geometric means.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, eye_array, hstack

from ..matrices import column_counts, dimensions, per_entry, with_values
from .keys import MARGIN
from .measures import DICE, DOT, JACCARD, LINK, OVERLAP, Measured
from .postings import Lists, rows_of, transpose

PRODUCT, LESSER, GREATER = range(3)
# A column that this share of the rows has is a hub. It is kept as a byte for every row, since adding
# those in a vector loop is quicker than following its posting list.
HUB_SHARE = 1 / 16
FEWEST_IN_HUB = 64
LEVELS = 255


class Bounds(NamedTuple):
    rows: Lists
    values: np.ndarray
    postings: Lists
    posted: np.ndarray
    operations: np.ndarray
    peaks: np.ndarray  # each column's greatest posted value
    hub_of: np.ndarray  # a column's row in `hubs`, or -1
    hubs: np.ndarray  # posted values in LEVELS of the peak, rounded up
    numbers: np.ndarray  # facets of one column, which score the smaller value over the larger
    number_weights: np.ndarray
    embedded: tuple[np.ndarray, ...]  # dense facets, for BLAS


def bounds_of(facets: Sequence[Measured], weights: Sequence[float]) -> Bounds:
    count = len(facets[0].sizes)
    sparse, numbers, embedded = [], [], []
    for facet, weight in zip(facets, weights, strict=True):
        if weight < 0:
            sparse += _hub_penalty(facet, weight)
        elif facet.measure == JACCARD and dimensions(facet.matrix)[1] == 1:
            numbers.append((np.where(facet.sizes > 0, facet.sizes.clip(1e-18, 1e18), 0), weight))
        elif facet.measure == DOT and _is_dense_and_signed(facet):
            embedded.append(facet.matrix.astype(np.float32).toarray() * np.float32(np.sqrt(weight)))
        else:
            sparse.append(_sparse_bound(facet, weight))
    nothing = csr_array((count, 1), dtype=np.float32)
    # In the order of operations, so that a row's products stand together.
    sparse = sorted([(nothing, nothing, PRODUCT), *sparse], key=lambda bound: bound[2])
    asking, answering, operations = zip(*sparse, strict=True)
    asked, answered = csr_array(hstack(asking, format="csr")), csr_array(hstack(answering, format="csr"))
    sizes = column_counts(answered).astype(np.uint32)
    postings, posted = transpose(rows_of(answered), answered.data, sizes)
    assert posted is not None
    peaks = np.zeros(len(sizes), np.float32)
    np.maximum.at(peaks, answered.indices, answered.data)
    hub_columns = np.flatnonzero(_are_hubs(sizes, count))
    hub_of, hubs = np.full(len(sizes), -1, np.int32), np.zeros((len(hub_columns), count), np.uint8)
    for hub, column in enumerate(hub_columns):
        listed = slice(postings.starts[column], postings.starts[column + 1])
        hub_of[column] = hub
        hubs[hub, postings.items[listed]] = np.ceil(posted[listed] / peaks[column] * LEVELS)
    return Bounds(
        *(rows_of(asked), asked.data, postings, posted),
        operations=np.repeat(np.array(operations, np.uint8), [dimensions(each)[1] for each in asking]),
        peaks=peaks,
        hub_of=hub_of,
        hubs=hubs,
        numbers=np.array([values for values, _ in numbers], np.float32).reshape(-1, count),
        number_weights=np.array([weight for _, weight in numbers], np.float32),
        embedded=tuple(embedded),
    )


def _are_hubs(column_sizes: np.ndarray, rows: int) -> np.ndarray:
    return column_sizes >= max(HUB_SHARE * rows, FEWEST_IN_HUB, 1)


def _hub_penalty(facet: Measured, weight: float) -> list[tuple[csr_array, csr_array, int]]:
    """A bound may ignore a penalty, but one for a common category would leave it loose for many pairs."""
    matrix = facet.matrix
    if facet.measure != DOT or np.abs(matrix.data - 1).max() > 1e-12:
        return []
    hubs = csr_array(
        matrix[:, np.flatnonzero(_are_hubs(column_counts(matrix), len(facet.sizes)))], dtype=np.float32
    )
    return [(with_values(hubs, hubs.data * np.float32(weight * MARGIN)), hubs, PRODUCT)]


def _is_dense_and_signed(facet: Measured) -> bool:
    cells = np.count_nonzero(facet.sizes) * dimensions(facet.matrix)[1]
    return bool(facet.matrix.nnz > cells / 2 and facet.matrix.data.min() < 0)


def _sparse_bound(facet: Measured, weight: float) -> tuple[csr_array, csr_array, int]:
    """What a row asks with, what the other rows answer with, and how the two combine."""
    matrix = facet.matrix
    if facet.measure == LINK:
        asked = with_values(matrix, (matrix.data * weight).astype(np.float32))
        return asked, csr_array(eye_array(len(facet.sizes)), dtype=np.float32), PRODUCT
    if facet.measure == DOT:
        values, operation = np.abs(matrix.data) * np.sqrt(weight), PRODUCT
    elif facet.measure in (JACCARD, OVERLAP, DICE):
        values = matrix.data / per_entry(matrix, np.where(facet.sizes > 0, facet.sizes, 1)) * weight
        # Between rows of one size, overlap is the sum of the lesser shares.
        even = facet.measure == OVERLAP and np.ptp(facet.sizes[facet.sizes > 0]) <= 1e-9 * facet.sizes.max()
        operation = (
            PRODUCT if facet.measure == DICE else LESSER if facet.measure == JACCARD or even else GREATER
        )
        values = np.sqrt(values) if facet.measure == DICE else values
    else:
        values, operation = np.full(matrix.nnz, weight), LESSER
    # No value is so small that a product of two would vanish, which would hide that two rows met.
    bound = with_values(matrix, np.maximum(values, 1e-15).astype(np.float32))
    return bound, bound, operation
