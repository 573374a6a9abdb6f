"""The parts of a sparse product that ranking needs: each row's largest entries, and chosen entries.

A `wanted` table has a row of column numbers for each row of the product, padded with -1.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ...similarity.matrices import dimensions, sparse_from

Ints = NDArray[Any]
Floats = NDArray[Any]
LOW_BITS = 0xFFFFFFFF


class Rows(NamedTuple):
    """A CSR matrix with the same types everywhere, so that each kernel is compiled once."""

    starts: NDArray[np.uint64]
    columns: NDArray[np.uint32]
    values: NDArray[np.float32]
    width: int

    @classmethod
    def of(cls, starts: Ints, columns: Ints, values: Floats, width: int) -> Rows:
        return cls(
            starts.astype(np.uint64, copy=False),
            columns.astype(np.uint32, copy=False),
            values.astype(np.float32, copy=False),
            int(width),
        )

    @classmethod
    def from_scipy(cls, matrix: csr_array) -> Rows:
        return cls.of(matrix.indptr, matrix.indices, matrix.data, dimensions(matrix)[1])

    @classmethod
    def from_counts(cls, counts: Ints, columns: Ints, values: Floats, width: int) -> Rows:
        return cls.of(np.concatenate([[0], np.cumsum(counts, dtype=np.int64)]), columns, values, width)

    @classmethod
    def summed(cls, rows: Ints, columns: Ints, values: Floats, shape: tuple[int, int]) -> Rows:
        return cls.from_scipy(sparse_from(rows, columns, values, shape))

    @classmethod
    def empty(cls, height: int, width: int) -> Rows:
        return cls.of(np.zeros(height + 1, int), np.zeros(0, int), np.zeros(0), width)

    @classmethod
    def stack(cls, parts: list[Rows]) -> Rows:
        counts, columns, values = zip(
            *((each.counts, each.columns, each.values) for each in parts), strict=True
        )
        counts, columns, values = map(np.concatenate, (counts, columns, values))
        return cls.from_counts(counts, columns, values, parts[0].width)

    @property
    def height(self) -> int:
        return len(self.starts) - 1

    @property
    def counts(self) -> Ints:
        return np.diff(self.starts).astype(np.int64)

    @property
    def owners(self) -> Ints:
        """Each entry's row."""
        return np.repeat(np.arange(self.height), self.counts)

    def to_scipy(self) -> csr_array:
        arrays = (self.values, self.columns.view(np.int32), self.starts.astype(np.int32))
        return csr_array(arrays, shape=(self.height, self.width))

    def with_values(self, values: Floats) -> Rows:
        return self._replace(values=values.astype(np.float32, copy=False))

    def row_sums(self) -> Floats:
        return np.bincount(self.owners, self.values, self.height)

    def column_sums(self) -> Floats:
        return np.bincount(self.columns, self.values, self.width)

    def scaled(self, rows: Floats | None = None, columns: Floats | None = None) -> Rows:
        """Its rows and columns multiplied by these factors, without the entries that become 0."""
        values = self.values
        if rows is not None:
            values = values * np.repeat(rows.astype(np.float32), self.counts)
        if columns is not None:
            values = values * columns.astype(np.float32)[self.columns]
        return self.with_values(values).keep(values != 0)

    def table(self) -> Ints:
        """Each row's columns, padded with -1."""
        counts = self.counts
        table = np.full((self.height, counts.max(initial=0)), -1, np.int32)
        table[np.arange(table.shape[1]) < counts[:, None]] = self.columns
        return table

    def beside(self, other: Rows) -> Rows:
        """Each row followed by the same row of `other`."""
        both = Rows.stack([self, other]).take(np.arange(2 * self.height).reshape(2, -1).T.ravel())
        return both._replace(starts=both.starts[::2].copy())

    def transposed(self) -> Rows:
        return Rows.from_scipy(self.to_scipy().T.tocsr())

    def keep(self, entries: NDArray[np.bool_]) -> Rows:
        if entries.all():
            return self
        before = np.concatenate([[0], np.cumsum(entries)])
        return Rows.of(before[self.starts], self.columns[entries], self.values[entries], self.width)

    def take(self, rows: Ints) -> Rows:
        first = self.starts[rows].astype(np.int64)
        counts = self.starts[rows + 1].astype(np.int64) - first
        entries = np.repeat(first - (np.cumsum(counts) - counts), counts) + np.arange(counts.sum())
        return Rows.from_counts(counts, self.columns[entries], self.values[entries], self.width)


