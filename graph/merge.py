"""Merges what a loader read into a graph, so that loading the same thing twice changes nothing."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import polars as pl

from .errors import DataError
from .model import COMMUNITY, IN_COMMUNITY, SIMILAR_TO, EdgeKind, Graph
from .results import follow_nodes

ENDS = ("source", "target")


@dataclass(frozen=True)
class EdgeRows:
    """Edges of one kind, each of them once."""

    frame: pl.DataFrame
    # A row takes the place of the stored edge with the same values in these columns ...
    identity: tuple[str, ...] = ENDS
    # ... unless the stored one has a greater value in this column.
    latest_by: str | None = None
    # These rows are all the edges that these source nodes have now.
    complete_for: pl.Series | None = None


@dataclass(frozen=True)
class Batch:
    """What one load adds. An edge's end that is in no node table becomes a node named by its id."""

    # Each id once. The columns given replace the stored values; other properties stay.
    nodes: Mapping[str, pl.DataFrame] = field(default_factory=dict)
    edges: Mapping[EdgeKind, EdgeRows] = field(default_factory=dict)
    domain: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    # Labels such as Teacher, whose nodes only describe others and go with their last edge.
    dependent: frozenset[str] = frozenset()
    # Stored nodes that change their id first: {label: {old id: new id}}.
    renamed: Mapping[str, Mapping[str, str]] = field(default_factory=dict)


def merge(graph: Graph, batch: Batch, replace_all: bool = False) -> Graph:
    """The graph with the batch in it.

    With `replace_all`, the batch's labels and edge kinds keep nothing that the batch lacks.
    """
    _refuse_reserved(batch)
    draft = Draft(graph)
    for label, new_ids in batch.renamed.items():
        draft.rename(label, new_ids)
    for kind, rows in batch.edges.items():
        draft.edges[kind] = rows.frame if replace_all else _merge_edges(draft.edges_of(kind), rows)
    end_labels = {label for kind in batch.edges for label in (kind.source, kind.target)}
    for label in sorted(end_labels | set(batch.nodes)):
        _merge_label(draft, label, batch, replace_all)
    for label in sorted(batch.dependent):
        draft.drop_unreferenced(label, batch.dependent)
    domain = {**batch.domain, "dependent": dict.fromkeys(sorted(batch.dependent), True)}
    sections = {name: {**graph.domain.get(name, {}), **values} for name, values in domain.items() if values}
    return replace(draft.finish(batch.renamed), domain={**graph.domain, **sections})


class Draft:
    """A graph under change. It reads a table when it first needs it."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.nodes: dict[str, pl.DataFrame] = {}
        self.edges: dict[EdgeKind, pl.DataFrame] = {}
        self._stored: dict[str | EdgeKind, pl.DataFrame] = {}

    def _read(self, key: str | EdgeKind) -> pl.DataFrame:
        if key not in self._stored:
            of_nodes = isinstance(key, str)
            table = self.graph.node_tables.get(key) if of_nodes else self.graph.edge_tables.get(key)
            empty = pl.DataFrame(schema=dict.fromkeys(("id", "name") if of_nodes else ENDS, pl.String))
            self._stored[key] = empty if table is None else table.read()
        return self._stored[key]

    def nodes_of(self, label: str) -> pl.DataFrame:
        return self.nodes[label] if label in self.nodes else self._read(label)

    def edges_of(self, kind: EdgeKind) -> pl.DataFrame:
        return self.edges[kind] if kind in self.edges else self._read(kind)

    def ends_at(self, label: str) -> list[tuple[EdgeKind, str]]:
        kinds = sorted({*self.graph.edge_tables, *self.edges})
        return [(kind, end) for kind in kinds for end in ENDS if getattr(kind, end) == label]

    def rename(self, label: str, new_ids: Mapping[str, str]) -> None:
        self.nodes[label] = self.nodes_of(label).with_columns(pl.col("id").replace(new_ids))
        for kind, end in self.ends_at(label):
            self.edges[kind] = self.edges_of(kind).with_columns(pl.col(end).replace(new_ids))

    def drop(self, label: str, ids: pl.Series) -> None:
        """Drops nodes with their edges."""
        if ids.is_empty():
            return
        self.nodes[label] = self.nodes_of(label).filter(~pl.col("id").is_in(ids.implode()))
        for kind, end in self.ends_at(label):
            self.edges[kind] = self.edges_of(kind).filter(~pl.col(end).is_in(ids.implode()))

    def unreferenced(self, label: str, ends: list[tuple[EdgeKind, str]]) -> pl.DataFrame:
        nodes = self.nodes_of(label)
        for kind, end in ends:
            nodes = nodes.join(self.edges_of(kind).select(id=end), on="id", how="anti")
        return nodes

    def drop_unreferenced(self, label: str, dependent: frozenset[str]) -> None:
        """A book's edge to its author does not keep the book, and the author goes with the book."""
        ends = self.ends_at(label)
        onward = [(kind, end) for kind, end in ends if end == "source" and kind.target in dependent]
        unused = self.unreferenced(label, [each for each in ends if each not in onward])["id"]
        self.drop(label, unused)
        for kind, _ in onward if len(unused) else ():
            self.drop_unreferenced(kind.target, dependent)

    def finish(self, renamed: Mapping[str, Mapping[str, str]]) -> Graph:
        nodes, edges = self._changed(self.nodes), self._changed(self.edges)
        graph = self.graph.with_tables(nodes, edges)
        for label, frame in nodes.items():
            if label in graph.scorings or label in graph.clusterings:
                new_ids = renamed.get(label, {})
                before = self._read(label).select(pl.col("id").replace(new_ids))
                graph = follow_nodes(graph, label, before.join(frame, on="id", how="anti")["id"], new_ids)
        return graph

    def _changed(self, frames: Mapping[Any, pl.DataFrame]) -> dict[Any, pl.DataFrame]:
        tidy = {key: _without_empty_columns(frame) for key, frame in frames.items()}
        return {key: frame for key, frame in tidy.items() if not same_rows(frame, self._read(key))}


