"""The facets that describe a label's nodes, as arrays."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import polars as pl
from scipy.sparse import csr_array, hstack

from .products import Floats, Ints, Rows, dots, pruned

if TYPE_CHECKING:
    from ...similarity.facets.facet import Facet

# A text is compared by this many of its most telling words.
WORDS = 48
# Two numbers are called similar up to a ratio of 3 to 2.
CLOSE = np.log(1.501)
# A hash or UUID tells a reader nothing.
OPAQUE_ID = r"^[0-9a-fA-F-]{24,}$"


class Content(NamedTuple):
    # The dot product of two rows, over one facet's columns, is the nodes' likeness in that facet.
    features: Rows
    facet_of: Ints
    # Each feature in words, then each numeric facet.
    phrases: pl.Series
    # Each facet's share of the score: first those with features, then those with `numbers`.
    shares: dict[str, float]
    # For each numeric facet, values whose likeness is exp(-difference).
    numbers: dict[str, Floats]

    @classmethod
    def of(cls, facets: Sequence[Facet]) -> Content | None:
        """Penalties and direct links describe no single node, and are left out."""
        facets = [facet for facet in facets if facet.weight > 0 and facet.settings.kind != "link"]
        if not facets:
            return None
        numeric = [facet for facet in facets if facet.settings.kind == "number"]
        sparse = [facet for facet in facets if facet.settings.kind != "number"]
        blocks = [_unit_rows(facet) for facet in sparse]
        nothing = Rows.empty(len(facets[0].matrix.indptr) - 1, 1 - bool(blocks))
        features = csr_array(hstack([block.to_scipy() for block in (*blocks, nothing)], format="csr"))
        widths = [block.width for block in blocks] or [1]
        phrases = [_phrases(facet, width) for facet, width in zip(sparse or numeric[:1], widths, strict=True)]
        return cls(
            Rows.from_scipy(features),
            np.repeat(np.arange(len(widths), dtype=np.int32), widths),
            pl.concat([*phrases, *(_phrases(facet, 1) for facet in numeric)]),
            {facet.name: facet.weight for facet in (*sparse, *numeric)},
            {facet.name: _logarithms(facet.matrix) for facet in numeric},
        )

    @property
    def feature_shares(self) -> Floats:
        return np.array(list(self.shares.values()), np.float32)[self.facet_of]

    def take(self, rows: Ints) -> Content:
        numbers = {name: values[rows] for name, values in self.numbers.items()}
        return self._replace(features=self.features.take(rows), numbers=numbers)

    def holders(self, preference: Floats, most: int) -> Rows:
        """For each feature, the nodes that have most of it."""
        return pruned(self.features.scaled(rows=preference).transposed(), most)

    def likeness(self, history: Rows, wanted: Ints) -> dict[str, Floats]:
        """By facet, the wanted nodes' likeness to each row's nodes, summed with the row's weights."""
        count = len(self.shares) - len(self.numbers)
        parts = [*dots(history, self.features, self.features, wanted, self.facet_of, count)]
        for values in self.numbers.values():
            near = np.exp(-np.abs(values[wanted][history.owners] - values[history.columns][:, None]))
            by_entry = history._replace(columns=np.arange(len(near), dtype=np.uint32), width=len(near))
            parts.append(by_entry.to_scipy() @ np.where(np.isnan(near), 0, near))
        return dict(zip(self.shares, parts, strict=True))

    def common_ground(self, left: Ints, right: Ints, weights: Floats) -> Ints:
        """For each pair of nodes, the phrase for what adds most to their likeness, or -1.

        A number is named only where no feature is shared, since every two numbers are somewhat alike.
        """
        found = np.full(len(left), -1)
        for place, (name, values) in enumerate(self.numbers.items()):
            if weights[list(self.shares).index(name)] > 0:
                found[np.abs(values[left] - values[right]) <= CLOSE] = self.features.width + place
        shared = self.features.take(left).to_scipy().multiply(self.features.take(right).to_scipy())
        best = pruned(Rows.from_scipy(csr_array(shared)).scaled(columns=weights[self.facet_of]), 1)
        found[best.owners] = best.columns
        return found


def _unit_rows(facet: Facet) -> Rows:
    rows = Rows.from_scipy(facet.matrix)
    if facet.settings.kind == "text":
        rows = pruned(rows, WORDS)
    lengths = np.sqrt(np.bincount(rows.owners, np.square(rows.values, dtype=float), rows.height))
    return rows.scaled(rows=1 / np.where(lengths > 0, lengths, 1))


def _phrases(facet: Facet, width: int) -> pl.Series:
    name = facet.name.replace("_", " ")
    if facet.names is None:
        return pl.repeat(f"similar {name}", width, eager=True).alias("phrase")
    phrases = (f"{name}: " + facet.names).alias("phrase")
    return phrases.set(facet.names.str.contains(OPAQUE_ID), f"same {name}")


def _logarithms(matrix: csr_array) -> Floats:
    """A number facet is the smaller value over the larger, within a column for each sign."""
    logarithms = np.log(matrix.data)
    values = np.full(len(matrix.indptr) - 1, np.nan, np.float32)
    values[np.diff(matrix.indptr) > 0] = logarithms - logarithms.mean() + 100 * matrix.indices
    return values