def identity(rows: Ints, width: int) -> Rows:
    """A 1 in each row at the given column, or nothing where that is -1."""
    return Rows.from_counts(rows >= 0, rows[rows >= 0], np.ones((rows >= 0).sum()), width)


def largest(
    left: Rows, right: Rows, k: int, without: Rows | None = None, scale: Floats | None = None
) -> Rows:
    """The k largest positive entries in each row of `left @ right`, its columns multiplied by `scale`.

    The entries that `without` has are left out. Ties go to the lower column; a row is in no order.
    """
    k = max(min(k, right.width), 1)
    without = Rows.empty(left.height, right.width) if without is None else without
    scale = np.ones(right.width, np.float32) if scale is None else scale.astype(np.float32, copy=False)
    starts = np.zeros(left.height + 1, np.uint64)
    keys = np.empty(left.height * k, np.int64)
    sums, scaled = np.zeros(right.width, np.float32), np.empty(right.width + 1, np.float32)
    met, found = np.empty(right.width + 1, np.uint32), np.empty(right.width + 1, np.int64)
    scratch = (sums, np.zeros(right.width, np.uint8), met, scaled, scaled.view(np.int32), found)
    _largest(left, right, without, scale, k, scratch, starts, keys)
    halves = keys[: starts[-1]].view(np.uint32)
    return Rows(starts, ~halves[::2], halves[1::2].copy().view(np.float32), right.width)


def pruned(matrix: Rows, k: int) -> Rows:
    """Each row's k largest positive entries."""
    if matrix.counts.max(initial=0) <= k:
        return matrix.keep(matrix.values > 0)
    longer = matrix.counts > k
    short = matrix.keep(np.repeat(~longer, matrix.counts) & (matrix.values > 0))
    cut = largest(identity(np.flatnonzero(longer), matrix.height), matrix, k)
    order = np.where(longer, matrix.height + np.cumsum(longer) - 1, np.arange(matrix.height))
    return Rows.stack([short, cut]).take(order)


def entries(left: Rows, right: Rows, wanted: Ints) -> Floats:
    """The wanted entries of `left @ right`."""
    out = np.zeros(wanted.shape, np.float32)
    _entries(left, right, wanted, np.zeros(right.width + 1, np.float32), out)
    return out


def strongest(left: Rows, right: Rows, wanted: Ints) -> Ints:
    """For the wanted entries of `left @ right`, the row of `right` that adds most to each, or -1."""
    out = np.full(wanted.shape, -1, np.int32)
    _strongest(left, right, wanted, np.full(right.width + 1, -1, np.int32), out)
    return out


def dots(left: Rows, through: Rows, right: Rows, wanted: Ints, groups: Ints, count: int) -> Floats:
    """The wanted entries of `left @ through @ right.T`, apart for each group of `right`'s columns."""
    out = np.zeros((count, *wanted.shape), np.float32)
    _dots(left, through, right, wanted, groups, np.zeros(right.width, np.float32), out)
    return out


@njit(cache=True, nogil=True)
def _largest(
    left: Rows, right: Rows, without: Rows, scale: Floats, k: int, scratch: tuple, starts: Ints, keys: Ints
) -> None:
    sums, is_met, met, scaled, bits, found = scratch
    filled = 0
    for row in range(len(left.starts) - 1):
        count = np.uint64(0)
        for step in range(left.starts[row], left.starts[row + 1]):
            via, weight = left.columns[step], left.values[step]
            for entry in range(right.starts[via], right.starts[via + 1]):
                column = right.columns[entry]
                met[count] = column
                count += np.uint64(is_met[column] == 0)
                is_met[column] = 1
                sums[column] += weight * right.values[entry]
        for entry in range(without.starts[row], without.starts[row + 1]):
            sums[without.columns[entry]] = 0
        positive = np.uint64(0)
        for place in range(count):
            column = met[place]
            scaled[place] = sums[column] * scale[column]
            sums[column], is_met[column] = 0, 0
        for place in range(count):
            # A positive float orders as its bits do, so one integer holds both the value and the tie-break.
            found[positive] = (np.int64(bits[place]) << 32) | (LOW_BITS - np.int64(met[place]))
            positive += np.uint64(bits[place] > 0)
        _move_largest_first(found, np.int64(positive), k)
        for place in range(min(np.int64(positive), k)):
            keys[filled] = found[place]
            filled += 1
        starts[row + 1] = filled


