"""Reads a column of numbers in one spelling: 1234.5, 1,234.5, 1.234,5, 1 234,5, $12 or 12 Kč."""

from __future__ import annotations

import polars as pl

from .cells import CellError, refuse, without_missing

CURRENCY = r"(?:(?:US|CA|AU)?\p{Sc}|Kč|zł|USD|EUR|CZK|GBP|CHF|PLN)"
SPELLINGS = {
    ".": r"^[+-]?(?:(?:[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}|\d+)(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?$",
    ",": r"^[+-]?(?:(?:[1-9]\d{0,2}(?:\.\d{3})+|\d+)(?:,\d*)?|,\d+)(?:[eE][+-]?\d+)?$",
}
EITHER_WAY = "could have a decimal or a thousands mark. Name the decimal mark: --decimal '.' or --decimal ','"


class AmbiguousNumberError(CellError):
    pass


def parse_numbers(values: pl.Series, decimal: str | None, dot_is_decimal: bool) -> pl.Series:
    if values.dtype.is_numeric():
        numbers = values.cast(pl.Float64)
    else:
        numbers = _parse_text(values.cast(pl.String), decimal, dot_is_decimal)
    refuse(~numbers.is_finite(), "is not a finite number")
    return numbers


def _parse_text(text: pl.Series, decimal: str | None, dot_is_decimal: bool) -> pl.Series:
    if decimal == "." or (decimal is None and dot_is_decimal):
        plain = text.cast(pl.Float64, strict=False)
        if plain.null_count() == text.null_count():
            return plain
    text = without_missing(text)
    percent = text.str.ends_with("%")
    bare = _bare(text)
    fits = {mark: bare.str.contains(pattern) for mark, pattern in SPELLINGS.items()}
    refuse(~(fits["."] | fits[","]), "is not a number")
    if decimal is None and text.str.contains("^-?[$£]").any() and fits["."].all():
        decimal = "."
    decimal = decimal or _decimal_mark(bare, fits, dot_is_decimal)
    refuse(~fits[decimal], f"is not a number with the decimal mark '{decimal}', which the column has")
    plain = bare.str.replace_all("," if decimal == "." else ".", "", literal=True)
    numbers = plain.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    refuse(numbers.is_null() & text.is_not_null(), "is not a number")
    return (numbers / 100).zip_with(percent.fill_null(False), numbers) if percent.any() else numbers


def _bare(text: pl.Series) -> pl.Series:
    """Without currency, percent sign and the spaces or apostrophes between thousands."""
    if not text.str.contains(r"[^0-9.,+-]").any():
        return text
    return (
        text.str.normalize("NFKC")
        .str.replace("−", "-", literal=True)
        .str.replace(r"^\((.+)\)$", "-${1}")
        .str.replace(rf"^(-?){CURRENCY}\s*|\s*(?:{CURRENCY}|%)$", "${1}")
        .str.replace_all(r"\b[\s'’](\d{3})\b", "${1}")
    )


def _decimal_mark(bare: pl.Series, fits: dict[str, pl.Series], dot_is_decimal: bool) -> str:
    """The mark that the first telling cell shows. 1,234 tells nothing."""
    telling = fits["."] != fits[","]
    if telling.any():
        return "." if fits["."][telling.arg_true()[0]] else ","
    doubtful = bare.str.contains("," if dot_is_decimal else "[.,]")
    if doubtful.any():
        raise AmbiguousNumberError(doubtful, EITHER_WAY)
    return "."
