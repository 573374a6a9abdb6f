"""Asks a stranger about well-known and varied things."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
import polars as pl

from ...errors import NotFoundError
from ...model import Graph, Readable
from ...similarity.matrices import row_sums
from ..interactions import interaction_kinds
from .problem import Problem

BEST_KNOWN = 200


class Quiz:
    """Questions about the nodes of `label`, which are rated on a scale of `lowest` to `highest`."""

    def __init__(self, source: Readable, label: str | None = None) -> None:
        self.graph: Graph = source.read()
        problems = (Problem(self.graph, kind) for kind in interaction_kinds(self.graph, label))
        rated = [
            each for each in problems if each.rules.weights == "opinion" and label in (None, each.kind.target)
        ]
        if not rated:
            raise NotFoundError("There are no ratings to go by. Run: simgraph load ratings FILE")
        self._problem, self.label, self.via = rated[0], rated[0].kind.target, rated[0].kind.type
        self._pairs = self._problem.events().pairs()
        ratings = np.unique(self._pairs.weights[~np.isnan(self._pairs.weights)])
        self.lowest, self.highest = (
            (float(ratings[0]), float(ratings[-1])) if len(ratings) > 1 else (1.0, 5.0)
        )

    def questions(self, spare: int) -> Iterator[tuple[str, str]]:
        """Ids and names: each is the best known once its likeness to the earlier ones is taken off.

        At least `spare` things are never asked about, so that there is something left to offer.
        """
        raters = np.bincount(self._pairs.targets, minlength=self._pairs.shape[1])
        known = np.argsort(-raters, kind="stable")[: min(BEST_KNOWN, max(len(raters) - spare, 1))]
        likeness, closest = self._likeness(known), np.zeros(len(known))
        worth = np.sqrt(raters[known] + 1.0)
        for _ in known:
            place = int(np.argmax(worth * (1.01 - closest) ** 2))
            worth[place], closest = -1, np.maximum(closest, likeness[place])
            node: pl.DataFrame = self._problem.targets[int(known[place])]
            yield node["id"].item(), node["name"].item()

    def _likeness(self, rows: np.ndarray) -> np.ndarray:
        """The mean cosine of the things' raters and of their descriptions."""
        views = [self._pairs.matrix().transposed()]
        if (content := self._problem.catalogue.of_targets) is not None:
            views.append(content.features.scaled(columns=np.sqrt(content.feature_shares)))
        cosines = []
        for matrix in (view.take(rows).to_scipy() for view in views):
            lengths = np.sqrt(row_sums(matrix, matrix.data**2)).clip(1e-9)
            cosines.append((matrix @ matrix.T).toarray() / np.outer(lengths, lengths))
        return np.mean(cosines, axis=0).round(6)
