"""Runs any method, with what they all share: the fallback for unknown nodes, and clipping."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import scipy.linalg  # noqa: F401  # Loads the BLAS that numba calls, so that the thread limit reaches it.
from threadpoolctl import ThreadpoolController

from ...reporting import task
from . import baselines
from .arrays import Floats, Pairs, Ratings, Rows
from .settings import RatingSettings
from .training import Ends, Nodes

SIMPLE: dict[str, Callable[[Ratings, Pairs], Floats]] = {
    "global-mean": baselines.global_mean,
    "user-mean": baselines.user_mean,
    "item-mean": baselines.item_mean,
    "baseline": baselines.baseline,
}
_blas = ThreadpoolController()


class Groups(NamedTuple):
    nodes: Nodes
    grouping: str
    k: int
    of_nodes: Rows


@dataclass
class Predictor:
    """Remembers the groups that the clustered method forms, for a sweep to reuse and `predict` to store."""

    ends: Ends
    ratings: Ratings
    groups: dict[tuple[bool, str, int], Groups] = field(default_factory=dict)

    def predict(self, pairs: Pairs, method: str, settings: RatingSettings) -> Floats:
        # BLAS threads would change the order of sums, and so the result. The methods have their own.
        with _blas.limit(limits=1):
            if method in SIMPLE:
                predicted = SIMPLE[method](self.ratings, pairs)
            else:
                known = np.logical_and(*self.known(pairs, method))
                predicted = np.empty(len(known))
                predicted[known] = self._modelled(pairs.taken(known), method, settings)
                if not known.all():
                    predicted[~known] = baselines.baseline(self.ratings, pairs.taken(~known))
        values = self.ratings.values
        return predicted.clip(values.min(), values.max()) if settings.clip else predicted

    def known(self, pairs: Pairs, method: str) -> tuple[np.ndarray, np.ndarray]:
        """Whether the method can speak of each pair's user, and of its item. The default needs no rating."""
        least = 0 if method == "default" else 1
        return (
            (pairs.users >= 0) & (self.ratings.user_counts[pairs.users] >= least),
            (pairs.items >= 0) & (self.ratings.item_counts[pairs.items] >= least),
        )

    def _modelled(self, pairs: Pairs, method: str, settings: RatingSettings) -> Floats:
        if method == "clustered":
            return self._clustered(pairs, settings)
        if not len(pairs.users):
            return np.zeros(0)
        if method == "default":
            from .bayesian.sampler import predict_by_sampling

            blocks = self.ends.users.attributes, self.ends.items.attributes
            return predict_by_sampling(self.ratings, pairs, *blocks)
        from .pearson import predict_by_pearson

        if method == "item-based":
            return predict_by_pearson(self.ratings.transposed(), pairs.transposed(), settings)
        return predict_by_pearson(self.ratings, pairs, settings)

    def _clustered(self, pairs: Pairs, settings: RatingSettings) -> Floats:
        from .clustered import predict_through_groups

        users = np.arange(self.ratings.shape[0])
        if settings.user_k is not None:
            users = self._grouped(self.ends.users, settings.grouping, settings.user_k)
        items = self._grouped(self.ends.items, settings.grouping, settings.k)
        return predict_through_groups(self.ratings, pairs, users, items, settings)

    def _grouped(self, nodes: Nodes, grouping: str, k: int) -> Rows:
        from .clustered import group_users

        of_users = nodes is self.ends.users
        key = of_users, grouping, k
        if key not in self.groups:
            with task(f"Grouping {nodes.label}"):
                ratings = self.ratings if of_users else self.ratings.transposed()
                members = group_users(ratings, nodes.attributes, grouping, k)
            self.groups[key] = Groups(nodes, grouping, k, members)
        return self.groups[key].of_nodes
