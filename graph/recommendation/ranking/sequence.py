"""Bans and prerequisites among the nodes of one label, as their kept conditions and edges state them."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import polars as pl

from ...conditions import barred, ids_in, missing
from ...model import EdgeKind, Graph
from ...similarity.matrices import positions
from .products import Rows
from .rules import Sequence


class Curriculum:
    """Rows are the label's nodes in order of id."""

    def __init__(self, graph: Graph, label: str, names: Sequence, ids: pl.Series) -> None:
        self.ids: list[str] = ids.to_list()
        self.rows = {node: row for row, node in enumerate(self.ids)}
        stated = names.condition in graph.node_table(label).schema
        texts = graph.nodes(label, ["id", names.condition]).drop_nulls().rows() if stated else []
        self.conditions = {node: json.loads(text) for node, text in texts}
        # For each node, those whose conditions speak against it, and those that its own speaks against.
        self.rivals: dict[str, set[str]] = defaultdict(set)
        for node, condition in self.conditions.items():
            for other in ids_in(condition, negated=True) & self.rows.keys():
                self.rivals[node].add(other)
                self.rivals[other].add(node)
        self.requires, excludes = (
            _edges(graph, EdgeKind(label, name, label)) for name in (names.requires, names.excludes)
        )
        self.excluded = _grouped(
            pl.concat([excludes, excludes.with_columns(source="target", target="source")])
        )
        self.choices = _grouped(self.requires.filter("alternative"))
        self.needed = _grouped(self.requires.filter(~pl.col("alternative")))

    def sequels(self) -> Rows:
        """From each node to those that require it. One that lists many counts for less."""
        ids = pl.Series(self.ids)
        rows = self.requires.with_columns(share=pl.len().over("source") ** -0.5)
        earlier, later = positions(ids, rows["target"]), positions(ids, rows["source"])
        return Rows.summed(earlier, later, rows["share"].to_numpy(), (len(ids), len(ids)))

    def closed_to(self, histories: Rows) -> Rows:
        """For each history, the nodes that it rules out, and those that come before it."""
        closed = [sorted(self._banned(have) | self._before(have)) for have in self._each(histories)]
        columns = np.array([self.rows[node] for nodes in closed for node in nodes], int)
        counts = np.array([len(nodes) for nodes in closed], int)
        return Rows.from_counts(counts, columns, np.ones(len(columns)), histories.width)

    def still_missing(self, histories: Rows, offers: pl.DataFrame) -> pl.Series:
        """For each offer, the end of its reason: the prerequisites that its source lacks."""
        have = list(self._each(histories))
        pairs = offers.select("source", "target").iter_rows()
        texts = (missing(self.conditions.get(self.ids[target]), have[source]) for source, target in pairs)
        return pl.Series([text and f"; still missing: {text}" for text in texts], dtype=pl.String)

    def _each(self, histories: Rows) -> Iterator[set[str]]:
        for start, stop in zip(histories.starts[:-1], histories.starts[1:], strict=True):
            yield {self.ids[row] for row in histories.columns[start:stop]}

    def _banned(self, have: set[str]) -> set[str]:
        banned = {other for node in have for other in self.excluded.get(node, ())}
        for node in have:
            own, rest = self.conditions.get(node), have - {node}
            for other in self.rivals.get(node, set()) - banned:
                bans_it = barred(own, rest | {other}) and not barred(own, rest)
                if bans_it or barred(self.conditions.get(other), have):
                    banned.add(other)
        return banned

    def _before(self, have: set[str]) -> set[str]:
        """All that the completed nodes cannot do without: whoever has them is past it.

        Where none of a node's alternatives is named, any of them may be the one that was taken.
        """
        choices = (self.choices.get(node, ()) for node in have)
        found, pending = set(have), list(have)
        while pending:
            further = set(self.needed.get(pending.pop(), ())) - found
            found |= further
            pending += further
        return found.union(*filter(have.isdisjoint, choices))


def _edges(graph: Graph, kind: EdgeKind) -> pl.DataFrame:
    schema = {"source": pl.String, "target": pl.String, "alternative": pl.Boolean}
    stored = [graph.edges(kind)] if kind in graph.edge_tables else []
    rows = pl.concat([pl.DataFrame(schema=schema), *stored], how="diagonal_relaxed")
    return rows.select("source", "target", pl.col("alternative").fill_null(False))


def _grouped(edges: pl.DataFrame) -> dict[str, list[str]]:
    return dict(edges.group_by("source").agg("target").iter_rows())
