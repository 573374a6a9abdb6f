"""Translates a query clause by clause."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import count
from typing import Any, NamedTuple

from ...errors import SettingsError
from ..layout import Layout
from .expressions import Scope
from .functions import AGGREGATES, aggregate
from .parser import parse
from .patterns import subquery, translate_match
from .syntax import Clause, Expression, Match, Projection, Unwind, unsupported, variable
from .values import INTEGER, NULL, TEXT, Type, Value, field_of, make_map, require_list


class Statement(NamedTuple):
    code: str
    types: Sequence[Type]


class Plan(NamedTuple):
    columns: Sequence[str]
    # The rows are those of all the statements, each once if `distinct`.
    parts: Sequence[Statement]
    distinct: bool


def translate(cypher: str, layout: Layout, parameters: Mapping[str, Any]) -> Plan:
    try:
        query = parse(cypher)
        writers = [_Writer(Scope(layout, parameters, count(), subquery)) for _ in query.parts]
        outputs = [writer.write(part) for writer, part in zip(writers, query.parts, strict=True)]
    except RecursionError:
        raise unsupported("cannot read a query that is nested this deep", "Use a list and IN") from None
    if any(list(each) != list(outputs[0]) for each in outputs):
        raise SettingsError("All parts of a UNION must return the same columns, in the same order.")
    parts = [
        Statement("\n".join(writer.lines), [value.type for value in output.values()])
        for writer, output in zip(writers, outputs, strict=True)
    ]
    return Plan(list(outputs[0]), parts, query.distinct)


class _Writer:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.lines: list[str] = []
        # Neo4j keeps the order of a WITH through later clauses. Ladybug's joins and groups do not,
        # so the keys travel with the rows, which are sorted again once they may have been shuffled.
        self.order: list[tuple[Value, bool]] = []
        self.is_shuffled = False

    def write(self, clauses: Sequence[Clause]) -> Mapping[str, Value]:
        """Writes the lines of a statement, and gives its columns."""
        for clause in clauses:
            if isinstance(clause, Match):
                code, new = translate_match(self.scope, clause)
                self.lines.append(f"OPTIONAL {code}" if clause.optional else code)
                self.scope, self.is_shuffled = self.scope.adding(new), True
            elif isinstance(clause, Unwind):
                self._unwind(clause)
            else:
                self._project(clause, final=clause is clauses[-1])
        return self.scope.variables

    def _unwind(self, clause: Unwind) -> None:
        items, name = require_list(self.scope.value(clause.items), "UNWIND"), self.scope.fresh()
        self.lines.append(f"UNWIND {items} AS {name}")
        item = Value(name, items.type.element, nullable=items.type.holes)
        self.scope = self.scope.adding({clause.name: item})

    def _project(self, clause: Projection, final: bool) -> None:
        items = self._items(clause)
        if clause.distinct or any(_is_aggregate(each) for item in items.values() for each in item.walk()):
            self._group(list(items.values()))
        columns = {name: self.scope.value(each) for name, each in items.items()}
        seen = self.scope.adding(columns)
        if clause.order:
            self.order, self.is_shuffled = list(_sort_keys(clause.order, seen)), True
        self.is_shuffled |= any(_has_subquery(each) for each in items.values())
        cut = self._row_count(clause.skip, "SKIP") + self._row_count(clause.limit, "LIMIT")
        if final:
            returned = ", ".join(f"{value} AS {self.scope.fresh()}" for value in columns.values())
            self.lines.append(f"RETURN {returned}{self._ending(cut)}")
        elif clause.where:
            columns = self._filter(clause.where, columns, cut)
        else:
            columns = self._carry(columns, cut)
        self.scope = replace(self.scope, variables=columns, known={})

    def _filter(self, where: Expression, columns: dict[str, Value], cut: str) -> dict[str, Value]:
        """WHERE comes after LIMIT, but also sees the variables from before its WITH."""
        seen = self.scope.adding(columns)
        known = {each: seen.known[each] for each in where.walk() if each in seen.known}
        carried = self._carry({**known, **seen.variables}, cut)
        seen = replace(
            seen,
            variables={name: carried[name] for name in seen.variables},
            known={each: carried[each] for each in known},
        )
        self.lines[-1] += f" WHERE {seen.condition(where)}"
        self.is_shuffled = _has_subquery(where)
        return {name: carried[name] for name in columns}

    def _items(self, clause: Projection) -> dict[str, Expression]:
        everything = sorted(self.scope.variables) if clause.everything else []
        if len(dict(clause.items)) < len(clause.items):
            raise SettingsError("Two columns have the same name. Rename one with AS.")
        return {name: variable(name) for name in everything} | dict(clause.items)

    def _group(self, items: Sequence[Expression]) -> None:
        calls = dict.fromkeys(each for item in items for each in item.walk() if _is_aggregate(each))
        keys = [item for item in items if not any(each in calls for each in item.walk())]
        inputs = [*keys, *(operand for call in calls for operand in call.operands[:1])]
        self.is_shuffled |= any(map(_has_subquery, inputs))
        before = self._carry({each: self.scope.value(each) for each in inputs})
        known, gathered = {key: before[key] for key in keys}, _Aggregates(self.scope)
        for call in calls:
            first = [before[each] for each in call.operands[:1]]
            if self.order and call.detail == ("collect", True) and not all(v.type.is_scalar for v in first):
                raise unsupported(
                    "loses the order in collect(DISTINCT …) of such values", "Use WITH DISTINCT"
                )
            known[call] = gathered.add(*call.detail, [*first, *map(self.scope.value, call.operands[1:])])
        self.order = gathered.first_places(self.order) if keys and self.order else []
        outputs = [*dict.fromkeys(before[key].code for key in keys), *gathered.items()]
        self.lines.append(f"WITH {'' if gathered.names else 'DISTINCT '}{', '.join(outputs)}")
        variables = {key.detail: known[key] for key in keys if key.operator == "variable"}
        self.scope, self.is_shuffled = replace(self.scope, variables=variables, known=known), True

    def _carry(self, values: Mapping[Any, Value], cut: str = "") -> dict[Any, Value]:
        """Writes a WITH after which each of the values is a variable."""
        everything = [*values.values(), *(key for key, _ in self.order)]
        names = {each.code: each.code if _is_variable(each) else self.scope.fresh() for each in everything}
        items = [code if code == name else f"{code} AS {name}" for code, name in names.items()]
        self.lines.append(f"WITH {', '.join(items) or f'1 AS {self.scope.fresh()}'}{self._ending(cut)}")
        self.order = [(replace(key, code=names[key.code]), down) for key, down in self.order]
        return {key: replace(value, code=names[value.code]) for key, value in values.items()}

    def _ending(self, cut: str) -> str:
        must_sort, self.is_shuffled = self.order and self.is_shuffled, False
        keys = ", ".join(f"{key} DESC" if descending else key.code for key, descending in self.order)
        # Ladybug wants SKIP or LIMIT after the ORDER BY of a WITH.
        return f" ORDER BY {keys}{cut or ' SKIP 0'}" if must_sort else cut

    def _row_count(self, expression: Expression | None, word: str) -> str:
        if expression is None:
            return ""
        value = self.scope.value(expression)
        if value.type == INTEGER and value.constant is None:
            raise unsupported(f"takes only a number or a parameter after {word}", "Work it out first")
        if value.type != INTEGER or value.constant < 0:
            raise SettingsError(f"{word} takes a whole number that is 0 or more.")
        return f" {word} {value.constant}"


class _Aggregates:
    """Those of one grouping, each with its variable."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.names: dict[str, str] = {}

    def add(self, name: str, distinct: bool, arguments: Sequence[Value]) -> Value:
        result = self.names.setdefault(aggregate(name, arguments, distinct, "")[0], self.scope.fresh())
        return aggregate(name, arguments, distinct, result)[1]

    def first_places(self, order: Sequence[tuple[Value, bool]]) -> list[tuple[Value, bool]]:
        """The sort keys of a group's first row."""
        places = self.add("collect", False, [make_map({str(i): key for i, (key, _) in enumerate(order)})])
        first = Value(f"list_extract({places}, 1)", places.type.element, nullable=False)
        return [(field_of(first, str(i)), descending) for i, (_, descending) in enumerate(order)]

    def items(self) -> list[str]:
        # Ladybug gets every aggregate wrong that comes after one with DISTINCT.
        return [
            f"{code} AS {self.names[code]}" for code in sorted(self.names, key=lambda c: "(DISTINCT " in c)
        ]


def _sort_keys(order: Iterable[tuple[Expression, bool]], scope: Scope) -> Iterable[tuple[Value, bool]]:
    for expression, descending in order:
        key = scope.value(expression)
        if key.type == NULL or key.constant is not None:
            continue
        if key.type.element == TEXT and not key.type.holes:
            key = Value(f"list_to_string('\x01', {key})", TEXT)
        if not key.type.is_scalar:
            raise unsupported(f"cannot order by a {key.type.kind}", "Order by a property, such as id")
        yield key, descending


def _has_subquery(expression: Expression) -> bool:
    return any(each.operator in ("EXISTS", "COUNT") for each in expression.walk())


def _is_aggregate(expression: Expression) -> bool:
    return expression.operator == "call" and expression.detail[0] in AGGREGATES


def _is_variable(value: Value) -> bool:
    return bool(re.fullmatch(r"[nrv]\d+", value.code))
