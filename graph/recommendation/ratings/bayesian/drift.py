"""How a node's level wanders in time: a sum of Ornstein-Uhlenbeck processes, from quick to slow.

The ratings of one node at one time share a moment. Each process has a value at every moment, and two of
its values are correlated by exp(-gap / span).
"""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
import polars as pl
from numba import njit

from ..arrays import Floats, Pairs, Ratings, Rows

FIRST_VARIANCE, PRIOR_VARIANCE = 0.02, 0.05


class Drift:
    """The drift of the users of `ratings`, with times rounded down to `tick` seconds."""

    def __init__(
        self, ratings: Ratings, tick: int, spans: Sequence[float], random: np.random.Generator
    ) -> None:
        self.ratings, self.tick, self.spans, self.random = ratings, tick, spans, random
        self.nodes, self.times, self.moment_of = _moments(ratings.users, ratings.times // tick * tick)
        gaps = np.diff(self.times, prepend=0)
        gaps[np.diff(self.nodes, prepend=-1) != 0] = np.inf
        self.renewals = [-np.expm1(-2 * gaps / span).astype(np.float32) for span in spans]
        self.variances = [FIRST_VARIANCE] * len(spans)
        self.levels = np.zeros((len(spans), len(self.times)), np.float32)
        self.totals, self.kept = np.zeros_like(self.levels), 0

    def draw(self, own: Floats, other: Floats, errors: Floats) -> None:
        """Draws every process given all else. `own` and `other` are the two sides' sharpness."""
        # The last moment stands for the ratings without a time.
        weights, pulls, moves = np.zeros((3, len(self.times) + 1), np.float32)
        _pool(self.moment_of, self.ratings.users, self.ratings.items, own, other, errors, weights, pulls)
        weights, pulls = weights[:-1], pulls[:-1]
        for process, (level, renewal) in enumerate(zip(self.levels, self.renewals, strict=True)):
            pulls += weights * level
            moves[:-1] -= level
            self.random.standard_normal(dtype=np.float32, out=level)
            _draw_path(level, renewal, self.variances[process], weights, pulls)
            self._stretch(process, weights, pulls)
            pulls -= weights * level
            moves[:-1] += level
        errors -= moves[self.moment_of]

    def _stretch(self, process: int, weights: Floats, pulls: Floats) -> None:
        """Learns the variance by rescaling the whole path, which mixes far faster than drawing it alone."""
        level = self.levels[process]
        curvature = float((weights * level) @ level) + self.variances[process] / PRIOR_VARIANCE
        stretch = float(pulls @ level) / curvature + self.random.standard_normal() / math.sqrt(curvature)
        level *= stretch
        self.variances[process] = max(self.variances[process] * stretch**2, 1e-8)

    def keep(self) -> None:
        self.totals += self.levels
        self.kept += 1

    def at(self, pairs: Pairs) -> Floats:
        """The expected drift, which depends only on the moments just before and just after."""
        nodes, times = pairs.users, pairs.times // self.tick * self.tick
        # Complex numbers sort by their real part first.
        after = np.searchsorted(self.nodes + 1j * self.times, nodes + 1j * times, side="right")
        around = np.stack([after - 1, after])
        inside = around.clip(0, len(self.times) - 1)
        is_own = (around == inside) & (self.nodes[inside] == nodes)
        gaps = np.where(is_own, np.abs(self.times[inside] - times), np.inf)
        drift = np.zeros(len(nodes))
        for span, mean in zip(self.spans, self.totals / self.kept, strict=True):
            near = np.exp(-gaps / span)
            drift += (near * (1 - near[::-1] ** 2) * mean[inside]).sum(axis=0) / (1 - near.prod(axis=0) ** 2)
        return drift


def _moments(nodes: Rows, times: Floats) -> tuple[Rows, Floats, Rows]:
    """The moments' nodes and times in order, and each rating's moment: one past the last if untimed."""
    rows = pl.DataFrame({"node": nodes, "time": times}).with_row_index().drop_nans().sort("node", "time")
    node, time = rows["node"].to_numpy(), rows["time"].to_numpy()
    is_first = np.append(True, (node[1:] != node[:-1]) | (time[1:] != time[:-1]))
    moment_of = np.full(len(nodes), is_first.sum(), np.int32)
    moment_of[rows["index"].to_numpy()] = np.cumsum(is_first) - 1
    return node[is_first], time[is_first], moment_of


@njit(cache=True, nogil=True)
def _pool(
    moments: Rows,
    nodes: Rows,
    partners: Rows,
    own: Floats,
    other: Floats,
    errors: Floats,
    weights: Floats,
    pulls: Floats,
) -> None:
    for rating in range(len(moments)):
        sharpness = own[nodes[rating]] * other[partners[rating]]
        weights[moments[rating]] += sharpness * sharpness
        pulls[moments[rating]] += sharpness * sharpness * errors[rating]


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _draw_path(level: Floats, renewal: Floats, variance: float, weights: Floats, pulls: Floats) -> None:
    """Turns the white noise in `level` into a path: a Kalman filter forward, then draws backward."""
    means, spreads = np.empty(len(level), np.float32), np.empty(len(level), np.float32)
    mean = spread = 0.0
    for moment in range(len(level)):
        kept = 1.0 - renewal[moment]
        spread = kept * spread + variance * renewal[moment]
        damping = 1 / (1 + spread * weights[moment])
        mean = (math.sqrt(kept) * mean + spread * pulls[moment]) * damping
        spread *= damping
        means[moment], spreads[moment] = mean, spread
    later, renewed = 0.0, 1.0
    for moment in range(len(level) - 1, -1, -1):
        carried, fresh = math.sqrt(1 - renewed), variance * renewed
        share = spreads[moment] / (fresh + (1 - renewed) * spreads[moment])
        expected = means[moment] + share * carried * (later - carried * means[moment])
        later = expected + math.sqrt(share * fresh) * level[moment]
        level[moment], renewed = later, renewal[moment]
