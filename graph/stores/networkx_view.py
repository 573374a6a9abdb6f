"""A networkx graph seen as tables, with the way back from each row to its node or edge."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import Any

import networkx as nx
import polars as pl

from ..errors import StoreError
from ..model import COMMUNITY, IN_COMMUNITY, SIMILAR_TO, EdgeKind
from .attributes import property_columns

DEFAULT_LABEL, DEFAULT_TYPE = "Node", "LINKED_TO"
# The key of our result edges, and the first part of the key of our Community nodes.
OURS = "simgraph"
FEW_LABELS = 10

Attributes = dict[str, Any]


def choose_label_attribute(nx_graph: nx.Graph) -> str:
    """`label`, unless it holds captions, as it does in files made for Gephi."""
    nodes = [data for key, data in nx_graph.nodes(data=True) if not is_community(key)]
    captions = {str(data.get("label")) for data in nodes}
    has_captions = len(captions) > max(FEW_LABELS, len(nodes) / 2)
    return "node_label" if has_captions or any("node_label" in data for data in nodes) else "label"


def is_community(key: Hashable) -> bool:
    return isinstance(key, tuple) and key[:2] == (OURS, COMMUNITY)


class View:
    def __init__(self, nx_graph: nx.Graph, label_attribute: str) -> None:
        self.nx_graph, self.label_attribute = nx_graph, label_attribute
        # {label: {id: the node's key}}
        self.keys: dict[str, dict[str, Hashable]] = defaultdict(dict)
        # In row order: each edge as `remove_edge` takes it, its source id, its target id, its attributes.
        self.edges: dict[EdgeKind, list[tuple[tuple[Hashable, ...], str, str, Attributes]]] = defaultdict(
            list
        )
        places = {
            key: self._place(key, data) for key, data in nx_graph.nodes.items() if not is_community(key)
        }
        for edge, data in self._own_edges(places):
            ends = [places[edge[0]], places[edge[1]]]
            # Without a direction, the order of insertion must not decide which end is the source.
            (source_label, source), (target_label, target) = ends if nx_graph.is_directed() else sorted(ends)
            kind = EdgeKind(source_label, _text(data.get("type"), DEFAULT_TYPE), target_label)
            self.edges[kind].append((edge, source, target, data))

    def _place(self, key: Hashable, data: Attributes) -> tuple[str, str]:
        label = _text(data.get(self.label_attribute), DEFAULT_LABEL)
        is_labelled = isinstance(key, tuple) and len(key) == 2 and key[0] == label
        node_id = str(key[1] if is_labelled else key)  # pyright: ignore[reportIndexIssue]
        if (other := self.keys[label].setdefault(node_id, key)) is not key:
            raise StoreError(f"The networkx nodes {other!r} and {key!r} have the same id, '{node_id}'.")
        return label, node_id

    def _own_edges(self, nodes: dict[Hashable, Any]) -> Iterator[tuple[tuple[Hashable, ...], Attributes]]:
        """The edges that are data: results, ours or anyone's, are never an input."""
        for edge, data in self.nx_graph.edges.items():
            if edge[0] in nodes and edge[1] in nodes and data.get("type") not in (SIMILAR_TO, IN_COMMUNITY):
                yield edge, data

    def node_frame(self, label: str) -> pl.DataFrame:
        rows = {node_id: self.nx_graph.nodes[key] for node_id, key in self.keys.get(label, {}).items()}
        captions = "label" if self.label_attribute == "node_label" else "name"
        names = [_text(data.get("name", data.get(captions)), node_id) for node_id, data in rows.items()]
        skipped = {"id", "name", "node_id", captions, self.label_attribute, SIMILAR_TO, IN_COMMUNITY}
        frame = pl.DataFrame({"id": list(rows), "name": names}, schema={"id": pl.String, "name": pl.String})
        return frame.with_columns(property_columns(list(rows.values()), skipped))

    def edge_frame(self, kind: EdgeKind) -> pl.DataFrame:
        edges = self.edges.get(kind, [])
        ends = {"source": [edge[1] for edge in edges], "target": [edge[2] for edge in edges]}
        frame = pl.DataFrame(ends, schema=dict.fromkeys(ends, pl.String))
        return frame.with_columns(property_columns([edge[3] for edge in edges], {*ends, "type"}))


def _text(value: Any, default: str) -> str:
    return default if value is None or value != value else str(value)
