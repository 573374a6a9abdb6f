"""Interactions as arrays, and the histories that they make."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from .products import Floats, Ints, Rows, identity

ERAS = 24
# Time is counted in shares of all interactions, so that bursts and idle months weigh as they should.
HISTORY_HALF_LIFE = 0.1


class Events(NamedTuple):
    """Rows in order of source, then target. A missing weight or time is NaN."""

    sources: Ints
    targets: Ints
    weights: Floats
    times: Floats
    shape: tuple[int, int]
    # Weights are ratings, of which a low one speaks against the target, rather than amounts.
    opinions: bool

    @classmethod
    def ordered(
        cls,
        sources: Ints,
        targets: Ints,
        weights: Floats,
        times: Floats,
        shape: tuple[int, int],
        opinions: bool,
    ) -> Events:
        order = np.argsort(sources.astype(np.int64) << 32 | targets)
        return cls(sources, targets, weights, times, shape, opinions).where(order)

    @property
    def is_timed(self) -> bool:
        return len(self.times) > 0 and bool(np.fmin.reduce(self.times) < np.fmax.reduce(self.times))

    @property
    def starts_pair(self) -> np.ndarray:
        return (np.diff(self.sources, prepend=-1) != 0) | (np.diff(self.targets, prepend=-1) != 0)

    def where(self, rows: np.ndarray) -> Events:
        sources, targets, weights, times = (column[rows] for column in self[:4])
        return Events(sources, targets, weights, times, self.shape, self.opinions)

    def pairs(self) -> Events:
        """A row for each pair, with its last time, and its total amount or best rating."""
        first = np.flatnonzero(self.starts_pair)
        if len(first) == len(self.sources):
            return self
        weights = np.fmax.reduceat(self.weights, first)
        if not self.opinions:
            # Rounding hides the order in which the amounts were added.
            totals = np.add.reduceat(np.nan_to_num(self.weights), first).astype(np.float32)
            weights = np.where(np.isnan(weights), np.nan, totals)
        times = np.fmax.reduceat(self.times, first)
        return self._replace(
            sources=self.sources[first], targets=self.targets[first], weights=weights, times=times
        )

    def matrix(self, values: Floats | None = None) -> Rows:
        """Sources by targets. Each pair must occur once."""
        values = np.ones(len(self.sources), np.float32) if values is None else values
        counts = np.bincount(self.sources, minlength=self.shape[0])
        return Rows.from_counts(counts, self.targets, values, self.shape[1])


class Scale(NamedTuple):
    """Turns a weight into a strength by its rank among all weights, so that no unit or outlier matters."""

    weights: Floats
    strengths: Floats
    # The least weight that means "liked".
    liked_from: float

    @classmethod
    def of(cls, pairs: Events) -> Scale:
        known = pairs.weights[~np.isnan(pairs.weights)].astype(np.float32)
        weights, counts = np.unique(known, return_counts=True)
        if len(weights) < 2:
            return cls(np.zeros(1), np.ones(1), -np.inf)
        ranks = (np.cumsum(counts) - counts / 2) / counts.sum()
        if not pairs.opinions:
            return cls(weights, 0.5 + ranks, -np.inf)
        # Few ratings say little about ranks, so the place on the scale counts as well.
        places = (weights - weights[0]) / (weights[-1] - weights[0])
        return cls(weights, np.clip((ranks + places - 0.45) / 1.1, 0, None), liked_from(known))

    def strength(self, weights: Floats) -> Floats:
        if len(self.weights) < 2:
            return np.ones(len(weights))
        return np.nan_to_num(np.interp(weights.astype(np.float32), self.weights, self.strengths), nan=1.0)

    @property
    def liked_strength(self) -> float:
        return float(np.interp(self.liked_from, self.weights, self.strengths)) - 1e-6


def liked_from(ratings: Floats) -> float:
    """The top quarter of the scale (4 and 5 of 1 to 5), widened until it has a quarter of the ratings."""
    known = ratings[~np.isnan(ratings)].astype(np.float64)
    if not len(known):
        return -np.inf
    return float(min(0.25 * known.min() + 0.75 * known.max(), np.quantile(known, 0.75)))


def ages(times: Floats, among: Floats) -> Floats:
    """The share of `among` that is later than each time; 1 for an unknown time."""
    known = np.sort(among[~np.isnan(among)])
    order = np.argsort(times)
    later = np.empty(len(times))
    later[order] = len(known) - np.searchsorted(known, times[order], side="right")
    return np.where(np.isnan(times), 1.0, later / max(len(known), 1))


class Histories(NamedTuple):
    """What some sources have met. `liked` and `recent` have the same entries."""

    liked: Rows
    recent: Rows
    # The share of each source's interactions that fell in each stretch of time, the latest first.
    eras: Rows
    # Each source's row in the model, or -1 for a stranger.
    rows: Ints
    # Further targets that each source must not be offered.
    barred: Rows | None = None

    @classmethod
    def of(cls, pairs: Events, scale: Scale, age: Floats | None) -> Histories:
        liked, height = pairs.matrix(scale.strength(pairs.weights)), pairs.shape[0]
        if age is None:
            return cls(liked, liked, Rows.empty(height, ERAS), np.arange(height))
        least = np.ones(height)
        np.minimum.at(least, pairs.sources, age)
        fading = 0.5 ** ((age - least[pairs.sources]) / HISTORY_HALF_LIFE)
        eras = Rows.summed(pairs.sources, era_of(age), np.ones(len(age)), (height, ERAS))
        return cls(liked, liked.with_values(liked.values * fading), eras, np.arange(height))

    @classmethod
    def of_strangers(cls, liked: Rows) -> Histories:
        now = Rows.from_counts(
            np.ones(liked.height, int), np.zeros(liked.height, int), np.ones(liked.height), ERAS
        )
        return cls(liked, liked, now, np.full(liked.height, -1))

    def take(self, rows: Ints) -> Histories:
        liked = self.liked.take(rows)
        recent = liked if self.recent is self.liked else self.recent.take(rows)
        barred = None if self.barred is None else self.barred.take(rows)
        return Histories(liked, recent, self.eras.take(rows), self.rows[rows], barred)

    def unwanted(self, reflexive: bool) -> Rows:
        """What each source has met or is barred from; with `reflexive`, itself as well."""
        unwanted = self.liked if self.barred is None else self.liked.beside(self.barred)
        return unwanted.beside(identity(self.rows, unwanted.width)) if reflexive else unwanted


def era_of(age: Floats) -> Ints:
    return np.minimum(age * ERAS, ERAS - 1).astype(np.int32)
