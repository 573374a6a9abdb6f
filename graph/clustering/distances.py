"""Turns the scores of all pairs into distances."""

from __future__ import annotations

from typing import Literal

import numpy as np

Distance = Literal["score", "self", "scaled", "logistic"]


def distances(scores: np.ndarray, distance: Distance = "score") -> np.ndarray:
    """A symmetric matrix with a zero diagonal. The diagonal of `scores` holds self-similarities."""
    result = 1.0 - scores if distance == "score" else _by_row(scores.diagonal()[:, None] - scores, distance)
    np.fill_diagonal(result, 0.0)
    return result


def _by_row(gaps: np.ndarray, distance: Distance) -> np.ndarray:
    # A row of equal gaps is a node that resembles nothing: it is as far from the others as can be.
    if distance == "scaled":
        widest = gaps.max(axis=1, keepdims=True)
        gaps = np.divide(gaps, widest, out=np.ones_like(gaps), where=widest > 0)
    elif distance == "logistic":
        centred, deviation = gaps - gaps.mean(axis=1, keepdims=True), gaps.std(axis=1, keepdims=True)
        standard = np.divide(centred, deviation, out=np.full_like(gaps, np.inf), where=deviation > 0)
        gaps = 1 / (1 + np.exp(-standard))
    return (gaps + gaps.T) / 2
