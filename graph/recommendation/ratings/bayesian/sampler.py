"""The default predictor: a Bayesian factorisation, averaged over the draws of a Gibbs sampler.

    rating = mean + user's offset + item's offset + user's factors · item's factors + drifts + noise

Every variance is drawn along with the rest, so the training data sets all the regularisation.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ....reporting import task
from ..arrays import Floats, Pairs, Ratings
from .drift import Drift
from .factors import Factors, add_predictions
from .prior import history_blocks

DAY = 86_400
# One submitted page, one sitting, a few days, and a slow change of habit. In seconds.
USER_SPANS, ITEM_SPANS = (0.001, 200, 2 * DAY, 200 * DAY), (200 * DAY,)
USER_LIKENESS, ITEM_LIKENESS = 20, 60
# The factors need a few draws to take shape before their variances mean anything.
SETTLING_DRAWS = 5


class Size(NamedTuple):
    rank: int
    directions: int
    draws: int


def size_for(ratings: Ratings) -> Size:
    """More ratings support more factors, and need fewer draws. Many nodes mean less room for each."""
    count, nodes = len(ratings.values), sum(ratings.shape)
    rank = min(count**0.3, 64, 16_000_000 / nodes)
    directions = np.clip(min(count**0.43, 30_000_000 / nodes), 4, 256)
    draws = np.clip(120 * (1_000_000 / count) ** 0.3, 60, 120)
    return Size(8 * max(round(rank / 8), 1), int(directions), int(draws))


def predict_by_sampling(
    ratings: Ratings, pairs: Pairs, user_blocks: Sequence[Floats], item_blocks: Sequence[Floats]
) -> Floats:
    """Pairs without a time get a chain without drift, whose factors then explain what they can of it."""
    predicted, spread = np.full(len(pairs.users), ratings.values.mean()), ratings.values.std()
    has_times = np.fmax.reduce(ratings.times) > np.fmin.reduce(ratings.times)
    is_timed, size = has_times & ~np.isnan(pairs.times), size_for(ratings)
    for timed in np.unique(is_timed).tolist() if spread > 0 else ():
        rows = is_timed == timed
        predicted[rows] += spread * Chain(ratings, user_blocks, item_blocks, size, timed).run(
            pairs.taken(rows)
        )
    return predicted


class Chain:
    """The sampler's state. `errors` is what it leaves unexplained of each standardised rating."""

    def __init__(
        self,
        ratings: Ratings,
        user_blocks: Sequence[Floats],
        item_blocks: Sequence[Floats],
        size: Size,
        timed: bool,
    ) -> None:
        random, flipped = np.random.default_rng(0), ratings.transposed()
        self.draws = size.draws
        user_history, item_history = history_blocks(ratings, size.directions)
        self.users = Factors(ratings, [*user_history, *user_blocks], size.rank, random)
        self.items = Factors(flipped, [*item_history, *item_blocks], size.rank, random)
        explained = np.zeros(len(ratings.values))
        add_predictions(self.users.values, self.items.values, ratings.users, ratings.items, explained)
        standardised = (ratings.values - ratings.values.mean()) / ratings.values.std()
        self.errors = (standardised - explained).astype(np.float32)
        self.drifts: list[Drift] = []
        if timed:
            self.drifts = [Drift(ratings, 1, USER_SPANS, random), Drift(flipped, 7 * DAY, ITEM_SPANS, random)]

    def run(self, pairs: Pairs) -> Floats:
        """The mean of the standardised predictions over the draws after the warm-up."""
        warm_up, totals = self.draws // 6, np.zeros(len(pairs.users))
        with task("Learning from the ratings", self.draws) as progress:
            for draw in range(self.draws):
                self._step(learn_variances=draw >= SETTLING_DRAWS)
                if draw >= warm_up:
                    add_predictions(self.users.values, self.items.values, pairs.users, pairs.items, totals)
                    for drift in self.drifts:
                        drift.keep()
                progress.advance()
        sides = zip(self.drifts, (pairs, pairs.transposed()), strict=False)
        return totals / (self.draws - warm_up) + sum(drift.at(asked) for drift, asked in sides)

    def _step(self, learn_variances: bool) -> None:
        sides = (self.users, self.items, USER_LIKENESS), (self.items, self.users, ITEM_LIKENESS)
        for own, other, likeness in sides:
            own.draw(other, self.errors, learn_variances)
            own.draw_noise(likeness)
        for drift, (own, other, _) in zip(self.drifts, sides, strict=False):
            drift.draw(own.sharpness, other.sharpness, self.errors)
