"""Finds the ratings in a graph, and turns frames of ids into the arrays that the methods take."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from ...errors import DataError, NotFoundError
from ...model import EdgeKind, Graph
from ...similarity.matrices import positions
from ..interactions import interaction_kinds
from .arrays import Floats, Pairs, Ratings
from .attributes import attribute_blocks


@dataclass(frozen=True)
class Nodes:
    """The nodes at one end of the ratings."""

    graph: Graph
    kind: EdgeKind
    label: str

    @cached_property
    def ids(self) -> pl.Series:
        return self.graph.nodes(self.label, ["id"])["id"].sort()

    @cached_property
    def attributes(self) -> list[Floats]:
        return attribute_blocks(self.graph, self.label, self.ids, self.kind)


class Ends:
    """The users and the items of one kind of edge."""

    def __init__(self, graph: Graph, label: str | None = None, via: str | None = None) -> None:
        self.kind = _rating_kind(graph, label, via)
        self.users = Nodes(graph, self.kind, self.kind.source)
        self.items = Nodes(graph, self.kind, self.kind.target)

    def pairs(self, rows: pl.DataFrame) -> Pairs:
        """A node that is not in the graph gets the row -1."""
        times = (
            rows["at"].cast(pl.Float64).to_numpy() if "at" in rows else np.broadcast_to(np.nan, rows.height)
        )
        return Pairs(
            positions(self.users.ids, rows["source"]), positions(self.items.ids, rows["target"]), times
        )

    def ratings(self, rows: pl.DataFrame) -> Ratings:
        """The rows that have a rating, ordered by user and item. A repeated pair keeps its latest."""
        pairs, values = self.pairs(rows), rows["weight"].to_numpy()
        shape = len(self.users.ids), len(self.items.ids)
        cells = pairs.users.astype(np.int64) * shape[1] + pairs.items
        order = np.argsort(cells)
        if (np.diff(cells[order]) == 0).any():
            order = np.lexsort((values, np.nan_to_num(pairs.times, nan=-np.inf), cells))
        order = order[np.isfinite(values[order])]
        if not len(order):
            raise DataError(f"None of the {self.kind.type} edges to learn from has a rating.")
        order = order[np.diff(cells[order], append=-1) != 0]
        kept = pairs.taken(order)
        return Ratings(kept.users, kept.items, kept.times, values[order], shape)


def _rating_kind(graph: Graph, label: str | None, via: str | None) -> EdgeKind:
    """The edges that a loader declared to be opinions, else the likeliest with a weight."""
    kinds = interaction_kinds(graph, label, via)
    declared = {name: each.get("weights") for name, each in graph.domain.get("recommend", {}).items()}
    if via is None:
        opinions = [kind for kind in kinds if declared.get(kind.type) == "opinion"]
        kinds = opinions or [kind for kind in kinds if kind.type not in declared]
    rated = [kind for kind in kinds if graph.weight_column(kind) is not None]
    if not rated:
        hint = " For edges without ratings, use: simgraph recommend" if kinds else ""
        raise NotFoundError(f"There are no ratings to learn from. Run: simgraph load ratings FILE.{hint}")
    if len(alike := [kind for kind in rated if kind.type == rated[0].type]) > 1:
        raise NotFoundError(f"There are ratings in {' and '.join(map(str, alike))}. Choose with --label.")
    return rated[0]
