"""Cypher's values, and which of them are equal or come first.

Null, booleans, numbers, text, lists, maps and dates are Python's own.
"""

from __future__ import annotations

import numbers
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any, NamedTuple

from ...errors import SettingsError
from ..layout import Part

NUMBERS = (int, float)


class Node(NamedTuple):
    part: Part
    row: int


class Edge(NamedTuple):
    part: Part
    row: int

    def end(self, side: int) -> Node:
        assert self.part.ends
        return Node(self.part.ends[side], int(self.part.end_rows[side][self.row]))


@dataclass(frozen=True)
class Walk:
    """A path that was found."""

    nodes: tuple[Node, ...]
    edges: tuple[Edge, ...]


# In Neo4j's ascending order.
_KINDS = {
    dict: "a map",
    Node: "a node",
    Edge: "an edge",
    list: "a list",
    Walk: "a path",
    datetime: "a datetime",
    date: "a date",
    str: "text",
    bool: "a boolean",
    int: "an integer",
    float: "a float",
    type(None): "null",
}
_RANKS = {kind: rank for rank, kind in enumerate(_KINDS)} | {float: list(_KINDS).index(int)}


def wrong_type(user: str, *values: Any) -> SettingsError:
    return SettingsError(f"{user} cannot be used on {' and '.join(_KINDS[type(each)] for each in values)}.")


def checked(number: Any) -> Any:
    if type(number) is int and not -(2**63) <= number < 2**63:
        raise SettingsError("An integer is too large: Cypher's have 64 bits.")
    return number


def from_python(value: Any) -> Any:
    """A parameter as a value."""
    if type(value) in (type(None), bool, date):
        return value
    if isinstance(value, str):
        return str(value)
    if isinstance(value, numbers.Real):
        return checked(int(value)) if isinstance(value, numbers.Integral) else float(value)
    if isinstance(value, Mapping):
        return {key: from_python(each) for key, each in value.items()}
    if isinstance(value, Iterable):
        return [from_python(each) for each in value]
    raise SettingsError(f"A parameter cannot be of the type {type(value).__name__}.")


def to_python(value: Any) -> Any:
    """A value as `to_frame` takes it from Neo4j's driver."""
    kind = type(value)
    if kind in (Node, Edge):
        return properties(value)
    if kind in (list, Walk):
        return [to_python(each) for each in (value if kind is list else value.nodes)]
    if kind is dict:
        return {key: to_python(each) for key, each in value.items()}
    if kind is datetime:
        text = value.isoformat(timespec="microseconds")
        return f"{text[:26]}000{text[26:]}"
    return value.isoformat() if kind is date else value


def properties(element: Node | Edge) -> dict[str, Any]:
    part, row = element
    return {key: cell for key in part.properties if (cell := part.cell(key, row)) is not None}


def key_of(element: Node | Edge) -> int:
    return element.part.first_key + element.row


def sort_key(value: Any) -> tuple[int, Any]:
    """Orders any two values, as ORDER BY does."""
    kind = type(value)
    if kind in (Node, Edge):
        value = key_of(value)
    elif kind is list:
        value = tuple(map(sort_key, value))
    elif kind is dict:
        value = len(value), tuple(sorted(value)), tuple(sort_key(value[key]) for key in sorted(value))
    elif kind is Walk:
        value = tuple(map(key_of, value.nodes)), tuple(map(key_of, value.edges))
    elif value != value:
        return _RANKS[float] + 1, 0
    return _RANKS[kind], value


def identity(value: Any) -> Hashable:
    """Equal for the values that DISTINCT takes for one."""
    return value if type(value) in (str, int, float, Node, Edge) and value == value else sort_key(value)


def equal(left: Any, right: Any) -> bool | None:
    """None where a null leaves it unknown."""
    if left is None or right is None:
        return None
    kind = type(left)
    if kind is not type(right):
        return kind in NUMBERS and type(right) in NUMBERS and left == right
    if kind is list:
        return len(left) == len(right) and every(map(equal, left, right))
    if kind is dict:
        return left.keys() == right.keys() and every(equal(left[key], right[key]) for key in left)
    return left == right


def every(verdicts: Iterable[bool | None]) -> bool | None:
    known = True
    for verdict in verdicts:
        if verdict is False:
            return False
        known = known and verdict
    return known


def some(verdicts: Iterable[bool | None]) -> bool | None:
    return negate(every(map(negate, verdicts)))


def negate(verdict: bool | None) -> bool | None:
    return None if verdict is None else not verdict
