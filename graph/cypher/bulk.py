"""Hands Ladybug the opening of a query that boils many matches down to groups, or to a few best rows.

That is where its joins pay. It gets only patterns of fixed length and plain scalar expressions: with lambdas,
subqueries, and several sort keys under a LIMIT, it gives wrong rows without an error.
"""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from itertools import combinations
from typing import Any, NamedTuple

from .dialect.expressions import Scope
from .dialect.projections import MOST_ROWS, Projector, held
from .dialect.syntax import COMPARISONS, UNNAMED, Element, Expression, Match, Path, conjuncts, fits, variable
from .dialect.values import Edge, Node
from .layout import Part
from .mirror import answer
from .schema import TYPES, Schema

MOST_CONTENDERS = 1_000_000
_NUMBERS = ("INT64", "DOUBLE")


class _NotPlainError(Exception):
    """The query has something that Ladybug is not trusted with."""


class Code(NamedTuple):
    text: str
    # One of Ladybug's scalar types, or `element` for the number of a node or an edge, or `labels`.
    type: str


def shortcut(
    scope: Scope, matches: Sequence[Match], projector: Projector
) -> Callable[[], Iterable[Any]] | None:
    if _stays_beside_one_node(matches) or not (projector.is_grouping or (projector.order and projector.stop)):
        return None
    try:
        statement = _Statement(scope, matches)
        return statement.groups(projector) if projector.is_grouping else statement.contenders(projector)
    except _NotPlainError:
        return None


