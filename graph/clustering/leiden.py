"""The Leiden algorithm (Traag, Waltman and van Eck 2019) for modularity, with greedy refinement.

A node of volume v gains `links - price * v * volume` by joining a group, where `price` is the resolution
over the total volume. The loops take a graph as its CSR arrays, and call nothing compiled, so that
`at_size` can run them with or without compiling.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from ..similarity.kernel.intrinsics import prefetch
from .groups import at_size, renumbered

Arrays = tuple[np.ndarray, np.ndarray, np.ndarray]

# On a graph with no clear groups nodes drift for a long time, which later levels settle more cheaply.
VISITS_PER_NODE = 6


@dataclass(frozen=True)
class Network:
    """A symmetric graph, or a part of one: `volumes` and `total` still count the links that leave it."""

    links: csr_array
    volumes: np.ndarray
    total: float

    @classmethod
    def of(cls, links: csr_array) -> Network:
        volumes = np.asarray(links.sum(axis=1), np.float64)
        return cls(links, volumes, volumes.sum() or 1.0)

    def part(self, rows: np.ndarray) -> Network:
        return Network(csr_array(self.links[rows][:, rows]), self.volumes[rows], self.total)

    @cached_property
    def arrays(self) -> Arrays:
        links = self.links
        return links.indptr.astype(np.int64), links.indices.astype(np.uint32), links.data.astype(np.float32)


def leiden(
    network: Network, resolution: float, iterations: int, start: np.ndarray | None = None
) -> np.ndarray:
    """Each node's group, improved from `start` or from single nodes. Every group is connected."""
    groups = np.arange(len(network.volumes)) if start is None else start
    random = np.random.RandomState(0)
    for _ in range(iterations):
        groups = _iterate(network, resolution / network.total, groups, random)
    return groups


def _iterate(network: Network, price: float, groups: np.ndarray, random: np.random.RandomState) -> np.ndarray:
    graph, volumes = network.arrays, network.volumes
    node_of = np.arange(len(volumes), dtype=np.int32)
    while True:
        graph, parts, groups = _level(graph, volumes, price, groups, random, network.links.nnz)
        if len(groups) == len(volumes):
            return renumbered(node_of)
        volumes, node_of = np.bincount(parts, volumes), parts[node_of]


def contracted(network: Network) -> tuple[Network, np.ndarray]:
    """The graph of the small parts that Leiden's first level finds, and each node's part."""
    alone, random = np.arange(len(network.volumes)), np.random.RandomState(0)
    level = _level(network.arrays, network.volumes, 1 / network.total, alone, random, network.links.nnz)
    (starts, targets, totals), parts, groups = level
    links = csr_array((totals, targets.view(np.int32), starts), shape=(len(groups), len(groups)))
    return Network(links, np.bincount(parts, network.volumes), network.total), parts


def _level(
    graph: Arrays,
    volumes: np.ndarray,
    price: float,
    groups: np.ndarray,
    random: np.random.RandomState,
    size: int,
) -> tuple[Arrays, np.ndarray, np.ndarray]:
    """The graph of parts, each node's part, and each part's group."""
    move, refine, collapse = (at_size(loop, size) for loop in (_move, _refine, _collapse))
    order = _visiting_order(len(volumes), random)
    groups = renumbered(move(graph, volumes, price, groups.astype(np.uint32), order.copy()))
    parts = renumbered(refine(graph, volumes, price, groups.astype(np.uint32), order))
    of_part = np.empty(int(parts.max()) + 1, np.int32)
    of_part[parts] = groups
    return (
        collapse(graph, parts.astype(np.uint32), np.argsort(parts, kind="stable"), len(of_part)),
        parts,
        of_part,
    )


