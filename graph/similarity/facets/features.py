"""What every kind of facet produces."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from ...model import Graph
from ..matrices import column_counts, dimensions, with_values


class Features(NamedTuple):
    """A row for each node. `names` gives the columns as a reader knows them, where they mean anything."""

    matrix: csr_array
    metric: str
    names: Callable[[], pl.Series] | None = None


@dataclass(frozen=True)
class Nodes:
    """The nodes being compared, in the order of their ids."""

    graph: Graph
    label: str
    # Matrices that several facets start from.
    built: dict[Hashable, Any] = field(default_factory=dict)

    @cached_property
    def frame(self) -> pl.DataFrame:
        return self.graph.nodes(self.label, ["id", "name"]).sort("id").rechunk()

    @property
    def ids(self) -> pl.Series:
        return self.frame["id"]

    def __len__(self) -> int:
        return self.frame.height

    def has(self, name: str) -> bool:
        return name in self.graph.node_table(self.label).schema

    def properties(self, names: Sequence[str]) -> pl.DataFrame:
        """`id`, and those of the properties that the label has."""
        wanted = dict.fromkeys(["id", *filter(self.has, names)])
        return self.graph.nodes(self.label, list(wanted)).sort("id")


def by_rarity(matrix: csr_array) -> csr_array:
    """Scales each column by log(1 + rows / rows that have it)."""
    rarity = np.log1p(dimensions(matrix)[0] / np.maximum(column_counts(matrix), 1))
    values = rarity[matrix.indices]
    return with_values(matrix, np.multiply(values, matrix.data, out=values))
