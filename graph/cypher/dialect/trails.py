"""Bounds a pattern without an upper bound, which Ladybug would silently cut short."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import polars as pl

from ..layout import Part


def longest_trail(edges: Sequence[Part], directed: bool, enough: int) -> int:
    """No path that uses each edge once is longer than this. Counting stops beyond `enough`.

    A path may use every edge within a set of nodes that all reach each other, and never comes back to it.
    """
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    if not sum(part.table.height for part in edges):
        return 0
    sources, targets = (pl.concat(_ends(part, side) for part in edges) for side in (0, 1))
    nodes = pl.concat([sources, targets]).rank("dense").to_numpy() - 1
    links = coo_array((np.ones(len(sources)), tuple(np.split(nodes, 2))), shape=(nodes.max() + 1,) * 2)
    count, group = connected_components(links, directed, connection="strong")
    start, end = np.split(group[nodes], 2)
    within = np.bincount(start[start == end], minlength=count)
    start, end, longest = start[start != end], end[start != end], within
    while longest.max() <= enough:
        longer = longest.copy()
        np.maximum.at(longer, end, longest[start] + 1 + within[end])
        if np.array_equal(longer, longest):
            break
        longest = longer
    return int(longest.max())


def _ends(part: Part, side: int) -> pl.Series:
    assert part.ends
    return f"{part.ends[side].first_key} " + part.table.read([("source", "target")[side]]).to_series()
