"""The functions that the embedded engine offers: those that the tests find equal to Neo4j's."""

from __future__ import annotations

import inspect
import math
import random
import re
import statistics
from collections.abc import Callable
from datetime import date, datetime
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import Any

import numpy as np

from ...errors import SettingsError
from .operators import as_in_java, to_text
from .syntax import unsupported
from .times import to_date, to_datetime
from .values import NUMBERS, Edge, Node, Walk, checked, equal, properties, sort_key, wrong_type

LONGEST_RANGE = 10_000_000
_NUMBER = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]{1,3})?")
_SPACE = "\t\n\v\f\r\x1c\x1d\x1e\x1f \u1680\u2028\u2029\u205f\u3000\u2008\u2009\u200a" + "".join(
    map(chr, range(0x2000, 0x2007))
)


def _round(number: float, places: int = 0) -> float:
    """Halves go up to a whole number, but away from zero to decimal places."""
    if places < 0:
        raise ValueError("the precision is negative")
    if not math.isfinite(number):
        return number
    if places == 0:
        return float(math.floor(number) + (number - math.floor(number) >= 0.5))
    digits = Decimal(10) ** -min(places, 340)
    return float(Decimal(repr(number)).quantize(digits, ROUND_HALF_UP, Context(prec=700)))


def _substring(text: str, start: int, length: int = 2**63) -> str:
    if min(start, length) < 0:
        raise ValueError("a position or a length is negative")
    return text[start : start + length]


def _range(first: int, last: int, step: int = 1) -> list[int]:
    numbers = range(first, last + (1 if step > 0 else -1), step)
    if len(numbers) > LONGEST_RANGE:
        raise unsupported(f"makes no range() of more than {LONGEST_RANGE:,} numbers")
    return list(numbers)


def _to_integer(value: Any) -> int | None:
    if type(value) is str:
        return checked(int(Decimal(value))) if _NUMBER.fullmatch(value) else None
    return checked(int(value))


def _to_float(value: Any) -> float | None:
    is_number = type(value) is not str or _NUMBER.fullmatch(value.strip())
    return float(value) if is_number or value in ("NaN", "Infinity", "-Infinity") else None


def _to_boolean(value: Any) -> bool | None:
    return {"true": True, "false": False}.get(value.strip().lower()) if type(value) is str else bool(value)


def _as_map(value: Any) -> dict[str, Any]:
    return value if type(value) is dict else properties(value)


_TEXT, _WHOLE, _LIST, _MAPS = (str,), (int,), (list,), (dict, Node, Edge)
_TIMES = (str, dict, date, datetime)
_MATH = {"log": np.log, "ceil": np.ceil, "asin": np.arcsin, "acos": np.arccos, "atan": np.arctan}
_MATH |= {name: getattr(np, name) for name in ("floor", "sqrt", "exp", "log10", "sin", "cos", "tan")}
# name: the function, and the types that each argument may have. A null argument makes the result null.
_FUNCTIONS: dict[str, tuple[Callable[..., Any], *tuple[tuple[type, ...], ...]]] = {
    "tolower": (lambda text: text.lower(), _TEXT),
    "toupper": (lambda text: text.upper(), _TEXT),
    "trim": (lambda text: text.strip(_SPACE), _TEXT),
    "ltrim": (lambda text: text.lstrip(_SPACE), _TEXT),
    "rtrim": (lambda text: text.rstrip(_SPACE), _TEXT),
    "replace": (lambda text, old, new: text.replace(old, new), _TEXT, _TEXT, _TEXT),
    "split": (lambda text, mark: text.split(mark) if mark else list(text) or [""], _TEXT, _TEXT),
    "left": (lambda text, length: _substring(text, 0, length), _TEXT, _WHOLE),
    "right": (lambda text, length: _substring(text[::-1], 0, length)[::-1], _TEXT, _WHOLE),
    "substring": (_substring, _TEXT, _WHOLE, _WHOLE),
    "size": (len, (str, list)),
    "isempty": (lambda value: not value, (str, list, dict)),
    "reverse": (lambda value: value[::-1], (str, list)),
    "head": (lambda items: items[0] if items else None, _LIST),
    "last": (lambda items: items[-1] if items else None, _LIST),
    "tail": (lambda items: items[1:], _LIST),
    "range": (_range, _WHOLE, _WHOLE, _WHOLE),
    "round": (_round, NUMBERS, _WHOLE),
    "abs": (abs, NUMBERS),
    "sign": (lambda number: (number > 0) - (number < 0), NUMBERS),
    "isnan": (math.isnan, NUMBERS),
    **{name: (as_in_java(each), NUMBERS) for name, each in _MATH.items()},
    "pi": (lambda: math.pi,),
    "e": (lambda: math.e,),
    "rand": (lambda: random.random(),),
    "tostring": (to_text, (str, bool, date, datetime, *NUMBERS)),
    "tointeger": (_to_integer, (str, bool, *NUMBERS)),
    "tofloat": (_to_float, (str, *NUMBERS)),
    "toboolean": (_to_boolean, (str, bool, int)),
    "date": (to_date, _TIMES),
    "datetime": (to_datetime, _TIMES),
    "keys": (lambda value: list(_as_map(value)), _MAPS),
    "properties": (_as_map, _MAPS),
    "labels": (lambda node: [node.part.name], (Node,)),
    "type": (lambda edge: edge.part.name, (Edge,)),
    "startnode": (lambda edge: edge.end(0), (Edge,)),
    "endnode": (lambda edge: edge.end(1), (Edge,)),
    "nodes": (lambda path: list(path.nodes), (Walk,)),
    "relationships": (lambda path: list(path.edges), (Walk,)),
    "length": (lambda path: len(path.edges), (Walk,)),
}
_FUNCTIONS |= {"lower": _FUNCTIONS["tolower"], "upper": _FUNCTIONS["toupper"]}
_NULL_TOLERANT = {"nullif": lambda value, other: None if equal(value, other) else value}


