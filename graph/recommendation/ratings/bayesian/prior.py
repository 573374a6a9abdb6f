"""What is expected of a node's factors before its ratings are seen: a regression on its features."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
from numba import njit

from ..arrays import Floats, Ratings, Rows
from ..embedding import leading_directions, waves

# The directions of who-rated-what are cut into blocks here, so that each block learns its own relevance.
BANDS = (4, 12, 32, 80)
# Keeps tiny islands of the rating graph from being its leading directions.
DEGREE_DAMPING = 3
# Scales of the vague priors on variances. Ratings are standardised, so these suit any scale.
COEFFICIENT_VARIANCE, FACTOR_VARIANCE = 0.001, 0.1


def history_blocks(ratings: Ratings, directions: int) -> tuple[list[Floats], list[Floats]]:
    """Features of users and of items from who rated what, whatever the rating was."""
    counts = ratings.user_counts, ratings.item_counts
    of_users, of_items = ((each + DEGREE_DAMPING).astype(np.float32) ** -0.5 for each in counts)
    sides = leading_directions(ratings.matrix(of_users[ratings.users] * of_items[ratings.items]), directions)
    users, items = (
        [*np.split(side, BANDS, axis=1), _activity(each)] for side, each in zip(sides, counts, strict=True)
    )
    # A user without ratings is new, so is taken to be typical. An item without any is more likely obscure.
    for block in users:
        block[counts[0] == 0] = counts[0].astype(np.float32) @ block / len(ratings.values)
    return users, items


def _activity(counts: Rows) -> Floats:
    counts = np.maximum(counts, 1)
    return np.column_stack([np.log(counts, dtype=np.float32), waves(counts)])


class Prior:
    """factors ~ Normal(features · coefficients, 1 / precision), with a learned variance per feature block."""

    def __init__(self, blocks: Sequence[Floats], rated: np.ndarray, rank: int) -> None:
        self.features, self.sizes = _standardised(blocks, rated)
        self.rated = int(rated.sum())
        unrated = self.features[~rated]
        self.gram = (self.features.T @ self.features).astype(np.float64) - unrated.T @ unrated
        self.coefficients = np.zeros((rank, self.features.shape[1]))
        self.block_precision = np.tile(100.0 * self.sizes, (rank, 1))
        self.precision = np.array([8.0] + [30.0] * (rank - 1))
        self.means = np.zeros((len(rated), rank), np.float32)

    def draw_means(self, factors: Floats, random: np.random.Generator) -> None:
        """`factors` must equal the current means in the rows of unrated nodes."""
        slopes = ((factors - self.means).T @ self.features).astype(np.float64)
        shrinkage = np.repeat(self.block_precision, self.sizes, axis=1)
        noise = random.standard_normal(slopes.shape)
        _draw_coefficients(self.coefficients, self.gram, slopes, shrinkage, self.precision, noise)
        np.matmul(self.features, self.coefficients.T.astype(np.float32), out=self.means)

    def draw_variances(self, factors: Floats, random: np.random.Generator) -> None:
        squares = np.add.reduceat(self.coefficients**2, np.cumsum(self.sizes) - self.sizes, axis=1)
        draws = random.gamma(1 + self.sizes / 2, size=squares.shape)
        self.block_precision = draws / (COEFFICIENT_VARIANCE + squares / 2)
        away = factors - self.means
        squares = np.einsum("ij,ij->j", away, away).astype(np.float64)
        self.precision = random.gamma(1 + self.rated / 2, size=len(squares)) / (FACTOR_VARIANCE + squares / 2)


def _standardised(blocks: Sequence[Floats], rated: np.ndarray) -> tuple[Floats, Rows]:
    """A constant, then the blocks that vary among rated nodes, centred and scaled; and their widths."""
    columns = [np.ones((len(rated), 1), np.float32)]
    for block in blocks:
        centred = block - block[rated].mean(axis=0, dtype=np.float64).astype(np.float32)
        length = math.sqrt(np.square(centred[rated]).sum(dtype=np.float64) / rated.sum())
        if length > 1e-4 * np.abs(block).max(initial=0):
            columns.append(centred / length)
    return np.hstack(columns, dtype=np.float32), np.array([block.shape[1] for block in columns])


@njit(cache=True, nogil=True, error_model="numpy")
def _draw_coefficients(
    coefficients: Floats, gram: Floats, slopes: Floats, shrinkage: Floats, precision: Floats, noise: Floats
) -> None:
    for factor in range(len(coefficients)):
        for feature in range(len(gram)):
            pull = shrinkage[factor, feature]
            curvature = precision[factor] * max(gram[feature, feature], 0.0) + pull
            slope = precision[factor] * slopes[factor, feature] - pull * coefficients[factor, feature]
            step = slope / curvature + noise[factor, feature] / math.sqrt(curvature)
            coefficients[factor, feature] += step
            for other in range(len(gram)):
                slopes[factor, other] -= gram[feature, other] * step
