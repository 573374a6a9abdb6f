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
    keys = {name: name_key(name) for name in reversed(table.columns)}
    for role, names in aliases.items():
        free = {key: name for name, key in keys.items() if name not in columns.values()}
        found = [free[key] for key in map(name_key, (*names, role)) if key in free]
        if found and role not in columns:
            columns[role] = found[0]
    for role, name in zip(positions, table.columns, strict=False):
        if (role in required or not table.has_header) and name not in columns.values():
            columns.setdefault(role, name)
    for role in required:
        if role not in columns:
            raise DataError(
                f"{table.origin} has no column for {role}. Name it with --map {role}=COLUMN. "
                f"The columns are: {_listed(table.columns)}."
            )
    return columns


def recognise_ends(table: InputTable, aliases: Aliases, mapping: Mapping[str, str] | None = None) -> Columns:
    """`source` and `target`: the first two columns, unless both are named or one is mapped."""
    if len(table.columns) < 2:
        raise DataError(f"{table.origin} has one column, and needs two ids in a row. Is --delimiter needed?")
    columns = recognise(table, aliases, mapping)
    if len(columns) < 2:
        columns = dict(_mapped(table, aliases, *pair) for pair in (mapping or {}).items())
    free = iter(name for name in table.columns if name not in columns.values())
    return {end: columns.get(end) or next(free) for end in ("source", "target")}


def share_mapping(
    mapping: Mapping[str, str] | None, files: Mapping[str, Aliases]
) -> dict[str, dict[str, str]]:
    """Deals one `--map` out to a load's files: a role goes to the first that has it, or as in `users.id`."""
    shares: dict[str, dict[str, str]] = {name: {} for name in files}
    roles, synonyms = {}, {}
    for name, aliases in reversed(list(files.items())):
        roles |= {name_key(key): (name, role) for role in aliases for key in (role, f"{name}.{role}")}
        synonyms |= {
            name_key(alias): (name, role) for role in reversed(list(aliases)) for alias in aliases[role]
        }
    for left, right in (mapping or {}).items():
        readings = [
            (owners[name_key(key)], column)
            for owners in (roles, synonyms)
            for key, column in ((left, right), (right, left))
            if name_key(key) in owners
        ]
        if not readings:
            known = list(dict.fromkeys(role for aliases in files.values() for role in aliases))
            raise SettingsError(f"--map {left}={right}: '{left}' is not one of {_listed(known)}.")
        (name, role), column = readings[0]
        shares[name][role] = column
    return shares


def find_column(table: InputTable, name: str) -> str | None:
    """The column with this name, in any case and spacing, or at this position counted from 1."""
    if name in table.columns:
        return name
    for column in table.columns:
        if name_key(column) == name_key(name):
            return column
    return {str(position): column for position, column in enumerate(table.columns, 1)}.get(name)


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
