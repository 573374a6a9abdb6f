"""The exact value of every facet for given pairs of rows, and the columns that they share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..matrices import dimensions
from .compiling import compiled, helper, inlined
from .intrinsics import prefetch
from .measures import DOT, LINK, PEARSON, Measured, correlation, finish
from .postings import rows_of

AHEAD = 8
MARKS = 2**16


class Stack(NamedTuple):
    """The facets' matrices side by side. Facet f's row r is `starts[f, r]` to `starts[f, r + 1]`."""

    starts: np.ndarray
    columns: np.ndarray
    values: np.ndarray
    sizes: np.ndarray
    measures: np.ndarray
    weights: np.ndarray
    first_columns: np.ndarray


def stack_of(facets: Sequence[Measured], weights: Sequence[float]) -> Stack:
    matrices = [facet.matrix for facet in facets]
    first_entries = np.cumsum([0, *(matrix.nnz for matrix in matrices)])
    first_columns = np.cumsum([0, *(dimensions(matrix)[1] for matrix in matrices)])
    return Stack(
        starts=np.stack(
            [(each.indptr + first_entries[f]).astype(np.uint64) for f, each in enumerate(matrices)]
        ),
        columns=np.concatenate(
            [each.indices.astype(np.uint32) + int(first_columns[f]) for f, each in enumerate(matrices)]
        )
        if len(matrices) > 1
        else rows_of(matrices[0]).items,
        values=np.concatenate([matrix.data for matrix in matrices])
        if len(matrices) > 1
        else np.require(matrices[0].data, requirements="W"),
        sizes=np.stack([facet.sizes for facet in facets]),
        measures=np.array([facet.measure for facet in facets], np.int64),
        weights=np.array(weights, np.float64),
        first_columns=first_columns,
    )


class Spread(NamedTuple):
    """One row laid out with a place for every column, against which another row is read without a search."""

    values: np.ndarray
    # Marks its columns by their low bits. This fits in the cache, where the values may not.
    marks: np.ndarray
    # The entries of the other row that were last found marked.
    hits: np.ndarray


def new_spread(stack: Stack) -> Spread:
    longest = min(stack.first_columns[-1], len(stack.columns))
    return Spread(
        np.zeros(stack.first_columns[-1]), np.zeros(MARKS, np.uint8), np.empty(longest + 1, np.uint64)
    )


@helper
def spread_row(stack: Stack, row: int, spread: Spread, factor: float) -> None:
    """A factor of 1 lays the row out; 0 clears it again."""
    for facet in range(len(stack.weights)):
        for entry in range(stack.starts[facet, row], stack.starts[facet, row + 1]):
            spread.values[stack.columns[entry]] = stack.values[entry] * factor
            spread.marks[np.uint16(stack.columns[entry])] = factor > 0


@inlined
def prefetch_row(stack: Stack, facet: int, row: int) -> None:
    start = np.int64(stack.starts[facet, row])
    for entry in range(start, min(np.int64(stack.starts[facet, row + 1]) + 7, start + 40), 8):
        prefetch(stack.columns, entry)
        prefetch(stack.values, entry)


@inlined
def facet_value(stack: Stack, facet: int, spread: Spread, row: int, other: int) -> tuple[float, int]:
    """One facet's value between the row that is laid out and another, and the number of `hits`."""
    measure, count = stack.measures[facet], np.uint64(0)
    if measure == LINK:
        return float(spread.values[stack.first_columns[facet] + other]), 0
    if stack.sizes[facet, row] == 0:
        return 0.0, 0
    for entry in range(stack.starts[facet, other], stack.starts[facet, other + 1]):
        spread.hits[count] = entry
        count += spread.marks[np.uint16(stack.columns[entry])]
    shared = squares = other_squares = 0.0
    multiplies = (measure == DOT) | (measure == PEARSON)
    for hit in range(count):
        own, theirs = spread.values[stack.columns[spread.hits[hit]]], stack.values[spread.hits[hit]]
        shared += own * theirs if multiplies else min(own, theirs)
        if measure == PEARSON and own != 0:
            squares += own * own
            other_squares += theirs * theirs
    if measure == PEARSON:
        shared = correlation(shared, squares, other_squares)
    elif measure != DOT and shared > 0:
        shared = finish(measure, shared, stack.sizes[facet, row], stack.sizes[facet, other])
    return max(shared, 0.0), np.int64(count)  # pyright: ignore[reportReturnType]


def pair_values(
    stack: Stack, left: np.ndarray, right: np.ndarray, evidence: int = 0
) -> tuple[np.ndarray, np.ndarray]:
    """Each facet's value for each pair, and the `evidence` shared columns that add most to it (or -1).

    It is quickest where pairs with the same left row stand together.
    """
    left, right = np.array(left, np.int64), np.array(right, np.int64)
    values = np.empty((len(stack.weights), len(left)))
    shared = np.full((len(stack.weights), evidence, len(left)), -1, np.int32)
    _pair_values(stack, left, right, new_spread(stack), values, shared, np.empty(evidence))
    if len(same := np.flatnonzero(left == right)):
        # To itself a node has every bonus and no penalty.
        values[np.ix_(stack.measures == LINK, same)] = 1.0
        values[np.ix_(stack.weights < 0, same)] = 0.0
    return values, shared


@compiled
def _pair_values(
    stack: Stack,
    left: np.ndarray,
    right: np.ndarray,
    spread: Spread,
    values: np.ndarray,
    shared: np.ndarray,
    strengths: np.ndarray,
) -> None:
    wanted, last = len(strengths), len(left) - 1
    for pair in range(len(left)):
        row, other = left[pair], right[pair]
        if pair == 0 or row != left[pair - 1]:
            spread_row(stack, row, spread, 1.0)
        for facet in range(len(stack.weights)):
            prefetch(stack.starts, facet * stack.starts.shape[1] + right[min(pair + 2 * AHEAD, last)])
            prefetch_row(stack, facet, right[min(pair + AHEAD, last)])
            values[facet, pair], hits = facet_value(stack, facet, spread, row, other)
            if not wanted or values[facet, pair] == 0:
                continue
            for place in range(wanted):
                strengths[place] = 0.0
            for hit in range(hits):
                entry = spread.hits[hit]
                strength = spread.values[stack.columns[entry]] * stack.values[entry]
                place = wanted - 1
                if strength <= strengths[place]:
                    continue
                while place > 0 and strength > strengths[place - 1]:
                    strengths[place] = strengths[place - 1]
                    shared[facet, place, pair] = shared[facet, place - 1, pair]
                    place -= 1
                strengths[place] = strength
                shared[facet, place, pair] = stack.columns[entry] - stack.first_columns[facet]
        if pair == last or row != left[pair + 1]:
            spread_row(stack, row, spread, 0.0)
