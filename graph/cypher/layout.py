"""A graph as Cypher sees it: parts of nodes and of edges, whose cells and links are read on demand."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from ..model import COMMUNITY, IN_COMMUNITY, SIMILAR_TO, FrameTable, Graph, Table

RUN_LABEL = "SimgraphRun"
STATE_LABEL = "SimgraphState"
BLOCK_ROWS = 1024


@dataclass(eq=False)
class Part:
    """Nodes of one label, or edges of one type between two parts of nodes."""

    name: str
    table: Table
    run: str | None = None
    ends: tuple[Part, Part] | None = None
    # Every node and edge of the graph has a number, and those of a part are consecutive.
    first_key: int = 0
    _columns: dict[str, pl.Series] = field(default_factory=dict)
    _blocks: dict[tuple[str, int], list[Any]] = field(default_factory=dict)
    _indexes: dict[str, dict[Any, list[int]]] = field(default_factory=dict)
    _links: dict[int, tuple[np.ndarray, np.ndarray]] = field(default_factory=dict)

    @cached_property
    def properties(self) -> Mapping[str, pl.DataType]:
        hidden = ("source", "target") if self.ends else ()
        types = {key: dtype for key, dtype in self.table.schema.items() if key not in hidden}
        return types | ({"run": pl.String()} if self.run else {})

    def column(self, key: str) -> pl.Series:
        if key not in self._columns:
            if key == "run" and self.run:
                self._columns[key] = pl.repeat(self.run, self.table.height, eager=True)
            else:
                self._columns[key] = self.table.read([key]).to_series()
        return self._columns[key]

    def cell(self, key: str, row: int) -> Any:
        if key not in self.properties:
            return None
        block, place = divmod(row, BLOCK_ROWS)
        if (key, block) not in self._blocks:
            self._blocks[key, block] = self.column(key).slice(block * BLOCK_ROWS, BLOCK_ROWS).to_list()
        return self._blocks[key, block][place]

    def rows_with(self, key: str, text: str) -> list[int]:
        if self.properties.get(key) != pl.String:
            return []
        if key not in self._indexes:  # Most queries ask once, which does not pay for an index.
            self._indexes[key] = {}
            return (self.column(key) == text).arg_true().to_list()
        if not (index := self._indexes[key]):
            for row, value in enumerate(self.column(key).to_list()):
                index.setdefault(value, []).append(row)
        return index.get(text, [])

    @cached_property
    def end_rows(self) -> list[np.ndarray]:
        """For each edge, the row of its source and that of its target."""
        ids = self.table.read(["source", "target"])
        return [
            column.to_frame("id")
            .join(nodes.column("id").to_frame().with_row_index(), on="id", maintain_order="left")["index"]
            .to_numpy()
            for column, nodes in zip((ids["source"], ids["target"]), self.ends or (), strict=True)
        ]

    def edges_at(self, side: int, node_row: int) -> Iterator[tuple[int, int]]:
        """The rows of the edges that start (side 0) or end (side 1) at a node, and of their other ends."""
        if side not in self._links:
            assert self.ends
            degrees = np.bincount(self.end_rows[side], minlength=self.ends[side].table.height)
            self._links[side] = np.argsort(self.end_rows[side], kind="stable"), np.r_[0, degrees.cumsum()]
        order, starts = self._links[side]
        rows = order[starts[node_row] : starts[node_row + 1]]
        return zip(rows.tolist(), self.end_rows[1 - side][rows].tolist(), strict=True)

    @cached_property
    def has_loops(self) -> bool:
        if not self.ends or self.ends[0] is not self.ends[1]:
            return False
        ends = self.table.read(["source", "target"])
        return (ends["source"] == ends["target"]).any()


class Layout:
    def __init__(self, graph: Graph) -> None:
        self.cache = graph.cache
        parts = list(_parts(graph))
        self.nodes = [part for part in parts if not part.ends]
        self.edges = [part for part in parts if part.ends]
        self.parts = [*self.nodes, *self.edges]
        rows = 0
        for part in self.parts:
            part.first_key, rows = rows, rows + part.table.height


def _parts(graph: Graph) -> Iterator[Part]:
    """With the bookkeeping nodes that a Neo4j store has, so that a query finds as much in either."""
    nodes = {label: Part(label, table) for label, table in sorted(graph.node_tables.items())}
    yield from nodes.values()
    for kind, table in sorted(graph.edge_tables.items()):
        yield Part(kind.type, table, ends=(nodes[kind.source], nodes[kind.target]))
    runs = []
    for label, scoring in sorted(graph.scorings.items()):
        runs.append((label, "scoring", scoring.run, scoring.outdated))
        yield Part(SIMILAR_TO, scoring.pairs, scoring.run, (nodes[label], nodes[label]))
    for label, clustering in sorted(graph.clusterings.items()):
        runs.append((label, "clustering", clustering.run, clustering.outdated))
        yield (communities := Part(COMMUNITY, clustering.communities, clustering.run))
        yield Part(IN_COMMUNITY, clustering.members, clustering.run, (nodes[label], communities))
    if runs:
        columns = ["label", "kind", "run", "outdated"]
        yield Part(RUN_LABEL, FrameTable(pl.DataFrame(runs, columns, orient="row")))
    if nodes:
        yield Part(STATE_LABEL, FrameTable(pl.DataFrame({"format": [1]})))
