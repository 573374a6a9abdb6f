"""The strongest pairs: overall, across communities, and across each property that sorts nodes into kinds."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

import polars as pl

LISTED = 100
MOST_CATEGORIES = 6
LONGEST_VALUE = 80


def categories(nodes: pl.DataFrame, known_settings: Iterable[Mapping[str, Any]]) -> pl.DataFrame:
    """As text, the properties that some facet takes for a category, and others that look like one."""
    facets = [facet for settings in known_settings for facet in settings.get("facets", {}).values()]
    named = {facet["property"] for facet in facets if facet.get("kind") == "category"}

    def is_category(column: pl.Series) -> bool:
        if column.dtype.is_nested() or column.dtype.is_float() or column.name in ("id", "name"):
            return False
        # Where the settings know the categories, the other whole numbers are quantities.
        return column.name in named or (not (named and column.dtype.is_integer()) and _is_shared(column))

    found = [column for column in nodes if is_category(column) and column.drop_nulls().n_unique() > 1]
    found.sort(key=lambda column: (column.name not in named, column.dtype != pl.String, column.name))
    return pl.DataFrame([column.cast(pl.String) for column in found[:MOST_CATEGORIES]])


def _is_shared(column: pl.Series) -> bool:
    """Whether most nodes have a value, and the values are short and repeat."""
    values = column.drop_nulls().cast(pl.String)
    is_short = (values.str.len_chars() <= LONGEST_VALUE).all()
    return is_short and len(column) <= 2 * len(values) and 2 * values.n_unique() <= len(values)


def strongest(pairs: pl.DataFrame, across: pl.Series | None = None) -> pl.Series:
    """The first of the sorted pairs, or of those whose ends have different values in `across`."""
    if across is not None:
        pairs = pairs.filter(across.gather(pairs["a"]) != across.gather(pairs["b"]))
    return pairs["pair"].head(LISTED)
