"""k-means and EM (a Gaussian mixture), on points that stand for the rows."""

from __future__ import annotations

import warnings
from typing import Any

import numpy as np
from scipy.sparse import csr_array, diags_array

from .groups import renumbered

# A model is fitted to about this many rows, and then places them all.
FITTED_ROWS = 20_000
SMOOTHING_STEPS = 12


def kmeans(points: Any, k: int) -> np.ndarray:
    """Each row's group, for a dense or sparse matrix. There are fewer than k only if rows repeat."""
    from sklearn.cluster import KMeans

    k = min(k, points.shape[0])
    starts = 10 if points.shape[0] * k <= 100_000 else 1
    return _assign(KMeans(k, n_init=starts, random_state=0), points, k)  # pyright: ignore[reportArgumentType]


def em(points: np.ndarray, k: int) -> np.ndarray:
    """Each row's likeliest component, in a mixture of k Gaussians with diagonal covariances."""
    from sklearn.mixture import GaussianMixture

    k = min(k, len(points))
    # Without a floor under the variances, a component shrinks onto a few equal rows.
    floor = 0.1 * float(points.var(axis=0).mean()) + 1e-9
    starts = 5 if len(points) * k <= 100_000 else 1
    mixture = GaussianMixture(k, covariance_type="diag", reg_covar=floor, n_init=starts, random_state=0)
    return _assign(mixture, points, k)


def _assign(model: Any, points: Any, k: int) -> np.ndarray:
    from sklearn.exceptions import ConvergenceWarning
    from threadpoolctl import threadpool_limits

    rows = points.shape[0]
    if k == 1 or k == rows:
        return np.arange(rows, dtype=np.int32) % k
    sample = np.sort(np.random.RandomState(0).permutation(rows)[: max(FITTED_ROWS, 10 * k)])
    # Threads would change the order of sums, and so the result.
    with threadpool_limits(1), warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model.fit(points[sample])
        blocks = [model.predict(points[start : start + FITTED_ROWS]) for start in range(0, rows, FITTED_ROWS)]
    return renumbered(np.concatenate(blocks))


def embed(links: csr_array, dimensions: int) -> np.ndarray:
    """Unit vectors that lie close where a random walk on the graph mixes rows; 0 for a row with no link.

    They span about the leading eigenvectors of the normalised graph, found by subspace iteration. Unlike an
    eigensolver's, its cost is fixed, and a graph in many pieces does it no harm.
    """
    from scipy.linalg import qr
    from threadpoolctl import threadpool_limits

    volumes = np.asarray(links.sum(axis=1))
    # Adding to each volume keeps tiny components from taking every dimension.
    scale = diags_array(1 / np.sqrt(volumes + 0.25 * (volumes.mean() or 1.0)))
    walk = csr_array(scale @ (links + diags_array(0.25 * volumes)) @ scale, dtype=np.float32)
    shape = (len(volumes), min(dimensions, len(volumes)))
    points = np.random.default_rng(0).standard_normal(shape, dtype=np.float32)
    with threadpool_limits(1):
        for step in range(1, SMOOTHING_STEPS + 1):
            points = walk @ points
            if step % 4 == 0:
                points = qr(points, mode="economic", overwrite_a=True, check_finite=False)[0]
    points = walk @ (walk @ points)
    points /= np.maximum(np.linalg.norm(points, axis=1, keepdims=True), 1e-30)
    return points
