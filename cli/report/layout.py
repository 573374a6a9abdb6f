"""The map's geometry: a disc per community, with related ones side by side and a dot per member."""

from __future__ import annotations

import numpy as np
from scipy.sparse import csr_array

GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))
# In units in which a member takes up a circle of radius 1.
MARGIN, GAP = 1.0, 0.8
GRID = 200
ASPECT = 1.3
# How strongly a disc is drawn to the middle, against 1 for the discs that it is related to.
GRAVITY = 1.5


def disc_radii(members: np.ndarray) -> np.ndarray:
    return np.sqrt(members) + MARGIN


def place_discs(radii: np.ndarray, ties: csr_array) -> np.ndarray:
    """Centres of discs that never overlap. `ties` is symmetric, and says how strongly two are related.

    The disc most tied to those already placed goes next, to the free grid point nearest to them.
    """
    reach = 1.3 * np.sqrt(np.sum((radii + GAP) ** 2)) + 2 * radii.max()
    axis = np.linspace(-reach, reach, GRID, dtype=np.float32)
    x, y = (each.ravel() for each in np.meshgrid(axis * ASPECT, axis))
    off_centre = GRAVITY * np.hypot(x / ASPECT, y)
    clearance = np.full(len(x), np.inf, np.float32)
    centres, attachment = np.zeros((len(radii), 2)), radii * 1e-9
    pull, weight = np.zeros((len(radii), 2)), np.full(len(radii), 1e-12)
    for _ in radii:
        disc = int(np.argmax(attachment))
        free = np.flatnonzero(clearance >= min(radii[disc] + GAP, clearance.max()))
        near_x, near_y = pull[disc] / weight[disc]
        best = free[np.argmin(off_centre[free] + np.sqrt((x[free] - near_x) ** 2 + (y[free] - near_y) ** 2))]
        centres[disc] = x[best], y[best]
        np.minimum(clearance, np.sqrt((x - x[best]) ** 2 + (y - y[best]) ** 2) - radii[disc], out=clearance)
        row = slice(ties.indptr[disc], ties.indptr[disc + 1])
        others, strengths = ties.indices[row], ties.data[row]
        attachment[others] += strengths
        attachment[disc] = -np.inf
        pull[others] += strengths[:, None] ** 2 * centres[disc]
        weight[others] += strengths**2
    return _turned_to_fit(centres, radii)


def _turned_to_fit(centres: np.ndarray, radii: np.ndarray) -> np.ndarray:
    """At the angle that shows them largest in a landscape frame."""
    turns = np.exp(1j * np.linspace(0, np.pi, 36, endpoint=False))[:, None] * (centres @ [1, 1j])
    axes = np.real(turns), np.imag(turns)
    width, height = ((axis + radii).max(1) - (axis - radii).min(1) for axis in axes)
    best = turns[np.argmin(np.maximum(width / ASPECT, height))]
    return np.column_stack([best.real, best.imag])


def place_members(discs: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """Spreads members evenly over their discs. Those that follow each other in `discs` share a sector."""
    by_disc = np.argsort(discs, kind="stable")
    owner = discs[by_disc]
    seat = np.arange(len(discs)) - np.searchsorted(owner, owner)
    angle = seat * GOLDEN_ANGLE % (2 * np.pi)
    radius = np.sqrt(seat + 0.5) * (np.bincount(owner)[owner] > 1)
    seats = (radius * np.array([np.cos(angle), np.sin(angle)])).T[np.lexsort((angle, owner))]
    points = np.empty((len(discs), 2))
    points[by_disc] = centres[owner] + seats
    return points
