"""Average linkage on a sparse graph, by the nearest-neighbour chain.

Each cluster has a row of (neighbour, total score). A merge only joins two rows; names that have gone out
of date are resolved, and repeats added up, when the row is next scanned. That would be quadratic for a hub,
which is asked for its nearest neighbour once for each of them. So a long row that is scanned again and
again gets a heap, ordered by total / neighbour's size. The hub's own growth leaves that order alone, and a
merge of two neighbours gives a value between theirs, so an outdated entry is still an upper bound.
"""

from __future__ import annotations

import heapq
from typing import Any

import numpy as np
from numba import njit

HUB_LENGTH = 128
HUB_SCANS = 12
# A cluster's record. LAST, its highest row, breaks ties as SciPy does.
SIZE, LAST, LENGTH, SCANS = range(4)
UNKNOWN = -1

compiled = njit(cache=True, nogil=True)


@compiled
def _find(parent: np.ndarray, node: int) -> int:
    while parent[node] != node:
        parent[node] = parent[parent[node]]
        node = parent[node]
    return node


@compiled
def _tidy(row: np.ndarray, cluster: int, parent: np.ndarray, info: np.ndarray, place: np.ndarray) -> None:
    """Leaves one entry for each current neighbour."""
    kept = 0
    for entry in range(info[cluster, LENGTH]):
        other, total = _find(parent, row[entry, 0]), row[entry, 1]
        if other == cluster:
            continue
        if place[other] < kept and row[place[other], 0] == other:
            row[place[other], 1] += total
        else:
            place[other], row[kept, 0], row[kept, 1] = kept, other, total
            kept += 1
    info[cluster, LENGTH] = kept


@compiled
def _best_in_row(row: np.ndarray, length: int, info: np.ndarray) -> tuple[int, int]:
    best, best_total, best_mean = UNKNOWN, 0, 0.0
    for entry in range(length):
        other, total = row[entry, 0], row[entry, 1]
        if total >= best_mean and total > 0:
            mean = total / info[other, SIZE]
            if mean > best_mean or (mean == best_mean and info[other, LAST] < info[best, LAST]):
                best, best_total, best_mean = other, total, mean
    return best, best_total


@compiled
def _version(cluster: int, info: np.ndarray) -> int:
    """Names a cluster as it is now: it changes with every merge."""
    return np.int64(cluster) * (len(info) + 1) + info[cluster, SIZE]


@compiled
def _offer(hub: Any, other: int, total: int, info: np.ndarray) -> None:
    heap, totals = hub
    totals[_version(other, info)] = total
    heapq.heappush(heap, (-total / info[other, SIZE], np.int64(info[other, LAST]), _version(other, info)))


@compiled
def _new_hub(row: np.ndarray, length: int, info: np.ndarray) -> Any:
    hub = ([(0.0, 0, 0)][:0], {UNKNOWN: 0})
    for entry in range(length):
        _offer(hub, row[entry, 0], row[entry, 1], info)
    return hub


