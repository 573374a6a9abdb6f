"""Which targets may be offered: now, or during a stretch of the past."""

from __future__ import annotations

import time
from dataclasses import dataclass

import numpy as np
import polars as pl

from ...model import Graph
from .events import Events
from .links import DAY
from .products import Floats
from .rules import Lifetime

# Where more than this share of all weight came after goals were met, a goal closes nothing.
OVERSHOOT = 0.1


@dataclass(frozen=True)
class Lifetimes:
    """A value for each target, in order of id; NaN where it has none."""

    has_status: np.ndarray
    is_closed: np.ndarray
    opens: Floats
    completed: Floats
    expires: Floats
    goal: Floats

    @classmethod
    def read(cls, graph: Graph, label: str, names: Lifetime) -> Lifetimes:
        table = graph.node_table(label)
        numeric = (names.opens, names.completed, names.expires, names.goal)
        known = [name for name in (names.status, *numeric) if name and name in table.schema]
        nodes = graph.nodes(label, ["id", *known]).sort("id") if known else pl.DataFrame()

        def column(name: str | None, dtype: pl.DataType) -> pl.Series:
            if name in known and not nodes[name].dtype.is_nested():
                return nodes[name].cast(dtype, strict=False)
            return pl.Series(dtype=dtype).clear(table.height)

        status = column(names.status, pl.String()).str.to_lowercase().str.replace_all(r"[\s_-]+", " ")
        return cls(
            status.is_not_null().to_numpy(),
            status.is_in(list(names.closed)).fill_null(False).to_numpy(),
            *(column(name, pl.Float64()).to_numpy() for name in numeric),
        )

    def now(self, events: Events) -> np.ndarray:
        """The present is the latest moment that the data has reached, so that an old export still answers."""
        present = np.fmax.reduce(np.concatenate([events.times, self.opens, self.completed, [np.nan]]))
        lapsed = _before(self.expires, time.time() if np.isnan(present) else present)
        reached = self._reached_goal(events) & ~self.has_status
        return ~(self.is_closed | ~np.isnan(self.completed) | lapsed | reached)

    def during(self, known: Events, start: float, end: float) -> np.ndarray:
        """By what had happened at `start`. A status is never read: it tells how things ended."""
        over = _before(self.completed, start) | _before(self.expires, start) | self._reached_goal(known)
        return ~(over | (self.opens > end))

    def _reached_goal(self, events: Events) -> np.ndarray:
        if np.isnan(self.goal).all():
            return np.zeros(len(self.goal), bool)
        weights, largest = np.nan_to_num(events.weights), np.zeros(len(self.goal))
        totals = np.bincount(events.targets, weights, len(self.goal)).round(6)
        np.maximum.at(largest, events.targets, weights)
        beyond = np.nansum((totals - largest - self.goal).clip(0))
        return (totals >= self.goal) & (self.goal > 0) & (beyond <= OVERSHOOT * totals.sum())


def _before(times: Floats, moment: float) -> np.ndarray:
    """A date without a time of day lasts until its end."""
    return np.where(times % DAY == 0, times + DAY - 1, times) < moment
