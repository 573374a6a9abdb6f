"""Gives a column that nobody described its type: a type is taken only if every cell has it."""

from __future__ import annotations

import polars as pl

from .cells import EXACT_INTEGERS, CellError, as_text, without_missing
from .numbers import AmbiguousNumberError, parse_numbers
from .options import ReadOptions
from .times import AmbiguousDateError, parse_times

# A leading zero or plus, or more digits than a float holds, marks a code, a phone number or an id.
CODE = r"^(?:0\d|\+\d[\d ]{7}|\d{16,}$)"
# With a four-digit year, so that a version such as 1.2.3 is no date.
DATE = r"^(?:\d{4}[-/.]\d|.*\D\d{4}\b)"
PLAIN_NUMBER = r"^[-+]?\d[\d., ]*$"
TRIAL_ROWS = 100


def parse_property(values: pl.Series, options: ReadOptions, dot_is_decimal: bool) -> pl.Series:
    if values.dtype != pl.String:
        return _from_typed(values)
    known = without_missing(values)
    if known.null_count() == len(known):
        return values
    trial = known.drop_nulls().head(TRIAL_ROWS)
    if all(each.str.to_lowercase().is_in(["true", "false"]).all() for each in (trial, known)):
        return known.str.to_lowercase() == "true"
    if not (trial.str.contains(r"\d") & (trial.str.len_bytes() < 50)).any():
        return values
    try:
        if not known.str.contains(CODE).any():
            known = known.set(known.is_in(["NaN", "nan"]).fill_null(False), None)
            return _whole_if_all_are(parse_numbers(known, options.decimal, dot_is_decimal))
    except AmbiguousNumberError:
        raise
    except CellError:
        pass
    try:
        return parse_times(known, options.date_format) if _look_like_dates(trial, known) else values
    except AmbiguousDateError:
        raise
    except CellError:
        return values


def words_among_numbers(text: pl.Series) -> pl.Series:
    """Marks the cells that spoil a column which is mostly numbers."""
    trial = without_missing(text.drop_nulls().head(TRIAL_ROWS)).drop_nulls()
    if 2 * trial.str.contains(PLAIN_NUMBER).sum() <= len(trial) or trial.str.contains(CODE).any():
        return pl.Series(dtype=pl.Boolean)
    return ~without_missing(text).str.contains(PLAIN_NUMBER).fill_null(True)


def _look_like_dates(*columns: pl.Series) -> bool:
    return all(
        each.str.contains(DATE).all() and each.cast(pl.Float64, strict=False).null_count() == len(each)
        for each in columns
    )


def _from_typed(values: pl.Series) -> pl.Series:
    dtype = values.dtype
    if dtype in (pl.Date, pl.Datetime):
        return values.dt.epoch("s")
    if dtype.is_integer():
        whole = values.cast(pl.Int64, strict=False)
        return whole if whole.null_count() == values.null_count() else as_text(values)
    if dtype.is_numeric():
        numbers = values.cast(pl.Float64).fill_nan(None)
        return _whole_if_all_are(numbers) if numbers.is_finite().all() else as_text(values)
    if isinstance(dtype, pl.List) and dtype.inner.is_numeric():
        return values.cast(pl.List(pl.Int64 if dtype.inner.is_integer() else pl.Float64), strict=False)
    return values if dtype == pl.Boolean else as_text(values)


def _whole_if_all_are(numbers: pl.Series) -> pl.Series:
    """A spreadsheet saves 7.0 as 7, so the spelling may not decide the type."""
    whole = (numbers == numbers.floor()) & (numbers.abs() < EXACT_INTEGERS)
    return numbers.cast(pl.Int64) if whole.all() else numbers
