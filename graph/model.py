"""The graph as tables: one per node label, one per kind of edge, and the results computed from them.

Node tables have `id` and `name`, edge tables `source` and `target`; all four are text. Other columns are
properties: text, Int64, Float64, Boolean, or a list of one of those. A time is Int64 Unix seconds.
Rows are in no particular order. A `Graph` never changes: a write makes a new one that shares the
untouched tables, which is how a store sees what to save.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import polars as pl

from .errors import NotFoundError

COMMUNITY = "Community"
SIMILAR_TO = "SIMILAR_TO"
IN_COMMUNITY = "IN_COMMUNITY"
# The id of a node that is only proposed.
DRAFT = "(draft)"


class EdgeKind(NamedTuple):
    source: str
    type: str
    target: str

    def __str__(self) -> str:
        return f"(:{self.source})-[:{self.type}]->(:{self.target})"


class Match(NamedTuple):
    """Selects the rows whose `column` holds one of `values`."""

    column: str
    values: Sequence[str] | pl.Series


class Table(Protocol):
    """Rows that are fetched only when asked for, so that a job reads no more than it needs."""

    @property
    def schema(self) -> Mapping[str, pl.DataType]: ...

    @property
    def height(self) -> int: ...

    def read(self, columns: Sequence[str] | None = None, match: Match | None = None) -> pl.DataFrame: ...


def narrow(rows: pl.LazyFrame, columns: Sequence[str] | None, match: Match | None) -> pl.DataFrame:
    if match is not None:
        values = pl.Series(match.values, dtype=pl.String)
        column = pl.col(match.column)
        rows = rows.filter(column == values[0] if len(values) == 1 else column.is_in(values.implode()))
    return (rows if columns is None else rows.select(pl.selectors.by_name(columns))).collect()


@dataclass(frozen=True, eq=False)
class FrameTable:
    """A table held in memory."""

    frame: pl.DataFrame

    @property
    def schema(self) -> Mapping[str, pl.DataType]:
        return self.frame.schema

    @property
    def height(self) -> int:
        return self.frame.height

    def read(self, columns: Sequence[str] | None = None, match: Match | None = None) -> pl.DataFrame:
        return narrow(self.frame.lazy(), columns, match)


class PendingTable:
    """A table that another thread may still be making."""

    def __init__(self, frame: Callable[[], pl.DataFrame]) -> None:
        self._frame = frame

    @property
    def schema(self) -> Mapping[str, pl.DataType]:
        return self._frame().schema

    @property
    def height(self) -> int:
        return self._frame().height

    def read(self, columns: Sequence[str] | None = None, match: Match | None = None) -> pl.DataFrame:
        return narrow(self._frame().lazy(), columns, match)


def new_run() -> str:
    return os.urandom(8).hex()


@dataclass(frozen=True)
class Scoring:
    """A label's SIMILAR_TO edges: `source, target, score, rank, facets, parts, why`."""

    pairs: Table
    settings: Mapping[str, Any]
    run: str = field(default_factory=new_run)
    outdated: bool = False


@dataclass(frozen=True)
class Clustering:
    """A label's Community nodes and IN_COMMUNITY edges.

    `communities` has `id, name, size, of, method, cohesion, suggested_name`; a `name` that differs from
    `suggested_name` was given by the user. `members` has `source` (the node) and `target` (the community).
    """

    communities: Table
    members: Table
    settings: Mapping[str, Any]
    run: str = field(default_factory=new_run)
    outdated: bool = False


@dataclass(frozen=True)
class Graph:
    """One consistent state of a store, or a graph in memory."""

    node_tables: Mapping[str, Table] = field(default_factory=dict)
    edge_tables: Mapping[EdgeKind, Table] = field(default_factory=dict)
    # What loaders know about the domain, as JSON data in sections: {section: {name: value}}.
    domain: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    scorings: Mapping[str, Scoring] = field(default_factory=dict)
    clusterings: Mapping[str, Clustering] = field(default_factory=dict)
    # True where only simgraph writes the data, so that a result not marked outdated is current.
    sealed: bool = True
    # A folder for throwaway files derived from the data. Removing a node empties it.
    cache: Path | None = None

    def read(self) -> Graph:
        """Lets a graph stand in for a store wherever nothing is written."""
        return self

    def seen_from(self, *labels: str) -> Graph:
        """The graph with each edge filed under these labels, in a store whose nodes may have several."""
        return self

    def node_table(self, label: str) -> Table:
        if label not in self.node_tables:
            known = ", ".join(sorted(self.node_tables))
            hint = f"The labels are: {known}." if known else "The graph is empty: load something first."
            raise NotFoundError(f"There are no {label} nodes. {hint}")
        return self.node_tables[label]

    def nodes(
        self, label: str, columns: Sequence[str] | None = None, ids: Sequence[str] | pl.Series | None = None
    ) -> pl.DataFrame:
        return self.node_table(label).read(columns, None if ids is None else Match("id", ids))

    def edges(
        self, kind: EdgeKind, columns: Sequence[str] | None = None, match: Match | None = None
    ) -> pl.DataFrame:
        return self.edge_tables[kind].read(columns, match)

    def kinds_at(self, label: str) -> list[EdgeKind]:
        """The kinds of edge that start or end at a label."""
        return sorted(kind for kind in self.edge_tables if label in (kind.source, kind.target))

    def weight_column(self, kind: EdgeKind) -> str | None:
        """The property that holds an edge's weight: the one its loader named, else `weight`."""
        column = self.domain.get("weights", {}).get(kind.type, "weight")
        dtype = self.edge_tables[kind].schema.get(column)
        return column if dtype is not None and dtype.is_numeric() else None

    def with_tables(
        self,
        nodes: Mapping[str, pl.DataFrame] | None = None,
        edges: Mapping[EdgeKind, pl.DataFrame] | None = None,
    ) -> Graph:
        """A graph with these whole tables swapped in, and the results that rest on them marked outdated."""
        nodes, edges = nodes or {}, edges or {}
        stale = self.within_reach([*nodes, *(end for kind in edges for end in (kind.source, kind.target))])
        return replace(
            self,
            node_tables=_swapped(self.node_tables, nodes),
            edge_tables=_swapped(self.edge_tables, edges),
            scorings=_outdate(self.scorings, stale),
            clusterings=_outdate(self.clusterings, stale),
        )

    def within_reach(self, labels: Iterable[str], steps: int = 1) -> set[str]:
        """These labels and those up to `steps` edges away."""
        reached = set(labels)
        for _ in range(steps):
            ends = [{kind.source, kind.target} for kind in self.edge_tables]
            reached = reached.union(*(pair for pair in ends if pair & reached))
        return reached


class Readable(Protocol):
    """A store or a graph."""

    def read(self) -> Graph: ...


def _swapped(tables: Mapping[Any, Table], frames: Mapping[Any, pl.DataFrame]) -> dict[Any, Table]:
    swapped = {**tables, **{key: FrameTable(frame) for key, frame in frames.items()}}
    return {key: table for key, table in swapped.items() if key not in frames or frames[key].height}


def _outdate(results: Mapping[str, Any], stale: set[str]) -> dict[str, Any]:
    return {
        label: replace(each, outdated=True) if label in stale else each for label, each in results.items()
    }
