"""Which edges record what a label's nodes chose, rated or gave to, and those edges as one table."""

from __future__ import annotations

import polars as pl

from ..errors import NotFoundError, SettingsError
from ..model import EdgeKind, Graph

TIME = "at"


def interaction_kinds(graph: Graph, label: str | None = None, via: str | None = None) -> list[EdgeKind]:
    """The kinds of edge that could hold a label's interactions, the likeliest first.

    A type that a loader declared in the `recommend` section comes first, then edges that leave the
    label, then the larger table.
    """
    if label is not None:
        graph.node_table(label)
    kinds = sorted(graph.edge_tables) if label is None else graph.kinds_at(label)
    if via is not None and via not in (types := sorted({kind.type for kind in kinds})):
        place = "" if label is None else f" at {label} nodes"
        raise SettingsError(f"There are no {via} edges{place}. The types are: {', '.join(types) or 'none'}.")
    declared = graph.domain.get("recommend", {})
    return sorted(
        (kind for kind in kinds if via in (None, kind.type)),
        key=lambda kind: (kind.type not in declared, kind.source != label, -graph.edge_tables[kind].height),
    )


def interaction_kind(graph: Graph, label: str | None = None, via: str | None = None) -> EdgeKind:
    """The likeliest of `interaction_kinds`."""
    kinds = interaction_kinds(graph, label, via)
    if not kinds:
        subject = "The graph has" if label is None else f"{label} nodes have"
        raise NotFoundError(f"{subject} no edges to learn from: load ratings, donations or edges first.")
    return kinds[0]


def interactions(graph: Graph, kind: EdgeKind) -> pl.DataFrame:
    """The edges as `source, target`, with `weight` (Float64) and `at` (Unix seconds) where they have them.

    Either may be null in some rows, a pair may repeat, and the rows are in no particular order.
    """
    columns = {"source": pl.col("source"), "target": pl.col("target")}
    if (weight := graph.weight_column(kind)) is not None:
        columns["weight"] = pl.col(weight).cast(pl.Float64)
    if graph.edge_tables[kind].schema.get(TIME, pl.String()).is_numeric():
        columns[TIME] = pl.col(TIME).cast(pl.Int64)
    stored = dict.fromkeys(column.meta.output_name() for column in columns.values())
    return graph.edges(kind, list(stored)).select(**columns)
