"""Reads what the user named, be it tables, saved pages or addresses, into rows about subjects."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from ..columns import Columns, expected_names, recognise
from ..tables import InputTable, ReadOptions, Source, read_table
from .cells import Rows, other_columns, read_rows
from .columns import ALIASES

_RESERVED = {"id", "condition", *ALIASES}


@dataclass
class Sheet:
    table: InputTable
    # {property or role: column}
    columns: Columns
    rows: Rows


def read_tables(
    sources: Sequence[Source], mapping: Mapping[str, str] | None, options: ReadOptions | None
) -> Iterator[InputTable]:
    for source in sources:
        yield read_table(source, options, expected_names(ALIASES, mapping))


def read_sheet(table: InputTable, mapping: Mapping[str, str] | None, needs_code: bool = True) -> Sheet:
    columns = recognise(table, ALIASES, mapping, required=["code"] if needs_code else ())
    if needs_code:
        table = table.require([columns["code"]])
    rows = read_rows(table, columns)
    others = other_columns(table, columns, _RESERVED)
    rows.properties = rows.properties.hstack([table.typed(name).alias(name) for name in others])
    return Sheet(table, {**columns, **{name: name for name in others}}, rows)
