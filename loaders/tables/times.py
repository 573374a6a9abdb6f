"""Reads a column of times as Unix seconds. A time without a zone is taken as UTC."""

from __future__ import annotations

import re

import polars as pl

from .cells import CellError, refuse, without_missing

ISO_FORMATS = {10: "%Y-%m-%d", 19: "%Y-%m-%d %H:%M:%S", 20: "%Y-%m-%dT%H:%M:%SZ"}
MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
MONTH = rf"(?:{'|'.join(MONTHS)})[a-z]*"
PART = rf"\d{{1,2}}|{MONTH}"
BREAK = r"(?:st|nd|rd|th)?[\s,./-]+"
SPELLING = (
    rf"(?i)^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,?\s+)?"
    rf"(?<first>\d{{4}}|{PART})(?<mark>{BREAK})(?<second>{PART}){BREAK}(?<third>\d{{4}}|\d{{1,2}})\.?"
    r"(?:(?:T|,?\s+(?:at\s+)?)(?<hour>\d{1,2}):(?<minute>\d\d)(?::(?<seconds>\d\d)(?:[.,]\d+)?)?"
    r"\s*(?<half>[ap]m)?\s*(?:Z|UTC|GMT)?(?:(?<sign>[+-])(?<hours>\d\d):?(?<minutes>\d\d)?)?)?$"
)
EITHER_WAY = "could be day first or month first. Say which: --date-format %d/%m/%Y or --date-format %m/%d/%Y"
# Later than this as seconds (the year 5138), so a finer unit.
LATEST = 10**11
# A spreadsheet counts days. These are the years 1927 to 2118, unless the column is named for seconds.
SERIALS, SERIAL_OF_1970 = (10_000, 80_000), 25_569
COUNTS_SECONDS = re.compile(r"(?i)stamp|unix|^(?:time|at|ts|column \d+)$")


class AmbiguousDateError(CellError):
    pass


def parse_times(values: pl.Series, date_format: str | None) -> pl.Series:
    if values.dtype in (pl.Date, pl.Datetime):
        return values.dt.epoch("s")
    if values.dtype.is_numeric():
        return _from_numbers(values)
    text = values.cast(pl.String)
    if text.null_count() == len(text):
        return text.cast(pl.Int64)
    for quick in (_as_given, _whole_numbers, _iso):
        if (times := quick(text, date_format)) is not None and times.null_count() == text.null_count():
            return times
    text = without_missing(text)
    numbers = text.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    if numbers.null_count() == text.null_count():
        return _from_numbers(numbers)
    times = _from_spellings(text, date_format).alias(values.name)
    refuse(times.is_null() & text.is_not_null(), "is not a date. If it is, describe it with --date-format")
    return times


def looks_like_times(text: pl.Series) -> bool:
    """Whether most cells are dates, or numbers that are too large to be anything else."""
    dates = text.str.contains(rf"{SPELLING}|^(?:\d{{9,}}(?:[.,]\d+)?|(?:19|20)\d\d[01]\d[0-3]\d)$")
    return 2 * dates.sum() > text.count()


def _as_given(text: pl.Series, date_format: str | None) -> pl.Series | None:
    if date_format is None:
        return None
    try:
        return text.str.to_datetime(date_format, time_unit="ms", strict=False, cache=False).dt.epoch("s")
    except pl.exceptions.PolarsError:
        raise CellError(text.is_not_null(), f"cannot be read by --date-format {date_format}") from None


def _whole_numbers(text: pl.Series, _: str | None) -> pl.Series | None:
    first: str = text.drop_nulls()[0]
    return _from_numbers(text.cast(pl.Int64, strict=False)) if first.isdigit() else None


def _iso(text: pl.Series, _: str | None) -> pl.Series | None:
    first: str = text.drop_nulls()[0]
    if first[4:5] != "-" or len(first) not in ISO_FORMATS:
        return None
    date_format = ISO_FORMATS[len(first)]
    return _as_given(text, date_format.replace(" ", "T") if "T" in first else date_format)


def _from_numbers(numbers: pl.Series) -> pl.Series:
    """Unix time in seconds or a finer unit, dates written like 20240131, or spreadsheet serials."""
    whole = numbers.cast(pl.Int64, strict=False)
    refuse(whole.is_null() & numbers.is_not_null(), "is not a date")
    if not COUNTS_SECONDS.search(numbers.name) and whole.is_between(*SERIALS).all():
        return ((numbers - SERIAL_OF_1970) * 86400).round().cast(pl.Int64)
    if whole.is_between(19000101, 21001231).all():
        days = whole.cast(pl.String).str.to_date("%Y%m%d", strict=False)
        if days.null_count() == whole.null_count():
            return days.dt.epoch("s")
    while (fine := whole.abs() >= LATEST).any():
        whole = (whole // 1000).zip_with(fine.fill_null(False), whole)
    return whole


def _from_spellings(text: pl.Series, date_format: str | None) -> pl.Series:
    parts = text.str.extract_groups(SPELLING).struct.unnest()
    first, second, third = (
        pl.col(name).cast(pl.Int64, strict=False) for name in ("first", "second", "third")
    )
    year_first = pl.col("first").str.contains(r"^\d{4}$")
    numeric = ~year_first & first.is_not_null() & second.is_not_null()
    order = parts.select(
        day_first=numeric & (first > 12),
        month_first=numeric & (second > 12),
        doubtful=numeric & (first != second) & ~pl.col("mark").str.starts_with("."),
    )
    month_first = first.is_null() | (numeric & pl.lit(_is_month_first(order, date_format)))
    year = pl.when(year_first).then(first).otherwise(third)
    year = pl.when(year < 69).then(year + 2000).when(year < 100).then(year + 1900).otherwise(year)
    month = pl.when(month_first).then(_month("first")).otherwise(_month("second"))
    day = pl.when(year_first).then(third).when(month_first).then(second).otherwise(first)
    date = pl.format("{}-{}-{}", year, month, day).str.to_date("%Y-%m-%d", strict=False)
    return parts.select(date.dt.epoch("s") + _time_of_day()).to_series()


def _is_month_first(order: pl.DataFrame, date_format: str | None) -> bool:
    if date_format and "%d" in date_format and "%m" in date_format:
        return date_format.index("%m") < date_format.index("%d")
    if order["day_first"].any() or order["month_first"].any():
        return order["month_first"].sum() > order["day_first"].sum()
    if order["doubtful"].any():
        raise AmbiguousDateError(order["doubtful"], EITHER_WAY)
    return False


def _month(name: str) -> pl.Expr:
    word = pl.col(name).str.head(3).str.to_lowercase()
    return word.replace(MONTHS, [str(number) for number in range(1, 13)]).cast(pl.Int64, strict=False)


def _time_of_day() -> pl.Expr:
    hour, minute, seconds, hours, minutes = (
        pl.col(name).cast(pl.Int64, strict=False).fill_null(0)
        for name in ("hour", "minute", "seconds", "hours", "minutes")
    )
    valid = (hour <= 24) & (minute < 60) & (seconds <= 60)
    half = pl.col("half").str.to_lowercase()
    hour = pl.when(half.is_null()).then(hour).otherwise(hour % 12 + 12 * (half == "pm").cast(pl.Int64))
    offset = (hours * 3600 + minutes * 60) * pl.when(pl.col("sign") == "-").then(-1).otherwise(1)
    return pl.when(valid).then(hour * 3600 + minute * 60 + seconds - offset)
