"""What the interactions say about how targets go together, as sparse target-by-target matrices."""

from __future__ import annotations

import numpy as np

from ...parallel import map_blocks, split
from .events import Events
from .products import Floats, Rows, identity, largest, pruned

NEIGHBOURS = 100
# A longer history is cut to its strongest entries, which bounds the pairs that one source makes.
LONGEST_HISTORY = 500
HEAD = 2000
HEAD_SHARE = 0.7
INVERSE_BUDGET = 3e8
SITTING_STEPS = 6
SITTING_SECONDS = 60.0
DAY = 86_400


def co_occurrence(liked: Rows, allowed: np.ndarray) -> Rows:
    """Each target's closest allowed targets: common sources, discounted by the degrees of all three."""
    liked = sampled(liked, LONGEST_HISTORY)
    degrees = np.maximum(np.bincount(liked.columns, minlength=liked.width), 1)
    inward = liked.scaled(rows=np.maximum(liked.counts, 1) ** -0.5, columns=degrees**-0.7).transposed()
    outward = liked.scaled(columns=allowed * degrees**-0.3)
    blocks = split(liked.width, max(4096, liked.width // 64))
    return Rows.stack(map_blocks(_closest, (inward, outward), blocks, "Linking"))


def _closest(sides: tuple[Rows, Rows], block: range) -> Rows:
    inward, outward = sides
    rows = np.arange(block.start, block.stop)
    return largest(inward.take(rows), outward, NEIGHBOURS, without=identity(rows, outward.width))


def sampled(matrix: Rows, most: int) -> Rows:
    """Each row's largest entries. In a row that is cut, ties fall at random and not to the low ids."""
    longer = np.repeat(matrix.counts > most, matrix.counts)
    values = matrix.values.copy()
    values[longer] *= 1 + np.random.default_rng(0).random(longer.sum(), np.float32) / 1000
    return pruned(matrix.with_values(values), most)


def regression(history: Rows, allowed: np.ndarray, damping: float) -> Rows | None:
    """EASE: each popular target regressed on all the others, or None where the tail is most of the data.

    With `damping`, a target's ridge grows with that power of its popularity.
    """
    degrees = np.bincount(history.columns, minlength=history.width)
    head = np.sort(np.argsort(-degrees, kind="stable")[: min(HEAD, np.count_nonzero(degrees))])
    if len(head) < 2 or degrees[head].sum() < HEAD_SHARE * degrees.sum():
        return None
    gram = _gram(history, head)
    own = np.diag(gram) + 1
    ridge = 250 * (len(history.values) / 1e5) ** 0.2 * (own / own.mean()) ** damping
    inverse = np.linalg.inv(gram + np.diag(ridge))
    weights = (-inverse / np.diag(inverse) * allowed[head]).astype(np.float32)
    np.fill_diagonal(weights, 0)
    sizes = np.abs(weights)
    dropped = len(head) - min(max(int(INVERSE_BUDGET / len(history.values)), 200), len(head))
    kept = sizes >= np.maximum(np.partition(sizes, dropped, axis=1)[:, [dropped]], 1e-7)
    counts = np.zeros(history.width, int)
    counts[head] = kept.sum(axis=1)
    return Rows.from_counts(counts, np.broadcast_to(head, kept.shape)[kept], weights[kept], history.width)


def _gram(history: Rows, head: np.ndarray) -> Floats:
    matrix = history.to_scipy()[:, head].astype(np.float64)
    if 100 * np.square(history.counts).sum() < history.height * len(head) ** 2:
        return (matrix.T @ matrix).toarray()
    gram = np.zeros((len(head), len(head)))
    for block in split(history.height, 4096):
        dense = matrix[block.start : block.stop].toarray()
        gram += dense.T @ dense
    return gram


def sittings(pairs: Events, allowed: np.ndarray) -> Rows:
    """Each target's allowed targets that sources took just before or after it: one sitting, or one cart."""
    order = np.lexsort((np.random.default_rng(0).random(len(pairs.times)), pairs.times, pairs.sources))
    sources, targets, times = pairs.sources[order], pairs.targets[order], pairs.times[order]
    parts = []
    for step in range(1, SITTING_STEPS + 1):
        gaps = times[step:] - times[:-step]
        near = (sources[step:] == sources[:-step]) & (gaps < DAY)
        for here, there in ((targets[step:], targets[:-step]), (targets[:-step], targets[step:])):
            kept = near & allowed[there]
            parts.append((here[kept], there[kept], 1 / (1 + gaps[kept].astype(np.float32) / SITTING_SECONDS)))
    here, there, closeness = map(np.concatenate, zip(*parts, strict=True))
    degrees = np.maximum(np.bincount(targets, minlength=len(allowed)), 1)
    together = Rows.summed(here, there, closeness, (len(allowed), len(allowed)))
    return pruned(together.scaled(rows=degrees**-0.7, columns=degrees**-0.3), NEIGHBOURS)