def _stays_beside_one_node(matches: Sequence[Match]) -> bool:
    """Such a query reads so little that it would not repay copying the graph."""
    elements = [each for match in matches for path in match.paths for each in path.elements]
    has_id = any(x.operator == "=" and x.operands[0].detail == "id" for e in elements for x in e.conditions)
    return has_id and sum(len(path.elements) // 2 for match in matches for path in match.paths) <= 1


def _require(condition: Any) -> None:
    if not condition:
        raise _NotPlainError


class _Statement:
    def __init__(self, scope: Scope, matches: Sequence[Match]) -> None:
        self.scope, self.layout, self.schema = scope, scope.layout, Schema(scope.layout)
        # Each variable's name in Ladybug, and the parts that it may lie in.
        self.codes: dict[str, str] = {}
        self.parts: dict[str, list[Part]] = {}
        paths, tests, conditions = [], [], []
        for match in matches:
            _require(not match.optional)
            paths += [self._path(path) for path in match.paths]
            edges = [each.name for path in match.paths for each in path.elements[1::2]]
            tests += [  # In Neo4j, one MATCH uses no edge twice.
                f"{self.codes[a]}.k <> {self.codes[b]}.k"
                for a, b in combinations(edges, 2)
                if set(self.parts[a]) & set(self.parts[b])
            ]
            conditions += [x for path in match.paths for each in path.elements for x in each.conditions]
            conditions += conjuncts(match.where) if match.where else []
        tests += [self._within(name, parts) for name, parts in self.parts.items() if not parts[0].ends]
        tests += [self._condition(each) for each in conditions]
        self.opening = f"MATCH {', '.join(paths)} WHERE {' AND '.join(tests)}"

    def groups(self, projector: Projector) -> Callable[[], Iterable[Sequence[Any]]]:
        _require(projector.calls or projector.order or projector.stop is None)
        keys = [self._varying(each) for each in projector.keys]
        columns = [*keys, *map(self._aggregate, projector.calls)]
        # Ladybug gets every aggregate wrong that comes after one with DISTINCT.
        texts = sorted(dict.fromkeys(each.text for each in columns), key=lambda text: "(DISTINCT " in text)
        places, width = [texts.index(each.text) for each in columns], len(keys)
        sums = {width + i for i, call in enumerate(projector.calls) if call.detail[0] == "sum"}
        returned = f"{'' if projector.calls else 'DISTINCT '}{_listed(texts)} LIMIT {MOST_ROWS + 1}"

        def fetch() -> Iterable[Sequence[Any]]:
            found = answer(self.schema, f"{self.opening} RETURN {returned}")
            held(len(found))
            rows = [[row[place] for place in places] for row in found]
            # Its threads finish in any order, and the same query should print the same rows.
            rows.sort(key=lambda row: [(value is None, value) for value in row[:width]])
            for row in rows:
                yield [
                    0 if value is None and i in sums else self._decoded(value, column)
                    for i, (value, column) in enumerate(zip(row, columns, strict=True))
                ]

        return fetch

    def contenders(self, projector: Projector) -> Callable[[], Iterable[dict[str, Any]]]:
        """The matches that the first sort key does not rule out, for the evaluator to sort.

        Any `stop` values bound that key, so the rows are right even if Ladybug does not pick the best ones.
        """
        key, descending = projector.order[0]
        renamed = {name: each for name, each in projector.items.items() if each != variable(name)}
        _require(key.is_variable or not key.variables() & renamed.keys())
        text, kind = self._varying(renamed.get(key.detail, key) if key.is_variable else key)
        _require(kind in _NUMBERS and projector.stop and projector.stop <= MOST_CONTENDERS)
        best = f"RETURN {text} AS c ORDER BY c {'DESC' if descending else 'ASC'} LIMIT {projector.stop}"
        values = [row[0] for row in answer(self.schema, f"{self.opening} AND {text} IS NOT NULL {best}")]
        within = "true"
        if len(values) == projector.stop:
            _require(all(map(math.isfinite, values)))
            bound = _literal(min(values) if descending else max(values)).text
            within = (
                f"({text} IS NULL OR {text} >= {bound} OR {text} <> {text})"
                if descending
                else f"{text} <= {bound}"
            )
        numbers = _listed([f"{code}.k" for code in self.codes.values()])
        rows = answer(
            self.schema, f"{self.opening} AND {within} RETURN {numbers} LIMIT {MOST_CONTENDERS + 1}"
        )
        _require(len(rows) <= MOST_CONTENDERS)
        return lambda: (dict(zip(self.codes, map(self._element, row), strict=True)) for row in sorted(rows))

    def _element(self, key: int) -> Node | Edge:
        part = self.layout.parts[bisect_right(self.layout.parts, key, key=lambda each: each.first_key) - 1]
        return (Edge if part.ends else Node)(part, key - part.first_key)

    def _decoded(self, value: Any, column: Code) -> Any:
        if column.type in ("element", "labels"):
            return self._element(value) if column.type == "element" else [value]
        return int(value) if value is not None and column.type == "INT64" else value

    def _path(self, path: Path) -> str:
        _require(not path.name and not path.shortest)
        nodes, edges = path.elements[::2], path.elements[1::2]
        for node in nodes:
            self._declare(node, self.parts.get(node.name, self.layout.nodes))
            _require(not self.parts[node.name][0].ends)
        code = f"({self.codes[nodes[0].name]})"
        for left, edge, right in zip(nodes, edges, nodes[1:], strict=False):
            _require(not edge.hops and edge.name not in self.codes)
            ways = self._ways(left, edge, right)
            self._declare(edge, list(dict.fromkeys(part for part, _, _ in ways)))
            self._declare(left, list(dict.fromkeys(each for _, each, _ in ways)))
            self._declare(right, list(dict.fromkeys(each for _, _, each in ways)))
            code += (
                f"{self._arrow(edge, self.codes[edge.name], self.parts[edge.name])}({self.codes[right.name]})"
            )
        return code

    def _declare(self, element: Element, possible: Sequence[Part]) -> None:
        self.codes.setdefault(element.name, f"v{len(self.codes)}")
        self.parts[element.name] = [part for part in possible if fits(part.name, element.labels)]
        _require(self.parts[element.name])

    def _ways(self, left: Element, edge: Element, right: Element) -> list[tuple[Part, Part, Part]]:
        """The parts of edges that can join these nodes, each with the parts at its left and right."""
        return [
            (part, part.ends[side], part.ends[1 - side])
            for part in self.layout.edges
            for side in {">": (0,), "<": (1,), "": (0, 1)}[edge.direction]
            if part.ends and fits(part.name, edge.labels)
            if part.ends[side] in self.parts[left.name] and part.ends[1 - side] in self.parts[right.name]
        ]

    def _arrow(self, edge: Element, code: str, parts: Sequence[Part]) -> str:
        # Without a direction, Ladybug finds a loop twice.
        _require(parts and (edge.direction or not any(part.has_loops for part in parts)))
        inside = f"[{code}:{'|'.join(sorted({self.schema.tables[part.name] for part in parts}))}]"
        return {"<": f"<-{inside}-", ">": f"-{inside}->", "": f"-{inside}-"}[edge.direction]

    def _within(self, name: str, parts: Sequence[Part]) -> str:
        key = f"{self.codes[name]}.k"
        ranges = [f"({key} >= {x.first_key} AND {key} < {x.first_key + x.table.height})" for x in parts]
        return f"({' OR '.join(ranges) or f'{key} < 0'})"

    def _condition(self, condition: Expression) -> str:
        inner = condition.operands[0] if condition.operator == "NOT" else condition
        if inner.operator == "EXISTS":
            return f"{'' if inner is condition else 'NOT '}{self._link(inner.detail.parts)}"
        code = self._varying(condition)
        _require(code.type == "BOOL")
        return code.text

    def _link(self, parts: Sequence[Sequence[Any]]) -> str:
        """`(a)-[:TYPE]->(b)` as a condition, on two nodes that are matched already."""
        match = parts[0][0]
        _require(len(parts) == len(parts[0]) == 1 and isinstance(match, Match))
        _require(len(match.paths) == 1 and not match.where and not match.optional)
        _require(len(elements := match.paths[0].elements) == 3)
        left, edge, right = elements
        _require(
            edge.name.startswith(UNNAMED) and edge.direction and not edge.hops and left.name != right.name
        )
        _require(not any(each.conditions for each in elements))
        _require(all(each.name in self.codes and not each.labels for each in (left, right)))
        arrow = self._arrow(edge, "", [part for part, _, _ in self._ways(left, edge, right)])
        return f"EXISTS {{ MATCH ({self.codes[left.name]}){arrow}({self.codes[right.name]}) }}"

    def _aggregate(self, call: Expression) -> Code:
        (name, distinct), operand = call.detail, call.operands[0]
        if name == "count" and operand.detail == (str, "*") and not distinct:
            return Code("count(*)", "INT64")
        code = self._varying(operand)
        allowed = {
            "sum": _NUMBERS,
            "avg": _NUMBERS,
            "min": (*_NUMBERS, "STRING"),
            "max": (*_NUMBERS, "STRING"),
        }
        _require(name == "count" or code.type in allowed.get(name, ()))
        text = f"{name}({'DISTINCT ' if distinct else ''}{code.text})"
        return Code(text, {"count": "INT64", "avg": "DOUBLE"}.get(name, code.type))

    def _varying(self, expression: Expression) -> Code:
        _require(expression.variables())
        return self._code(expression)

    def _code(self, expression: Expression) -> Code:
        operator, operands, detail = expression.operator, expression.operands, expression.detail
        if not expression.variables():
            return _literal(self._constant(expression))
        subject = operands[0].detail if operands and operands[0].is_variable else None
        if operator == "variable":
            return Code(f"{self.codes[detail]}.k", "element")
        if operator == "property" and subject:
            types = {part.properties[detail] for part in self.parts[subject] if detail in part.properties}
            _require(len(types) == 1 and types <= TYPES.keys())
            (dtype,) = types
            return Code(f"{self.codes[subject]}.{self.schema.columns[detail, dtype]}", TYPES[dtype])
        if operator == "labelled" and subject:
            return Code(
                self._within(subject, [x for x in self.parts[subject] if fits(x.name, detail)]), "BOOL"
            )
        if (
            operator == "call"
            and subject
            and detail[0] == ("type" if self.parts[subject][0].ends else "labels")
        ):
            return Code(f"{self.codes[subject]}.t", "STRING" if detail[0] == "type" else "labels")
        if operator in ("<", ">", "=", "<>") and all(each.is_internal_id for each in operands):
            left, right = (self._code(each.operands[0]) for each in operands)
            _require(left.type == right.type == "element")
            return Code(f"({left.text} {operator} {right.text})", "BOOL")
        if operator == "IN":
            item, values = self._code(operands[0]), self._constant(operands[1])
            _require(type(values) is list and {_literal(each).type for each in values} == {item.type})
            return Code(f"({item.text} IN [{', '.join(_literal(each).text for each in values)}])", "BOOL")
        _require(operator in (*COMPARISONS, *_OPERATORS))
        return _applied(operator, [self._code(each) for each in operands])

    def _constant(self, expression: Expression) -> Any:
        _require(not expression.variables() and not expression.is_random)
        _require(not any(each.operator in ("EXISTS", "COUNT", "COLLECT") for each in expression.walk()))
        return self.scope.compile(expression)({})


_SEARCHES = ("STARTS WITH", "ENDS WITH", "CONTAINS")
_OPERATORS = ("AND", "OR", "NOT", "IS NULL", "+", "-", "*", *_SEARCHES)


def _applied(operator: str, operands: list[Code]) -> Code:
    types = {each.type for each in operands}
    if types == set(_NUMBERS):
        operands, types = [Code(f"CAST({each.text} AS DOUBLE)", "DOUBLE") for each in operands], {"DOUBLE"}
    _require(len(types) == 1)
    (kind,), texts = types, [each.text for each in operands]
    if operator == "IS NULL":
        return Code(f"({texts[0]} IS NULL)", "BOOL")
    if operator in ("AND", "OR", "NOT"):
        _require(kind == "BOOL")
    elif operator in _SEARCHES:  # For Ladybug, no text contains the empty one.
        _require(kind == "STRING" and texts[1].startswith("'") and texts[1] != "''")
    elif operator in COMPARISONS:
        _require(kind != "labels" and (kind != "element" or operator in ("=", "<>")))
    else:
        _require(kind in _NUMBERS)
    text = f"NOT {texts[0]}" if operator == "NOT" else f" {operator} ".join(texts)
    return Code(f"({text})", kind if operator in ("+", "-", "*") else "BOOL")


def _literal(value: Any) -> Code:
    if type(value) is str:
        _require(value.isprintable())
        return Code("'" + value.replace("\\", "\\\\").replace("'", "\\'") + "'", "STRING")
    if type(value) is bool:
        return Code(str(value).lower(), "BOOL")
    _require(type(value) in (int, float) and math.isfinite(value))
    return Code(f"({value})", "INT64") if type(value) is int else Code(f"CAST('{value}' AS DOUBLE)", "DOUBLE")


def _listed(texts: Sequence[str]) -> str:
    return ", ".join(f"{text} AS c{i}" for i, text in enumerate(texts))
