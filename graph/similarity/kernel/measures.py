"""The measures. Each is a sum over two rows' shared columns, finished with the two rows' sizes."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ...errors import DataError, SettingsError
from ..matrices import column_counts, per_entry, row_sums, with_values
from .compiling import compiled, inlined

# The first two sum products and the next three minima. COSINE is for counts; weighted rows are
# scaled to length 1 beforehand, which makes their cosine a DOT product.
DOT, COSINE, JACCARD, OVERLAP, DICE, PEARSON, LINK = range(7)
METRICS = {
    "cosine": DOT,
    "jaccard": JACCARD,
    "overlap": OVERLAP,
    "dice": DICE,
    "adamic-adar": DOT,
    "pearson": PEARSON,
}

# A value at its row's mean is stored as this, so that it still differs from an absent one.
AT_MEAN = 1e-150
NO_SPREAD = 1e-200


class Measured(NamedTuple):
    """A matrix made ready for a measure."""

    matrix: csr_array
    measure: int
    sizes: np.ndarray
    highest: float = 1.0


@inlined
def fraction(measure: int, shared: float, size: float, other_size: float) -> tuple[float, float]:
    """The measure's top and bottom. A vector loop works out every branch, so none of them divides."""
    if measure == DOT:
        return shared, np.float32(1)  # pyright: ignore[reportReturnType]
    if measure == COSINE:
        return shared, size * other_size
    if measure == JACCARD:
        return shared, size + other_size - shared
    if measure == OVERLAP:
        return shared, min(size, other_size)
    return shared + shared, size + other_size


@inlined
def finish(measure: int, shared: float, size: float, other_size: float) -> float:
    top, bottom = fraction(measure, shared, size, other_size)
    return top / bottom


@inlined
def correlation(product: float, squares: float, other_squares: float) -> float:
    return product / np.sqrt(squares * other_squares) if min(squares, other_squares) > NO_SPREAD else 0.0


def measured(matrix: csr_array, metric: str) -> Measured:
    """Prepares a matrix of finite float64 values with no repeated entry."""
    if metric == "link":
        return Measured(matrix, LINK, np.ones(len(matrix.indptr) - 1))
    if metric not in METRICS:
        raise SettingsError(f"There is no metric '{metric}'. The metrics are: {', '.join(METRICS)}.")
    measure = METRICS[metric]
    if metric == "pearson":
        return _centred(matrix)
    if metric == "adamic-adar":
        return _adamic_adar(matrix)
    if metric == "cosine":
        values, sizes = np.empty_like(matrix.data), np.empty(len(matrix.indptr) - 1)
        _scale_to_unit_length(matrix.indptr.astype(np.uint64), matrix.data, values, sizes)
        return Measured(with_values(matrix, values), measure, sizes)
    if matrix.nnz and matrix.data.min() < 0:
        raise DataError(
            f"{metric} is not defined for negative weights. Use cosine or pearson, or no weights."
        )
    return Measured(matrix, measure, row_sums(matrix, matrix.data))


def counted(matrix: csr_array, metric: str) -> Measured:
    """Prepares a matrix of ones, whose shared columns need only be counted."""
    sizes = np.diff(matrix.indptr).astype(np.float64)
    if metric == "cosine":
        return Measured(matrix, COSINE, np.sqrt(np.maximum(sizes, 1)))
    return Measured(matrix, METRICS[metric], sizes)


@compiled
def _scale_to_unit_length(
    starts: np.ndarray, values: np.ndarray, scaled: np.ndarray, lengths: np.ndarray
) -> None:
    for row in range(len(lengths)):
        largest = squares = 0.0
        for entry in range(starts[row], starts[row + 1]):
            largest = max(largest, abs(values[entry]))
        # Squares are taken of shares of the largest value, so that they cannot overflow.
        unit = 1 / largest if largest > 1e-300 else 0.0
        for entry in range(starts[row], starts[row + 1]):
            squares += (values[entry] * unit) * (values[entry] * unit)
        scale = unit / np.sqrt(squares) if unit else 0.0
        for entry in range(starts[row], starts[row + 1]):
            scaled[entry] = values[entry] * scale
        lengths[row] = 1.0 if unit else 0.0


def _centred(matrix: csr_array) -> Measured:
    largest = per_entry(matrix, row_sums(matrix, np.abs(matrix.data), np.maximum))
    shares = matrix.data / np.where(largest > 0, largest, 1)
    means = row_sums(matrix, shares) / np.maximum(np.diff(matrix.indptr), 1)
    deviations = shares - per_entry(matrix, means)
    apart = np.abs(deviations) > 1e-12
    sizes = row_sums(matrix, np.abs(deviations) * apart)
    return Measured(with_values(matrix, np.where(apart, deviations, AT_MEAN)), PEARSON, sizes)


def _adamic_adar(matrix: csr_array) -> Measured:
    degrees = np.maximum(column_counts(matrix), 2)
    values = (1 / np.sqrt(np.log(degrees)))[matrix.indices]
    sizes = row_sums(matrix, values * values)
    return Measured(with_values(matrix, values), DOT, sizes, float(sizes.max(initial=1)))
