"""Turns a query, clause by clause, into a function that gives its rows one at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import takewhile
from typing import Any

from ...errors import SettingsError
from ..layout import Layout
from .expressions import Plan, Row, Scope
from .patterns import compile_match
from .projections import Projector, unique
from .syntax import Clause, Match, Procedure, Projection, Query, Subquery, Unwind, unsupported
from .values import identity

# From the rows so far, and the variables of an outer query, to the next rows.
Stage = Callable[[Iterable[Any], Row], Iterable[Any]]
# Another way to the groups, or the best rows, of the MATCH clauses that open a query; or None.
Shortcut = Callable[[Scope, Sequence[Match], Projector], Callable[[], Iterable[Any]] | None]

_PROCEDURES: dict[str, tuple[str, Callable[[Layout], Iterable[str]]]] = {
    "db.labels": ("label", lambda layout: (part.name for part in layout.nodes)),
    "db.relationshipTypes": ("relationshipType", lambda layout: (part.name for part in layout.edges)),
    "db.propertyKeys": ("propertyKey", lambda layout: (key for x in layout.parts for key in x.properties)),
}


def plan_query(query: Query, scope: Scope, shortcut: Shortcut | None = None) -> Plan:
    plans = [_plan_part(clauses, scope, shortcut) for clauses in query.parts]
    columns = plans[0].columns
    if any(set(each.columns) != set(columns) for each in plans):
        raise SettingsError("All parts of a UNION must return the same columns.")

    def run(outer: Row) -> Iterator[Row]:
        rows = (row for each in plans for row in each.run(outer))
        return unique(rows, lambda row: tuple(identity(row[x]) for x in columns)) if query.distinct else rows

    return Plan(columns, run)


def _plan_part(clauses: Sequence[Clause], scope: Scope, shortcut: Shortcut | None) -> Plan:
    stages: list[Stage] = []
    columns, imported = [], scope.imported
    opening = [each for each in takewhile(lambda x: isinstance(x, Match), clauses) if isinstance(each, Match)]
    for place, clause in enumerate(clauses):
        if not isinstance(clause, Projection):
            extend, names = _extension(scope, clause)
            stages.append(lambda rows, _, extend=extend: (each for row in rows for each in extend(row)))
            scope, columns = scope.adding(names), list(names)
            continue
        projector = Projector(scope, clause)
        if shortcut and 0 < place == len(opening) and (fetch := shortcut(scope, opening, projector)):
            stages = [lambda *_, fetch=fetch: fetch()]
        elif projector.is_grouping:
            stages.append(lambda rows, _, group=projector.group: group(rows))
        stages.append(projector.finish)
        scope, columns = projector.after, list(projector.items)

    def run(outer: Row) -> Iterator[Row]:
        rows, kept = [outer], {name: outer[name] for name in imported & outer.keys()}
        for stage in stages:
            rows = stage(rows, kept)
        return iter(rows)

    return Plan(columns, run)


def _extension(scope: Scope, clause: Clause) -> tuple[Callable[[Row], Iterable[Row]], Iterable[str]]:
    """From one row to those that the clause makes of it, and the variables that it adds."""
    if isinstance(clause, Unwind):
        items = scope.compile(clause.items)
        return lambda row: (row | {clause.name: each} for each in _listed(items(row))), [clause.name]
    if isinstance(clause, Procedure):
        return _procedure(scope, clause)
    assert isinstance(clause, Match | Subquery)
    extend, names = compile_match(scope, clause) if isinstance(clause, Match) else _subquery(scope, clause)
    return partial(_or_nulls, extend, names) if clause.optional else extend, names


def _subquery(scope: Scope, clause: Subquery) -> tuple[Callable[[Row], Iterator[Row]], list[str]]:
    given = scope.variables if clause.imports == ("*",) else frozenset(clause.imports or ())
    if missing := given - scope.variables:
        raise SettingsError(f"The variable `{min(missing)}` is not defined.")
    # Without brackets after CALL, it is a WITH at the start that takes variables in.
    sees = scope.variables if clause.imports is None and clause.opens_with_with else given
    names, run = plan_query(clause.query, replace(scope, variables=sees, imported=given, is_correlated=False))

    def extend(row: Row) -> Iterator[Row]:
        for each in run({name: row[name] for name in sees & row.keys()}):
            yield row | {name: each[name] for name in names}

    return extend, names


def _or_nulls(extend: Callable[[Row], Iterator[Row]], names: Iterable[str], row: Row) -> Iterator[Row]:
    rows = extend(row)
    first = next(rows, None)
    yield row | dict.fromkeys(names) if first is None else first
    yield from rows


def _listed(value: Any) -> list[Any]:
    return value if type(value) is list else [] if value is None else [value]


def _procedure(scope: Scope, clause: Procedure) -> tuple[Callable[[Row], Iterable[Row]], list[str]]:
    if clause.name not in _PROCEDURES:
        raise unsupported(
            f"has no procedure {clause.name}", "For the labels and edge types, run: simgraph info"
        )
    column, read = _PROCEDURES[clause.name]
    yielded, name = clause.yielded or (column, column)
    if yielded != column:
        raise SettingsError(f"{clause.name} yields {column}, not {yielded}.")
    values = list(dict.fromkeys(read(scope.layout)))
    passes = scope.adding([name]).condition(clause.where) if clause.where else None
    return lambda row: filter(passes, (row | {name: each} for each in values)), [name]
