"""Facets over properties: categories, numbers, distributions and raw vectors."""

from __future__ import annotations

import numpy as np
import polars as pl
from scipy.sparse import csr_array, hstack

from ...errors import SettingsError
from ..matrices import positions, row_sums, sparse_from
from ..settings import Category, Distribution, Number, Vector
from .features import Features, Nodes
from .neighbours import follow, names_of, side_by_side

# Beyond this many deviations from the mean, exp would overflow.
FARTHEST = 600


def category_features(nodes: Nodes, settings: Category) -> Features | None:
    if not nodes.has(settings.property):
        return None
    rows = nodes.properties([settings.property]).select(value=pl.nth(-1)).with_row_index("row")
    if rows["value"].dtype == pl.List:
        rows = rows.explode("value", empty_as_null=True)
    rows = rows.with_columns(pl.col("value").cast(pl.String))
    if settings.pattern is not None:
        try:
            rows = rows.with_columns(pl.col("value").str.extract(settings.pattern, 0))
        except pl.exceptions.ComputeError:
            raise SettingsError(f"The pattern {settings.pattern} is not a regular expression.") from None
    rows = rows.filter(pl.col("value") != "").unique()
    values = rows["value"].unique().sort()
    shape = (len(nodes), len(values))
    matrix = sparse_from(
        rows["row"].to_numpy(), positions(values, rows["value"]), np.ones(rows.height), shape
    )
    return Features(matrix, "cosine", lambda: values)


def number_features(nodes: Nodes, settings: Number) -> Features | None:
    """Jaccard over a single column is the smaller value over the larger."""
    if not nodes.has(settings.property):
        return None
    values = numbers(nodes, [settings.property])[:, 0]
    rows = np.flatnonzero(np.isfinite(values))
    values = values[rows]
    if settings.scale == "spread" and len(rows):
        values = np.exp(((values - values.mean()) / (values.std() or 1)).clip(-FARTHEST, FARTHEST))
    # Zeros and negative values have columns of their own, and so are like their own kind alone.
    signs, columns = np.unique(np.sign(values), return_inverse=True)
    return Features(
        sparse_from(rows, columns, np.where(values, np.abs(values), 1), (len(nodes), len(signs))), "jaccard"
    )


def distribution_features(nodes: Nodes, settings: Distribution) -> Features | None:
    counts = np.nan_to_num(numbers(nodes, list(settings.properties)), posinf=0).clip(0)
    totals = counts.sum(axis=1, keepdims=True)
    return Features(csr_array(counts / np.where(totals, totals, 1)), "overlap")


def vector_features(nodes: Nodes, settings: Vector) -> Features | None:
    properties = [name for name in settings.properties if nodes.has(name)]
    blocks = [csr_array(np.nan_to_num(numbers(nodes, properties), posinf=0, neginf=0))]
    names = [pl.Series(properties, dtype=pl.String)]
    if settings.path and (reached := follow(nodes, settings.path, weighted=False)):
        dummies = side_by_side(reached)
        if settings.encoding == "dummies":
            blocks.append(dummies)
            names.append(names_of(nodes.graph, reached))
        else:
            # Categories are numbered from 0 in the order of their ids; a node with several takes its first.
            blocks.append(csr_array(row_sums(dummies, dummies.indices, np.minimum)[:, None]))
            names.append(pl.Series([reached[0].label]))
    return Features(csr_array(hstack(blocks, format="csr")), "cosine", lambda: pl.concat(names))


def numbers(nodes: Nodes, names: list[str]) -> np.ndarray:
    """A column for each of the properties that the label has; NaN where a node's value is no number."""
    frame = nodes.properties(names)
    columns = [frame[name] for name in names if name in frame.columns]
    if lists := [column.name for column in columns if column.dtype.is_nested()]:
        raise SettingsError(f"The property {lists[0]} of {nodes.label} is a list, not a number.")
    values = [column.cast(pl.Float64, strict=False).to_numpy() for column in columns]
    return np.column_stack([np.empty((len(nodes), 0)), *values])
