"""Facets over edges: shared neighbours along a path, and direct links."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import reduce
from operator import add
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.sparse import csr_array, diags_array, hstack

from ...errors import DataError
from ...model import EdgeKind, Graph, Match
from ..matrices import dimensions, distinct, positions, row_sums, sparse_from, with_values
from ..settings import Link, Neighbours
from .features import Features, Nodes, by_rarity


class Reached(NamedTuple):
    """The compared nodes against the nodes of one label that a path leads to."""

    label: str
    ids: pl.Series
    matrix: csr_array


class Hop(NamedTuple):
    kind: EdgeKind
    near: str
    far: str


def hops(graph: Graph, label: str, step: str) -> Iterator[Hop]:
    """The ways in which a step such as `USES>` leaves a label."""
    named = step.removeprefix("<").removesuffix(">")
    for kind in graph.kinds_at(label):
        if named in ("*", kind.type) or kind.type in named.split("|"):
            if kind.source == label and not step.startswith("<"):
                yield Hop(kind, "source", "target")
            if kind.target == label and not step.endswith(">"):
                yield Hop(kind, "target", "source")


def neighbour_features(nodes: Nodes, settings: Neighbours) -> Features | None:
    reached = follow(nodes, settings.path, settings.weighted, settings.matching)
    if not reached:
        return None
    if settings.include_self and not settings.matching:
        reached = [_with_self(each) if each.label == nodes.label else each for each in reached]
    matrix = side_by_side(reached)
    if settings.measure != "pearson":
        matrix.eliminate_zeros()
        matrix = by_rarity(matrix) if settings.rarity and settings.measure != "adamic-adar" else matrix
    return Features(matrix, settings.measure, lambda: names_of(nodes.graph, reached))


def link_features(nodes: Nodes, settings: Link) -> Features | None:
    kind = EdgeKind(nodes.label, settings.type, nodes.label)
    if kind not in nodes.graph.edge_tables:
        return None
    both_ways = [Hop(kind, "source", "target"), Hop(kind, "target", "source")]
    return Features(_adjacency(nodes, nodes.ids, nodes.label, both_ways, False, None).matrix, "link")


def follow(nodes: Nodes, path: Sequence[str], weighted: bool, matching: str | None = None) -> list[Reached]:
    """Where a path leads, by label. Weights multiply along a path, and add up over several."""
    reached = _step(nodes, nodes.label, nodes.ids, path[0], weighted, matching, every_node=True)
    for step in path[1:]:
        onward: dict[str, list[Reached]] = defaultdict(list)
        for middle in reached:
            for end in _step(nodes, middle.label, middle.ids, step, weighted, None, every_node=False):
                onward[end.label].append(end._replace(matrix=csr_array(middle.matrix @ end.matrix)))
        reached = [_united(onward[label], weighted) for label in sorted(onward)]
    return reached


def side_by_side(reached: Sequence[Reached]) -> csr_array:
    matrices = [each.matrix for each in reached]
    return matrices[0] if len(matrices) == 1 else csr_array(hstack(matrices, format="csr"))


def names_of(graph: Graph, reached: Sequence[Reached]) -> pl.Series:
    def names(each: Reached) -> pl.Series:
        few = len(each.ids) < graph.node_table(each.label).height / 2
        known = graph.nodes(each.label, ["id", "name"], each.ids if few else None)
        if known["id"].equals(each.ids):
            return known["name"]
        return each.ids.to_frame("id").join(known, on="id", how="left", maintain_order="left")["name"]

    return pl.concat([names(each) for each in reached])


def _step(
    nodes: Nodes,
    label: str,
    ids: pl.Series,
    step: str,
    weighted: bool,
    matching: str | None,
    every_node: bool,
) -> list[Reached]:
    by_label: dict[str, list[Hop]] = defaultdict(list)
    for hop in hops(nodes.graph, label, step):
        if matching is None or matching in nodes.graph.edge_tables[hop.kind].schema:
            by_label[getattr(hop.kind, hop.far)].append(hop)
    return [
        _adjacency(nodes, ids, far, by_label[far], weighted, matching, every_node) for far in sorted(by_label)
    ]


def _adjacency(
    nodes: Nodes,
    ids: pl.Series,
    label: str,
    ways: list[Hop],
    weighted: bool,
    matching: str | None,
    every_node: bool = True,
) -> Reached:
    graph = nodes.graph
    weights = {hop.kind: graph.weight_column(hop.kind) if weighted else None for hop in ways}
    read: dict[tuple[EdgeKind, str], pl.DataFrame] = {}
    edges: dict[Hop, pl.DataFrame] = {}
    for hop in ways:
        key = (hop.kind, "" if every_node else hop.near)
        if key not in read:
            match = None if every_node else Match(hop.near, ids)
            read[key] = _edges(graph, hop.kind, weights[hop.kind], matching, match)
        edges[hop] = read[key]
    if matching is not None:
        return _matching_adjacency(ids, label, edges, matching)
    far_ids = nodes.ids if label == nodes.label else distinct(*(edges[hop][hop.far] for hop in ways))
    matrices: dict[Hop, csr_array] = {}
    for hop in ways:
        rows, column = edges[hop], weights[hop.kind]
        if every_node and (opposite := Hop(hop.kind, hop.far, hop.near)) in matrices:
            matrices[hop] = csr_array(matrices[opposite].T)
            continue
        values = rows[column].to_numpy() if column else np.ones(rows.height, bool)
        places = positions(ids, rows[hop.near]), positions(far_ids, rows[hop.far])
        matrices[hop] = sparse_from(*places, values, (len(ids), len(far_ids)))
    del read, edges
    with_weights = [matrices[hop] for hop in ways if weights[hop.kind]]
    if without := [matrices[hop] for hop in ways if not weights[hop.kind]]:
        with_weights.append(_as_ones(reduce(add, without)))
    return Reached(label, far_ids, reduce(add, with_weights))


def _edges(
    graph: Graph, kind: EdgeKind, weight: str | None, matching: str | None, match: Match | None
) -> pl.DataFrame:
    edges = graph.edges(kind, ["source", "target", *filter(None, (weight, matching))], match)
    if kind.source == kind.target and (loops := edges["source"] == edges["target"]).any():
        edges = edges.filter(~loops)
    if weight is not None:
        edges = edges.with_columns(pl.col(weight).cast(pl.Float64).fill_null(1.0))
        if (bad := edges.filter(~pl.col(weight).is_finite())).height:
            source, target, value = bad.row(0)[:3]
            raise DataError(f"The {kind.type} edge from {source} to {target} has the {weight} {value}.")
    return edges


def _matching_adjacency(ids: pl.Series, label: str, edges: dict[Hop, pl.DataFrame], matching: str) -> Reached:
    rows = pl.concat(
        each.select(near=hop.near, far=hop.far, value=pl.col(matching).cast(pl.String))
        for hop, each in edges.items()
    ).drop_nulls()
    columns = rows.select("far", "value").unique().sort("far", "value").with_row_index("column")
    rows = rows.join(columns, on=["far", "value"])
    shape = (len(ids), columns.height)
    matrix = sparse_from(positions(ids, rows["near"]), rows["column"].to_numpy(), np.ones(rows.height), shape)
    return Reached(label, columns["far"], _as_ones(matrix))


def _united(parts: list[Reached], weighted: bool) -> Reached:
    ids = distinct(*(part.ids for part in parts))
    matrices = []
    for part in parts:
        rows, _ = dimensions(part.matrix)
        columns = positions(ids, part.ids)[part.matrix.indices]
        matrices.append(csr_array((part.matrix.data, columns, part.matrix.indptr), shape=(rows, len(ids))))
    matrix = reduce(add, matrices).sorted_indices()
    return Reached(parts[0].label, ids, matrix if weighted else _as_ones(matrix))


def _as_ones(matrix: csr_array) -> csr_array:
    return with_values(matrix, np.ones(matrix.nnz))


def _with_self(reached: Reached) -> Reached:
    """A node weighs as much as its average neighbour. One without neighbours stays without."""
    matrix = reached.matrix
    sizes = matrix.data if matrix.data.min(initial=0) >= 0 else np.abs(matrix.data)
    own = row_sums(matrix, sizes) / np.maximum(np.diff(matrix.indptr), 1)
    return reached._replace(matrix=csr_array(matrix + diags_array(own, format="csr")))
