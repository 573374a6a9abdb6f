"""What the graph allows a pattern of variable length to do, where Ladybug would not say so."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import polars as pl

from ..layout import Part


def has_round_trip(edges: Sequence[Part], directed: bool) -> bool:
    start, end = _groups_at_ends(edges, directed)
    return bool((start == end).any())


def longest_trail(edges: Sequence[Part], directed: bool, enough: int) -> int:
    """No path that uses each edge once is longer than this. Counting stops beyond `enough`.

    A path may use every edge within a group, and once it has left the group it never comes back.
    """
    start, end = _groups_at_ends(edges, directed)
    longest = within = np.bincount(start[start == end], minlength=2 * len(start) + 1)
    start, end = start[start != end], end[start != end]
    while longest.max() <= enough:
        longer = longest.copy()
        np.maximum.at(longer, end, longest[start] + 1 + within[end])
        if np.array_equal(longer, longest):
            break
        longest = longer
    return int(longest.max())


def _groups_at_ends(edges: Sequence[Part], directed: bool) -> list[np.ndarray]:
    """For each edge, the group of its source and that of its target. A group's nodes all reach each other."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    ends = pl.concat([pl.Series(dtype=pl.String), *(_ends(part, side) for side in (0, 1) for part in edges)])
    nodes = ends.rank("dense").to_numpy().astype(np.int64) - 1
    links = coo_array((np.ones(len(nodes) // 2), np.split(nodes, 2)), shape=(nodes.max(initial=0) + 1,) * 2)
    return np.split(connected_components(links, directed, connection="strong")[1][nodes], 2)


def _ends(part: Part, side: int) -> pl.Series:
    assert part.ends
    return f"{part.ends[side].first_key} " + part.table.read([("source", "target")[side]]).to_series()
