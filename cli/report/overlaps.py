"""The strongest pairs: overall, across communities, and across each property that sorts nodes into kinds."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import polars as pl

LISTED = 100
MOST_CATEGORIES = 6
LONGEST_VALUE = 80


def categories(nodes: pl.DataFrame, settings: Mapping[str, Any]) -> pl.DataFrame:
    """The properties, as text, whose values are short and each shared by several nodes."""
    facets = settings.get("facets", {}).values()
    named = {facet["property"] for facet in facets if facet.get("kind") == "category"}
    measured = {
        name
        for facet in facets
        if facet.get("kind") in ("number", "distribution", "vector")
        for name in (facet.get("property"), *facet.get("properties", ()))
    }

    def sorts_nodes(column: pl.Series) -> bool:
        values = column.drop_nulls()
        if (
            not (column.dtype in (pl.String, pl.Boolean) or column.dtype.is_integer())
            or values.n_unique() < 2
        ):
            return False
        is_repeated = 2 * len(values) >= len(column) and 2 * values.n_unique() <= len(values)
        is_short = (values.cast(pl.String).str.len_chars() <= LONGEST_VALUE).all()
        return column.name in named or (is_repeated and is_short and column.name not in measured)

    found = [column for column in nodes if column.name not in ("id", "name") and sorts_nodes(column)]
    found.sort(key=lambda column: (column.name not in named, column.dtype != pl.String, column.name))
    return pl.DataFrame([column.cast(pl.String) for column in found[:MOST_CATEGORIES]])


def strongest(pairs: pl.DataFrame, across: pl.Series | None = None) -> pl.Series:
    """The first of the sorted pairs, or of those whose ends have different values in `across`."""
    if across is not None:
        pairs = pairs.filter(across.gather(pairs["a"]) != across.gather(pairs["b"]))
    return pairs["pair"].head(LISTED)
