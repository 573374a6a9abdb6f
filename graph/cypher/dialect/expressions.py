"""Translates an expression among the variables that it can see."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from ...errors import SettingsError
from ..layout import Layout
from . import operators
from .functions import AGGREGATES, call
from .syntax import Expression, Match, unsupported
from .values import (
    BOOLEAN,
    INTEGER,
    TEXT,
    Value,
    field_of,
    filtered,
    list_of,
    literal,
    make_list,
    make_map,
    null,
    require,
    require_list,
    unify,
    without_nulls,
)

# Given how many items pass and how many are unknown, when a quantifier is true and when it is false.
_VERDICTS = {
    "any": ("{passed} > 0", "{unknown} = 0"),
    "none": ("{passed} + {unknown} = 0", "{passed} > 0"),
    "all": ("{passed} = {size}", "{passed} + {unknown} < {size}"),
    "single": ("{passed} = 1 AND {unknown} = 0", "{passed} > 1 OR {unknown} = 0"),
}


@dataclass(frozen=True)
class Scope:
    layout: Layout
    parameters: Mapping[str, Any]
    numbers: Iterator[int]
    # Translates the MATCH of a subquery.
    subquery: Callable[[Scope, Match], str]
    variables: Mapping[str, Value] = field(default_factory=dict)
    # Expressions that a grouping has already worked out.
    known: Mapping[Expression, Value] = field(default_factory=dict)
    in_case: bool = False

    def fresh(self, prefix: str = "v") -> str:
        return f"{prefix}{next(self.numbers)}"

    def adding(self, variables: Mapping[str, Value]) -> Scope:
        known = {key: value for key, value in self.known.items() if not key.variables() & variables.keys()}
        return replace(self, variables={**self.variables, **variables}, known=known)

    def condition(self, expression: Expression) -> Value:
        return require(self.value(expression), BOOLEAN, "A condition")

    def value(self, expression: Expression) -> Value:
        if expression in self.known:
            return self.known[expression]
        operator, operands, detail = expression.operator, expression.operands, expression.detail
        match operator:
            case "constant":
                return literal(detail[1])
            case "parameter":
                return literal(self.parameters[detail])
            case "variable":
                if detail not in self.variables:
                    raise SettingsError(f"The variable `{detail}` is not defined.")
                return self.variables[detail]
            case "EXISTS" | "COUNT":
                code = f"({operator} {{ {self.subquery(self, detail)} }})"
                return Value(code, BOOLEAN if operator == "EXISTS" else INTEGER, nullable=False)
            case "filter" | "transform" | "any" | "all" | "none" | "single":
                return self._over_list(expression)
            case "case":
                return replace(self, in_case=True)._case(operands)
            case "call":
                return self._call(detail[0], operands)
            case "<" | ">" | "=" | "<>" if all(_is_internal_id(each) for each in operands):
                # Any order of the nodes will do for `id(a) < id(b)`, which keeps each pair once.
                keys = [Value(self.value(each.operands[0]).identity, INTEGER) for each in operands]
                return operators.compare(operator, *keys)
        return self._apply(operator, [self.value(each) for each in operands], detail)

    def _apply(self, operator: str, values: list[Value], detail: Any) -> Value:
        match operator:
            case "AND" | "OR" | "XOR" | "NOT":
                return operators.logic(operator, *values)
            case "=" | "<>" | "<" | "<=" | ">" | ">=":
                return operators.compare(operator, *values)
            case "STARTS WITH" | "ENDS WITH" | "CONTAINS" | "=~":
                return operators.search(operator, *values)
            case "IS NULL":
                return operators.is_null(*values)
            case "IN":
                return operators.member(*values)
            case "list":
                return make_list(values)
            case "map":
                return make_map(dict(zip(detail, values, strict=True)))
            case "property":
                return self._property(values[0], detail)
            case "labelled":
                return self.labelled(values[0], detail)
            case "index" if values[1].type == TEXT and values[1].constant is not None:
                return self._property(values[0], values[1].constant)
            case "index":
                return operators.index(*values)
            case "slice":
                return operators.part_of(*values)
            case "reduce":
                terms = operators.arithmetic("+", make_list(values[:1]), values[1])
                step = operators.arithmetic(
                    detail, Value("a", terms.type.element), Value("b", terms.type.element)
                )
                whole = f"size({without_nulls(terms)}) = size({terms})"
                return Value(
                    f"(CASE WHEN {whole} THEN list_reduce({terms}, (a, b) -> {step}) END)", step.type
                )
            case "/" | "%" if self.in_case and values[1].type == INTEGER and values[0].type == INTEGER:
                # Ladybug works out a branch even for the rows that CASE keeps from it.
                values[1] = Value(f"(CASE WHEN {values[1]} <> 0 THEN {values[1]} END)", INTEGER)
        return operators.arithmetic(operator, *values)

    def _property(self, subject: Value, key: str) -> Value:
        if subject.type.kind in ("map", "null"):
            return field_of(subject, key)
        if not subject.type.is_element:
            raise SettingsError(f"A value of the type {subject.type.kind} has no property {key}.")
        columns = [each for each in self.layout.columns_of(subject.type) if each.key == key]
        if len({each.type for each in columns}) > 1 and not all(each.type.is_number for each in columns):
            raise unsupported(f"found {key} with values of several types", "Give a label or an edge type")
        return call("coalesce", [Value(f"{subject}.{each.code}", each.type) for each in columns] or [null()])

    def labelled(self, subject: Value, labels: Expression) -> Value:
        if not subject.type.is_element:
            raise SettingsError(f"A value of the type {subject.type.kind} has no labels.")
        names = [name for name in subject.type.names if fits(name, labels)]
        return Value(self.layout.test(subject.code, subject.type.kind, names), BOOLEAN)

    def _call(self, name: str, operands: tuple[Expression, ...]) -> Value:
        if name in AGGREGATES:
            raise SettingsError(f"{name}() cannot be used here: make it a column of WITH or RETURN.")
        if name == "exists" and [each.operator for each in operands] == ["EXISTS"]:
            return self.value(operands[0])
        values = [self.value(each) for each in operands]
        if name not in ("keys", "properties") or len(values) != 1 or not values[0].type.is_element:
            return call(name, values)
        if name == "properties":
            return values[0]
        columns = self.layout.columns_of(values[0].type)
        keys = [
            f"CASE WHEN {values[0]}.{each.code} IS NOT NULL THEN {literal(each.key)} END" for each in columns
        ]
        present = f"list_filter([{', '.join([*keys, null(TEXT).code])}], z -> z IS NOT NULL)"
        return Value(f"(CASE WHEN {values[0]}.k >= 0 THEN {present} END)", list_of(TEXT))

    def _case(self, operands: tuple[Expression, ...]) -> Value:
        *results, otherwise = unify([self.value(each) for each in (*operands[1::2], operands[-1])])
        tests = map(self.condition, operands[:-1:2])
        branches = " ".join(f"WHEN {test} THEN {result}" for test, result in zip(tests, results, strict=True))
        return Value(f"(CASE {branches} ELSE {otherwise} END)", otherwise.type)

    def _over_list(self, expression: Expression) -> Value:
        items, name = require_list(self.value(expression.operands[0]), "IN"), self.fresh("x")
        inner = self.adding({expression.detail: Value(name, items.type.element, nullable=items.type.holes)})
        if expression.operator == "transform":
            each = inner.value(expression.operands[1])
            return Value(f"list_transform({items}, {name} -> {each})", list_of(each.type, each.nullable))
        test = inner.condition(expression.operands[1])
        passing = filtered(items, name, test.code)
        if expression.operator == "filter":
            return passing
        unknown = f"size({filtered(items, name, f'{test} IS NULL')})"
        counts = {"passed": f"size({passing})", "unknown": unknown, "size": f"size({items})"}
        true, false = (each.format(**counts) for each in _VERDICTS[expression.operator])
        return Value(f"(CASE WHEN {true} THEN true WHEN {false} THEN false END)", BOOLEAN)


def fits(name: str, labels: Expression | None) -> bool:
    """Whether something with just this label or type satisfies a label expression."""
    if labels is None or labels.operator == "label":
        return labels is None or labels.detail == name
    verdicts = [fits(name, each) for each in labels.operands]
    return {"AND": all(verdicts), "OR": any(verdicts), "NOT": not verdicts[0]}[labels.operator]


def _is_internal_id(expression: Expression) -> bool:
    is_call = expression.operator == "call" and len(expression.operands) == 1
    return is_call and expression.detail[0] in ("id", "elementid")
