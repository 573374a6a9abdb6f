"""Reads the scorings and clusterings that the SimgraphRun nodes name."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence

import polars as pl

from ...model import COMMUNITY, IN_COMMUNITY, SIMILAR_TO, Clustering, Match, Scoring
from .books import Run, read_books
from .names import MARK
from .nodes import Nodes
from .tables import EdgeTable, End, NodeTable, ServerTable
from .values import DTYPES


def communities_of(nodes: Nodes, run: Run) -> Nodes:
    condition = f"{{0}}.{MARK} = $label AND {{0}}.run = $run"
    return Nodes(nodes.connection, COMMUNITY, (), condition, {"label": run.label, "run": run.run})


class ResultTable:
    """A table of the current run. Neo4j has no snapshots, so a read that a rerun overtakes starts again."""

    def __init__(self, nodes: Nodes, run: Run, name: str) -> None:
        self._nodes, self._run, self._name = nodes, run, name

    @property
    def schema(self) -> Mapping[str, pl.DataType]:
        return {name: DTYPES[dtype] for name, dtype in self._run.columns(self._name).items()}

    @property
    def height(self) -> int:
        return self.read(list(self.schema)[:1]).height

    def read(self, columns: Sequence[str] | None = None, match: Match | None = None) -> pl.DataFrame:
        earlier_height = None
        while True:
            rows = self._table().read(list(self.schema) if columns is None else columns, match)
            current = read_books(self._nodes.connection).runs.get(self._run.slot, self._run)
            # Edges are missing while a rerun's commit is being applied, or for good if the user deleted some.
            is_whole = match is not None or self._name == "communities" or rows.height == self._run.edges
            if current.run == self._run.run and (is_whole or rows.height == earlier_height):
                return rows
            self._run, earlier_height = current, rows.height

    def _table(self) -> ServerTable:
        columns, end = self._run.columns(self._name), End(self._nodes)
        if self._name == "pairs":
            return EdgeTable(end, SIMILAR_TO, end, columns, run=self._run.run)
        communities = communities_of(self._nodes, self._run)
        if self._name == "members":
            return EdgeTable(end, IN_COMMUNITY, End(communities), columns, run=self._run.run)
        return NodeTable(communities, columns)


def scoring_of(nodes: Nodes, run: Run) -> Scoring:
    return Scoring(ResultTable(nodes, run, "pairs"), json.loads(run.settings), run.run, run.outdated)


def clustering_of(nodes: Nodes, run: Run) -> Clustering:
    communities, members = (ResultTable(nodes, run, name) for name in ("communities", "members"))
    return Clustering(communities, members, json.loads(run.settings), run.run, run.outdated)
