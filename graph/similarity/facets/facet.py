"""A facet: its settings, applied to the graph."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import polars as pl
from scipy.sparse import csr_array

from ...errors import DataError
from ...reporting import task
from ..kernel.measures import Measured, measured
from ..settings import FacetSettings
from .attributes import category_features, distribution_features, number_features, vector_features
from .features import Features, Nodes
from .neighbours import link_features, neighbour_features
from .text import text_features


def _embedding_features(nodes: Nodes, settings: Any) -> Features | None:
    from .embeddings import embedding_features

    return embedding_features(nodes, settings)


BUILDERS: dict[str, Callable[[Nodes, Any], Features | None]] = {
    "neighbours": neighbour_features,
    "text": text_features,
    "embedding": _embedding_features,
    "category": category_features,
    "number": number_features,
    "distribution": distribution_features,
    "vector": vector_features,
    "link": link_features,
}


@dataclass(frozen=True)
class Facet:
    name: str
    settings: FacetSettings
    features: Features
    weight: float  # its share of the score

    @property
    def matrix(self) -> csr_array:
        return self.features.matrix

    @cached_property
    def measured(self) -> Measured:
        try:
            return measured(self.matrix, self.features.metric)
        except DataError as error:
            raise DataError(f"The facet {self.name}: {error}") from None

    @cached_property
    def names(self) -> pl.Series | None:
        return None if self.features.names is None else self.features.names().rechunk()

    @cached_property
    def separator(self) -> str:
        """What stands between names in a list of them."""
        return " / " if self.names is not None and self.names.str.contains(",", literal=True).any() else ", "


def facets_of(nodes: Nodes, settings: Mapping[str, FacetSettings]) -> list[Facet]:
    """The facets that are switched on and that some node has. The others take no weight."""
    built = {}
    for name, each in settings.items():
        with task(f"Reading {name}"):
            features = BUILDERS[each.kind](nodes, each) if each.weight else None
        if features is not None and features.matrix.nnz:
            built[name] = features
    total = sum(max(settings[name].weight, 0) for name in built)
    return [
        Facet(name, settings[name], built[name], settings[name].weight / total) for name in built if total
    ]