def same_rows(left: pl.DataFrame, right: pl.DataFrame) -> bool:
    """Whether two tables hold the same rows, in any order of rows and columns."""
    if left.height != right.height or dict(left.schema) != dict(right.schema):
        return left.is_empty() and right.is_empty()
    return left.hash_rows().sort().equals(right[left.columns].hash_rows().sort())


def _refuse_reserved(batch: Batch) -> None:
    names = {*batch.nodes, *(name for kind in batch.edges for name in kind)}
    if reserved := sorted(names & {COMMUNITY, SIMILAR_TO, IN_COMMUNITY}):
        raise DataError(f"{reserved[0]} is reserved for simgraph's results. Load it under another name.")


def _merge_edges(stored: pl.DataFrame, rows: EdgeRows) -> pl.DataFrame:
    if rows.complete_for is not None:
        stored = stored.filter(~pl.col("source").is_in(rows.complete_for.implode()))
    if stored.is_empty():
        return rows.frame
    both = _stack(stored, rows.frame)
    stored, new = both[: stored.height], both[stored.height :]
    identity = [name for name in rows.identity if name in both.columns]
    if (time := rows.latest_by) in both.columns:
        latest = stored.group_by(identity).agg(pl.col(time).max().alias("\0stored"))
        new = new.join(latest, on=identity, how="left", nulls_equal=True)
        new = new.filter((pl.col(time) >= pl.col("\0stored")).fill_null(True)).drop("\0stored")
    return pl.concat([stored.join(new[identity], on=identity, how="anti", nulls_equal=True), new])


def _merge_label(draft: Draft, label: str, batch: Batch, replace_all: bool) -> None:
    nodes, described = draft.nodes_of(label), batch.nodes.get(label)
    if described is not None:
        kept = nodes[["id", *(name for name in nodes.columns if name not in described.columns)]]
        untouched = nodes.join(described[["id"]], on="id", how="anti")
        nodes = _stack(untouched, described.join(kept, on="id", how="left"))
    ends = [
        rows.frame.lazy().select(id=end)
        for kind, rows in batch.edges.items()
        for end in ENDS
        if getattr(kind, end) == label
    ]
    mentioned = pl.concat([nodes.lazy().select("id").clear(), *ends]).unique().collect(engine="streaming")
    nodes = _stack(nodes, mentioned.join(nodes[["id"]], on="id", how="anti"))
    draft.nodes[label] = nodes.with_columns(pl.col("name").fill_null(pl.col("id"))).rechunk().sort("id")
    if not replace_all or label in batch.dependent:
        return
    if described is not None:
        absent = nodes.join(pl.concat([described[["id"]], mentioned]), on="id", how="anti")
    else:
        # Only edges were loaded: a node goes if nothing but the dropped edges spoke of it.
        absent = draft.unreferenced(label, draft.ends_at(label))
        absent = absent.filter(pl.col("name") == pl.col("id"), pl.exclude("id", "name").is_null())
    draft.drop(label, absent["id"])


def _stack(upper: pl.DataFrame, lower: pl.DataFrame) -> pl.DataFrame:
    """One table under the other. A property that is a list in just one of them becomes a list in both."""
    frames = [_without_empty_columns(frame) for frame in (upper, lower)]
    lists = {name for frame in frames for name, dtype in frame.schema.items() if dtype == pl.List}
    frames = [
        frame.with_columns(
            pl.when(pl.col(name).is_not_null()).then(pl.concat_list(name))
            for name, dtype in frame.schema.items()
            if name in lists and dtype != pl.List
        )
        for frame in frames
    ]
    return pl.concat(frames, how="diagonal_relaxed")


def _without_empty_columns(frame: pl.DataFrame) -> pl.DataFrame:
    keys = {"id", "name", *ENDS}
    return frame[[each.name for each in frame if each.name in keys or each.null_count() < frame.height]]
