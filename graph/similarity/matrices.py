"""From ids to row numbers, and from edge lists to sparse matrices."""

from __future__ import annotations

import numpy as np
import polars as pl
from scipy.sparse import coo_array, csr_array

from ..parallel import map_blocks, split

MANY_IDS, GUESSES_AT_ONCE = 50_000, 250_000


def positions(ids: pl.Series, values: pl.Series) -> np.ndarray:
    """The place of each value among the ids, or -1."""
    places = pl.DataFrame({"id": ids, "place": np.arange(len(ids), dtype=np.int32)})
    if len(ids) < MANY_IDS or len(values) < len(ids) or ids.dtype != values.dtype:
        return _joined(places, values)
    # A large join waits for memory at every row. A guess from the hash, checked in bulk, is mostly right.
    shift = np.uint64(61 - len(ids).bit_length())
    slots = (ids.hash().to_numpy() >> shift).view(np.int64)
    guesses = np.zeros(2 ** (64 - int(shift)), np.int32)
    guesses[slots] = places["place"].to_numpy()
    ids, found = ids.rechunk(), np.empty(len(values), np.int32)

    def guess(_: None, rows: range) -> np.ndarray:
        some = values[rows.start : rows.stop]
        guessed = found[rows.start : rows.stop] = guesses.take(
            (some.hash().to_numpy() >> shift).view(np.int64)
        )
        return ids.gather(guessed).ne_missing(some).arg_true().to_numpy() + rows.start

    wrong = np.concatenate(map_blocks(guess, None, split(len(values), GUESSES_AT_ONCE), None))
    found[wrong] = _joined(places.filter(guesses[slots] != places["place"].to_numpy()), values.gather(wrong))
    return found


def _joined(places: pl.DataFrame, values: pl.Series) -> np.ndarray:
    found = values.to_frame("id").lazy().join(places.lazy(), on="id", how="left", maintain_order="left")
    return found.select(pl.col("place").fill_null(-1)).collect().to_series().to_numpy()


def distinct(*columns: pl.Series) -> pl.Series:
    """The values of these columns, each once, in order."""
    rows = pl.concat(column.to_frame("id").lazy() for column in columns)
    return rows.unique().collect(engine="streaming").to_series().sort()


def sparse_from(
    rows: np.ndarray, columns: np.ndarray, values: np.ndarray, shape: tuple[int, int]
) -> csr_array:
    """Repeated entries add up, and zeros are kept. Truth values stay so, and take the least memory."""
    places = (np.asarray(rows, np.int32), np.asarray(columns, np.int32))
    values = np.asarray(values)
    return csr_array(
        coo_array(
            (values if values.dtype == bool else values.astype(np.float64, copy=False), places), shape=shape
        )
    )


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
