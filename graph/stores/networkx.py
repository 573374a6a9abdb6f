"""A store over a networkx graph in memory, which may be the user's own and may change between calls."""

from __future__ import annotations

import threading
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import networkx as nx
import polars as pl

from ..errors import StoreError
from ..merge import Draft
from ..model import COMMUNITY, IN_COMMUNITY, SIMILAR_TO, EdgeKind, FrameTable, Graph, Table
from .networkx_view import OURS, Attributes, View, choose_label_attribute, is_community

Change = Callable[[], None]


class NetworkxStore:
    """Reads and writes `nx_graph` in place; by default, a new MultiDiGraph.

    A node's label is its `label` attribute, else Node; an edge's type is its `type` attribute, else
    LINKED_TO. Results appear in a MultiDiGraph as edges and Community nodes. Other graphs have no room
    for a second edge between two nodes, so there they are the node attributes SIMILAR_TO and IN_COMMUNITY.
    """

    def __init__(self, nx_graph: nx.Graph | None = None, label_attribute: str | None = None) -> None:
        self.nx_graph: Any = nx.MultiDiGraph() if nx_graph is None else nx_graph
        self._label_attribute = label_attribute or choose_label_attribute(self.nx_graph)
        self._holds_any_edge = isinstance(self.nx_graph, nx.MultiDiGraph)
        self._writer, self._changing = threading.Lock(), threading.Lock()

    def read(self) -> Graph:
        with self._changing:
            return self._current(self._view())

    def update(self, plan: Callable[[Graph], Graph]) -> Graph:
        if nx.is_frozen(self.nx_graph):
            raise StoreError("This networkx graph is frozen, or a view of another. Use a copy: graph.copy().")
        with self._writer:
            view = self._view()
            current = self._current(view)
            planned = _with_results_in_memory(plan(current))
            changes = self._changes(view, current, planned)  # All that can fail comes before any change.
            with self._changing:
                for change in changes:
                    change()
                if changes:
                    current = self._current(view := self._view())
                saved = replace(planned, node_tables=current.node_tables, edge_tables=current.edge_tables)
                self.nx_graph.graph[OURS] = saved = replace(saved, sealed=True, cache=None)
                self._show_results(view, saved)
            return saved

    def query(self, cypher: str, parameters: Mapping[str, Any] | None = None) -> pl.DataFrame:
        from ..cypher.embedded import run_embedded

        return run_embedded(self.read(), cypher, parameters)

    def close(self) -> None:
        pass

    def _view(self) -> View:
        return View(self.nx_graph, self._label_attribute)

    def _current(self, view: View) -> Graph:
        """The last saved state plus the user's changes since, which outdate results as a load does."""
        saved = self.nx_graph.graph.get(OURS)
        draft = Draft(saved if isinstance(saved, Graph) else Graph())
        draft.nodes = {label: view.node_frame(label) for label in {*view.keys, *draft.graph.node_tables}}
        draft.edges = {kind: view.edge_frame(kind) for kind in {*view.edges, *draft.graph.edge_tables}}
        return draft.finish({})

    def _changes(self, view: View, current: Graph, planned: Graph) -> list[Change]:
        labels = _differing(current.node_tables, planned.node_tables)
        kinds = _differing(current.edge_tables, planned.edge_tables)
        return [
            *(self._edge_change(view, kind, _rows(planned.edge_tables.get(kind))) for kind in kinds),
            *(self._node_change(view, label, _rows(planned.node_tables.get(label))) for label in labels),
        ]

    def _node_change(self, view: View, label: str, rows: list[Attributes]) -> Change:
        """Touches only the values that differ, so that the user's own objects stay as they are."""
        _refuse_property(rows, self._label_attribute, f"{label} nodes")
        before = {row["id"]: row for row in _rows(FrameTable(view.node_frame(label)))}

        def change() -> None:
            for row in rows:
                old, key = before.pop(row["id"], None), _key(view, label, row["id"])
                if old is None:
                    self.nx_graph.add_nodes_from([(key, {**row, self._label_attribute: label})])
                    continue
                data = self.nx_graph.nodes[key]
                data.update({name: value for name, value in row.items() if _differs(old.get(name), value)})
                for name in old.keys() - row.keys():
                    data.pop(name, None)
            self.nx_graph.remove_nodes_from([_key(view, label, node_id) for node_id in before])

        return change

    def _edge_change(self, view: View, kind: EdgeKind, rows: list[Attributes]) -> Change:
        _refuse_property(rows, "type", f"{kind.type} edges")
        unmatched = defaultdict(list)
        for edge, row in zip(view.edges.get(kind, []), _rows(FrameTable(view.edge_frame(kind))), strict=True):
            unmatched[repr(sorted(row.items()))].append(edge[0])
        added = []
        for row in rows:
            if same := unmatched.get(repr(sorted(row.items()))):
                same.pop()
            else:
                ends = _key(view, kind.source, row.pop("source")), _key(view, kind.target, row.pop("target"))
                added.append((*ends, {**row, "type": kind.type}))
        if added and not self._holds_any_edge:
            raise StoreError(
                f"A networkx {type(self.nx_graph).__name__} cannot hold every loaded edge. "
                "Use networkx.MultiDiGraph(graph)."
            )

        def change() -> None:
            self.nx_graph.remove_edges_from([edge for edges in unmatched.values() for edge in edges])
            self.nx_graph.add_edges_from(added)

        return change

    def _show_results(self, view: View, graph: Graph) -> None:
        show = _show_as_edges if self._holds_any_edge else _show_as_attributes
        show(self.nx_graph, view, graph)


