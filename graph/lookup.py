"""Finds the node that a user means by an id or a name."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from .errors import NotFoundError
from .model import Graph, Match

SUGGESTIONS = 5


class Node(NamedTuple):
    label: str
    id: str
    name: str

    def __str__(self) -> str:
        return f"{self.label} {self.id}" + ("" if self.name == self.id else f" ({self.name})")


def find_node(graph: Graph, text: str, label: str | Sequence[str] | None = None) -> Node:
    """The node with this id, else this name, else either in any letter case, among the given labels."""
    text = str(text).strip()
    labels = [label] if isinstance(label, str) else sorted(label or graph.node_tables)
    if not labels:
        raise NotFoundError("The graph is empty: load something first.")
    for column in ("id", "name"):
        if found := _nodes(graph, labels, Match(column, [text])).rows():
            return _only(text, found)
    everything = _nodes(graph, labels, None)
    folded = pl.any_horizontal(pl.col("id", "name").str.to_lowercase() == text.lower())
    if found := everything.filter(folded).rows():
        return _only(text, found)
    near = _near_misses(text, everything)
    hint = f" Did you mean: {'; '.join(map(str, near))}?" if near else ""
    raise NotFoundError(f"No {labels[0] if len(labels) == 1 else 'node'} has the id or name '{text}'.{hint}")


def _nodes(graph: Graph, labels: Sequence[str], match: Match | None) -> pl.DataFrame:
    tables = {label: graph.node_table(label).read(["id", "name"], match) for label in labels}
    return pl.concat(rows.select(pl.lit(label).alias("label"), pl.all()) for label, rows in tables.items())


def _only(text: str, found: list[tuple[str, str, str]]) -> Node:
    nodes = sorted(Node(*row) for row in found)
    if len(nodes) == 1:
        return nodes[0]
    fix = "Give the id" if len({node.label for node in nodes}) == 1 else "Choose one with --label"
    raise NotFoundError(
        f"'{text}' fits {len(nodes)} nodes: {'; '.join(map(str, nodes[:SUGGESTIONS]))}. {fix}."
    )


def _near_misses(text: str, nodes: pl.DataFrame) -> list[Node]:
    from rapidfuzz import fuzz, process

    text, nodes = text.lower(), nodes.sort("label", "id")
    closeness: dict[int, float] = {}
    for column in ("id", "name"):
        values = nodes[column].str.to_lowercase()
        holding = values.str.contains(text, literal=True).arg_true().head(SUGGESTIONS)
        alike = process.extract(text, values.to_list(), scorer=fuzz.ratio, score_cutoff=70, limit=SUGGESTIONS)
        for row, ratio in [*((row, 85) for row in holding), *((row, ratio) for _, ratio, row in alike)]:
            closeness[row] = max(ratio, closeness.get(row, 0))
    return [Node(*nodes.row(row)) for row in sorted(closeness, key=lambda row: -closeness[row])[:SUGGESTIONS]]
