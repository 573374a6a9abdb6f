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
from .values import INTEGER, NULL, TEXT, Type, Value, require_list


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

    def write(self, clauses: Sequence[Clause]) -> Mapping[str, Value]:
        """Writes the lines of a statement, and gives its columns."""
        for clause in clauses:
            if isinstance(clause, Match):
                code, new = translate_match(self.scope, clause)
                self.lines.append(f"OPTIONAL {code}" if clause.optional else code)
                self.scope = self.scope.adding(new)
            elif isinstance(clause, Unwind):
                self._unwind(clause)
            else:
                self._project(clause, final=clause is clauses[-1])
        return self.scope.variables

    def _unwind(self, clause: Unwind) -> None:
        items, name = require_list(self.scope.value(clause.items), "UNWIND"), self.scope.fresh()
        self.lines.append(f"UNWIND {items} AS {name}")
        self.scope = self.scope.adding(
            {clause.name: Value(name, items.type.element, nullable=items.type.holes)}
        )

    def _project(self, clause: Projection, final: bool) -> None:
        items = self._items(clause)
        if any(_is_aggregate(each) for item in items.values() for each in item.walk()):
            self._group(list(items.values()))
        if clause.distinct:
            self._keep_only(
                self._carry({each: self.scope.value(each) for each in items.values()}, "DISTINCT ")
            )
        columns = {name: self.scope.value(each) for name, each in items.items()}
        seen = self.scope.adding(columns)
        ending = self._ending(clause, seen)
        if final:
            returned = ", ".join(f"{value} AS {self.scope.fresh()}" for value in columns.values())
            self.lines.append(f"RETURN {returned}{ending}")
        elif clause.where and not ending:
            columns = self._filter_first(clause.where, columns)
        else:
            tested = {None: seen.condition(clause.where)} if clause.where else {}
            carried = self._carry({**columns, **tested}, ending=ending)
            columns = {name: carried[name] for name in columns}
            if tested:
                self._carry(carried, ending=f" WHERE {carried[None]}")
        self.scope = replace(self.scope, variables=columns, known={})

    def _filter_first(self, where: Expression, columns: dict[str, Value]) -> dict[str, Value]:
        """WHERE sees the variables from before its WITH, too."""
        mentioned = where.variables()
        earlier = {name: value for name, value in self.scope.variables.items() if name in mentioned}
        known = {each: self.scope.known[each] for each in where.walk() if each in self.scope.known}
        carried = self._carry({**known, **earlier, **columns})
        inner = replace(
            self.scope, known={each: carried[each] for each in known if each.operator != "variable"}
        )
        inner = replace(inner, variables={name: carried[name] for name in {**earlier, **columns}})
        self.lines[-1] += f" WHERE {inner.condition(where)}"
        return {name: carried[name] for name in columns}

    def _items(self, clause: Projection) -> dict[str, Expression]:
        everything = sorted(self.scope.variables) if clause.everything else []
        items = {name: variable(name) for name in everything} | dict(clause.items)
        if len(dict(clause.items)) < len(clause.items):
            raise SettingsError("Two columns have the same name. Rename one with AS.")
        return items

    def _group(self, items: Sequence[Expression]) -> None:
        calls = dict.fromkeys(each for item in items for each in item.walk() if _is_aggregate(each))
        keys = [item for item in items if not any(each in calls for each in item.walk())]
        inputs = [*keys, *(call.operands[0] for call in calls if call.operands)]
        before = self._carry({each: self.scope.value(each) for each in inputs})
        gathered: dict[str, str] = {}
        results = {key: before[key] for key in keys}
        # Ladybug gets every aggregate wrong that comes after one with DISTINCT.
        for call in sorted(calls, key=lambda call: call.detail[1]):
            arguments = [
                *(before[each] for each in call.operands[:1]),
                *map(self.scope.value, call.operands[1:]),
            ]
            code = aggregate(call.detail[0], arguments, call.detail[1], "")[0]
            name = gathered.setdefault(code, self.scope.fresh())
            results[call] = aggregate(call.detail[0], arguments, call.detail[1], name)[1]
        grouping = dict.fromkeys(before[key].code for key in keys)
        self.lines.append(
            f"WITH {', '.join([*grouping, *(f'{code} AS {name}' for code, name in gathered.items())])}"
        )
        self._keep_only(results)

    def _keep_only(self, known: Mapping[Expression, Value]) -> None:
        variables = {each.detail: value for each, value in known.items() if each.operator == "variable"}
        self.scope = replace(self.scope, variables=variables, known=known)

    def _carry(self, values: Mapping[Any, Value], modifier: str = "", ending: str = "") -> dict[Any, Value]:
        """Writes a WITH after which each of the values is a variable."""
        names = {
            each.code: each.code if _is_variable(each) else self.scope.fresh() for each in values.values()
        }
        items = [code if code == name else f"{code} AS {name}" for code, name in names.items()]
        if items or ending or self.lines:
            self.lines.append(f"WITH {modifier}{', '.join(items) or f'1 AS {self.scope.fresh()}'}{ending}")
        return {key: replace(value, code=names[value.code]) for key, value in values.items()}

    def _ending(self, clause: Projection, seen: Scope) -> str:
        keys = [(seen.value(key), descending) for key, descending in clause.order]
        order = ", ".join(_sort_keys(keys))
        skip, limit = self._row_count(clause.skip, "SKIP"), self._row_count(clause.limit, "LIMIT")
        # Ladybug wants SKIP or LIMIT after the ORDER BY of a WITH.
        return f" ORDER BY {order}{skip + limit or ' SKIP 0'}" if order else skip + limit

    def _row_count(self, expression: Expression | None, word: str) -> str:
        if expression is None:
            return ""
        value = self.scope.value(expression)
        if value.type == INTEGER and value.constant is None:
            raise unsupported(f"takes only a number or a parameter after {word}", "Work it out first")
        if value.type != INTEGER or value.constant < 0:
            raise SettingsError(f"{word} takes a whole number that is 0 or more.")
        return f" {word} {value.constant}"


def _sort_keys(keys: Iterable[tuple[Value, bool]]) -> Iterable[str]:
    for key, descending in keys:
        if key.type == NULL or key.constant is not None:
            continue
        if key.type.element == TEXT and not key.type.holes:
            key = Value(f"list_to_string('\x01', {key})", TEXT)
        if key.type.item or key.type.fields or key.type.is_element:
            raise unsupported(f"cannot order by a {key.type.kind}", "Order by a property, such as id")
        yield f"{key} DESC" if descending else key.code


def _is_aggregate(expression: Expression) -> bool:
    return expression.operator == "call" and expression.detail[0] in AGGREGATES


def _is_variable(value: Value) -> bool:
    return bool(re.fullmatch(r"[nrv]\d+", value.code))
