"""Translates MATCH."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import combinations

from ...errors import SettingsError
from ..layout import NO_EDGES, Part, both_ways
from ..worker import LONGEST_PATH
from .expressions import Scope, fits
from .syntax import Element, Expression, Match, Path, unsupported, variable
from .trails import has_round_trip, longest_trail
from .values import Type, Value, list_of, make_map

# These can give a value where one of their operands is null.
_NULL_TOLERANT = {"OR", "AND", "IS NULL", "case", "coalesce", "list", "map", "any", "all", "none", "single"}


def subquery(scope: Scope, match: Match) -> str:
    return translate_match(replace(scope, in_case=False), match._replace(optional=True))[0]


def translate_match(scope: Scope, match: Match) -> tuple[str, dict[str, Value]]:
    """The code from MATCH on, and the new variables."""
    pattern = _Pattern(scope, match)
    for path in match.paths:
        pattern.add_path(path)
    pattern.keep_edges_apart()
    for condition in _conditions(match):
        pattern.add_condition(condition)
    where = f" WHERE {' AND '.join(pattern.tests)}" if pattern.tests else ""
    named = {name: value for name, value in pattern.new.items() if not name.startswith("\0")}
    if match.optional:
        named = {name: replace(value, nullable=True) for name, value in named.items()}
    return f"MATCH {', '.join(pattern.paths)}{where}", named


def _conditions(match: Match) -> list[Expression]:
    def conjuncts(condition: Expression) -> list[Expression]:
        if condition.operator != "AND":
            return [condition]
        return [each for operand in condition.operands for each in conjuncts(operand)]

    own = [
        Expression("all", (variable(each.name), condition), each.name)
        if each.hops and each.name
        else condition
        for path in match.paths
        for each in path.elements
        for condition in each.conditions
    ]
    return [each for condition in (*own, match.where) if condition for each in conjuncts(condition)]


class _Pattern:
    def __init__(self, outer: Scope, match: Match) -> None:
        self.outer, self.match, self.layout = outer, match, outer.layout
        self.new: dict[str, Value] = {}
        self.paths: list[str] = []
        self.tests: list[str] = []
        self.edges: list[Value] = []
        # The variables whose value one shortest path decides.
        self.shortest: set[str | None] = set()

    def add_path(self, path: Path) -> None:
        nodes = [self._node(each) for each in path.elements[::2]]
        code, witness = f"({nodes[0]})", f"{nodes[0]}.k"
        for step, edge in enumerate(path.elements[1::2]):
            arrow, witness = self._edge(edge, path, nodes[step], nodes[step + 1])
            code += f"{arrow}({nodes[step + 1]})"
        if path.shortest:
            if len(nodes) != 2 or (path.elements[1].hops or (1,))[0] > 1:
                raise SettingsError("A shortest path has two nodes, and a least length of 0 or 1.")
            self.shortest |= {path.name, path.elements[1].name}
        if path.name:
            name, edges = self.outer.fresh("w"), self.edges[len(self.edges) - len(nodes) + 1 :]
            types = frozenset().union(*((each.type.item or each.type).names for each in edges))
            parts = {
                "nodes": Value(f"nodes({name})", list_of(Type("node", names=self.layout.labels))),
                "edges": Value(f"rels({name})", list_of(Type("edge", names=types))),
            }
            code, self.new[path.name] = (
                f"{name} = {code}",
                self._unless_missed(make_map(parts, "path"), witness),
            )
        self.paths.append(code)

    def _unless_missed(self, value: Value, witness: str) -> Value:
        """Where OPTIONAL MATCH finds nothing, Ladybug still makes up a path."""
        return (
            replace(value, code=f"(CASE WHEN {witness} IS NOT NULL THEN {value} END)")
            if self.match.optional
            else value
        )

    def _earlier(self, element: Element, kind: str) -> Value | None:
        value = self.new.get(element.name or "") or self.outer.variables.get(element.name or "")
        if value and value.type.kind not in (kind, "null"):
            raise SettingsError(
                f"The variable `{element.name}` holds a {value.type.kind}, which is no {kind}."
            )
        return value

    def _node(self, element: Element) -> Value:
        earlier = self._earlier(element, "node")
        possible = earlier.type.names if earlier else self.layout.labels
        labels = frozenset(label for label in possible if fits(label, element.labels))
        # Only a variable of a pattern can stand in another; a node out of a list is found by its number.
        code = earlier.code if earlier and re.fullmatch(r"n\d+", earlier.code) else self.outer.fresh("n")
        node = Value(code, Type("node", names=labels), nullable=False)
        if earlier and earlier.code != code and labels:
            self.tests.append(f"{code}.k = {earlier}.k")
        if labels != possible or not labels or (earlier and earlier.nullable and not self.match.optional):
            self.tests.append(self.layout.test(code, "node", labels))
        if element.name and not earlier:
            self.new[element.name] = node
        return node

    def _edge(self, element: Element, path: Path, left: Value, right: Value) -> tuple[str, str]:
        """The edge's code, and code that is null if it was not found."""
        parts = [part for part in self.layout.edges if fits(part.name, element.labels)]
        if not element.hops:
            parts = [part for part in parts if _joins(part, left.type, element.direction, right.type)]
        code, types = self.outer.fresh("r"), frozenset(part.name for part in parts)
        tables, direction = [self.layout.edge_tables[name] for name in sorted(types)], element.direction
        if not direction and not path.shortest and any(part.has_loops for part in parts):
            if element.hops:
                raise unsupported(
                    "would follow a loop twice in a path without a direction", "Give a direction"
                )
            tables, direction = list(map(both_ways, tables)), ">"
        edge, length, witness = Value(code, Type("edge", names=types), nullable=False), "", f"{code}.k"
        if element.hops:
            edge, witness = Value(f"rels({code})", list_of(edge.type)), f"length({code})"
            length = self._length(element, path, parts)
        self.edges.append(edge)
        if earlier := self._earlier(element, edge.type.kind):
            self.tests.append(f"{edge.identity} = {earlier.identity}")
        elif element.name:
            self.new[element.name] = self._unless_missed(edge, witness) if element.hops else edge
        inside = f"[{code}:{'|'.join(tables) or NO_EDGES}{length}]"
        return {"<": f"<-{inside}-", ">": f"-{inside}->", "": f"-{inside}-"}[direction], witness

    def _length(self, element: Element, path: Path, parts: list[Part]) -> str:
        least, most = element.hops or (1, 1)
        if least == 0 and (path.shortest or has_round_trip(parts, bool(element.direction))):
            raise unsupported(
                "loses the path of no edges where others lead back to its node", "Start at *1.."
            )
        if most is None and path.shortest:
            most = LONGEST_PATH
        elif most is None or most > LONGEST_PATH:
            most = max(least, longest_trail(parts, bool(element.direction), LONGEST_PATH))
        if most > LONGEST_PATH:
            raise unsupported(
                f"follows at most {LONGEST_PATH} edges, and a path of these could be longer",
                "Give an upper bound, as in *1..4",
            )
        return f"* {path.shortest or 'TRAIL'} {least}..{most}"

    def keep_edges_apart(self) -> None:
        """In Neo4j, one MATCH uses no edge twice."""
        for pair in combinations(self.edges, 2):
            one, other = sorted(pair, key=lambda edge: edge.type.kind)
            if not (one.type.item or one.type).names & (other.type.item or other.type).names:
                continue
            if other.type.is_element:
                self.tests.append(f"{one}.k <> {other}.k")
            elif one.type.is_element:
                self.tests.append(f"NOT list_contains(properties({other}, 'k'), {one}.k)")
            else:
                both = f"list_concat(properties({one}, 'k'), properties({other}, 'k'))"
                self.tests.append(f"size(list_distinct({both})) = size({one}) + size({other})")

    def add_condition(self, condition: Expression) -> None:
        if condition.variables() & self.shortest:
            raise unsupported("cannot look for the shortest path that meets a condition", "Filter after WITH")
        twins = self._twins(condition) if self.match.optional else {}
        self.tests.append(self.outer.adding(self.new | twins).condition(condition).code)

    def _twins(self, condition: Expression) -> dict[str, Value]:
        """Ladybug finds no optional match where a value from outside is null, whatever the condition.

        So the properties of an outer node are read from the same node, matched again on the inside.
        """
        twins: dict[str, Value] = {}
        for part in condition.walk():
            if (part.detail[0] if part.operator == "call" else part.operator) not in _NULL_TOLERANT:
                continue
            for name in sorted((part.variables() & self.outer.variables.keys()) - twins.keys()):
                value = self.outer.variables[name]
                if value.nullable or value.type.kind == "edge":
                    raise unsupported(
                        f"would miss rows where `{name}` or its property is null in this inner WHERE",
                        "Work that part out in a WITH before it, using coalesce()",
                    )
                if value.type.kind == "node":
                    twins[name] = replace(value, code=self.outer.fresh("n"))
                    self.paths.append(f"({twins[name]})")
                    self.tests.append(f"{twins[name]}.k = {value}.k")
        return twins


def _joins(part: Part, left: Type, direction: str, right: Type) -> bool:
    source, target = (end.name for end in part.ends or ())
    forward = source in left.names and target in right.names
    backward = source in right.names and target in left.names
    return {">": forward, "<": backward, "": forward or backward}[direction]
