"""Follows the edges of one step in a pattern. As in Neo4j, a path uses no edge twice."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import count

from ..layout import Part
from .syntax import unsupported
from .values import Edge, Node

Hop = tuple[Edge, Node]
Onward = Callable[[Node], Iterator[Hop]]
# From one node, where a pattern has no upper bound. On a graph with cycles there may be no end in sight.
MOST_TRAILS = 1_000_000


def hops_along(parts: Sequence[Part], direction: str) -> Onward:
    sides = {">": (0,), "<": (1,), "": (0, 1)}[direction]
    leaving: dict[Part, list[tuple[Part, int, Part]]] = {}
    for part in parts:
        for side in sides:
            assert part.ends
            leaving.setdefault(part.ends[side], []).append((part, side, part.ends[1 - side]))

    def onward(node: Node) -> Iterator[Hop]:
        for part, side, others in leaving.get(node.part, ()):
            # Without a direction, a loop is still one edge.
            loop = node.row if side and not direction and others is node.part else -1
            for edge, other in part.edges_at(side, node.row):
                if other != loop:
                    yield Edge(part, edge), Node(others, other)

    return onward


def trails(start: Node, onward: Onward, least: int, most: int | None) -> Iterator[list[Hop]]:
    """Each trail is the same list, changed in place."""
    trail: list[Hop] = []
    used: set[Edge] = set()
    if least == 0:
        yield trail
    choices, found = [] if most == 0 else [onward(start)], 0
    while choices:
        if (hop := next(choices[-1], None)) is None:
            choices.pop()
            used.difference_update([trail.pop()[0]] if trail else [])
        elif hop[0] not in used:
            if (found := found + 1) > MOST_TRAILS and most is None:
                raise _endless()
            trail.append(hop)
            used.add(hop[0])
            if len(trail) >= least:
                yield trail
            choices.append(iter(()) if len(trail) == most else onward(hop[1]))


def _endless() -> Exception:
    what = f"follows at most {MOST_TRAILS:,} paths from a node without a bound on their length"
    return unsupported(what, "Give an upper bound, as in *1..4")


class Search:
    """A breadth-first search from one node, which goes only as far as it is asked to."""

    def __init__(self, start: Node, onward: Onward, most: int | None) -> None:
        self.start, self.onward, self.most = start, onward, most
        self.frontier: Collection[Node] = [start]
        self.depth = 0
        # For each node reached, the last edge of each shortest way there, and the node before it.
        self.before: dict[Node, list[Hop]] = {start: []}

    def shortest(self, goal: Node) -> Iterator[list[Hop]]:
        while goal not in self.before and self.frontier and self.depth != self.most:
            reached: dict[Node, list[Hop]] = {}
            for node in self.frontier:
                for edge, other in self.onward(node):
                    if other not in self.before:
                        reached.setdefault(other, []).append((edge, node))
            self.before |= reached
            self.frontier, self.depth = reached, self.depth + 1
        unfinished: list[tuple[Node, list[Hop]]] = [(goal, [])] if goal in self.before else []
        while unfinished:
            node, rest = unfinished.pop()
            if node == self.start:
                yield rest
            unfinished += [(earlier, [(edge, node), *rest]) for edge, earlier in self.before[node]]

    def by_length(self, goal: Node) -> Iterator[Iterator[list[Hop]]]:
        """The shortest trails, then those one edge longer, and so on: for a condition that rules some out."""
        yield self.shortest(goal)
        if (first := next(self.shortest(goal), None)) is None:
            return
        tried = 0
        for length in count(len(first) + 1):
            if self.most is not None and length > self.most:
                return
            before, arriving = tried, []
            for trail in trails(self.start, self.onward, length, length):
                if (tried := tried + 1) > MOST_TRAILS and self.most is None:
                    raise _endless()
                if trail[-1][1] == goal:
                    arriving.append(list(trail))
            if tried == before:
                return
            yield iter(arriving)
