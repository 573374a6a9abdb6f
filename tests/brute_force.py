"""Slow, plain versions of the measures, to hold the kernel to."""

import math

import numpy as np


def as_dicts(matrix):
    rows = matrix.tocsr()
    bounds = zip(rows.indptr, rows.indptr[1:], strict=False)
    return [dict(zip(rows.indices[a:b].tolist(), map(float, rows.data[a:b]), strict=True)) for a, b in bounds]


def measure(metric, a, b, degrees=None):
    shared = a.keys() & b.keys()
    if not shared:
        return 0.0
    if metric == "adamic-adar":
        return sum(1 / math.log(degrees[c]) for c in shared if a[c] and b[c])
    if metric == "pearson":
        mean_a, mean_b = sum(a.values()) / len(a), sum(b.values()) / len(b)
        a, b = {c: round(a[c] - mean_a, 13) for c in shared}, {c: round(b[c] - mean_b, 13) for c in shared}
    if metric in ("cosine", "pearson"):
        top, bottom = sum(a[c] * b[c] for c in shared), math.hypot(*a.values()) * math.hypot(*b.values())
    else:
        top, sum_a, sum_b = sum(min(a[c], b[c]) for c in shared), sum(a.values()), sum(b.values())
        bottom = {"jaccard": sum_a + sum_b - top, "overlap": min(sum_a, sum_b), "dice": (sum_a + sum_b) / 2}[
            metric
        ]
    return max(top / bottom, 0.0) if bottom else 0.0


def all_scores(matrix, metric):
    rows = as_dicts(matrix)
    degrees = (matrix.toarray() != 0).sum(axis=0)
    scores = np.zeros((len(rows), len(rows)))
    for i, a in enumerate(rows):
        for j, b in enumerate(rows[:i]):
            scores[i, j] = scores[j, i] = measure(metric, a, b, degrees)
    return scores


def best(scores, k, min_score=0.0):
    """For each row, its k best (column, score), with rounded ties going to the lower column."""
    lists = []
    for i, row in enumerate(np.round(scores + 1e-13, 9)):
        kept = [j for j in range(len(row)) if j != i and row[j] > 0 and row[j] >= min_score]
        lists.append([(j, row[j]) for j in sorted(kept, key=lambda j: (-row[j], j))[:k]])
    return lists


def listed(result):
    return [sorted(row.items(), key=lambda pair: (-pair[1], pair[0])) for row in as_dicts(result)]
