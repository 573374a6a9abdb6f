"""An assignment is an integer array: each row's group, numbered from 0 without gaps."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from ..similarity.matrices import per_entry, row_sums

# Up to this many entries, interpreting a loop is quicker than compiling it.
INTERPRETED_ENTRIES = 2_000


def renumbered(groups: np.ndarray) -> np.ndarray:
    """The same groups, numbered in the order of their first rows."""
    rows = np.arange(len(groups), dtype=np.int32)
    first = np.zeros(groups.max(initial=0) + 1, np.int32)
    first[groups[::-1]] = rows[::-1]
    leader = first[groups]
    return (np.cumsum(leader == rows, dtype=np.int32) - 1)[leader]


def membership(groups: np.ndarray) -> csr_array:
    """Groups x rows, with a 1 for each member."""
    rows = np.arange(len(groups), dtype=np.int32)
    return csr_array((np.ones(len(groups)), (groups.astype(np.int32), rows)))


def inner_weights(links: csr_array, groups: np.ndarray) -> np.ndarray:
    """For each group, the total of the entries whose row and column are both in it."""
    inside = links.data * (per_entry(links, groups) == groups[links.indices])
    return np.bincount(groups, row_sums(links, inside))


def undirected(scores: Any) -> csr_array:
    """Links two rows where either lists the other."""
    scores = csr_array(scores, dtype=np.float64)
    return csr_array(scores.maximum(scores.T))


def at_size(loop: Callable[..., Any], entries: int) -> Callable[..., Any]:
    """The loop itself for a small input, else compiled. Both give the same result."""
    return loop if entries <= INTERPRETED_ENTRIES else _compiled(loop)


@functools.cache
def _compiled(loop: Callable[..., Any]) -> Any:
    from numba import njit

    return njit(cache=True, nogil=True, error_model="numpy")(loop)