def _visiting_order(nodes: int, random: np.random.RandomState) -> np.ndarray:
    """Shuffled; on a large graph in short runs, which are read from memory in one go."""
    run = 1 + nodes // 16_384
    order = (random.permutation(-(-nodes // run))[:, None] * run + np.arange(run)).ravel()
    return order[order < nodes].astype(np.uint32)


def _move(
    graph: Arrays, volumes: np.ndarray, price: float, groups: np.ndarray, queue: np.ndarray
) -> np.ndarray:
    """Moves each node to its best group, and looks again at the neighbours that it leaves behind."""
    indptr, indices, weights = graph
    n = len(volumes)
    held, pull, members = np.zeros(n), np.zeros(n, np.float32), np.zeros(n, np.int32)
    for node in range(n):
        held[groups[node]] += volumes[node]
        members[groups[node]] += 1
    vacant = [group for group in range(n) if members[group] == 0]
    met, waiting = np.empty(n + 1, np.uint32), np.ones(n, np.bool_)
    head, tail = 0, n
    while head < min(tail, VISITS_PER_NODE * n):
        node = queue[head % n]
        soon, later = queue[(head + 3) % n], queue[(head + 8) % n]
        prefetch(indices, indptr[later])
        prefetch(weights, indptr[later])
        for entry in range(indptr[soon], indptr[soon + 1]):
            prefetch(groups, indices[entry])
        head, waiting[node], count = head + 1, False, 0
        for entry in range(indptr[node], indptr[node + 1]):
            group = groups[indices[entry]]
            met[count] = group
            count += int(pull[group] == 0)
            pull[group] += weights[entry]
        own, rate = int(groups[node]), price * volumes[node]
        held[own] -= volumes[node]
        best, best_gain = own, pull[own] - rate * held[own] + 1e-9 * volumes[node]
        for group in met[:count]:
            if pull[group] > best_gain and pull[group] - rate * held[group] > best_gain:
                best, best_gain = int(group), pull[group] - rate * held[group]
            pull[group] = 0
        if best_gain < 0 and members[own] > 1:
            best = vacant.pop()
        held[best] += volumes[node]
        if best == own:
            continue
        groups[node], members[own], members[best] = best, members[own] - 1, members[best] + 1
        if members[own] == 0:
            vacant.append(own)
        for other in indices[indptr[node] : indptr[node + 1]]:
            if not waiting[other] and groups[other] != best:
                queue[tail % n], waiting[other] = other, True
                tail += 1
    return groups


def _refine(
    graph: Arrays, volumes: np.ndarray, price: float, groups: np.ndarray, order: np.ndarray
) -> np.ndarray:
    """Splits each group into connected parts: a node that is still alone joins its best part."""
    indptr, indices, weights = graph
    n = len(volumes)
    parts, held, pull = np.arange(n, dtype=np.uint32), volumes.copy(), np.zeros(n, np.float32)
    met, alone = np.empty(n + 1, np.uint32), np.ones(n, np.bool_)
    for node in order:
        if not alone[node]:
            continue
        count = 0
        for entry in range(indptr[node], indptr[node + 1]):
            if groups[indices[entry]] == groups[node]:
                part = parts[indices[entry]]
                met[count] = part
                count += int(pull[part] == 0)
                pull[part] += weights[entry]
        best, best_gain = node, 0.0
        for part in met[:count]:
            gain = pull[part] - price * volumes[node] * held[part]
            if gain > best_gain:
                best, best_gain = part, gain
            pull[part] = 0
        if best != node:
            parts[node], alone[best] = best, False
            held[best] += volumes[node]
    return parts


def _collapse(graph: Arrays, parts: np.ndarray, by_part: np.ndarray, count: int) -> Arrays:
    """The graph with a node for each part, without the links inside parts."""
    indptr, indices, weights = graph
    starts, pull = np.zeros(count + 1, np.int64), np.zeros(count, np.float32)
    targets, totals = np.empty(len(indices) + 1, np.uint32), np.empty(len(indices), np.float32)
    end = 0
    for position, node in enumerate(by_part):
        part = parts[node]
        for entry in range(indptr[node], indptr[node + 1]):
            other = parts[indices[entry]]
            if other != part:
                targets[end] = other
                end += int(pull[other] == 0)
                pull[other] += weights[entry]
        if position + 1 == len(by_part) or parts[by_part[position + 1]] != part:
            for entry in range(starts[part], end):
                totals[entry], pull[targets[entry]] = pull[targets[entry]], 0
            starts[part + 1] = end
    return starts, targets[:end], totals[:end]
