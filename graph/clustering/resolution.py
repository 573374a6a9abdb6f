"""Chooses how fine Leiden's groups are.

Modularity at resolution 1 lumps small groups together, more so as the graph grows. So the resolution is
raised for as long as the finer groups describe the graph better.
"""

from __future__ import annotations

import numpy as np
from scipy.sparse import csr_array, diags_array

from .groups import inner_weights, membership, renumbered
from .leiden import Network, contracted, leiden

# Any graph of nearest neighbours has small clumps. Doubling the groups must save this many bits a step.
BITS_PER_DOUBLING = 0.3
# The search ends when the description is this many bits a step longer than the best so far.
TOLERANCE = 0.1
# On a larger graph the search looks at whole groups that have about this many nodes together.
SEARCHED_NODES = 10_000
# Past this many nodes the first level, which costs most, hardly depends on the resolution, and runs once.
CONTRACTED_NODES = 200_000
# Iterations repeat until about this many links have been visited.
LINK_BUDGET = 1_000_000
MOST_ITERATIONS = 4


def natural_groups(network: Network) -> tuple[np.ndarray, float]:
    """Leiden's groups at the resolution that suits the graph, and that resolution."""
    iterations, searched, parts = _iterations(network), network, np.arange(len(network.volumes))
    if len(parts) > CONTRACTED_NODES:
        searched, parts = contracted(network)
    coarse = leiden(searched, 1.0, iterations)
    resolution = _best_resolution(network, coarse[parts])
    start = coarse if resolution == 1 else None
    return renumbered(leiden(searched, resolution, iterations, start)[parts]), resolution


def _iterations(network: Network) -> int:
    return min(MOST_ITERATIONS, 1 + LINK_BUDGET // (network.links.nnz + 1))


def _best_resolution(network: Network, groups: np.ndarray) -> float:
    step = 2.0 if len(groups) > SEARCHED_NODES else 2**0.5
    best, resolution, loss = 1.0, 1.0, 0.0
    while loss < TOLERANCE and np.bincount(groups).max() > 1:
        network, groups = _sample(network, groups)
        resolution *= step
        finer = leiden(network, resolution, _iterations(network))
        loss += description_length(network, finer) - description_length(network, groups)
        if loss < -1e-9:
            best, loss = resolution, 0.0
        groups = finer
    return best


def _sample(network: Network, groups: np.ndarray) -> tuple[Network, np.ndarray]:
    if len(groups) <= 2 * SEARCHED_NODES:
        return network, groups
    sizes, random = np.bincount(groups), np.random.RandomState(0)
    # Groups are drawn in proportion to their volume, as that is how much each counts.
    order = np.argsort(
        -np.bincount(groups, network.volumes) / random.exponential(size=len(sizes)), kind="stable"
    )
    drawn = order[: np.searchsorted(np.cumsum(sizes[order]), SEARCHED_NODES) + 1]
    rows = np.flatnonzero(np.isin(groups, drawn))
    return network.part(rows), renumbered(groups[rows])


def description_length(network: Network, groups: np.ndarray) -> float:
    """The map equation (Rosvall and Bergstrom 2008) up to a constant, plus a charge for the groups' entropy.

    A part of a graph is taken to be typical of the whole.
    """
    held = np.bincount(groups, network.volumes) / network.total
    leaving = np.maximum(held - inner_weights(network.links, groups) / network.total, 0)
    share = held.sum() or 1.0
    per_group = _xlogx(leaving + held) - 2 * _xlogx(leaving) - BITS_PER_DOUBLING * _xlogx(held)
    return _xlogx(leaving.sum() / share) + per_group / share


def _xlogx(values: np.ndarray | float) -> float:
    values = np.extract(np.greater(values, 0), values)
    return float((values * np.log2(values)).sum())


def exactly(network: Network, k: int) -> np.ndarray:
    """k groups: Leiden's, made finer until there are enough, and then with the smallest joined to others."""
    groups, resolution = natural_groups(network)
    while not _enough(np.bincount(groups), k):
        resolution *= 2**0.5
        groups = leiden(network, resolution, _iterations(network))
    members = membership(groups)
    between, sizes = csr_array(members @ network.links @ members.T), np.bincount(groups)
    while len(sizes) > k:
        joined = _join_smallest(between, sizes, max((len(sizes) - k) // 4, 1))
        members, groups = membership(joined), joined[groups]
        between, sizes = csr_array(members @ between @ members.T), np.bincount(groups)
    return renumbered(groups)


def _enough(sizes: np.ndarray, k: int) -> bool:
    """Stray pairs and single nodes do not count, or they would leave everything else in one group."""
    even = sizes.sum() / k
    return bool(np.count_nonzero(sizes >= even / 10) >= k or sizes.max() <= even)


def _join_smallest(between: csr_array, sizes: np.ndarray, count: int) -> np.ndarray:
    """Each of the smallest groups joins the one with most links to it per member, else the next smallest."""
    leaving, staying = np.split(np.argsort(sizes, kind="stable"), [count])
    pull = csr_array(between[leaving][:, staying] @ diags_array(1 / sizes[staying]))
    joined = np.arange(len(sizes))
    joined[leaving] = staying[np.ravel(pull.argmax(axis=1))]
    return renumbered(joined)
