"""Finds out which tables and results a database has, from the counts that the server keeps."""

from __future__ import annotations

import hashlib
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from typing import Any

from platformdirs import user_cache_path

from ...errors import SettingsError
from ...model import COMMUNITY, IN_COMMUNITY, SIMILAR_TO, EdgeKind, Graph, Table
from .books import read_books
from .connection import Connection
from .names import MARK, OWN_PREFIX, quote
from .nodes import Nodes
from .result_tables import clustering_of, scoring_of
from .tables import EdgeTable, End, NodeTable

# The procedure pairs every label that a type leaves with every label that it reaches, joined or not.
_OUTLINE = """
CALL db.schema.visualization() YIELD nodes, relationships
RETURN nodes, relationships,
       COLLECT { CALL db.labels() YIELD label RETURN label } AS labels,
       COLLECT { CALL db.propertyKeys() YIELD propertyKey RETURN propertyKey } AS names
"""
USUAL_WEIGHTS = ["weight", "rating", "amount"]
SAMPLED_EDGES = 1000
Domain = Mapping[str, Mapping[str, Any]]


def with_weights(domain: Domain, weights: Mapping[str, str]) -> Domain:
    return {**domain, "weights": {**domain.get("weights", {}), **weights}} if weights else domain


class Survey:
    """What a database held when it was looked at."""

    def __init__(self, connection: Connection, key: str | None) -> None:
        self.connection, self.key = connection, key
        self.books = read_books(connection)
        _, links, self.all_labels, self._names = connection.rows(_OUTLINE)[0]
        self._nodes: dict[str, Nodes] = {}
        self._edge_tables: dict[tuple[EdgeKind, End, End], EdgeTable] = {}
        labels = [label for label in sorted(self.all_labels) if self._is_data(label)]
        if key is not None and labels and key not in self._names:
            raise SettingsError(f"--key: no node at {connection.url} has the property {key}.")
        self.node_tables = {label: self.node_table(label) for label in labels}
        self._ends: dict[str, tuple[set[str], set[str]]] = defaultdict(lambda: (set(), set()))
        for link in links:
            if link.type not in (SIMILAR_TO, IN_COMMUNITY):
                for found, node in zip(self._ends[link.type], link.nodes, strict=True):
                    found.update(node.labels & self.node_tables.keys())

    def graph(self) -> ServerGraph:
        runs = [run for _, run in sorted(self.books.runs.items()) if run.label in self.node_tables]
        place = hashlib.sha256(f"{self.connection.url} {self.connection.database}".encode()).hexdigest()[:16]
        return ServerGraph(
            node_tables=dict(self.node_tables),
            edge_tables=self.edge_tables(),
            domain=with_weights(self.books.state.domain, self.usual_weights),
            scorings={x.label: scoring_of(self.nodes(x.label), x) for x in runs if x.kind == "scoring"},
            clusterings={x.label: clustering_of(self.nodes(x.label), x) for x in runs if x.kind != "scoring"},
            sealed=False,
            cache=user_cache_path("simgraph") / f"neo4j-{place}",
            survey=self,
        )

    @cached_property
    def usual_weights(self) -> dict[str, str]:
        """The weight property of each edge type that no load named one for, where it is not `weight`."""
        if not any(name in self._names for name in USUAL_WEIGHTS[1:]):
            return {}
        state, weights = self.books.state, {}
        for name in self._ends.keys() - state.domain.get("weights", {}).keys():
            if not any(f"-[:{name}]->" in table for table in state.tables):
                found = self.connection.value(
                    f"MATCH ()-[r:{quote(name)}]->() WITH r LIMIT {SAMPLED_EDGES} WITH collect(r) AS edges "
                    "RETURN head([key IN $keys WHERE any(r IN edges WHERE r[key] IS NOT NULL)])",
                    {"keys": USUAL_WEIGHTS},
                )
                if found in USUAL_WEIGHTS[1:]:
                    weights[name] = found
        return weights

    def without_usual_weights(self, domain: Domain, loaded: Collection[str]) -> Domain:
        """The domain to save. What was only inferred is inferred anew, since the user's edges may change."""
        inferred = {name: key for name, key in self.usual_weights.items() if name not in loaded}
        if not inferred:
            return domain
        weights = {name: key for name, key in domain.get("weights", {}).items() if inferred.get(name) != key}
        return with_weights({name: each for name, each in domain.items() if name != "weights"}, weights)

    def nodes(self, label: str) -> Nodes:
        if label not in self._nodes:
            kept = self.books.state.keys
            remembered = [kept[label]] if label in kept else reversed(kept.values())
            keys = [key for key in (self.key, *remembered) if key is not None]
            condition = f"{{0}}.{MARK} IS NULL" if label == COMMUNITY else ""
            self._nodes[label] = Nodes(self.connection, label, keys, condition)
        return self._nodes[label]

    def node_table(self, label: str) -> NodeTable:
        return NodeTable(self.nodes(label), self.books.state.tables.get(label, {}), self._names)

    def edge_tables(self, focus: tuple[str, ...] = ()) -> dict[EdgeKind, EdgeTable]:
        """Each edge is in one table, so that a neighbour with several labels counts once."""
        tables = {}
        for name, labels in sorted(self._ends.items()):
            sources, targets = (self._ranked(each, focus) for each in labels)
            for source, target in product(sources, targets):
                kind = EdgeKind(source.nodes.label, name, target.nodes.label)
                if (kind, source, target) not in self._edge_tables:
                    written = self.books.state.tables.get(str(kind), {})
                    table = EdgeTable(source, name, target, written, self._names)
                    self._edge_tables[kind, source, target] = table
                table = self._edge_tables[kind, source, target]
                if (len(sources) == len(targets) == 1 and COMMUNITY not in kind) or table.exists:
                    tables[kind] = table
        return tables

    def _ranked(self, labels: set[str], focus: tuple[str, ...]) -> list[End]:
        """A node counts under the first of its labels: those in focus, those loaded, then the largest."""

        def rank(label: str) -> tuple[int, bool, int, str]:
            place = focus.index(label) if label in focus else len(focus)
            return place, label not in self.books.state.labels, -self.nodes(label).count, label

        ranked = sorted(labels, key=rank) if len(labels) > 1 else list(labels)
        return [End(self.nodes(label), tuple(ranked[:place])) for place, label in enumerate(ranked)]

    def _is_data(self, label: str) -> bool:
        return not label.startswith(OWN_PREFIX) and self.nodes(label).count > 0


@dataclass(frozen=True)
class ServerGraph(Graph):
    survey: Survey = field(kw_only=True, repr=False)
    focus: tuple[str, ...] = ()

    def seen_from(self, *labels: str) -> Graph:
        stored, held = self.survey.edge_tables(self.focus), self.edge_tables
        # A type that was changed in memory stays as it is, or edges that were held out would come back.
        changed = {kind.type for kind in {*stored, *held} if held.get(kind) is not stored.get(kind)}
        tables: dict[EdgeKind, Table] = {kind: table for kind, table in held.items() if kind.type in changed}
        refiled = self.survey.edge_tables(labels).items()
        tables.update({kind: table for kind, table in refiled if kind.type not in changed})
        return replace(self, edge_tables=tables, focus=labels)
