"""Top-k over the rows of one sparse matrix, by whichever search suits its shape."""

from __future__ import annotations

from typing import Any

import numpy as np
from scipy.sparse import csr_array, csr_matrix, issparse

from ...errors import DataError, SettingsError
from ...parallel import map_blocks, split, thread_count
from ..matrices import dimensions, with_values
from .keys import Chosen, Coding, as_matrix, coding_for
from .measures import COSINE, DICE, JACCARD, OVERLAP, PEARSON, Measured, counted, measured
from .pair_sweep import offer_space, sweep_pairs
from .postings import column_sizes, rows_of
from .row_search import row_search, search_rows

COUNTABLE = {"cosine": COSINE, "jaccard": JACCARD, "overlap": OVERLAP, "dice": DICE}
LONGEST_COUNTED_ROW = 2**16 - 1
# The sweep tests every pair, so it pays only where pairs share at least this many columns on average.
SWEEP_DENSITY = 0.2
SWEEP_BYTES = 2**30
WORK_PER_BLOCK = 20_000_000


def top_k(
    matrix: Any, k: int = 10, metric: str = "cosine", threads: int | None = None, min_score: float = 0.0
) -> Any:
    """For each row of a SciPy sparse matrix, its `k` most similar other rows, as CSR scores.

    `metric` is cosine, jaccard, overlap, dice, adamic-adar or pearson. Only positive scores of at
    least `min_score` are kept. They are rounded to 9 decimals, and ties go to the lower row. A row's
    entries are in no particular order. A stored 0 counts as a value for pearson alone.
    """
    if not isinstance(k, int | np.integer) or k < 1:
        raise SettingsError(f"k must be a whole number of 1 or more, not {k}.")
    if not min_score >= 0:
        raise SettingsError(f"min_score must be 0 or more, not {min_score}.")
    of = prepare(_checked(matrix, keep_zeros=metric == "pearson"), metric)
    coding = coding_for(len(of.sizes), int(k), min_score, of.highest)
    scores = as_matrix(search_matrix(of, coding, threads), coding, len(of.sizes), ranked=False)
    return csr_matrix(scores) if isinstance(matrix, csr_matrix) else scores


def prepare(matrix: csr_array, metric: str) -> Measured:
    if metric in COUNTABLE and _is_countable(matrix):
        return counted(matrix, metric)
    return measured(with_values(matrix, matrix.data.astype(np.float64, copy=False)), metric)


def search_matrix(
    of: Measured, coding: Coding, threads: int | None, scheduler: str | None = None
) -> list[Chosen]:
    threads = thread_count(threads)
    count, columns = dimensions(of.matrix)
    rows = rows_of(of.matrix)
    sizes = column_sizes(rows, columns)
    values = None if of.measure in COUNTABLE.values() and _is_countable(of.matrix) else of.matrix.data
    work = float(np.square(sizes, dtype=np.float64).sum())
    fits = count * offer_space(coding.k) * 8 * threads <= SWEEP_BYTES
    fits &= bool(((of.sizes == 0) | ((of.sizes > 1e-15) & (of.sizes < 1e15))).all())  # in its float32 tests
    if work > SWEEP_DENSITY * count * count and fits and of.measure != PEARSON and scheduler is None:
        return sweep_pairs(of, rows, values, sizes, coding, threads)
    blocks = max(8 * threads, int((work + count * coding.k) / WORK_PER_BLOCK))
    search = row_search(of, rows, values, sizes, coding, threads)
    return map_blocks(
        search_rows, search, split(count, max(count // blocks, 64)), "Comparing", threads, scheduler
    )


def _is_countable(matrix: csr_array) -> bool:
    ones = bool((matrix.data[:64] == 1).all() and (matrix.data == 1).all())
    return ones and np.diff(matrix.indptr).max(initial=0) <= LONGEST_COUNTED_ROW


def _checked(matrix: Any, keep_zeros: bool) -> csr_array:
    """The matrix as CSR with no repeated entry. The caller's arrays are never changed."""
    if (
        not (issparse(matrix) or isinstance(matrix, np.ndarray))
        or matrix.ndim != 2
        or matrix.dtype.kind not in "biuf"
    ):
        raise DataError("top_k needs a two-dimensional SciPy sparse matrix of real numbers.")
    rows = csr_array(matrix)
    if rows.dtype.kind == "f" and not np.isfinite(rows.data).all():
        raise DataError("The matrix holds NaN or infinity.")
    if not rows.has_canonical_format:
        rows = rows.copy()
        rows.sum_duplicates()
    if not keep_zeros and np.count_nonzero(rows.data) < rows.nnz:
        rows = rows.copy()
        rows.eliminate_zeros()
    return rows
