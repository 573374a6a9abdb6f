"""Turns an expression into a function of a row."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, NamedTuple

from ...errors import SettingsError
from ..layout import Layout
from .functions import AGGREGATES, function
from .operators import BINARY, part_of, property_of
from .syntax import COMPARISONS, Expression, Query, fits, mentioned
from .values import Edge, Node, every, key_of, negate, properties, some, wrong_type

# Variables by name. What has no name that a user could write, such as an aggregate, is under a number.
Row = dict[Any, Any]
Evaluate = Callable[[Row], Any]


class Plan(NamedTuple):
    columns: list[str]
    # From the variables that a subquery is given, to its rows.
    run: Callable[[Row], Iterator[Row]]


def _single(verdicts: Iterable[bool | None]) -> bool | None:
    verdicts = list(verdicts)
    return None if None in verdicts and verdicts.count(True) < 2 else verdicts.count(True) == 1


_QUANTIFIERS = {"all": every, "any": some, "none": lambda each: negate(some(each)), "single": _single}


@dataclass(frozen=True)
class Scope:
    layout: Layout
    parameters: Mapping[str, Any]
    now: datetime
    plan: Callable[[Query, Scope], Plan]
    variables: frozenset[str] = frozenset()
    # The variables of an outer query, which no WITH puts out of scope.
    imported: frozenset[str] = frozenset()
    # True in an EXISTS, COUNT or COLLECT that uses one of those.
    is_correlated: bool = False
    # Where in the row a grouping has put the expressions that it worked out.
    known: Mapping[Expression, int] = field(default_factory=dict)

    def adding(self, names: Iterable[str]) -> Scope:
        names = frozenset(names)
        known = {each: slot for each, slot in self.known.items() if not each.variables() & names}
        return replace(self, variables=self.variables | names, known=known)

    def condition(self, expression: Expression) -> Evaluate:
        evaluate = self.compile(expression)

        def verdict(row: Row) -> bool | None:
            if (value := evaluate(row)) is None or type(value) is bool:
                return value
            raise wrong_type("A condition", value)

        is_safe = expression.operator in (*COMPARISONS, "AND", "OR", "NOT")
        return evaluate if is_safe else verdict

    def compile(self, expression: Expression) -> Evaluate:
        if expression in self.known:
            slot = self.known[expression]
            return lambda row: row[slot]
        operator, operands, detail = expression.operator, expression.operands, expression.detail
        match operator:
            case "constant" | "parameter":
                value = detail[1] if operator == "constant" else self.parameters[detail]
                return lambda _: value
            case "variable":
                if detail not in self.variables:
                    raise SettingsError(f"The variable `{detail}` is not defined.")
                return lambda row: row[detail]
            case "AND" | "OR" | "XOR" | "NOT":
                return _logic(operator, *map(self.condition, operands))
            case "EXISTS" | "COUNT" | "COLLECT":
                return self._subquery(operator, detail)
            case "filter" | "transform" | "reduce" | "any" | "all" | "none" | "single":
                return self._over_list(expression)
            case "case":
                return self._case(operands)
            case "call":
                return self._call(detail[0], operands)
            case "<" | ">" | "=" | "<>" if all(each.is_internal_id for each in operands):
                # Any order of the nodes will do for `id(a) < id(b)`, which keeps each pair once.
                left, right = (self.compile(each.operands[0]) for each in operands)
                return lambda row: BINARY[operator](_number(left(row)), _number(right(row)))
        return _applied(operator, [self.compile(each) for each in operands], detail)

    def _subquery(self, kind: str, query: Query) -> Evaluate:
        is_correlated = bool(mentioned(query) & self.variables)
        columns, run = self.plan(
            query, replace(self, imported=self.variables, is_correlated=is_correlated, known={})
        )
        if kind == "EXISTS":
            return lambda row: any(True for _ in run(row))
        if kind == "COUNT":
            return lambda row: sum(1 for _ in run(row))
        if len(columns) != 1:
            raise SettingsError("COLLECT { } must return one column.")
        return lambda row: [each[columns[0]] for each in run(row)]

    def _call(self, name: str, operands: tuple[Expression, ...]) -> Evaluate:
        if name in AGGREGATES:
            raise SettingsError(f"{name}() cannot be used here: make it a column of WITH or RETURN.")
        clock = {"date": self.now.date(), "datetime": self.now, "timestamp": int(self.now.timestamp() * 1000)}
        if name in clock and not operands:
            return lambda _: clock[name]
        if name == "exists" and [each.operator for each in operands] == ["EXISTS"]:
            return self.compile(operands[0])
        apply = None if name == "coalesce" else function(name, len(operands))
        arguments = [self.compile(each) for each in operands]
        if apply is None:
            return lambda row: next((value for each in arguments if (value := each(row)) is not None), None)
        return lambda row: apply(*[each(row) for each in arguments])

    def _case(self, operands: tuple[Expression, ...]) -> Evaluate:
        tests, results = map(self.condition, operands[:-1:2]), map(self.compile, operands[1::2])
        branches, otherwise = list(zip(tests, results, strict=True)), self.compile(operands[-1])
        return lambda row: next((result for test, result in branches if test(row)), otherwise)(row)

    def _over_list(self, expression: Expression) -> Evaluate:
        """The detail holds the item's name, and for `reduce` also the total's."""
        operator, (name, *total) = expression.operator, expression.detail
        source, *start = (self.compile(each) for each in (expression.operands[0], *expression.operands[2:]))
        inner = self.adding(expression.detail)
        body = (inner.compile if operator in ("transform", "reduce") else inner.condition)(
            expression.operands[1]
        )

        def evaluate(row: Row) -> Any:
            if (items := source(row)) is None:
                return None
            if type(items) is not list:
                raise wrong_type("IN", items)
            if operator == "reduce":
                value = start[0](row)
                for item in items:
                    value = body({**row, name: item, total[0]: value})
                return value
            results = (body({**row, name: item}) for item in items)
            if operator == "filter":
                return [item for item, passes in zip(items, results, strict=True) if passes]
            return list(results) if operator == "transform" else _QUANTIFIERS[operator](results)

        return evaluate


def _logic(operator: str, left: Evaluate, right: Evaluate = bool) -> Evaluate:
    if operator == "NOT":
        return lambda row: negate(left(row))
    if operator == "XOR":
        return lambda row: BINARY["<>"](left(row), right(row))
    combine = every if operator == "AND" else some
    return lambda row: combine(each(row) for each in (left, right))


def _applied(operator: str, operands: list[Evaluate], detail: Any) -> Evaluate:
    match operator:
        case "list":
            return lambda row: [each(row) for each in operands]
        case "map":
            return lambda row: {key: each(row) for key, each in zip(detail, operands, strict=True)}
        case "slice":
            return lambda row: part_of(*[each(row) for each in operands])
    first, last = operands[0], operands[-1]
    match operator:
        case "property":
            return lambda row: property_of(first(row), detail)
        case "IS NULL":
            return lambda row: first(row) is None
        case "labelled":
            return lambda row: (
                None if (each := first(row)) is None else fits(_element(each).part.name, detail)
            )
        case "projection":
            return lambda row: None if (each := first(row)) is None else _kept(each, detail) | last(row)
    apply = BINARY[operator]
    return lambda row: apply(first(row), last(row))


def _kept(subject: Any, everything: bool) -> dict[str, Any]:
    return {} if not everything else subject if type(subject) is dict else properties(_element(subject))


def _element(value: Any) -> Node | Edge:
    if type(value) not in (Node, Edge):
        raise wrong_type("What is meant for a node or an edge", value)
    return value


def _number(value: Any) -> int | None:
    return None if value is None else key_of(_element(value))
