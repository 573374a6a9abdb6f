"""The exact value of every facet for given pairs of rows, and the columns that they share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..matrices import dimensions
from .compiling import compiled, helper, inlined
from .intrinsics import prefetch
from .measures import DOT, LINK, PEARSON, Measured, correlation, finish

AHEAD = 8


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
        ),
        values=np.concatenate([matrix.data for matrix in matrices])
        if len(matrices) > 1
        else np.require(matrices[0].data, requirements="W"),
        sizes=np.stack([facet.sizes for facet in facets]),
        measures=np.array([facet.measure for facet in facets], np.int64),
        weights=np.array(weights, np.float64),
        first_columns=first_columns,
    )


def new_spread(stack: Stack) -> np.ndarray:
    """Room for one row with a place for every column, against which another row is read without a search."""
    return np.zeros(stack.first_columns[-1])


@helper
def spread_row(stack: Stack, row: int, spread: np.ndarray, factor: float) -> None:
    """A factor of 1 lays the row out; 0 clears it again."""
    for facet in range(len(stack.weights)):
        for entry in range(stack.starts[facet, row], stack.starts[facet, row + 1]):
            spread[stack.columns[entry]] = stack.values[entry] * factor


@inlined
def facet_value(stack: Stack, facet: int, spread: np.ndarray, row: int, other: int) -> float:
    """One facet's value between the row that is laid out and another."""
    measure = stack.measures[facet]
    if measure == LINK:
        return float(spread[stack.first_columns[facet] + other])
    if stack.sizes[facet, row] == 0:
        return 0.0
    shared = squares = other_squares = 0.0
    entries = range(stack.starts[facet, other], stack.starts[facet, other + 1])
    if measure == DOT:
        for entry in entries:
            shared += spread[stack.columns[entry]] * stack.values[entry]
        return max(shared, 0.0)
    if measure == PEARSON:
        for entry in entries:
            own, theirs = spread[stack.columns[entry]], stack.values[entry]
            if own != 0:
                shared += own * theirs
                squares += own * own
                other_squares += theirs * theirs
        return max(correlation(shared, squares, other_squares), 0.0)
    for entry in entries:
        shared += min(spread[stack.columns[entry]], stack.values[entry])
    return finish(measure, shared, stack.sizes[facet, row], stack.sizes[facet, other]) if shared > 0 else 0.0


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
    spread: np.ndarray,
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
            coming = stack.starts[facet, right[min(pair + AHEAD, last)]]
            prefetch(stack.columns, coming)
            prefetch(stack.values, coming)
            values[facet, pair] = value = facet_value(stack, facet, spread, row, other)
            if not wanted or value == 0 or stack.measures[facet] == LINK:
                continue
            for place in range(wanted):
                strengths[place] = 0.0
            for entry in range(stack.starts[facet, other], stack.starts[facet, other + 1]):
                strength = spread[stack.columns[entry]] * stack.values[entry]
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
