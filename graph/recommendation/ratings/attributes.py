"""What a graph says about a label's nodes, apart from the ratings, as blocks of numeric columns."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
import polars as pl

from ...model import EdgeKind, Graph
from ...similarity.matrices import positions, sparse_from
from .arrays import Floats
from .embedding import leading_directions, waves

MOST_COLUMNS = 32
# The numbers that all the blocks of one label may hold together.
MOST_NUMBERS = 40_000_000


def attribute_blocks(graph: Graph, label: str, ids: pl.Series, ratings: EdgeKind) -> list[Floats]:
    """A block for each property and each other kind of edge, with a row for each of `ids`."""
    nodes = graph.nodes(label).sort("id")
    properties = sorted(set(nodes.columns) - {"id"})
    kinds = [kind for kind in graph.kinds_at(label) if kind != ratings]
    width = int(np.clip(MOST_NUMBERS // (len(ids) * (len(properties) + len(kinds))), 1, MOST_COLUMNS))
    blocks = [_property_block(nodes[name], width) for name in properties]
    blocks += [_shared(links, len(ids), width) for kind in kinds for links in _links(graph, kind, label, ids)]
    return [block for block in blocks if block is not None and np.ptp(block, axis=0).any()]


def _links(graph: Graph, kind: EdgeKind, label: str, ids: pl.Series) -> Iterator[pl.DataFrame]:
    """`row, value, weight` for each end of the edges that is at the label."""
    column = graph.weight_column(kind)
    edges = graph.edges(kind, ["source", "target", *([column] if column else [])])
    amount = pl.col(column).cast(pl.Float64).fill_null(1) if column else pl.lit(1.0)
    # The logarithm keeps one heavy edge from drowning a node's others.
    weight = amount.sign() * amount.abs().log1p()
    for own, other in (("source", "target"), ("target", "source")):
        if getattr(kind, own) == label:
            yield edges.select(row=pl.Series(positions(ids, edges[own])), value=other, weight=weight)


def _property_block(column: pl.Series, width: int) -> Floats | None:
    if column.dtype.is_numeric():
        return waves(column.cast(pl.Float64).to_numpy())[:, :width]
    if column.dtype == pl.List(pl.Float64) and (sizes := column.list.len().drop_nulls()).n_unique() == 1:
        return _vector_block(column, sizes[0], width)
    if column.dtype == pl.String and 2 * column.n_unique() > column.count():
        # Text that seldom repeats is compared by its words. Bare numbers are no words.
        column = column.str.to_lowercase().str.extract_all(r"\b\p{L}{2,}\b")
    links = pl.DataFrame({"value": column}).with_row_index("row")
    links = links.explode("value", empty_as_null=True) if column.dtype == pl.List else links
    return _shared(links.drop_nulls().unique().with_columns(weight=1.0), len(column), width)


def _vector_block(column: pl.Series, size: int, width: int) -> Floats | None:
    if size == 0:
        return None
    known = column.drop_nulls().list.to_array(size).to_numpy()
    vectors = np.zeros((len(column), size), np.float32)
    vectors[column.is_not_null().to_numpy()] = np.nan_to_num(known - known.mean(axis=0))
    return leading_directions(vectors, width)[0]


def _shared(links: pl.DataFrame, nodes: int, width: int) -> Floats | None:
    """Columns whose products approximate the cosine over the values that two or more nodes have."""
    links = links.filter(pl.len().over("value") > 1, pl.col("weight") != 0).sort("value", "row", "weight")
    if links.is_empty():
        return None
    rows, columns = links["row"].to_numpy(), links["value"].rle_id().to_numpy()
    weights = links["weight"].to_numpy() * np.log1p(nodes / np.bincount(columns))[columns]
    weights /= np.sqrt(np.bincount(rows, weights**2))[rows]
    matrix = sparse_from(rows, columns, weights, (nodes, int(columns[-1]) + 1))
    return leading_directions(matrix.astype(np.float32), width)[0]
