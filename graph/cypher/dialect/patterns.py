"""Turns MATCH into steps, each of which binds a little more of one row, in place, in every way that fits."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any

from ...errors import SettingsError
from ..layout import Part
from .expressions import Evaluate, Row, Scope
from .syntax import Element, Expression, Match, Path, conjuncts, fits, mentioned, variable
from .trails import Hop, Onward, Search, hops_along, trails
from .values import Edge, Node, Walk, wrong_type

Step = Callable[[Iterable[Row]], Iterator[Row]]


def compile_match(scope: Scope, match: Match) -> tuple[Callable[[Row], Iterator[Row]], set[str]]:
    """From a row to the rows that extend it, and the new variables."""
    pattern = _Pattern(scope, match)

    def extend(row: Row) -> Iterator[Row]:
        rows: Iterable[Row] = [dict(row)]
        for step in pattern.steps:
            rows = step(rows)
        return map(dict, rows)

    return extend, pattern.names - scope.variables


class _Pattern:
    def __init__(self, outer: Scope, match: Match) -> None:
        elements = [each for path in match.paths for each in path.elements]
        self.names = {each.name for each in (*match.paths, *elements) if each.name}
        self.scope, self.bound = outer.adding(self.names), set(outer.variables)
        own = [condition for each in elements if not each.hops for condition in each.conditions]
        self.waiting = [each for whole in (*own, match.where) if whole for each in conjuncts(whole)]
        self.steps: list[Step] = []
        # The variables of the edges so far. One MATCH uses no edge twice.
        self.edges: list[Element] = []
        self._test()
        paths = list(match.paths)
        while paths:
            paths.sort(key=lambda path: (bool(path.shortest), self._cheapest(path)[0]))
            self._add_path(paths.pop(0))
        self._test(everything=True)

    def _add_path(self, path: Path) -> None:
        elements = path.elements
        if path.shortest:
            self._add_shortest(path)
            return
        start = self._cheapest(path)[1]
        self._add_start(elements[start], elements[max(start - 1, 0) : start + 2])
        for i in range(start, len(elements) - 1, 2):
            self._add_edge(elements[i], elements[i + 1], elements[i + 2], backward=False)
        for i in range(start, 0, -2):
            self._add_edge(elements[i], elements[i - 1], elements[i - 2], backward=True)
        if name := path.name:
            self.steps.append(lambda rows: (row | {name: _walk(row, path)} for row in rows))
            self._test(name)

    def _cheapest(self, path: Path) -> tuple[int, int]:
        """About how many nodes the best start of a path has to try, and its place."""

        def cost(place: int) -> int:
            node = path.elements[place]
            if any(each.name in self.bound for each in path.elements[max(place - 1, 0) : place + 2]):
                return 0
            if self._lookup(node):
                return 1
            is_filtered = any(self._needs(each) == {node.name} for each in self.waiting)
            return 2 + sum(part.table.height for part in self._parts(node)) // (10 if is_filtered else 1)

        return min((cost(place), place) for place in range(0, len(path.elements), 2))

    def _parts(self, node: Element) -> list[Part]:
        return [part for part in self.scope.layout.nodes if fits(part.name, node.labels)]

    def _lookup(self, node: Element) -> list[tuple[str, Evaluate]]:
        """Properties with lists of values known by now, such that a condition asks for one of them."""

        def of(condition: Expression) -> list[tuple[str, Evaluate]]:
            operator, operands = condition.operator, condition.operands
            if operator == "OR":
                left, right = map(of, operands)
                return left + right if left and right else []
            for own, other in {"=": (operands, operands[::-1]), "IN": (operands,)}.get(operator, ()):
                is_own = own.operator == "property" and own.operands[0] == variable(node.name)
                if is_own and not self._needs(other) and not other.is_random:
                    values = other if operator == "IN" else Expression("list", (other,))
                    return [(own.detail, self.scope.compile(values))]
            return []

        return [] if node.name in self.bound else next(filter(None, map(of, self.waiting)), [])

    def _add_start(self, node: Element, beside: Iterable[Element] = ()) -> None:
        name, parts, lookup = node.name, self._parts(node), self._lookup(node)
        edge = next((x.name for x in beside if x is not node and not x.hops and x.name in self.bound), None)
        is_bound = name in self.bound

        def candidates(row: Row) -> Iterable[Node]:
            if is_bound:
                return _given(row[name], Node)
            if edge:
                return dict.fromkeys(each.end(side) for each in _given(row[edge], Edge) for side in (0, 1))
            wanted = [(key, values(row)) for key, values in lookup]
            if wanted and all(_are_texts(values) for _, values in wanted):
                cells = [(key, text) for key, values in wanted for text in values if text is not None]
                return dict.fromkeys(
                    Node(x, at) for x in parts for cell in cells for at in x.rows_with(*cell)
                )
            return (Node(part, at) for part in parts for at in range(part.table.height))

        def step(rows: Iterable[Row]) -> Iterator[Row]:
            for row in rows:
                for found in candidates(row):
                    if found.part in parts:
                        row[name] = found
                        yield row

        self.steps.append(step)
        self._test(name)

    def _onward(self, edge: Element, backward: bool, end: Element | None = None) -> Callable[[Row], Onward]:
        """The hops that an edge of the pattern allows in a row. With `end`, only to that node's labels."""
        direction = {"<": ">", ">": "<", "": ""}[edge.direction] if backward else edge.direction
        parts = [part for part in self.scope.layout.edges if fits(part.name, edge.labels)]
        if end is not None:
            parts = [part for part in parts if set(part.ends or ()) & set(self._parts(end))]
        onward, earlier = hops_along(parts, direction), list(self.edges)
        earlier = [each for each in earlier if any(fits(part.name, each.labels) for part in parts)]
        inner = self.scope.adding([edge.name])
        if edge.hops and any(self._needs(each) - {edge.name} for each in edge.conditions):
            raise SettingsError("A condition within a path of variable length can use earlier clauses only.")
        tests = [inner.condition(each) for each in edge.conditions] if edge.hops else []
        self.edges.append(edge)

        def for_row(row: Row) -> Onward:
            used = {each for x in earlier for each in (row[x.name] if x.hops else [row[x.name]])}
            return lambda node: (
                hop
                for hop in onward(node)
                if hop[0] not in used and all(test(row | {edge.name: hop[0]}) for test in tests)
            )

        return for_row if earlier or tests else lambda _: onward

    def _add_edge(self, start: Element, edge: Element, end: Element, backward: bool) -> None:
        onward, parts = self._onward(edge, backward, None if edge.hops else end), set(self._parts(end))
        edge_is_bound, end_is_bound, order = (
            edge.name in self.bound,
            end.name in self.bound,
            -1 if backward else 1,
        )

        def reached(row: Row) -> Iterator[tuple[Any, Node]]:
            first = row[start.name]
            if not edge.hops:
                return onward(row)(first)
            return (
                (trail, trail[-1][1] if trail else first) for trail in trails(first, onward(row), *edge.hops)
            )

        def step(rows: Iterable[Row]) -> Iterator[Row]:
            for row in rows:
                for way, node in reached(row):
                    if node.part not in parts or (end_is_bound and row[end.name] != node):
                        continue
                    found = [hop[0] for hop in way[::order]] if edge.hops else way
                    if not edge_is_bound or row[edge.name] == found:
                        row[edge.name], row[end.name] = found, node
                        yield row

        self.steps.append(step)
        self._test(edge.name, end.name)

    def _add_shortest(self, path: Path) -> None:
        if len(path.elements) != 3 or (path.elements[1].hops or (1,))[0] > 1:
            raise SettingsError("A shortest path has two nodes, and a least length of 0 or 1.")
        start, edge, end = path.elements
        self._add_start(start)
        self._add_start(end)
        least, most = edge.hops or (1, 1)
        onward = self._onward(edge._replace(hops=(least, most)), backward=False)
        self.edges[-1] = edge
        self.bound |= {edge.name, path.name or edge.name}
        tests, wanted = self._ready(), 1 if path.shortest == "SHORTEST" else None
        is_reusable = len(self.edges) == 1 and not edge.conditions

        def passing(row: Row, trails: Iterable[list[Hop]]) -> Iterator[Row]:
            for trail in trails:
                found = row | {edge.name: [hop[0] for hop in trail] if edge.hops else trail[0][0]}
                found[path.name] = _walk(found, path)
                if all(test(found) for test in tests):
                    yield found

        def step(rows: Iterable[Row]) -> Iterator[Row]:
            search = None
            for row in rows:
                if least and row[start.name] == row[end.name]:
                    raise SettingsError("A shortest path needs two different nodes. Add: WHERE a <> b")
                if not (is_reusable and search and search.start == row[start.name]):
                    search = Search(row[start.name], onward(row), most)
                lengths = (
                    list(islice(passing(row, each), wanted)) for each in search.by_length(row[end.name])
                )
                yield from next(filter(None, lengths), ())

        self.steps.append(step)

    def _needs(self, condition: Expression) -> set[str]:
        return (mentioned(condition) & self.names) - self.bound

    def _ready(self, everything: bool = False) -> list[Evaluate]:
        """Takes the conditions whose variables are bound. One with rand() is for whole matches only."""
        ready = [each for each in self.waiting if everything or not (self._needs(each) or each.is_random)]
        self.waiting = [each for each in self.waiting if each not in ready]
        return [self.scope.condition(each) for each in ready]

    def _test(self, *bound: str, everything: bool = False) -> None:
        self.bound.update(bound)
        self.steps += [lambda rows, test=test: filter(test, rows) for test in self._ready(everything)]


def _are_texts(values: Any) -> bool:
    return type(values) is list and all(each is None or type(each) is str for each in values)


def _given(value: Any, kind: type) -> list[Any]:
    if value is not None and type(value) is not kind:
        raise wrong_type("This place in a pattern", value)
    return [] if value is None else [value]


def _walk(row: Row, path: Path) -> Walk:
    edges = [each for x in path.elements[1::2] for each in (row[x.name] if x.hops else [row[x.name]])]
    nodes = [row[path.elements[0].name]]
    for edge in edges:
        nodes.append(edge.end(1) if edge.end(0) == nodes[-1] else edge.end(0))
    return Walk(tuple(nodes), tuple(edges))
