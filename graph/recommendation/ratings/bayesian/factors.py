"""One side of the factorisation, the users or the items. A node's factor 0 is its offset."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numba import njit

from ....parallel import map_blocks
from ..arrays import Floats, Ratings, Rows, starts_of
from .prior import Prior

RATINGS_PER_BLOCK = 20_000
# Each draw lands on the far side of its mean (Adler's over-relaxation), so fewer draws average out.
OVERSHOOT = 0.7


class Factors:
    """The users of `ratings`. Each has factors, and a `sharpness`: 1 / the deviation of their noise."""

    def __init__(
        self, ratings: Ratings, blocks: Sequence[Floats], rank: int, random: np.random.Generator
    ) -> None:
        self.counts, self.random = ratings.user_counts, random
        self.starts = starts_of(self.counts)
        self.places = np.argsort(ratings.users, kind="stable").astype(np.uint32)
        self.partners = ratings.items[self.places].astype(np.uint32)
        self.unrated = np.flatnonzero(self.counts == 0)
        self.prior = Prior(blocks, self.counts > 0, rank)
        self.values = 0.1 * random.standard_normal((len(self.counts), rank), np.float32)
        self.values[:, 0] = self.values[self.unrated] = 0
        self.sharpness = np.ones(len(self.counts), np.float32)
        self.relative_precision = np.ones(len(self.counts))
        self.squared_errors = np.zeros(len(self.counts))
        # Blocks, and so their random numbers, follow the data and not the number of threads.
        firsts = np.searchsorted(self.starts, np.arange(0, self.starts[-1], RATINGS_PER_BLOCK))
        self.blocks = [range(*ends) for ends in pairwise(np.unique([*firsts, len(self.counts)]).tolist())]
        self.streams = dict(zip(self.blocks, random.spawn(len(self.blocks)), strict=True))

    def draw(self, other: Factors, errors: Floats, learn_variances: bool) -> None:
        """Draws the factors and their prior given all else, and keeps `errors` up to date."""
        basis = other.values * other.sharpness[:, None]
        basis[:, 0] = other.sharpness
        precision = self.prior.precision.astype(np.float32)

        def work(_: None, nodes: range) -> None:
            rows = slice(nodes.start, nodes.stop)
            own = self.values[rows], self.prior.means[rows], self.sharpness[rows], self.squared_errors[rows]
            lists = self.starts[nodes.start : nodes.stop + 1], self.partners, self.places
            noise = self.streams[nodes].standard_normal(own[0].shape, np.float32)
            _draw_nodes(own, lists, int(self.counts[rows].max()), basis, errors, precision, noise)

        map_blocks(work, None, self.blocks, None)
        self.prior.draw_means(self.values, self.random)
        self.values[self.unrated] = self.prior.means[self.unrated]
        if learn_variances:
            self.prior.draw_variances(self.values, self.random)

    def draw_noise(self, likeness: float) -> None:
        """Draws each node's noise. It is pulled to the common level as if by `likeness` more ratings."""
        common = (self.starts[-1] + 1) / ((self.relative_precision * self.squared_errors).sum() + 1)
        draws = self.random.standard_gamma((likeness + self.counts) / 2)
        self.relative_precision = 2 * draws / (likeness + common * self.squared_errors)
        self.sharpness = np.sqrt(common * self.relative_precision).astype(np.float32)


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _draw_nodes(
    own: tuple[Floats, Floats, Floats, Floats],
    lists: tuple[Rows, Rows, Rows],
    longest: int,
    basis: Floats,
    errors: Floats,
    precision: Floats,
    noise: Floats,
) -> None:
    """A regression per node on its partners' rows of `basis`, whose column 0 is their sharpness."""
    (values, means, sharpness, squared_errors), (starts, partners, places) = own, lists
    rank = basis.shape[1]
    design, targets = np.empty((longest, rank), np.float32), np.empty(longest, np.float32)
    gram, slopes = np.empty((rank, rank), np.float32), np.empty(rank, np.float32)
    for node in range(len(values)):
        start, count = starts[node], starts[node + 1] - starts[node]
        if count == 0:
            continue
        for factor in range(rank):
            slopes[factor] = 0
        for row in range(count):
            partner = partners[start + row]
            targets[row] = errors[places[start + row]] * basis[partner, 0]
        for row in range(count):
            partner, target = partners[start + row], targets[row]
            for factor in range(rank):
                design[row, factor] = basis[partner, factor]
                slopes[factor] += basis[partner, factor] * target
        rows = design[:count]
        np.dot(rows.T, rows, gram)
        steps = noise[node]
        _draw_steps(values[node], means[node], precision, sharpness[node] ** 2, gram, slopes, steps)
        squared_errors[node] = 0
        for row in range(count):
            left = targets[row]
            for factor in range(rank):
                left -= design[row, factor] * steps[factor]
            squared_errors[node] += left * left
            errors[places[start + row]] = left / design[row, 0]


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _draw_steps(
    values: Floats,
    means: Floats,
    precision: Floats,
    weight: float,
    gram: Floats,
    slopes: Floats,
    noise: Floats,
) -> None:
    """Moves one factor after another, and leaves the moves in `noise`."""
    for factor in range(len(values)):
        curvature = weight * gram[factor, factor] + precision[factor]
        slope = weight * slopes[factor] + precision[factor] * (means[factor] - values[factor])
        spread = math.sqrt((1 - OVERSHOOT**2) / curvature)
        step = np.float32((1 + OVERSHOOT) * slope / curvature + noise[factor] * spread)
        noise[factor] = step
        values[factor] += step
        for other in range(len(values)):
            slopes[other] -= gram[factor, other] * step


@njit(cache=True, nogil=True, fastmath=True)
def add_predictions(of_users: Floats, of_items: Floats, users: Rows, items: Rows, totals: Floats) -> None:
    for pair in range(len(totals)):
        user, item = of_users[users[pair]], of_items[items[pair]]
        total = user[0] + item[0] - user[0] * item[0]
        for factor in range(len(user)):
            total += user[factor] * item[factor]
        totals[pair] += total