@compiled
def _best_in_heap(hub: Any, cluster: int, rows: Any, parent: np.ndarray, info: np.ndarray) -> tuple[int, int]:
    """Gives up once renewing outdated entries has cost as much as a scan of the hub's row."""
    heap, totals = hub
    budget = info[cluster, LENGTH]
    while heap and budget > 0:
        key, _, version = heap[0]
        other = _find(parent, version // (len(info) + 1))
        if version == _version(other, info) and key > -np.inf:
            return other, totals[version]
        heapq.heappop(heap)
        if other != cluster and _version(other, info) not in totals:
            row, total = rows[other], 0
            for entry in range(info[other, LENGTH]):
                if _find(parent, row[entry, 0]) == cluster:
                    total += row[entry, 1]
            _offer(hub, other, total, info)
            budget -= info[other, LENGTH]
    return UNKNOWN, 0


@compiled
def _absorb(hub: Any, row: np.ndarray, length: int, parent: np.ndarray, info: np.ndarray) -> None:
    heap, totals = hub
    for entry in range(length):
        other = _find(parent, row[entry, 0])
        version = _version(other, info)
        if version in totals:
            _offer(hub, other, totals[version] + row[entry, 1], info)
        else:
            heapq.heappush(heap, (-np.inf, 0, version))


@compiled
def _nearest(
    cluster: int, rows: Any, hubs: Any, parent: np.ndarray, info: np.ndarray, place: np.ndarray
) -> tuple[int, int]:
    if info[cluster, SCANS] == HUB_SCANS:
        other, total = _best_in_heap(hubs[cluster], cluster, rows, parent, info)
        if total > 0:
            return other, total
        _drop_hub(cluster, hubs, info)
    row = rows[cluster]
    _tidy(row, cluster, parent, info, place)
    length = info[cluster, LENGTH]
    if length >= HUB_LENGTH:
        info[cluster, SCANS] += 1
        if info[cluster, SCANS] == HUB_SCANS:
            hubs[cluster] = _new_hub(row, length, info)
    return _best_in_row(row, length, info)


@compiled
def _drop_hub(cluster: int, hubs: Any, info: np.ndarray) -> None:
    if info[cluster, SCANS] == HUB_SCANS:
        del hubs[cluster]
    info[cluster, SCANS] = 0


@compiled
def _merge(big: int, small: int, rows: Any, hubs: Any, parent: np.ndarray, info: np.ndarray) -> None:
    if info[big, LENGTH] < info[small, LENGTH]:
        big, small = small, big
    row, moved = rows[big], rows[small]
    kept, added = info[big, LENGTH], info[small, LENGTH]
    if kept + added > len(row):
        grown = np.empty((kept + added + kept // 4, 2), np.int64)
        _copy(row, kept, grown, 0)
        rows[big] = row = grown
    _copy(moved, added, row, kept)
    rows[small] = rows[len(parent)]
    parent[small] = big
    info[big, SIZE] += info[small, SIZE]
    info[big, LAST] = max(info[big, LAST], info[small, LAST])
    info[big, LENGTH] += added
    _drop_hub(small, hubs, info)
    if added * HUB_SCANS > kept:
        _drop_hub(big, hubs, info)
    elif info[big, SCANS] == HUB_SCANS:
        _absorb(hubs[big], moved, added, parent, info)


@compiled
def _copy(source: np.ndarray, length: int, target: np.ndarray, start: int) -> None:
    for entry in range(length):
        target[start + entry, 0], target[start + entry, 1] = source[entry, 0], source[entry, 1]


@compiled
def _first_rows(indptr: np.ndarray, indices: np.ndarray, totals: np.ndarray) -> tuple[Any, np.ndarray]:
    """A row and a record for each node, then an empty row for clusters that have been absorbed."""
    rows, info = [], np.zeros((len(indptr) - 1, 4), np.int32)
    for node in range(len(info)):
        row = np.empty((indptr[node + 1] - indptr[node], 2), np.int64)
        for entry in range(len(row)):
            row[entry, 0], row[entry, 1] = indices[indptr[node] + entry], totals[indptr[node] + entry]
        rows.append(row)
        info[node, SIZE], info[node, LAST], info[node, LENGTH] = 1, node, len(row)
    rows.append(np.empty((0, 2), np.int64))
    return rows, info


@compiled
def merge_all(indptr: np.ndarray, indices: np.ndarray, totals: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each merge, a node of either cluster and their mean score. Unlinked clusters merge at 0."""
    rows, info = _first_rows(indptr, indices, totals)
    n = len(info)
    parent, place = np.arange(n, dtype=np.int32), np.zeros(n, np.int32)
    hubs = {UNKNOWN: _new_hub(rows[n], 0, info)}
    pairs, means, formed_at = np.empty((n - 1, 2), np.int64), np.zeros(n - 1), np.full(n, np.inf)
    chain, reached_at, in_chain = np.empty(n, np.int64), np.zeros(n), np.zeros(n, np.bool_)
    merges, finished = 0, UNKNOWN
    for start in range(n):
        chain[0] = _find(parent, start)
        depth = 1 if info[chain[0], LAST] == start else 0
        while depth:
            top = chain[depth - 1]
            in_chain[top] = True
            other, total = _nearest(top, rows, hubs, parent, info, place)
            mean = total / (float(info[top, SIZE]) * info[other, SIZE])
            if mean > reached_at[depth - 1] and not in_chain[other]:
                chain[depth], reached_at[depth] = other, mean
                depth += 1
            elif depth > 1:
                other = chain[depth - 2]
                pairs[merges, 0], pairs[merges, 1] = top, other
                means[merges] = min(reached_at[depth - 1], formed_at[top], formed_at[other])
                formed_at[top] = formed_at[other] = means[merges]
                in_chain[top] = in_chain[other] = False
                _merge(top, other, rows, hubs, parent, info)
                merges, depth = merges + 1, depth - 2
            else:
                if finished != UNKNOWN:
                    pairs[merges, 0], pairs[merges, 1] = finished, top
                    merges += 1
                finished, depth = top, 0
    return pairs, means


@compiled
def number_merges(pairs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """SciPy's numbers for the clusters that these merges join, and the size of each result."""
    n = len(pairs) + 1
    parent, sizes = np.arange(2 * n - 1, dtype=np.int32), np.ones(2 * n - 1, np.int64)
    children = np.empty_like(pairs)
    for merge in range(n - 1):
        left, right = _find(parent, pairs[merge, 0]), _find(parent, pairs[merge, 1])
        children[merge, 0], children[merge, 1] = min(left, right), max(left, right)
        parent[left] = parent[right] = n + merge
        sizes[n + merge] = sizes[left] + sizes[right]
    return children, sizes[n:]
