"""The bulk statements. They find nodes and edges by internal id, which takes no index and no MERGE."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import polars as pl

from .names import ROW, quote
from .writer import Writer, properties

NODE = "MATCH (x) WHERE id(x) = $rows[i]"
EDGE = "MATCH ()-[x]->() WHERE id(x) = $rows[i]"


def create_nodes(
    writer: Writer, label: str, frame: pl.DataFrame, constants: Mapping[str, Any]
) -> pl.DataFrame:
    """Returns the new nodes' `ROW` and `id`."""
    entries, columns = _entries(frame, constants)
    cypher = f"CREATE (n:{quote(label)} {{{entries}}}) RETURN collect(id(n))"
    rows = writer.each(cypher, columns, constants=dict(constants))
    return pl.DataFrame([pl.Series(ROW, rows, pl.Int64), frame["id"]])


def create_edges(
    writer: Writer, kind: tuple[str, str, str], frame: pl.DataFrame, constants: Mapping[str, Any]
) -> None:
    """`source` and `target` are internal ids. The labels are checked, since Neo4j reuses a deleted node's."""
    source, edge_type, target = map(quote, kind)
    # In this order a node's edges lie together, on disk and within a transaction.
    frame = frame.sort("source", "target")
    entries, columns = _entries(frame.drop("source", "target"), constants)
    writer.each(
        f"MATCH (a:{source}) WHERE id(a) = $sources[i] MATCH (b:{target}) WHERE id(b) = $targets[i] "
        f"CREATE (a)-[:{edge_type} {{{entries}}}]->(b)",
        {"sources": frame["source"], "targets": frame["target"], **columns},
        constants=dict(constants),
    )


def set_properties(
    writer: Writer, match: str, frame: pl.DataFrame, condition: str, **parameters: Any
) -> None:
    """Sets the frame's other columns on the nodes or edges `x` in its `ROW`, where the condition holds."""
    pairs, columns = properties(frame.drop(ROW))
    assignments = ", ".join(f"x.{name} = {value}" for name, value in pairs)
    writer.each(f"{match} AND {condition} SET {assignments}", {"rows": frame[ROW], **columns}, **parameters)


def delete(writer: Writer, match: str, rows: pl.Series, condition: str, **parameters: Any) -> None:
    writer.each(f"{match} AND {condition} DELETE x", {"rows": rows}, **parameters)


def with_rows(edges: pl.DataFrame, sources: pl.DataFrame, targets: pl.DataFrame) -> pl.DataFrame:
    """The edges with their ends as internal ids, but for those whose end has been deleted meanwhile."""
    ends = [
        edges[end].replace_strict(known["id"], known[ROW], default=None, return_dtype=pl.Int64)
        for end, known in (("source", sources), ("target", targets))
    ]
    return edges.with_columns(ends).drop_nulls(["source", "target"])


def _entries(frame: pl.DataFrame, constants: Mapping[str, Any]) -> tuple[str, dict[str, pl.Series]]:
    pairs, columns = properties(frame)
    pairs += [(name, f"$constants.{name}") for name in constants]
    return ", ".join(f"{name}: {value}" for name, value in pairs), columns
