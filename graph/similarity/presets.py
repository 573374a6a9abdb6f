"""A label's presets: those that its loader stored, and two that fit any graph."""

from __future__ import annotations

from typing import Any

import polars as pl

from ..errors import SettingsError
from ..model import Graph

# Values of this many words, on average, are prose; shorter ones are categories.
PROSE_WORDS = 4


def preset_names(graph: Graph, label: str) -> list[str]:
    return list({**graph.domain.get("presets", {}).get(label, {}), "edges": None, "everything": None})


def default_preset(graph: Graph, label: str) -> str:
    return graph.domain.get("default_preset", {}).get(label) or (
        "edges" if graph.kinds_at(label) else "everything"
    )


def preset_values(graph: Graph, label: str, name: str) -> dict[str, Any]:
    if name not in (names := preset_names(graph, label)):
        raise SettingsError(f"{label} has no preset '{name}'. Its presets are: {', '.join(names)}.")
    if stored := graph.domain.get("presets", {}).get(label, {}).get(name):
        return dict(stored)
    facets = _edge_facets(graph, label)
    if name == "everything":
        facets = _property_facets(graph, label) | facets
    return {"facets": facets or {"neighbours": {"kind": "neighbours"}}}


def _edge_facets(graph: Graph, label: str) -> dict[str, Any]:
    return {
        kind.type: {"kind": "neighbours", "path": [kind.type], "include_self": True}
        for kind in graph.kinds_at(label)
    }


def _property_facets(graph: Graph, label: str) -> dict[str, Any]:
    nodes = graph.nodes(label)
    facets: dict[str, Any] = {"name": {"kind": "text", "properties": ["name"]}}
    for name in sorted(set(nodes.columns) - {"id", "name"}):
        values = nodes[name].drop_nulls()
        if values.dtype.is_numeric():
            facets[name] = {"kind": "number", "property": name, "scale": "spread"}
        elif values.dtype == pl.String and values.str.count_matches(r"\S+").sum() >= PROSE_WORDS * len(
            values
        ):
            facets[name] = {"kind": "text", "properties": [name]}
        elif values.dtype == pl.List or values.n_unique() < len(values):  # Values that all differ are ids.
            facets[name] = {"kind": "category", "property": name}
    return facets
