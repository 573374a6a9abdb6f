"""From ids to row numbers, and from edge lists to sparse matrices."""

from __future__ import annotations

import numpy as np
import polars as pl
from scipy.sparse import coo_array, csr_array


def positions(ids: pl.Series, values: pl.Series) -> np.ndarray:
    """The place of each value among the ids, or -1."""
    places = pl.DataFrame({"id": ids, "place": np.arange(len(ids), dtype=np.int32)})
    found = (
        pl.DataFrame({"id": values}).lazy().join(places.lazy(), on="id", how="left", maintain_order="left")
    )
    return found.select(pl.col("place").fill_null(-1)).collect().to_series().to_numpy()


def sparse_from(
    rows: np.ndarray, columns: np.ndarray, values: np.ndarray, shape: tuple[int, int]
) -> csr_array:
    """Repeated entries add up, and zeros are kept."""
    places = (np.asarray(rows, np.int32), np.asarray(columns, np.int32))
    return csr_array(coo_array((np.asarray(values, np.float64), places), shape=shape))


def with_values(matrix: csr_array, values: np.ndarray) -> csr_array:
    return csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape)


def dimensions(matrix: csr_array) -> tuple[int, int]:
    rows, columns = matrix.shape  # pyright: ignore[reportGeneralTypeIssues, reportAssignmentType]
    return rows, columns


def row_sums(matrix: csr_array, values: np.ndarray, reduce: np.ufunc = np.add) -> np.ndarray:
    """Sums `values`, which has a number for each entry, over each row."""
    sums = np.zeros(len(matrix.indptr) - 1)
    filled = np.flatnonzero(np.diff(matrix.indptr))
    sums[filled] = reduce.reduceat(values, matrix.indptr[filled])
    return sums


def per_entry(matrix: csr_array, of_rows: np.ndarray) -> np.ndarray:
    return np.repeat(of_rows, np.diff(matrix.indptr))


def column_counts(matrix: csr_array) -> np.ndarray:
    return np.bincount(matrix.indices, minlength=dimensions(matrix)[1])