def _show_as_edges(nx_graph: nx.MultiDiGraph, view: View, graph: Graph) -> None:
    nx_graph.remove_edges_from([edge for edge in nx_graph.edges(keys=True) if edge[2] == OURS])
    nx_graph.remove_nodes_from([key for key in nx_graph if is_community(key)])
    for label, scoring in graph.scorings.items():
        for row in _rows(scoring.pairs):
            ends = _key(view, label, row.pop("source")), _key(view, label, row.pop("target"))
            nx_graph.add_edge(*ends, OURS, **row, type=SIMILAR_TO, run=scoring.run)
    for label, clustering in graph.clusterings.items():
        for row in _rows(clustering.communities):
            nx_graph.add_node((OURS, COMMUNITY, label, row["id"]), **row, **{view.label_attribute: COMMUNITY})
        for member, community in clustering.members.read(["source", "target"]).rows():
            ends = _key(view, label, member), (OURS, COMMUNITY, label, community)
            nx_graph.add_edge(*ends, OURS, type=IN_COMMUNITY)


def _show_as_attributes(nx_graph: nx.Graph, view: View, graph: Graph) -> None:
    for data in nx_graph.nodes.values():
        data.pop(SIMILAR_TO, None)
        data.pop(IN_COMMUNITY, None)
    for label, scoring in graph.scorings.items():
        for source, target, score in scoring.pairs.read().sort("rank")["source", "target", "score"].rows():
            data = nx_graph.nodes[_key(view, label, source)]
            data.setdefault(SIMILAR_TO, {})[_key(view, label, target)] = score
    for label, clustering in graph.clusterings.items():
        for member, community in clustering.members.read(["source", "target"]).rows():
            nx_graph.nodes[_key(view, label, member)][IN_COMMUNITY] = community


def _key(view: View, label: str, node_id: str) -> Any:
    return view.keys.get(label, {}).get(node_id, (label, node_id))


def _rows(table: Table | None) -> list[Attributes]:
    rows = [] if table is None else table.read().to_dicts()
    return [{name: value for name, value in row.items() if value is not None} for row in rows]


def _differs(old: Any, new: Any) -> bool:
    return old != new or type(old) is not type(new)


def _differing(current: Mapping[Any, Table], planned: Mapping[Any, Table]) -> list[Any]:
    return sorted(key for key in {*current, *planned} if current.get(key) is not planned.get(key))


def _refuse_property(rows: list[Attributes], name: str, owners: str) -> None:
    if any(name in row for row in rows):
        raise StoreError(f"{owners} cannot have a property named '{name}' in a networkx graph. Rename it.")


def _with_results_in_memory(graph: Graph) -> Graph:
    """Results copied from another store must outlive it."""

    def held(result: Any, *names: str) -> Any:
        return replace(result, **{name: FrameTable(getattr(result, name).read()) for name in names})

    return replace(
        graph,
        scorings={label: held(each, "pairs") for label, each in graph.scorings.items()},
        clusterings={
            label: held(each, "communities", "members") for label, each in graph.clusterings.items()
        },
    )
