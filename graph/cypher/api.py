"""Read-only Cypher on any store."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import polars as pl

from ..model import COMMUNITY, IN_COMMUNITY, SIMILAR_TO, Graph
from ..reporting import note
from ..results import note_outdated
from ..stores.base import Store
from .guard import check_parameters, check_read_only
from .parameters import typed_parameters
from .tokens import parameter_names, tokenize


def query(store: Store, cypher: str, parameters: Mapping[str, Any] | None = None) -> pl.DataFrame:
    """The rows of one Cypher statement that only reads. A node or an edge comes as its properties."""
    parameters = parameters or {}
    check_read_only(cypher)
    check_parameters(cypher, parameters)
    graph = store.read()
    rows = store.query(cypher, typed_parameters(store, cypher, parameters))
    note_outdated(graph)
    if unused := sorted(set(parameters) - set(parameter_names(cypher))):
        note(f"The query does not use ${', $'.join(unused)}.")
    if rows.is_empty():
        _note_missing_results(graph, {token.text for token in tokenize(cypher)})
    return rows


def _note_missing_results(graph: Graph, words: set[str]) -> None:
    labels = sorted(words & graph.node_tables.keys())
    wanted = (
        ("score", {SIMILAR_TO}, graph.scorings),
        ("cluster", {COMMUNITY, IN_COMMUNITY}, graph.clusterings),
    )
    for command, names, stored in wanted:
        if words & names and not (stored.keys() & labels if labels else stored):
            label = labels[0] if len(labels) == 1 else "LABEL"
            note(f"The results that this query reads are not stored yet. Run: simgraph {command} {label}")
