"""How good groups are, without known answers.

`closeness` is 1 minus the distance, with a zero diagonal: an array, or a sparse matrix whose absent pairs
are at distance 1. An index that is undefined for the groups is None.
"""

from __future__ import annotations

from typing import Any

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from ..similarity.matrices import per_entry, row_sums
from .groups import inner_weights, membership
from .leiden import Network

COUNTS = ("clusters", "largest", "singletons")
INDICES = ("davies_bouldin", "dunn", "silhouette", "modularity")
SCHEMA = {**dict.fromkeys(COUNTS, pl.Int64), **dict.fromkeys(INDICES, pl.Float64)}


def quality(closeness: Any, network: Network, groups: np.ndarray) -> dict[str, float | None]:
    sizes = np.bincount(groups)
    row: dict[str, Any] = dict.fromkeys(SCHEMA)
    row.update(clusters=len(sizes), largest=int(sizes.max()), singletons=int((sizes == 1).sum()))
    row["modularity"] = modularity(network, groups)
    if 1 < len(sizes) < len(groups):
        members = membership(groups)
        to_groups = csr_array((members @ closeness).T)
        row["silhouette"] = _silhouette(to_groups, groups, sizes)
        row["davies_bouldin"] = _davies_bouldin(csr_array(members @ to_groups), sizes)
        row["dunn"] = _dunn(closeness, groups, sizes)
    return row


def modularity(network: Network, groups: np.ndarray, resolution: float = 1.0) -> float:
    shares = np.bincount(groups, network.volumes) / network.total
    return float(inner_weights(network.links, groups).sum() / network.total - resolution * (shares**2).sum())


def _silhouette(to_groups: csr_array, groups: np.ndarray, sizes: np.ndarray) -> float:
    own = per_entry(to_groups, groups) == to_groups.indices
    inside = 1 - row_sums(to_groups, to_groups.data * own) / np.maximum(sizes[groups] - 1, 1)
    outside = 1 - row_sums(to_groups, to_groups.data * ~own / sizes[to_groups.indices], np.maximum)
    widths = (outside - inside) / np.maximum(np.maximum(inside, outside), 1e-9)
    return float((widths * (sizes[groups] > 1)).mean())


def _davies_bouldin(between: csr_array, sizes: np.ndarray) -> float | None:
    """There are no centroids, so spread and separation are mean distances within and between groups."""
    spread = (1 - between.diagonal() / np.maximum(sizes * (sizes - 1), 1)) * (sizes > 1)
    rows, columns = per_entry(between, np.arange(len(sizes))), between.indices
    separation = np.where(rows == columns, np.inf, 1 - between.data / (sizes[rows] * sizes[columns]))
    if separation.min(initial=1) < 1e-9:
        return None
    worst = row_sums(between, (spread[rows] + spread[columns]) / separation, np.maximum)
    # An unlinked group is at distance 1, and the worst of those is the widest.
    second, first = np.sort(spread)[-2:]
    return float(np.maximum(worst, spread + np.where(spread == first, second, first)).mean())


def _dunn(closeness: Any, groups: np.ndarray, sizes: np.ndarray) -> float | None:
    """The least distance between groups over the greatest within one."""
    if isinstance(closeness, np.ndarray):
        values, inside = closeness, groups[:, None] == groups
        np.fill_diagonal(inside, False)
    else:
        values, inside = closeness.data, per_entry(closeness, groups) == groups[closeness.indices]
    complete = np.count_nonzero(inside) == (sizes * (sizes - 1)).sum()
    widest = 1 - values.min(where=inside, initial=1) if complete else 1.0
    return float((1 - values.max(where=~inside, initial=0)) / widest) if widest > 1e-9 else None
