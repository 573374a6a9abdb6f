"""Turns a table's cells into the properties of subjects and into what they are linked to."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field

import polars as pl

from ...graph.errors import DataError
from ..columns import Columns
from ..tables import InputTable
from ..tables.cells import as_text
from .citations import split_citations
from .columns import GRADES, TEXTS
from .people import PeopleParser
from .prerequisites import is_expression, parse_prerequisites
from .text import FILLER, is_filler, split_outside_brackets

PLAIN = ("faculty", "language", *TEXTS, *(f"{name}_en" for name in ("name", *TEXTS)))
TEXT_LIST = pl.List(pl.String)

_STRONG_SEPARATOR = re.compile(r"[;|\n]")
_COMMA = re.compile(",")
_OWN_FIELDS_ONLY = "(?i)pouze studentům mateřských|only offered to (?:the )?students of the study fields"
_ABOUT_ENROLMENT = re.compile(r"\b(?:předmět|student|stud\.|course|enrol|capacity|limit|stav)", re.I)


@dataclass
class Rows:
    """A row for each row of the table, in both frames."""

    # `code` and the other properties that the table has columns for.
    properties: pl.DataFrame
    # Lists under `teachers`, `supervisors`, `fields` and `literature`, where the table has those.
    links: dict[str, pl.Series] = field(default_factory=dict)


def read_rows(table: InputTable, columns: Columns) -> Rows:
    def text(role: str, joiner: str = "\n") -> pl.Series:
        return _text(table, columns[role], joiner).alias(role)

    links = {role: _people(text(role)) for role in ("teachers", "supervisors") if role in columns}
    if "fields" in columns:
        links["fields"] = _lists(table, columns["fields"], _fields)
    if "literature" in columns:
        links["literature"] = _lists(table, columns["literature"], split_citations)
    readers: dict[str, Callable[[str], pl.Series]] = {
        "code": lambda role: table.ids(columns[role]),
        "name": lambda role: table.text(columns[role]),
        **dict.fromkeys(PLAIN, text),
        **dict.fromkeys(
            ("department", "level"), lambda role: _parsed(text(role, ", "), _in_order, pl.String())
        ),
        "credits": lambda role: table.typed(columns[role]),
        **dict.fromkeys(GRADES, lambda role: _counts(table, columns[role])),
        **dict.fromkeys(("prerequisites", "exclusions"), lambda role: _checked(table, text(role, "; "))),
        "field_constraints": lambda role: _constraints(table, text(role, "; "), links.get("fields")),
        "follow_ups": lambda role: _parsed(text(role, "; "), _entries, TEXT_LIST),
    }
    properties = [reader(role).alias(role) for role, reader in readers.items() if role in columns]
    return Rows(pl.DataFrame(properties), links)


def _text(table: InputTable, column: str, joiner: str) -> pl.Series:
    values = as_text(table.cells[column])
    if values.dtype == pl.List:
        values = values.list.join(joiner)
    values = values.str.replace_all("\r\n?", "\n").str.normalize("NFC")
    return values.set(values.str.contains(FILLER).fill_null(False), None)


def _parsed(values: pl.Series, parse: Callable[[str], object], dtype: pl.DataType) -> pl.Series:
    """Parses each distinct cell once."""
    distinct = values.drop_nulls().unique()
    results = pl.DataFrame(
        {"cell": distinct, "result": pl.Series([parse(each) for each in distinct], dtype=dtype)}
    )
    return values.to_frame("cell").join(results, on="cell", how="left", maintain_order="left")["result"]


def _entries(cell: str) -> list[str]:
    separator = _STRONG_SEPARATOR if _STRONG_SEPARATOR.search(cell) else _COMMA
    return [" ".join(each.split()) for each in split_outside_brackets(cell, separator) if not is_filler(each)]


def _in_order(cell: str) -> str:
    """A list of levels or departments, so that it equals the same list in another order."""
    if "%)" not in cell and not re.fullmatch(r"[^A-Z]*", cell):
        return cell
    return ", ".join(sorted({re.sub(r" ?\(\d+ ?%\)", "", each) for each in _entries(cell)}))


def _fields(cell: str) -> list[str]:
    return [
        each
        for each in _entries(cell)
        if not re.match("předmět má|the course is|there are|další", each, re.I)
    ]


def _people(cells: pl.Series) -> pl.Series:
    """Lists of entries with two lines: the name, and the role if there is one."""
    cells = cells.replace({cell: _from_objects(cell) for cell in cells.filter(cells.str.starts_with("{"))})
    parser = PeopleParser(set(cells.filter(~cells.str.contains(r"[,;|\n]")).unique()))
    return _parsed(
        cells, lambda cell: [f"{name}\n{role or ''}" for name, role in parser.parse(cell)], TEXT_LIST
    )


def _from_objects(cell: str) -> str:
    """JSON's `{"name": ..., "role": ...}`, one a line, as `name (role)`."""
    try:
        objects = [
            {key.lower(): value for key, value in json.loads(line).items()} for line in cell.split("\n")
        ]
        return "\n".join(f"{each['name']} ({each.get('role') or ''})" for each in objects)
    except (ValueError, KeyError, AttributeError, RecursionError):
        return cell


def _lists(table: InputTable, column: str, split: Callable[[str], list[str]]) -> pl.Series:
    """A column as lists. Where the file has real lists, their entries are not split any further."""
    cells = _text(table, column, "\n")
    if table.cells[column].dtype == pl.List:
        return cells.str.split("\n").list.eval(pl.element().filter(~pl.element().str.contains(FILLER)))
    return _parsed(cells, split, TEXT_LIST)


def _counts(table: InputTable, column: str) -> pl.Series:
    counts = table.numbers(column)
    wrong = ((counts < 0) | (counts > 2**53)).fill_null(False)
    if wrong.any():
        raise table.error(wrong.arg_true()[0], f"'{column}' is not a count of grades")
    return counts.cast(pl.Int64) if (counts == counts.floor()).all() else counts


def _checked(table: InputTable, expressions: pl.Series) -> pl.Series:
    for expression in expressions.drop_nulls().unique(maintain_order=True):
        try:
            parse_prerequisites(expression)
        except DataError as error:
            raise table.error((expressions == expression).arg_true()[0], str(error)) from None
    return expressions


def _constraints(table: InputTable, cells: pl.Series, own_fields: pl.Series | None) -> pl.Series:
    """Lists of fields, or of one expression. A page says in prose whether only its own fields may enrol."""

    def parse(cell: str) -> list[str] | None:
        if is_expression(cell):
            return [cell]
        return None if _ABOUT_ENROLMENT.search(cell) else _entries(cell)

    listed = _parsed(_checked(table, cells), parse, TEXT_LIST)
    if own_fields is None:
        return listed
    own_only = cells.str.contains(_OWN_FIELDS_ONLY).fill_null(False)
    return pl.select(pl.when(own_only).then(own_fields).otherwise(listed)).to_series()
