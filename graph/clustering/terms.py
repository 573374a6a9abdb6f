"""The features of a facet that set each group apart."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from ..parallel import split
from ..similarity.matrices import dimensions, per_entry, row_sums, with_values
from .groups import membership

CANDIDATES = 12
# A term is left out if it is this much weaker than the group's best.
WEAKEST = 0.25
MEMBERS_AT_ONCE, FEWEST_SAMPLED = 100_000, 40


def strongest_features(matrix: csr_array, groups: np.ndarray) -> pl.DataFrame:
    """`group, column, share, strength` for the best few features that two or more members have.

    Strength is the share of members with the feature, times the log of how much more it weighs in the
    group than overall.
    """
    sizes = np.bincount(groups)
    if len(groups) > MEMBERS_AT_ONCE:
        rows = _sampled(groups, sizes)
        matrix, groups = matrix[rows], groups[rows]
    weights = np.abs(matrix.data).astype(np.float32)
    weights /= per_entry(matrix, np.maximum(row_sums(matrix, weights), 1e-30).astype(np.float32))
    stands_for = per_entry(matrix, (sizes / np.bincount(groups))[groups])
    overall = np.bincount(matrix.indices, weights * stands_for, dimensions(matrix)[1]) / sizes.sum()
    # The real part counts members and the imaginary part adds weights, in one product.
    both = with_values(matrix, weights * np.complex64(1j) + 1)
    members = csr_array(membership(groups), dtype=np.complex64)
    return pl.concat(
        _strongest(csr_array(block @ both), np.diff(block.indptr), overall, first)
        for first, block in _blocks(members)
    )


def _sampled(groups: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Members at even steps through each group: enough of them to show what is common in it."""
    order, most = np.argsort(groups, kind="stable"), max(MEMBERS_AT_ONCE // len(sizes), FEWEST_SAMPLED)
    places = np.arange(len(groups)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    return order[places % np.repeat(-(-sizes // most), sizes) == 0]


def _blocks(members: csr_array) -> Iterator[tuple[int, csr_array]]:
    count, nodes = dimensions(members)
    for groups in split(count, max(count * MEMBERS_AT_ONCE // nodes, 1)):
        yield groups.start, members[groups.start : groups.stop]


def _strongest(sums: csr_array, sizes: np.ndarray, overall: np.ndarray, first: int) -> pl.DataFrame:
    shared = np.flatnonzero((np.real(sums.data) > 1) & (np.imag(sums.data) > 0))
    rows = per_entry(sums, np.arange(len(sizes)))[shared]
    columns, means = sums.indices[shared], sums.data[shared] / sizes[rows]
    # The small bonus lets a group that is the whole label be named by what its members share.
    strength = np.round(means.real * (np.log(means.imag / overall[columns]) + 0.01), 5)
    best = np.zeros(len(sizes))
    np.maximum.at(best, rows, strength)
    found = {
        "group": rows + first,
        "column": columns.astype(np.int64),
        "share": means.real,
        "strength": strength,
    }
    return (
        pl.DataFrame(found)
        .filter((strength > 0) & (strength >= WEAKEST * best[rows]))
        .sort("group", -pl.col("strength"), "column")
        .group_by("group")
        .head(CANDIDATES)
    )
