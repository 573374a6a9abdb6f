"""Single columns of cells: trimming them, and writing typed values as text."""

from __future__ import annotations

import json

import polars as pl

# What people and programs write for "no value". In ids and names these are ordinary text.
MISSING = ["NA", "N/A", "n/a", "#N/A", "NULL", "null", "None", "\\N", "-", "–", "—", "?"]
PADDING = " \t\r\n\v\f\0\x1a\u00a0\u2002\u2003\u2009\u200b\u202f\u3000\ufeff"
EXACT_INTEGERS = 2**53


class CellError(Exception):
    """A cell cannot be read. The table adds the file, the line and the value."""

    def __init__(self, rows: pl.Series, cause: str) -> None:
        self.row: int = rows.arg_true()[0]
        self.cause = cause


def refuse(rows: pl.Series, cause: str) -> None:
    if rows.any():
        raise CellError(rows, cause)


def without_missing(values: pl.Series) -> pl.Series:
    return values.set(values.is_in(MISSING).fill_null(False), None)


def trimmed(text: pl.Expr) -> pl.Expr:
    stripped = text.str.strip_chars(PADDING)
    return pl.when(stripped != "").then(stripped)


def tidied(values: pl.Series) -> pl.Series:
    """Text or lists of text, trimmed, with blanks null, and one way to write an accent or a space."""
    if values.dtype == pl.List(pl.String):
        return values.list.eval(trimmed(_uniform(pl.element()))).list.drop_nulls()
    if values.dtype != pl.String:
        return values
    text = pl.first()
    # Rewriting copies the column, and few need it.
    is_ascii = (values.str.len_bytes() == values.str.len_chars()).all()
    if not is_ascii and values.str.contains(r"[\p{M}\u00a0\u202f\u1100-\u11ff]").any():
        text = _uniform(text)
    elif not values.str.contains(f"^[{PADDING}]|^$").any() and not values.str.contains(f"[{PADDING}]$").any():
        return values
    return values.to_frame().select(trimmed(text)).to_series()


def _uniform(text: pl.Expr) -> pl.Expr:
    return text.str.normalize("NFC").str.replace_all("[\u00a0\u202f]", " ")


def as_text(values: pl.Series) -> pl.Series:
    """A typed column as text or lists of text. The number 7.0 is `7`."""
    dtype = values.dtype
    if dtype == pl.String:
        return values
    if isinstance(dtype, pl.List):
        if dtype.inner == pl.String:
            return values
        inner = dtype.inner
        if inner.is_nested():
            rows = [cell and [json_text(each) for each in cell] for cell in values.to_list()]
            return pl.Series(values.name, rows, dtype=pl.List(pl.String))
        return values.list.eval(_text_of(pl.element(), inner.is_float()))
    if dtype == pl.Struct:
        return values.struct.json_encode().set(values.is_null(), None)
    return (
        values.to_frame("cell")
        .select(_text_of(pl.col("cell"), dtype.is_float()))
        .to_series()
        .alias(values.name)
    )


def _text_of(value: pl.Expr, is_float: bool) -> pl.Expr:
    text = value.cast(pl.String)
    return text.str.strip_suffix(".0") if is_float else text


def json_text(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)
