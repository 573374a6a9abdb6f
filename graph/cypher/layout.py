"""How a graph lies in Ladybug: one table of all nodes, and a table for each type of edge.

Every row has a number `k` and its label or type `t`; a label's nodes have consecutive numbers. Tables and
columns have made-up names (`e0`, `p0`), and a property has a column for each type that its values have.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import polars as pl

from ..model import COMMUNITY, IN_COMMUNITY, SIMILAR_TO, FrameTable, Graph, Table
from .dialect.values import BOOLEAN, FLOAT, INTEGER, TEXT, Type, list_of

RUN_LABEL = "SimgraphRun"
NO_EDGES = "nothing"


@dataclass(eq=False)
class Part:
    """Nodes of one label, or edges of one type between two parts of nodes."""

    name: str
    table: Table
    run: str | None = None
    ends: tuple[Part, Part] | None = None
    first_key: int = field(init=False, default=0)

    @cached_property
    def properties(self) -> Mapping[str, Type]:
        hidden = ("source", "target") if self.ends else ()
        types = {key: _type_of(dtype) for key, dtype in self.table.schema.items() if key not in hidden}
        return types | ({"run": TEXT} if self.run else {})

    @cached_property
    def has_loops(self) -> bool:
        if not self.ends or self.ends[0] is not self.ends[1]:
            return False
        ends = self.table.read(["source", "target"])
        return (ends["source"] == ends["target"]).any()


class Column(NamedTuple):
    code: str
    key: str
    type: Type


class Layout:
    def __init__(self, graph: Graph) -> None:
        self.parts = list(_parts(graph))
        self.nodes = [part for part in self.parts if not part.ends]
        self.edges = [part for part in self.parts if part.ends]
        rows = 0
        for part in (*self.nodes, *self.edges):
            part.first_key, rows = rows, rows + part.table.height
        self.labels = frozenset(part.name for part in self.nodes)
        self.edge_tables = {
            name: f"e{i}" for i, name in enumerate(sorted({part.name for part in self.edges}))
        }
        properties = dict.fromkeys(each for part in self.parts for each in sorted(part.properties.items()))
        self.columns = [Column(f"p{i}", *each) for i, each in enumerate(properties)]

    def columns_in(self, parts: Collection[Part]) -> list[Column]:
        return [each for each in self.columns if any(p.properties.get(each.key) == each.type for p in parts)]

    def columns_of(self, element: Type) -> list[Column]:
        """The columns in which such a node or edge may have a value."""
        parts = self.nodes if element.kind == "node" else self.edges
        return self.columns_in([part for part in parts if part.name in element.names])

    def test(self, code: str, kind: str, names: Collection[str]) -> str:
        """Code for whether a node has one of these labels, or an edge one of these types."""
        parts = [part for part in (self.nodes if kind == "node" else self.edges) if part.name in names]
        ranges = [
            f"({code}.k >= {part.first_key} AND {code}.k < {part.first_key + part.table.height})"
            for part in parts
        ]
        return f"({' OR '.join(ranges) or f'{code}.k < 0'})"


def both_ways(table: str) -> str:
    """The twin of an edge table that holds each edge in both directions, and each loop once.

    Ladybug finds a loop twice in a pattern without a direction. Only a graph with loops has these twins.
    """
    return f"{table}_both"


def _parts(graph: Graph) -> Iterator[Part]:
    nodes = {label: Part(label, table) for label, table in sorted(graph.node_tables.items())}
    yield from nodes.values()
    for kind, table in sorted(graph.edge_tables.items()):
        yield Part(kind.type, table, ends=(nodes[kind.source], nodes[kind.target]))
    runs = []
    for label, scoring in sorted(graph.scorings.items()):
        runs.append((label, "scoring", scoring.run))
        yield Part(SIMILAR_TO, scoring.pairs, scoring.run, (nodes[label], nodes[label]))
    for label, clustering in sorted(graph.clusterings.items()):
        runs.append((label, "clustering", clustering.run))
        yield (communities := Part(COMMUNITY, clustering.communities, clustering.run))
        yield Part(IN_COMMUNITY, clustering.members, clustering.run, (nodes[label], communities))
    if runs:
        yield Part(RUN_LABEL, FrameTable(pl.DataFrame(runs, ["label", "kind", "run"], orient="row")))


def _type_of(dtype: pl.DataType) -> Type:
    if isinstance(dtype, pl.List):
        return list_of(_type_of(pl.Series(dtype=dtype.inner).dtype))
    if dtype.is_numeric():
        return INTEGER if dtype.is_integer() else FLOAT
    return BOOLEAN if dtype == pl.Boolean else TEXT
