"""Turns a matrix, or a number per node, into a few dense columns."""

from __future__ import annotations

from typing import Any

import numpy as np
import polars as pl

from .arrays import Floats

POWER_STEPS = 3
WAVES = 6


def leading_directions(matrix: Any, count: int) -> tuple[Floats, Floats]:
    """U·S and V·S of a dense or sparse matrix's truncated SVD, by subspace iteration from a fixed start."""
    count = min(count, *matrix.shape)
    right = np.random.default_rng(0).standard_normal((matrix.shape[1], count), np.float32)
    for _ in range(POWER_STEPS):
        right = matrix.T @ (matrix @ right)
        turn, lengths = _principal_axes(right)
        right = right @ (turn / lengths)
    left = matrix @ right
    turn, lengths = _principal_axes(left)
    return left @ turn, right @ (turn * lengths)


def _principal_axes(columns: Floats) -> tuple[Floats, Floats]:
    """The axes, longest first and without those that are only rounding error, and their lengths."""
    squares, axes = np.linalg.eigh((columns.T @ columns).astype(np.float64))
    kept = np.flatnonzero(squares > 1e-6 * squares.max(initial=0))[::-1]
    return axes[:, kept].astype(np.float32), np.sqrt(squares[kept]).astype(np.float32)


def waves(numbers: np.ndarray) -> Floats:
    """Cosines of each number's rank: any smooth function of it, whatever its unit. NaN gives zeros."""
    known = pl.Series(numbers, nan_to_null=True)
    shares = ((known.rank() - 0.5) / known.count()).to_numpy().astype(np.float32)
    orders = np.arange(1, WAVES + 1, dtype=np.float32)
    return np.nan_to_num(np.cos(np.pi * shares[:, None] * orders) / orders)
