"""From settings to each node's group."""

from __future__ import annotations

import numpy as np

from ..errors import SettingsError
from ..reporting import note, task
from .evidence import Evidence
from .groups import renumbered
from .indices import modularity
from .leiden import Network
from .linkage import MergeTree
from .resolution import exactly, natural_groups
from .settings import ClusterSettings
from .vectors import em, embed, kmeans

THRESHOLDS = 40
MOST_AUTOMATIC_CENTRES = 200
MOST_DIMENSIONS = 128
MOST_COORDINATES = 64_000_000


def find_groups(evidence: Evidence, settings: ClusterSettings) -> tuple[np.ndarray, dict[str, float]]:
    """The groups, and the values that were chosen because the settings left them open."""
    if settings.k and settings.k > evidence.size:
        raise SettingsError(f"--k is {settings.k}, but {evidence.label} has only {evidence.size:,} nodes.")
    with task("Finding communities"):
        if settings.method == "average":
            return _by_linkage(evidence, settings)
        if settings.method != "leiden":
            return _by_centres(evidence, settings)
        if settings.k:
            return exactly(evidence.network_for(settings.k), settings.k), {}
        groups, resolution = natural_groups(evidence.network)
        return groups, {"resolution": round(resolution, 2)}


def _by_linkage(evidence: Evidence, settings: ClusterSettings) -> tuple[np.ndarray, dict[str, float]]:
    tree = evidence.tree(settings.distance)
    if settings.k:
        apart = 1 + np.count_nonzero(tree.similarity <= 0)
        if settings.k < apart:
            note(
                f"The nodes fall into {apart:,} sets with nothing in common, so --k {settings.k} joins "
                "unrelated ones. --method leiden gives more even groups."
            )
        return tree.cut_into(settings.k), {}
    if settings.max_size:
        return tree.cut_within(settings.max_size), {}
    if settings.threshold is not None:
        if settings.threshold > max(1.0, tree.similarity.max(initial=0)):
            raise SettingsError(f"--threshold is a similarity from 0 to 1, not {settings.threshold:g}.")
        return tree.cut_at(settings.threshold), {}
    threshold = useful_threshold(tree, evidence.network)
    return tree.cut_at(threshold), {"threshold": threshold}


def thresholds(tree: MergeTree) -> list[float]:
    """Short numbers, highest first, that cut the tree into about geometrically fewer groups."""
    heights = tree.similarity[tree.similarity > 0][::-1]
    if not len(heights):
        return [1.0]
    picked = heights[np.rint(np.geomspace(1, len(heights), THRESHOLDS)).astype(int) - 1]
    scale = 10.0 ** (2 - np.floor(np.log10(picked)))
    return sorted({round(value, 9) for value in (np.floor(picked * scale + 1e-7) / scale).tolist()})[::-1]


def useful_threshold(tree: MergeTree, network: Network) -> float:
    """The cut with the highest modularity, at the resolution that suits the graph."""
    _, resolution = natural_groups(network)
    return max(
        thresholds(tree), key=lambda each: round(modularity(network, tree.cut_at(each), resolution), 9)
    )


def _by_centres(evidence: Evidence, settings: ClusterSettings) -> tuple[np.ndarray, dict[str, float]]:
    """Without k, it is the number of Leiden's groups, and a node with no neighbour stays alone."""
    k = settings.k
    network = evidence.network_for(k) if k else evidence.network
    rows, chosen = np.arange(evidence.size), {}
    if k is None:
        rows = np.flatnonzero(network.volumes)
        if not len(rows):
            return np.arange(evidence.size), {}
        network = network.part(rows)
        k = min(int(natural_groups(network)[0].max()) + 1, MOST_AUTOMATIC_CENTRES)
        chosen = {"k": k}
    points = embed(network.links, min(k + 3, MOST_DIMENSIONS, max(MOST_COORDINATES // len(rows), 8)))
    groups = k + np.arange(evidence.size)
    groups[rows] = (kmeans if settings.method == "kmeans" else em)(points, k)
    groups = renumbered(groups)
    if settings.k and groups.max() + 1 < k:
        note(f"{settings.method} can tell only {groups.max() + 1} groups apart, not {k}.")
    return groups, dict(chosen)
