"""Cypher's operators, with Neo4j's answers for null, mixed types and positions in lists."""

from __future__ import annotations

import math
import operator
import re
from collections.abc import Callable
from datetime import date, datetime
from decimal import Decimal
from functools import lru_cache, partial
from typing import Any

import numpy as np

from ...errors import SettingsError
from .syntax import unsupported
from .times import time_field, time_text
from .values import NUMBERS, Edge, Node, checked, equal, negate, some, wrong_type

Binary = Callable[[Any, Any], Any]

# Java's syntax that Python lacks or reads otherwise.
_JAVA_ONLY = re.compile(r"\\[pPQEhHvVRXGzZk0]|\[[^\]]*(\[|&&)|\(\?[a-z]*[Udx]|\(\?[a-z]*u.*\\[wWdDsSbB]")


def _compare(test: Binary, left: Any, right: Any) -> bool | None:
    """Values of different types have no order."""
    kind = type(left)
    if kind in NUMBERS:
        return test(left, right) if type(right) in NUMBERS else None
    if left is None or kind is not type(right):
        return None
    if kind is list:
        differing = (pair for pair in zip(left, right, strict=False) if not equal(*pair))
        return _compare(test, *next(differing, (len(left), len(right))))
    if kind not in (str, bool, date, datetime):
        raise unsupported("has no order of nodes, edges, paths or maps", "Compare a property, such as id")
    return test(left, right)


def _member(item: Any, items: Any) -> bool | None:
    if items is None:
        return None
    if type(items) is not list:
        raise wrong_type("IN", items)
    if type(item) in (str, Node, Edge):  # Python compares these as Cypher does, and far sooner.
        return item in items or (None if None in items else False)
    return some(equal(item, each) for each in items)


@lru_cache
def _pattern(pattern: str) -> re.Pattern[str]:
    if found := _JAVA_ONLY.search(re.sub(r"\\[\\\[\]]", "_", pattern)):
        raise unsupported(f"has no {found[0]} in regular expressions")
    try:
        return re.compile(pattern, 0 if re.match(r"\(\?[a-z]*u", pattern) else re.ASCII)
    except re.error as error:
        raise SettingsError(f"The regular expression {pattern} cannot be read: {error}.") from None


def _on_text(test: Callable[[str, str], bool]) -> Binary:
    return lambda text, part: test(text, part) if type(text) is str and type(part) is str else None


def _on_numbers(symbol: str, whole: Binary | None, real: Binary) -> Binary:
    def apply(left: Any, right: Any) -> Any:
        if left is None or right is None:
            return None
        if type(left) not in NUMBERS or type(right) not in NUMBERS:
            raise wrong_type(symbol, left, right)
        return (
            checked(whole(left, right)) if whole and type(left) is type(right) is int else real(left, right)
        )

    return apply


def as_in_java(function: Callable[..., Any]) -> Callable[..., float]:
    """A NumPy function that gives infinity or NaN, where Python's own would raise an error."""

    def quiet(*numbers: float) -> float:
        with np.errstate(all="ignore"):
            return float(function(*map(float, numbers)))

    return quiet


def _quotient(left: int, right: int) -> int:
    """Rounds towards zero."""
    if right == 0:
        raise SettingsError("The query divides an integer by zero.")
    return abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)


_sum = _on_numbers("+", operator.add, operator.add)


def _add(left: Any, right: Any) -> Any:
    if left is None or right is None:
        return None
    if list in (type(left), type(right)):
        return (left if type(left) is list else [left]) + (right if type(right) is list else [right])
    if str in (kinds := {type(left), type(right)}) and kinds <= {str, bool, *NUMBERS}:
        return to_text(left) + to_text(right)
    return _sum(left, right)


def to_text(value: Any) -> str:
    kind = type(value)
    if kind in (date, datetime):
        return time_text(value)
    if kind not in (str, bool, int, float):
        raise wrong_type("toString()", value)
    return _float_text(value) if kind is float else str(value).lower() if kind is bool else str(value)


def _float_text(number: float) -> str:
    """As Java writes a double."""
    if not math.isfinite(number):
        return "NaN" if math.isnan(number) else "Infinity" if number > 0 else "-Infinity"
    if number == 0 or 1e-3 <= abs(number) < 1e7:
        return repr(number)
    digits, exponent = f"{Decimal(repr(number)).normalize():E}".split("E")
    return f"{digits if '.' in digits else digits + '.0'}E{int(exponent)}"


def property_of(subject: Any, key: str) -> Any:
    kind = type(subject)
    if kind is Node or kind is Edge:
        return subject.part.cell(key, subject.row)
    if kind in (date, datetime):
        return time_field(subject, key)
    if kind is not dict and subject is not None:
        raise wrong_type(f".{key}", subject)
    return subject.get(key) if subject else None


def _index(subject: Any, position: Any) -> Any:
    """From 0, or from the end if negative, and null outside the list."""
    if subject is None or position is None:
        return None
    if type(position) is str:
        return property_of(subject, position)
    if type(subject) is not list or type(position) is not int:
        raise wrong_type("[ ]", subject, position)
    return subject[position] if -len(subject) <= position < len(subject) else None


def part_of(items: Any, start: Any, stop: Any) -> list[Any] | None:
    if items is None or start is None or stop is None:
        return None
    if (type(items), type(start), type(stop)) != (list, int, int):
        raise wrong_type("[ .. ]", items, start, stop)
    return items[start:stop]


BINARY: dict[str, Binary] = {
    "=": equal,
    "<>": lambda left, right: negate(equal(left, right)),
    "<": partial(_compare, operator.lt),
    "<=": partial(_compare, operator.le),
    ">": partial(_compare, operator.gt),
    ">=": partial(_compare, operator.ge),
    "IN": _member,
    "STARTS WITH": _on_text(str.startswith),
    "ENDS WITH": _on_text(str.endswith),
    "CONTAINS": _on_text(operator.contains),
    "=~": _on_text(lambda text, pattern: bool(_pattern(pattern).fullmatch(text))),
    "+": _add,
    "||": _add,
    "-": _on_numbers("-", operator.sub, operator.sub),
    "*": _on_numbers("*", operator.mul, operator.mul),
    "/": _on_numbers("/", _quotient, lambda a, b: a / b if b else as_in_java(np.divide)(a, b)),
    "%": _on_numbers("%", lambda a, b: a - b * _quotient(a, b), as_in_java(np.fmod)),
    "^": _on_numbers("^", None, as_in_java(np.power)),
    "index": _index,
}
