"""Recognises a table's columns by their usual names, and by what the user says with `--map`."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence

from ..graph.errors import DataError, SettingsError
from .tables import InputTable
from .tables.names import name_key

# {role: the names that its column usually has, best first}. The role itself is one of them.
Aliases = Mapping[str, Sequence[str]]
# {role: column}
Columns = dict[str, str]


def expected_names(aliases: Aliases, mapping: Mapping[str, str] | None = None) -> list[str]:
    """Every name that a header may hold, for `read_table`."""
    usual = [name for role, names in aliases.items() for name in (role, *names)]
    return [*usual, *(name for pair in (mapping or {}).items() for name in pair if not name.isdigit())]


def recognise(
    table: InputTable,
    aliases: Aliases,
    mapping: Mapping[str, str] | None = None,
    required: Collection[str] = (),
    positions: Sequence[str] = (),
) -> Columns:
    """The column for each role that the table has. No column gets two roles by its name.

    `mapping` is {role: column}, or the other way round, and overrides the aliases. `positions` are the
    roles of the first columns: all of them without a header, else only for required roles still open.
    """
    columns = dict(_mapped(table, aliases, *pair) for pair in (mapping or {}).items())
    for role, names in aliases.items():
        free = {name_key(name): name for name in reversed(table.columns) if name not in columns.values()}
        found = [free[key] for key in map(name_key, (*names, role)) if key in free]
        if found and role not in columns:
            columns[role] = found[0]
    free = [name for name in table.columns[: len(positions)] if name not in columns.values()]
    open_roles = [
        role for role in positions if role not in columns and (role in required or not table.has_header)
    ]
    columns.update(zip(open_roles, free, strict=False))
    for role in required:
        if role not in columns:
            raise DataError(
                f"{table.origin} has no column for {role}. Name it with --map {role}=COLUMN. "
                f"The columns are: {_listed(table.columns)}."
            )
    return columns


def find_column(table: InputTable, name: str) -> str | None:
    """The column with this name, in any case and spacing, or at this position counted from 1."""
    if name in table.columns:
        return name
    for column in table.columns:
        if name_key(column) == name_key(name):
            return column
    return dict(zip(map(str, range(1, len(table.columns) + 1)), table.columns, strict=True)).get(name)


def _mapped(table: InputTable, aliases: Aliases, left: str, right: str) -> tuple[str, str]:
    roles = {name_key(role): role for role in aliases}
    readings = [(roles[name_key(a)], b) for a, b in ((left, right), (right, left)) if name_key(a) in roles]
    if not readings:
        raise SettingsError(f"--map {left}={right}: '{left}' is not one of {_listed(list(aliases))}.")
    for role, name in readings:
        if column := find_column(table, name):
            return role, column
    raise DataError(
        f"{table.origin} has no column '{readings[0][1]}'. The columns are: {_listed(table.columns)}."
    )


def _listed(names: Sequence[str], most: int = 40) -> str:
    return ", ".join(name[:60] for name in names[:most]) + (", …" if len(names) > most else "")