def function(name: str, arguments: int) -> Callable[..., Any]:
    if name in ("id", "elementid"):
        raise unsupported("has other internal ids than Neo4j", "Use the property id")
    known = name.removesuffix("ornull") if name.startswith("to") else name
    if known not in _FUNCTIONS and name not in _NULL_TOLERANT:
        raise unsupported(f"has no function {name}()")
    apply, *types = _FUNCTIONS.get(known) or (_NULL_TOLERANT[name],)
    try:
        inspect.signature(apply).bind(*range(arguments))
    except TypeError:
        arguments = -1
    if arguments < min(len(types), 1) or (name not in _NULL_TOLERANT and arguments > len(types)):
        raise unsupported(f"has no {name}() with this number of arguments")

    def call(*values: Any) -> Any:
        for value, allowed in zip(values, types, strict=False):
            if type(value) in allowed:
                continue
            if known == name and (value is not None or name == "range"):
                raise wrong_type(f"{name}()", value)
            return None
        try:
            return apply(*values)
        except SettingsError:
            raise
        except (ValueError, OverflowError) as error:
            raise SettingsError(f"{name}() failed: {error}.") from None

    return call


def _numbers(name: str, values: list[Any]) -> list[Any]:
    for value in values:
        if type(value) not in NUMBERS:
            raise wrong_type(f"{name}()", value)
    return values


def _deviation(values: list[Any], lost: int) -> float:
    return float(np.std(_numbers("stDev", values), ddof=lost)) if len(values) > 1 else 0.0


def _percentile(values: list[Any], share: Any, between: bool) -> Any:
    if not (numbers := sorted(_numbers("percentile", values))):
        return None
    if type(share) not in NUMBERS or not 0 <= share <= 1:
        raise SettingsError("A percentile lies between 0 and 1.")
    if not between:
        return numbers[max(math.ceil(share * len(numbers)) - 1, 0)]
    place = share * (len(numbers) - 1)
    low, high = numbers[math.floor(place)], numbers[math.ceil(place)]
    return low + (high - low) * (place % 1)


# Each takes a group's values that are not null, and then any further argument.
AGGREGATES: dict[str, Callable[..., Any]] = {
    "count": len,
    "collect": list,
    "sum": lambda values: checked(sum(_numbers("sum", values))),
    "avg": lambda values: statistics.fmean(_numbers("avg", values)) if values else None,
    "min": lambda values: min(values, key=sort_key, default=None),
    "max": lambda values: max(values, key=sort_key, default=None),
    "stdev": lambda values: _deviation(values, 1),
    "stdevp": lambda values: _deviation(values, 0),
    "percentilecont": lambda values, share=None: _percentile(values, share, between=True),
    "percentiledisc": lambda values, share=None: _percentile(values, share, between=False),
}