@njit(cache=True, nogil=True)
def _move_largest_first(keys: Ints, count: int | np.int64, k: int) -> None:
    """Quickselect over distinct keys, without branches in its inner loop."""
    low, high, draw = 0, count, 1
    while low < k < high:
        draw = (draw * 1103515245 + 12345) & 0x7FFFFFFF
        size = high - low
        a, b, c = keys[low + draw % size], keys[low + (draw >> 8) % size], keys[low + size // 2]
        pivot = max(a, b, c) if 4 * (k - low) < size else max(min(a, b), min(max(a, b), c))
        edge = np.uint64(low)
        for place in range(np.uint64(low), np.uint64(high)):
            key = keys[place]
            keys[place] = keys[edge]
            keys[edge] = key
            edge += np.uint64(key >= pivot)
        if np.int64(edge) <= k:
            low = np.int64(edge)
        else:
            high = np.int64(edge)


@njit(cache=True, nogil=True)
def _entries(left: Rows, right: Rows, wanted: Ints, sums: Floats, out: Floats) -> None:
    for row in range(len(wanted)):
        # Only the wanted sums are cleared: the others are never read.
        for place in range(wanted.shape[1]):
            sums[wanted[row, place]] = 0
        for step in range(left.starts[row], left.starts[row + 1]):
            via, weight = left.columns[step], left.values[step]
            for entry in range(right.starts[via], right.starts[via + 1]):
                sums[right.columns[entry]] += weight * right.values[entry]
        for place in range(wanted.shape[1]):
            out[row, place] = sums[wanted[row, place]]


@njit(cache=True, nogil=True)
def _strongest(left: Rows, right: Rows, wanted: Ints, places: Ints, out: Ints) -> None:
    best = np.empty(wanted.shape[1], np.float32)
    for row in range(len(wanted)):
        asked = False
        for place in range(wanted.shape[1]):
            places[wanted[row, place]], best[place] = place, 0
            asked |= wanted[row, place] >= 0
        for step in range(left.starts[row], left.starts[row + 1] if asked else left.starts[row]):
            via, weight = left.columns[step], left.values[step]
            for entry in range(right.starts[via], right.starts[via + 1]):
                place = places[right.columns[entry]]
                if place >= 0 and weight * right.values[entry] > best[place]:
                    best[place], out[row, place] = weight * right.values[entry], via
        for place in range(wanted.shape[1]):
            places[wanted[row, place]] = -1


@njit(cache=True, nogil=True)
def _dots(
    left: Rows, through: Rows, right: Rows, wanted: Ints, groups: Ints, profile: Floats, out: Floats
) -> None:
    for row in range(len(wanted)):
        for step in range(left.starts[row], left.starts[row + 1]):
            via = left.columns[step]
            for entry in range(through.starts[via], through.starts[via + 1]):
                profile[through.columns[entry]] += left.values[step] * through.values[entry]
        for place in range(wanted.shape[1]):
            other = wanted[row, place]
            if other >= 0:
                for entry in range(right.starts[other], right.starts[other + 1]):
                    column = right.columns[entry]
                    if profile[column] != 0:
                        out[groups[column], row, place] += profile[column] * right.values[entry]
        for step in range(left.starts[row], left.starts[row + 1]):
            via = left.columns[step]
            for entry in range(through.starts[via], through.starts[via + 1]):
                profile[through.columns[entry]] = 0
