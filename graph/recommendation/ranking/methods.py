"""The ways of ranking that an evaluation compares: the default ranker, single parts of it, and baselines."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...parallel import map_blocks, split
from ...reporting import note
from ...similarity.choice import choose_settings
from ...similarity.kernel import top_k
from ...similarity.presets import preset_names
from .events import Events, Histories
from .links import DAY, NEIGHBOURS
from .model import Model
from .offers import offers
from .problem import Problem
from .products import Floats, Ints, Rows, largest, pruned
from .terms import most_popular, starts_of

RECENT_DAYS = 30


@dataclass(frozen=True)
class Training:
    problem: Problem
    events: Events

    @cached_property
    def raw_sides(self) -> tuple[Rows | None, Rows]:
        """Two matrices whose product is the raw cosine of targets; or None, and that cosine itself."""
        graph, label = self.problem.graph, self.problem.target_label
        if "raw" in preset_names(graph, label):
            if content := self.problem.content(label, choose_settings(graph, label, preset="raw")):
                return content.features, content.features.transposed()
            note(f"{label} nodes have no raw vectors, so raw-cosine compares who chose them.")
        audiences = self.events.pairs().matrix().transposed().to_scipy()
        return None, Rows.from_scipy(top_k(audiences, NEIGHBOURS))


@dataclass(frozen=True)
class Request:
    training: Training
    model: Model
    histories: Histories
    k: int
    neighbours: int

    @cached_property
    def unwanted(self) -> Rows:
        return self.histories.unwanted(self.model.catalogue.reflexive)

    def by_counts(self, counts: Floats) -> Ints:
        order = np.argsort(-counts, kind="stable")
        return _ranked(most_popular(order[self.model.allowed[order]], self.unwanted, self.k), self.k)

    def by_product(self, left: Rows, right: Rows) -> Ints:
        def best(_: None, block: range) -> Rows:
            rows = np.arange(block.start, block.stop)
            return largest(left.take(rows), right, self.k, self.unwanted.take(rows))

        right = right.scaled(columns=self.model.allowed)
        return _ranked(Rows.stack(map_blocks(best, None, split(left.height, 1024), "Ranking")), self.k)


def _ranked(best: Rows, k: int) -> Ints:
    """Each row's columns, the largest value first, padded with -1."""
    order = np.lexsort((best.columns, -best.values, best.owners))
    table = best._replace(columns=best.columns[order]).table()
    return np.pad(table, ((0, 0), (0, k - table.shape[1])), constant_values=-1)


def _default(request: Request) -> Ints:
    found = offers(request.model, request.histories, request.k, explained=False)
    counts = np.bincount(found["source"].to_numpy(), minlength=len(request.histories.rows))
    lists = Rows.from_counts(
        counts, found["target"].to_numpy(), np.ones(found.height), len(request.model.allowed)
    )
    table = lists.table()
    return np.pad(table, ((0, 0), (0, request.k - table.shape[1])), constant_values=-1)


def _item_knn(request: Request) -> Ints:
    return request.by_product(
        request.histories.liked, pruned(request.model.links["alike"], request.neighbours)
    )


def _user_knn(request: Request) -> Ints:
    peers = starts_of(request.model, request.histories)["peers"]
    return request.by_product(pruned(peers, request.neighbours), request.model.links["votes"])


def _raw_cosine(request: Request) -> Ints:
    features, onward = request.training.raw_sides
    liked = request.histories.liked
    if features is not None:
        liked = Rows.from_scipy(liked.to_scipy() @ features.to_scipy())
    return request.by_product(liked, onward)


def _popularity(request: Request) -> Ints:
    return request.by_counts(request.model.traits["popularity"])


def _recent_popularity(request: Request) -> Ints:
    events, popularity = request.training.events, request.model.traits["popularity"]
    recent = events.where(events.times > np.fmax.reduce(events.times) - RECENT_DAYS * DAY).pairs()
    return request.by_counts(np.bincount(recent.targets, minlength=len(popularity)) + popularity / 100)


# Each gives a row of targets for each history, the best first, padded with -1.
METHODS: dict[str, Callable[[Request], Ints]] = {
    "default": _default,
    "item-knn": _item_knn,
    "user-knn": _user_knn,
    "raw-cosine": _raw_cosine,
    "recent-popularity": _recent_popularity,
    "popularity": _popularity,
}
