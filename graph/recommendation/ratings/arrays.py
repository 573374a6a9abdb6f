"""Ratings, and the pairs to predict, as arrays. A node is its row among its label's sorted ids."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Rows = NDArray[np.integer]
Floats = NDArray[np.floating]


@dataclass(frozen=True)
class Pairs:
    """`times` is in seconds, and NaN where it is unknown."""

    users: Rows
    items: Rows
    times: Floats

    def transposed(self) -> Self:
        return replace(self, users=self.items, items=self.users)

    def taken(self, rows: np.ndarray) -> Pairs:
        return Pairs(self.users[rows], self.items[rows], self.times[rows])


@dataclass(frozen=True)
class Ratings(Pairs):
    """One value per pair. `shape` counts every user and item, those without a rating too."""

    values: Floats
    shape: tuple[int, int]

    def transposed(self) -> Self:
        return replace(super().transposed(), shape=self.shape[::-1])

    @cached_property
    def user_counts(self) -> Rows:
        return np.bincount(self.users, minlength=self.shape[0])

    @cached_property
    def item_counts(self) -> Rows:
        return np.bincount(self.items, minlength=self.shape[1])

    @cached_property
    def user_means(self) -> Floats:
        """The mean of all ratings stands in for a user who has none."""
        sums = np.bincount(self.users, self.values, self.shape[0])
        return np.where(self.user_counts > 0, sums / np.maximum(self.user_counts, 1), self.values.mean())

    def deviations(self) -> Floats:
        """Each value less its user's mean: exactly 0 where only rounding would say otherwise."""
        deviations = self.values - self.user_means[self.users]
        deviations[np.abs(deviations) <= 1e-11 * np.abs(self.values)] = 0
        return deviations

    def matrix(self, values: np.ndarray) -> csr_array:
        """Users by items, with one of `values` for each rating. Zeros are stored."""
        from scipy.sparse import csr_array

        return csr_array((values, (self.users, self.items)), shape=self.shape)


def starts_of(counts: Rows) -> Rows:
    """Where each of several runs begins, and where the last one ends."""
    return np.concatenate([[0], np.cumsum(counts)])
